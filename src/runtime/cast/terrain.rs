//! Finds where a cast meets the ground outdoors, by sampling the terrain's height along the way.

use glam::{DVec3, Vec3Swizzles};

use super::{Cast, Hit, Struck};
use crate::format::shapes::encloses;
use crate::runtime::World;
use crate::runtime::space::{Bounds, Contact};

/// The distance between samples of the terrain's height, in metres.
const SAMPLE_SPACING: f64 = 0.5;
/// Far from the start of a cast, the spacing of the samples grows to this fraction of the distance travelled.
const FAR_SPACING_RATIO: f64 = 0.01;

impl World {
    /// Finds where a cast goes down into the terrain. It does not hit the terrain from below, or where a house has cut
    /// the terrain away.
    pub(super) fn cast_on_terrain(&self, cast: Cast) -> Option<Hit<'_>> {
        let Cast { from, direction, reach, radius } = cast;
        let mut start = self.first_sample_distance(cast)?.max(0.0);
        let last = if self.terrain.is_flat() { reach.min(start + SAMPLE_SPACING) } else { reach };
        while start < last {
            let end = (start + SAMPLE_SPACING.max(start * FAR_SPACING_RATIO)).min(last);
            let [near, far] = [start, end].map(|distance| from + direction * distance);
            let [near_clearance, far_clearance] = [near, far].map(|point| self.terrain.clearance(point));
            if near_clearance >= 0.0 && far_clearance < radius.min(near_clearance) {
                let impact = self.terrain.impact(near, far - near, radius, |point| self.terrain.clearance(point));
                let Contact { point, normal, .. } = impact.contact;
                if !self.is_terrain_cut_away(point) {
                    let distance = start + (end - start) * impact.fraction;
                    return Some(Hit { distance, point, normal, struck: Struck::Terrain });
                }
            }
            start = end;
        }
        None
    }

    /// The distance along a cast at which sampling should start, or `None` if the cast cannot meet the terrain.
    fn first_sample_distance(&self, Cast { from, direction, reach, radius }: Cast) -> Option<f64> {
        if self.terrain.is_flat() {
            // Skip straight to the one interval in which the cast crosses the plane.
            let crossing = (self.terrain.clearance(from) - radius) / -direction.y;
            return (direction.y < 0.0).then_some(crossing - SAMPLE_SPACING / 2.0);
        }
        // Skip to the last sample before the cast first gets outdoors, if it ever does.
        let count = (reach / SAMPLE_SPACING).ceil() as usize + 1;
        let mut samples = (0..).map(|index| (f64::from(index) * SAMPLE_SPACING).min(reach)).take(count);
        let first_outdoors = samples.find(|distance| self.room_at(from + direction * *distance).is_none())?;
        Some(first_outdoors - SAMPLE_SPACING)
    }

    /// Whether a point on the terrain lies in a room, or in the hole that a cellar makes.
    fn is_terrain_cut_away(&self, point: DVec3) -> bool {
        self.room_at(point).is_some()
            || self.houses_near(Bounds::at(point)).any(|(cell, house)| {
                let local = cell.houses[house].pose.to_local(point).xz().as_dvec2();
                encloses(&cell.data.houses[house].terrain_cut, local)
            })
    }
}
