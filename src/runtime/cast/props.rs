//! Finds the first prop on the ground tiles that a cast hits.

use glam::DVec3;

use super::{Cast, Hit, Struck};
use crate::runtime::World;
use crate::runtime::space::{Bounds, SKIN};

impl World {
    pub(super) fn cast_on_props(&self, cast: Cast) -> Option<Hit<'_>> {
        let motion = cast.direction * cast.reach;
        let margin = DVec3::splat(cast.radius + 2.0 * SKIN);
        let mut nearest: Option<Hit> = None;
        for tile in self.tiles_near(Bounds::around([cast.from, cast.from + motion]).grown(margin)) {
            // Only the part of the cast that crosses this tile's solids chooses the buckets to search.
            let Some(fractions) = tile.solid_bounds.grown(margin).crossing(cast.from, motion) else { continue };
            let region = Bounds::around(fractions.map(|fraction| cast.from + motion * fraction)).grown(margin);
            for index in tile.solids_near(region) {
                let solid = &tile.solids[index];
                if solid.bounds.grown(margin).crossing(cast.from, motion).is_some()
                    && let Some((distance, point, normal)) = cast.against(solid)
                    && nearest.is_none_or(|hit| distance < hit.distance)
                {
                    let struck = Struck::Prop { surface: tile.surface(index) };
                    nearest = Some(Hit { distance, point, normal, struck });
                }
            }
        }
        nearest
    }
}
