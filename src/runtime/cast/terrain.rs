//! Where a cast meets the ground outdoors.

use glam::{DVec3, Vec3Swizzles};

use super::{Cast, Hit, Struck};
use crate::format::shapes::encloses;
use crate::runtime::World;
use crate::runtime::space::Bounds;
use crate::runtime::terrain::Terrain;

/// Metres between looks at an uneven terrain's height.
const TERRAIN_STRIDE: f64 = 0.5;
/// Far off, the looks are this share of the distance apart.
const FAR_STRIDE: f64 = 0.01;

impl World {
    /// Only on the way down into it, and never where a house has cut it away.
    pub(super) fn cast_on_terrain(&self, Cast { from, direction, reach, radius }: Cast) -> Option<Hit<'_>> {
        let stride = match self.terrain {
            Terrain::Flat(_) if direction.y >= 0.0 => return None,
            // Straight to the one stride that can cross it.
            Terrain::Flat(_) => (self.terrain.clearance(from) - radius) / -direction.y - TERRAIN_STRIDE / 2.0,
            // To the last stride that starts indoors, if the cast gets outdoors at all.
            Terrain::Map(_) | Terrain::Heights(_) => {
                let looks = (0..).map(|index| (f64::from(index) * TERRAIN_STRIDE).min(reach));
                let mut looks = looks.take((reach / TERRAIN_STRIDE).ceil() as usize + 1);
                looks.find(|distance| self.room_at(from + direction * *distance).is_none())? - TERRAIN_STRIDE
            }
        };
        let mut start = stride.max(0.0);
        let last = if matches!(self.terrain, Terrain::Flat(_)) { reach.min(start + TERRAIN_STRIDE) } else { reach };
        while start < last {
            let end = (start + TERRAIN_STRIDE.max(start * FAR_STRIDE)).min(last);
            let [near, far] = [start, end].map(|distance| from + direction * distance);
            let [above, below] = [near, far].map(|point| self.terrain.clearance(point));
            if above >= 0.0 && below < radius.min(above) {
                let impact = self.terrain.approach(near, far - near, radius, |point| self.terrain.clearance(point));
                if !self.is_cut(impact.contact.point) {
                    let distance = start + (end - start) * impact.share;
                    return Some(Hit {
                        distance,
                        point: impact.contact.point,
                        normal: impact.contact.normal,
                        struck: Struck::Terrain,
                    });
                }
            }
            start = end;
        }
        None
    }

    fn is_cut(&self, point: DVec3) -> bool {
        self.room_at(point).is_some()
            || self.houses_near(Bounds::at(point)).any(|(cell, house)| {
                let local = cell.houses[house].pose.to_local(point).xz().as_dvec2();
                encloses(&cell.data.houses[house].terrain_cut, local)
            })
    }
}
