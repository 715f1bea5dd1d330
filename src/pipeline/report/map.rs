//! The houses' footprints from above, as SVG.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::exhibits::{Exhibitor, HouseExhibit};
use super::html::Text;
use super::page::Page;
use crate::pipeline::House;
use crate::support::fault::Severity;
use crate::support::grid;

/// Of the drawing, in a metre.
const UNITS: f64 = 10.0;
const MARGIN: i32 = 30;
/// More names than this would be too small to read.
const MOST_LABELS: usize = 40;
/// Characters.
const LONGEST_LABEL: usize = 12;

impl Exhibitor<'_> {
    pub fn rings(&self, house: &House) -> Vec<Vec<[i32; 2]>> {
        let place = |corner: glam::Vec2| {
            let at: DVec2 = DVec3::from(house.site.place(corner.extend(0.0).xzy() * self.bake.kit.size.square).at).xz();
            (at * UNITS).round().as_ivec2().to_array()
        };
        let rings = grid::outline(&house.site.plan.massing.floor(0));
        rings.into_iter().map(|ring| ring.into_iter().map(place).collect()).collect()
    }
}

impl Page<'_> {
    pub fn write_map(&self, f: &mut Formatter) -> fmt::Result {
        let houses = &self.exhibits.houses;
        let Some([low, high]) = extent(houses.values().flat_map(|house| house.rings.iter().flatten())) else {
            return Ok(());
        };
        let grave = self.faults.iter().filter(|fault| fault.severity() != Severity::Note);
        let faulty: BTreeSet<&str> = grave.flat_map(|fault| &fault.places).map(|place| place.house.as_str()).collect();

        let (corner, size) = (low - MARGIN, high - low + 2 * MARGIN);
        writeln!(f, "<figure class=\"map\"><svg viewBox=\"{} {} {} {}\">", corner.x, corner.y, size.x, size.y)?;
        for (index, HouseExhibit { name, rings, card }) in houses {
            let target = if card.is_some() { format!(" href=\"#house-{index}\"") } else { String::new() };
            let class = if faulty.contains(name.as_str()) { " class=\"faulty\"" } else { "" };
            write!(f, "<a{target}><title>{}</title><path{class} d=\"", Text(name))?;
            for ring in rings {
                write!(f, "M")?;
                ring.iter().try_for_each(|[x, z]| write!(f, "{x} {z} "))?;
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
        if houses.len() < self.exhibits.house_count {
            write!(f, " These are the first {} houses.", houses.len())?;
        }
        writeln!(f, "</figcaption></figure>")
    }
}

fn extent<'a>(points: impl Iterator<Item = &'a [i32; 2]>) -> Option<[IVec2; 2]> {
    points.map(|&point| [IVec2::from(point); 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
