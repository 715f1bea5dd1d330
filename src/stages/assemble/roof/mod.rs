//! Roofs.
//!
//! Each pitched wing is a convex solid. Seen from above, each of its faces is a convex polygon, and so is the
//! part of it that another solid hides, so all the cutting is done in plan. Members then cover what is left,
//! clipped by upright planes. The same solids give the collision and the far hull.

mod chimneys;
mod cover;
mod dormers;
mod edges;
mod flat;
mod gables;
mod hull;
mod scape;
mod solid;

use glam::{Vec2, Vec3};

pub use cover::OWN_OVERHANG;
pub use hull::{Facet, Finish};
pub use scape::Roofscape;

use super::assembler::Assembler;
use crate::support::geometry::{Linear, Polygon};
use crate::support::tolerance::{ON_PLANE, SLIVER_LENGTH};

/// Metres. Collision follows a slanting edge in steps of this.
const STRIP: f32 = 1.0;

impl Assembler<'_, '_> {
    pub fn roofs(&mut self) -> Roofscape {
        let scape = Roofscape::new(self.site, self.size);
        for roof in &scape.roofs {
            let first = self.out.placements.len();
            let seams = self.cover(&scape, roof);
            let laid = self.out.placements.get(first).cloned();
            self.finish_edges(&scape, roof, seams);
            self.close_gables(&scape, roof);
            self.pitched_hull(&scape, roof, laid.as_ref());
        }
        let parapet_height = self.flat_roofs(&scape);
        self.flat_hulls(parapet_height);
        self.chimneys(&scape);
        scape
    }
}

/// A point in plan, at a height.
fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// The sides of `piece` that cut into `whole`. A member keeps its own edges everywhere else.
fn cutting_sides(piece: &Polygon, whole: &Polygon) -> impl Iterator<Item = Linear> {
    piece.sides().into_iter().filter(|&side| whole.range(side)[0] < -10.0 * ON_PLANE)
}

/// A stretch of a polygon, as ranges along two directions at right angles.
struct Strip {
    up: [f32; 2],
    across: [f32; 2],
}

/// Rectangles that stand for a polygon. Each is as wide as the polygon is at the share `gauge` of its way up.
fn strips(polygon: &Polygon, up: Linear, across: Linear, gauge: f32) -> Vec<Strip> {
    let [low, high] = polygon.range(up);
    let count = ((high - low) / STRIP).ceil();
    let mut found: Vec<Strip> = Vec::new();
    for index in 0..count as u32 {
        let at = |share: f32| low + (high - low) * (index as f32 + share) / count;
        let slice = polygon.within(&[up.plus(SLIVER_LENGTH - at(gauge)), (-up).plus(at(gauge) + SLIVER_LENGTH)]);
        let strip = Strip { up: [at(0.0), at(1.0)], across: slice.range(across) };
        match found.last_mut() {
            Some(last) if Vec2::from(last.across).abs_diff_eq(strip.across.into(), ON_PLANE) => {
                last.up[1] = strip.up[1]
            }
            _ => found.push(strip),
        }
    }
    found.retain(|strip| {
        strip.across[1] - strip.across[0] > 10.0 * SLIVER_LENGTH && strip.up[1] - strip.up[0] > SLIVER_LENGTH
    });
    found
}
