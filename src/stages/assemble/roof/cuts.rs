//! Finds the cuts that trim a member to one visible piece of it.

use super::lift;
use crate::format::shapes::Plane;
use crate::support::geometry::{Linear, Polygon};
use crate::support::tolerance::ON_PLANE;

/// The least depth by which a side must reach into a polygon to count as a cut, in metres.
const MIN_CUT_DEPTH: f32 = 10.0 * ON_PLANE;

/// The sides of `piece` that cut into `whole`. Along its other sides, a member keeps its modelled edges.
pub fn cutting_sides(piece: &Polygon, whole: &Polygon) -> impl Iterator<Item = Linear> {
    piece.sides().into_iter().filter(|&side| whole.range(side)[0] < -MIN_CUT_DEPTH)
}

/// The upright planes that trim a member which covers `whole` to `piece`. Both polygons are in plan.
pub fn upright_cuts(piece: &Polygon, whole: &Polygon) -> Vec<Plane> {
    cutting_sides(piece, whole).map(|side| Plane { normal: lift(side.gradient, 0.0), offset: -side.constant }).collect()
}
