//! The houses' footprints from above, as SVG.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::html::Text;
use super::page::Page;
use crate::driver::House;
use crate::fault::Severity;
use crate::grid;

/// Of the drawing, in a metre.
const UNITS: f64 = 10.0;
const MARGIN: i32 = 30;
const MOST_HOUSES: usize = 10_000;
/// More names than this would be too small to read.
const MOST_LABELS: usize = 40;
/// Characters.
const LONGEST_LABEL: usize = 12;

impl Page<'_> {
    fn rings(&self, house: &House) -> Vec<Vec<IVec2>> {
        let place = |corner: glam::Vec2| {
            let at: DVec2 = DVec3::from(house.site.place(corner.extend(0.0).xzy() * self.bake.kit.size.square).at).xz();
            (at * UNITS).round().as_ivec2()
        };
        let rings = grid::outline(&house.site.plan.massing.floor(0));
        rings.into_iter().map(|ring| ring.into_iter().map(place).collect()).collect()
    }

    /// The first `linked` houses lead to their floor plans.
    pub fn write_map(&self, f: &mut Formatter, linked: usize) -> fmt::Result {
        let houses: Vec<_> =
            self.houses.iter().take(MOST_HOUSES).map(|(&name, house)| (name, self.rings(house))).collect();
        let Some([low, high]) = extent(houses.iter().flat_map(|(_, rings)| rings.iter().flatten())) else {
            return Ok(());
        };
        let grave = self.faults.iter().filter(|fault| fault.severity() != Severity::Note);
        let faulty: BTreeSet<&str> = grave.flat_map(|fault| &fault.places).map(|place| place.house.as_str()).collect();

        let (corner, size) = (low - MARGIN, high - low + 2 * MARGIN);
        writeln!(f, "<figure class=\"map\"><svg viewBox=\"{} {} {} {}\">", corner.x, corner.y, size.x, size.y)?;
        for (index, (name, rings)) in houses.iter().enumerate() {
            let target = if index < linked { format!(" href=\"#house-{index}\"") } else { String::new() };
            let class = if faulty.contains(name) { " class=\"faulty\"" } else { "" };
            write!(f, "<a{target}><title>{}</title><path{class} d=\"", Text(name))?;
            for ring in rings {
                write!(f, "M")?;
                ring.iter().try_for_each(|point| write!(f, "{} {} ", point.x, point.y))?;
                write!(f, "z")?;
            }
            write!(f, "\"/>")?;
            if let Some([low, high]) = extent(rings.iter().flatten()).filter(|_| houses.len() <= MOST_LABELS) {
                let (middle, label) = ((low + high) / 2, name.chars().take(LONGEST_LABEL).collect::<String>());
                write!(f, "<text x=\"{}\" y=\"{}\">{}</text>", middle.x, middle.y, Text(label))?;
            }
            writeln!(f, "</a>")?;
        }
        write!(f, "</svg><figcaption>North is up. Each house leads to its floor plans.")?;
        if !faulty.is_empty() {
            write!(f, " Those in orange show a fault.")?;
        }
        if houses.len() < self.houses.len() {
            write!(f, " These are the first {} houses.", houses.len())?;
        }
        writeln!(f, "</figcaption></figure>")
    }
}

fn extent<'a>(points: impl Iterator<Item = &'a IVec2>) -> Option<[IVec2; 2]> {
    points.map(|&point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
