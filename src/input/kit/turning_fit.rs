//! The sizes that a turning stair and a spiral have in a kit's houses.
//!
//! A turning stair is a U. Its first flight leads from the row toward the back wall, the second runs along that wall, and the
//! third leads back to the row on the storey above. There is a landing in each corner.

use super::{Dimensions, LANDING};
use crate::support::grid::StairSize;

/// The widths that are tried for a flight, from the wall's face to the well, in metres.
const WIDTHS: [f32; 5] = [1.3, 1.2, 1.1, 1.05, 1.0];
/// The slope that the flights should not exceed, as rise over run. It is 42 degrees.
const USUAL_SLOPE: f32 = 0.9;
/// The steepest slope of the narrowest flights. Most engines' characters stop at 45 degrees.
const MAX_SLOPE: f32 = 0.98;
/// The greatest clear width of a spiral's flights, in metres.
const MAX_SPIRAL_WIDTH: f32 = 2.2;
/// The least gap between the first flight and the last, in metres.
const MIN_GAP: f32 = 0.2;
/// The length of the shortest flight, in metres. If the gap is shorter, the two landings are one.
const MIN_FLIGHT: f32 = 0.6;
/// The most that a flight reaches into the row, in metres.
const MAX_PROJECTION: f32 = 0.35;
/// The width that a doorway needs in the middle of a square's side, in metres. No flight reaches into that.
const DOORWAY_WIDTH: f32 = 1.3;
/// The least open floor in front of the flights, in metres. A body turns round there.
const MIN_CLEAR_ROW: f32 = LANDING + 0.1;

/// A turning stair's measurements, in metres.
#[derive(Clone, Copy, Debug)]
pub struct TurningFit {
    pub size: StairSize,
    /// The distance from the grid line on a flight's wall side to the edge of the well.
    pub width: f32,
    /// How far the first and the last flight reach out of the run, into the row.
    pub projection: f32,
    /// The horizontal length of the middle flight. It is 0 if there is one long landing instead.
    pub middle_length: f32,
}

/// A spiral's measurements. Its four flights wind round a square, and the first and the last are half as long as the others.
#[derive(Clone, Copy, Debug)]
pub struct SpiralFit {
    pub size: StairSize,
    /// The distance from the grid line on a flight's wall side to the edge of the well, in metres.
    pub width: f32,
}

impl SpiralFit {
    /// The spiral that takes the fewest squares. `wall_depth` is how far a wall may reach into a room.
    pub fn new(size: Dimensions, wall_depth: f32) -> Self {
        // The flights are six times as long together as the distance from the newel to any of them.
        let to_newel = size.storey / USUAL_SLOPE / 6.0;
        let half = ((wall_depth + WIDTHS[WIDTHS.len() - 1] + to_newel) / size.square).ceil() as i32;
        let width = (half as f32 * size.square - to_newel).min(wall_depth + MAX_SPIRAL_WIDTH);
        Self { size: StairSize { length: 2 * half, run_depth: half, row_depth: half }, width }
    }
}

impl TurningFit {
    /// The stair that takes the fewest squares. `wall_depth` is how far a wall may reach into a room.
    pub fn new(size: Dimensions, wall_depth: f32) -> Self {
        let squares = |metres: f32| (metres / size.square).ceil() as i32;
        let widest = wall_depth + WIDTHS[0];
        // The largest of these sizes always fits, with the widest flights.
        let lengths = 1..=squares(2.0 * widest + MIN_GAP + size.storey);
        let depths = 1..=squares(widest + MIN_FLIGHT + size.storey);
        let sizes = lengths.flat_map(|length| depths.clone().map(move |depth| (length, depth)));
        let fits = sizes.flat_map(|run| WIDTHS.into_iter().find_map(|width| Self::of(size, wall_depth, run, width)));
        let best = fits.min_by_key(|fit| (fit.size.length * fit.size.depth(), fit.size.length.max(fit.size.depth())));
        best.expect("the largest size fits")
    }

    /// The stair in a run of this length and depth, if its flights are not too steep.
    fn of(size: Dimensions, wall_depth: f32, (length, run_depth): (i32, i32), clear_width: f32) -> Option<Self> {
        let width = wall_depth + clear_width;
        let gap = length as f32 * size.square - 2.0 * width;
        let middle_length = if gap >= MIN_FLIGHT { gap } else { 0.0 };
        let in_run = run_depth as f32 * size.square - width;
        let max_projection = ((size.square - DOORWAY_WIDTH) / 2.0).clamp(0.0, MAX_PROJECTION);
        let needed = |slope: f32| (size.storey / slope - middle_length) / 2.0 - in_run;
        let projection = needed(USUAL_SLOPE).clamp(0.0, max_projection);
        let steepest = if clear_width == WIDTHS[WIDTHS.len() - 1] { MAX_SLOPE } else { USUAL_SLOPE };
        let row_depth = ((wall_depth + projection + MIN_CLEAR_ROW) / size.square).ceil() as i32;
        let fits = gap >= MIN_GAP && in_run >= MIN_FLIGHT && needed(steepest) <= max_projection;
        let size = StairSize { length, run_depth, row_depth };
        fits.then_some(Self { size, width, projection, middle_length })
    }
}
