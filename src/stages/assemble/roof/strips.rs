//! Approximates a roof's face or a gable by rectangles, which become collision boxes.

use glam::Vec2;

use crate::support::geometry::{Linear, Polygon};
use crate::support::tolerance::{ON_PLANE, SLIVER_LENGTH};

/// The longest step in which collision follows a slanting edge, in metres.
const MAX_STEP: f32 = 1.0;
/// A strip must be wider than this to be kept, in metres.
const MIN_WIDTH: f32 = 10.0 * SLIVER_LENGTH;

/// A rectangle, as its ranges along two directions at right angles.
pub struct Strip {
    pub up: [f32; 2],
    pub across: [f32; 2],
}

/// Slices a polygon into rectangles that are stacked along `up`. Neighbours of equal width are merged.
///
/// Each rectangle takes the polygon's width at one height: `measured_at` is 0 for its bottom, and 1 for its top.
pub fn strips(polygon: &Polygon, up: Linear, across: Linear, measured_at: f32) -> Vec<Strip> {
    let [low, high] = polygon.range(up);
    let count = ((high - low) / MAX_STEP).ceil();
    let mut found: Vec<Strip> = Vec::new();
    for index in 0..count as u32 {
        let height_at = |share: f32| low + (high - low) * (index as f32 + share) / count;
        let height = height_at(measured_at);
        let slice = polygon.within(&[up.plus(SLIVER_LENGTH - height), (-up).plus(height + SLIVER_LENGTH)]);
        let strip = Strip { up: [height_at(0.0), height_at(1.0)], across: slice.range(across) };
        match found.last_mut() {
            Some(last) if Vec2::from(last.across).abs_diff_eq(strip.across.into(), ON_PLANE) => {
                last.up[1] = strip.up[1]
            }
            _ => found.push(strip),
        }
    }
    found.retain(|strip| strip.across[1] - strip.across[0] > MIN_WIDTH && strip.up[1] - strip.up[0] > SLIVER_LENGTH);
    found
}
