//! Opens a house's ground floor where a passage runs through it.

use super::form::Grid;
use super::outline::Outline;
use super::parts::Shape;
use super::roads::RoadSegment;
use crate::input::plan::Sides;
use crate::support::grid::{Rect, Square};
use crate::support::sorted::SortedSet;
use crate::tools::town_plans::placement::OrientedRect;

/// How much narrower than its road the strip is that an arch must clear, in metres. Whole squares make it wider again.
const NARROWING: f64 = 1.6;
/// The least width of the strip that a passage opens through a house, in metres.
const MIN_WIDTH: f64 = 1.1;
/// The width of the strip that a neighbour's passage needs, in metres. It is just wider than the narrowest street.
const MIN_STREET_WIDTH: f64 = 0.8;
/// How far short of each end of a neighbour's passage its strip stops, in metres. The strip then opens no house that the
/// passage only leads to.
const END_GAP: f64 = 0.9;

/// Raises the squares of a shape that the passages among some `roads` cross, and returns them. A wing that has such a
/// square gets a storey over it. `outline` is that of the shape's building.
pub fn open(shape: &mut Shape, outline: &Outline, roads: &[RoadSegment], grid: Grid) -> SortedSet<Square> {
    let has_passage = roads.iter().any(|road| road.is_under(outline));
    let strip = |road: &RoadSegment| {
        let [from, to] = road.ends;
        if has_passage && road.tags.is_passage {
            // A passage ends at the mapped wall, and the house's own may be farther out.
            let beyond = (to - from).normalize_or_zero() * grid.square() / 2.0;
            return Some(OrientedRect::strip(from - beyond, to + beyond, (road.tags.width - NARROWING).max(MIN_WIDTH)));
        }
        // A neighbour's passage may run along the party wall. The house gives way only where it would stand in the middle.
        let is_long = from.distance(to) > grid.square();
        let [from, to] = [from.move_towards(to, END_GAP), to.move_towards(from, END_GAP)];
        (road.tags.is_cut_through && is_long).then(|| OrientedRect::strip(from, to, MIN_STREET_WIDTH))
    };
    let strips = Vec::from_iter(roads.iter().filter_map(strip));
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
