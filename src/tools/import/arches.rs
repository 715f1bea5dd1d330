//! Opens a house's ground floor where a passage runs through it.

use super::form::Grid;
use super::parts::Shape;
use super::roads::RoadSegment;
use crate::input::plan::Sides;
use crate::support::grid::{Rect, Square};
use crate::support::sorted::SortedSet;
use crate::tools::town_plans::placement::OrientedRect;

/// How much narrower than its road the strip is that an arch must clear, in metres. Whole squares make it wider again.
const NARROWING: f64 = 1.6;
/// The least width of that strip, in metres.
const MIN_WIDTH: f64 = 1.1;

/// Raises the squares of a shape that the `passages` cross, and returns them. A wing that has such a square gets a
/// storey over it.
pub fn open(shape: &mut Shape, passages: &[RoadSegment], grid: Grid) -> SortedSet<Square> {
    let strip = |passage: &RoadSegment| {
        // A passage ends at the mapped wall, and the house's own may be farther out.
        let [from, to] = passage.ends;
        let beyond = (to - from).normalize_or_zero() * grid.square() / 2.0;
        OrientedRect::strip(from - beyond, to + beyond, (passage.tags.width - NARROWING).max(MIN_WIDTH))
    };
    let strips = Vec::from_iter(passages.iter().map(strip));
    let is_crossed = |square: &Square| {
        strips.iter().any(|strip| strip.overlaps(grid.pose.grid_rect(Rect::from(*square), grid.square())))
    };
    let mut crossed = SortedSet::new();
    for wing in shape.wings.iter_mut().filter(|wing| wing.sides == Sides::Walls && !strips.is_empty()) {
        for square in wing.rect.squares().filter(is_crossed) {
            wing.storeys = wing.storeys.max(2);
            wing.is_tall = false;
            shape.raised.entry(square).or_insert(1);
            crossed.insert(square);
        }
    }
    crossed
}
