//! How much of what shows in a town is the kit's own art, and not a plain stand-in.

use std::fmt;

use glam::Vec3;

use crate::input::kit::{Aspect, Kind, Member};
use crate::pipeline::Bake;
use crate::stages::assemble::{Owner, Placement};
use crate::support::sorted::SortedMap;

/// The number of points along each side of a member at which its cuts are tested.
const SAMPLES: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Surface {
    Walls,
    Doors,
    Floors,
    Roofs,
    Stairs,
    Fittings,
}

words!(Surface { Walls = "walls", Doors = "doors", Floors = "floors", Roofs = "roofs", Stairs = "stairs", Fittings = "fittings" });

impl Surface {
    /// The surface that a kind of member makes. Furniture makes none.
    fn of(kind: Kind) -> Option<Self> {
        use Kind::*;
        Some(match kind {
            Furniture => return None,
            Wall | Window | Gable | GableEnd | Corner | Parapet => Self::Walls,
            Doorway | Passage | Leaf => Self::Doors,
            Slab | Ceiling | Deck => Self::Floors,
            Stair | TurningStair => Self::Stairs,
            kind if kind.is_roofing() || kind.is_roof_edge() => Self::Roofs,
            _ => Self::Fittings,
        })
    }
}

/// The area of each surface that is the kit's own, and its whole area. It displays as percentages.
#[derive(Debug, Default)]
pub struct Shares(SortedMap<Surface, [f64; 2]>);

/// The area of the largest side of a box.
pub(super) fn outline_area(size: Vec3) -> f32 {
    (size * Vec3::new(size.y, size.z, size.x)).max_element()
}

impl Shares {
    /// Measures each placed member by its outline, so that a detailed model counts for no more than a plain one.
    pub(crate) fn of(bake: &Bake) -> Self {
        let mut shares = Self::default();
        let mut add = |member: &Member, area: f32| {
            // A soffit is a plain slope, but lies under a stair or a roof that is the kit's own.
            let is_soffit = member.spec.kind == Kind::Slope && member.spec.fits.is_some();
            if let Some(surface) = if is_soffit { Some(Surface::Fittings) } else { Surface::of(member.spec.kind) } {
                let [own, all] = shares.0.entry(surface).or_default();
                *own += f64::from(area) * f64::from(!bake.kit.is_plain(member));
                *all += f64::from(area);
            }
        };
        for &cell in bake.cells.keys() {
            for (_, house) in bake.assemble_and_walk(cell, &mut Vec::new()) {
                for placement in &house.assembly.placements {
                    add(placement.member, visible_area(placement));
                }
                for door in &house.assembly.doors {
                    add(door.leaf, 2.0 * outline_area(door.leaf.bounds.size() * door.scale));
                }
            }
        }
        shares
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A placement's outline, less what its cuts take, for each of its sides that is drawn.
fn visible_area(placement: &Placement) -> f32 {
    let Member { bounds, spec, full, .. } = placement.member;
    let steps = || (0..SAMPLES).map(|step| (f32::from(step) + 0.5) / f32::from(SAMPLES));
    let places = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| Vec3::new(x, y, z))));
    // A roof is hollowed under its surface, so only its plan counts.
    let on_surface = |place: Vec3| if spec.kind.is_roofing() { place.with_y(1.0) } else { place };
    let points =
        places.map(|place| placement.transform().transform_point3(bounds.min + on_surface(place) * bounds.size()));
    let kept = points.filter(|&point| placement.keeps(point)).count() as f32 / f32::from(SAMPLES.pow(3));
    let is_drawn = |aspect: &Aspect| {
        placement.owner(*aspect) != Owner::Nobody && full.parts.iter().any(|part| part.aspect == *aspect)
    };
    let sides = [Aspect::Front, Aspect::Back].into_iter().filter(is_drawn).count();
    outline_area(bounds.size() * placement.scale) * kept * sides as f32
}

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A share is rounded down, so that 100% means all.
        let percent = |[own, all]: [f64; 2]| (100.0 * own / all.max(f64::MIN_POSITIVE) + 1e-9).floor();
        let whole = self.0.values().fold([0.0; 2], |sum, areas| [sum[0] + areas[0], sum[1] + areas[1]]);
        let each = Vec::from_iter(self.0.iter().map(|(surface, &areas)| format!("{surface} {}%", percent(areas))));
        write!(
            f,
            "The kit's own pieces make {}% of what shows in the street's houses: {}",
            percent(whole),
            each.join(", ")
        )
    }
}
