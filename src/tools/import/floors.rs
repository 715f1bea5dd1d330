//! Decides which storeys of a house have floors, and stands its raised wings on walls.
//!
//! Every floor must be reached by a stair from the ground. A storey that has no room for one has no floor, so a slender
//! tower keeps its height and is open to the room under it.

use super::parts::Shape;
use crate::input::plan::{RoofShape, Sides};
use crate::support::grid::{self, Rect, Scale, Square, SquareSet, Storey};
use crate::support::sorted::{SortedMap, SortedSet};
use crate::tools::town_plans::draft::{DraftWing, rect_at};

/// How much of a shape is tried. Each later step gives something up, to be sure of a house that can be walked.
#[derive(Clone, Copy)]
pub struct Fidelity {
    /// The squares by which an island of floor must be larger than a stair, both ways.
    pub slack: i32,
    /// The highest storey that may have a floor.
    pub top_floor: Storey,
    pub has_raised_wings: bool,
}

impl Fidelity {
    pub const STEPS: [Self; 6] = {
        let whole = Self { slack: 0, top_floor: Storey::MAX, has_raised_wings: true };
        let standing = Self { has_raised_wings: false, ..whole };
        [
            whole,
            Self { slack: 1, ..whole },
            Self { top_floor: 1, ..whole },
            standing,
            Self { slack: 1, ..standing },
            Self { top_floor: 0, ..standing },
        ]
    };
}

/// The storeys over one square.
#[derive(Clone, Copy)]
struct Column {
    /// The index of the wing whose roof is over the square.
    wing: usize,
    lowest: Storey,
    storeys: Storey,
    /// The highest storey that a stair reaches, if it reaches any.
    top_floor: Option<Storey>,
}

/// The wings of a plan. If `keeps_height`, storeys with no floor are part of a tall room, and otherwise they are left out.
pub fn wings(shape: &Shape, fidelity: Fidelity, keeps_height: bool, scale: Scale) -> Vec<DraftWing> {
    let mut columns = columns(shape, fidelity);
    find_top_floors(&mut columns, &shape.wings, fidelity, scale);
    // A raised square that no stair reaches is built down to the ground, which may make room for a stair.
    if columns.values().any(|column| column.top_floor.is_none()) {
        for column in columns.values_mut().filter(|column| column.top_floor.is_none()) {
            column.lowest = 0;
        }
        find_top_floors(&mut columns, &shape.wings, fidelity, scale);
    }

    let mut wings = Vec::new();
    for (index, &wing) in shape.wings.iter().enumerate() {
        let own = || wing.rect.squares().map(|square| columns[&square]).filter(|column| column.wing == index);
        let Some(lowest) = own().map(|column| column.lowest).max() else { continue };
        let top_floor = own().filter_map(|column| column.top_floor).min().unwrap_or(0).max(lowest);
        wings.push(match top_floor + 1 {
            floors if floors >= wing.storeys => DraftWing { lowest, is_tall: wing.is_tall && lowest == 0, ..wing },
            floors if !keeps_height && !wing.is_tall => DraftWing { lowest, storeys: floors, has_attic: false, ..wing },
            _ => DraftWing { lowest: top_floor, is_tall: true, has_attic: false, ..wing },
        });
    }
    let supports = supports(&wings, &columns);
    [wings, supports].concat()
}

fn columns(shape: &Shape, fidelity: Fidelity) -> SortedMap<Square, Column> {
    let mut columns = SortedMap::<Square, Column>::new();
    for (wing, DraftWing { rect, storeys, .. }) in shape.wings.iter().copied().enumerate() {
        for square in rect.squares() {
            if columns.get(&square).is_none_or(|column| storeys > column.storeys) {
                let lowest = shape.raised.get(&square).copied().filter(|_| fidelity.has_raised_wings).unwrap_or(0);
                columns.insert(square, Column { wing, lowest: lowest.min(storeys - 1), storeys, top_floor: None });
            }
        }
    }
    columns
}

/// Climbs storey by storey, through each island of floor that has room for a stair from the ground.
fn find_top_floors(columns: &mut SortedMap<Square, Column>, wings: &[DraftWing], fidelity: Fidelity, scale: Scale) {
    for column in columns.values_mut() {
        column.top_floor = (column.lowest == 0).then_some(0);
    }
    let tallest = columns.values().map(|column| column.storeys).max().unwrap_or(0);
    for storey in 1..tallest.min(fidelity.top_floor.saturating_add(1)) {
        let has_floor = |column: &Column| {
            let wing = wings[column.wing];
            (column.lowest..column.storeys).contains(&storey) && !wing.is_tall && wing.sides == Sides::Walls
        };
        let floor = Vec::from_iter(columns.iter().filter(|(_, column)| has_floor(column)).map(|(&square, _)| square));
        for island in grid::islands(&floor) {
            let over_stairs = island
                .iter()
                .filter(|square| columns[square].lowest == 0 && columns[square].top_floor == Some(storey - 1));
            if has_room_for_stair(&Vec::from_iter(over_stairs), fidelity.slack, scale) {
                for square in island.iter() {
                    columns.insert(square, Column { top_floor: Some(storey), ..columns[&square] });
                }
            }
        }
    }
}

/// The squares that a turning stair takes along its run and across it.
pub fn stair_size(scale: Scale) -> [i32; 2] {
    [scale.turning_stair.length, scale.turning_stair.run_depth + scale.turning_stair.row_depth]
}

fn has_room_for_stair(squares: &[Square], slack: i32, scale: Scale) -> bool {
    let [length, depth] = stair_size(scale).map(|side| side + slack);
    let Some(bounds) = Rect::around(squares.iter().copied()) else { return false };
    let floor = SquareSet::within(bounds, squares.iter().copied());
    let fits_at = |corner: Square, size: [i32; 2]| floor.covers(rect_at(corner, size));
    squares.iter().any(|&corner| fits_at(corner, [length, depth]) || fits_at(corner, [depth, length]))
}

/// The wings that fill the storeys under `wings` that start above their columns. No roof of theirs shows.
fn supports(wings: &[DraftWing], columns: &SortedMap<Square, Column>) -> Vec<DraftWing> {
    let mut by_storeys = SortedMap::<[Storey; 2], SortedSet<Square>>::new();
    for wing in wings.iter().filter(|wing| wing.lowest > 0) {
        for square in wing.rect.squares() {
            let lowest = columns[&square].lowest;
            let carries = |other: &DraftWing| {
                other.rect.contains(square) && other.lowest <= lowest && other.storeys >= wing.lowest
            };
            if lowest < wing.lowest && !wings.iter().any(carries) {
                by_storeys.entry([lowest, wing.lowest]).or_default().insert(square);
            }
        }
    }
    let support = |([lowest, storeys], squares): ([Storey; 2], SortedSet<Square>)| {
        let rects = grid::rectangles(&Vec::from_iter(squares));
        rects.into_iter().map(move |rect| DraftWing { lowest, ..DraftWing::new(rect, storeys, RoofShape::Flat) })
    };
    by_storeys.into_iter().flat_map(support).collect()
}
