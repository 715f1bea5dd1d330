//! The `dwelling` layout: rooms that people could live in.
//!
//! Halls and corridors come first, and the rest is tiled with rooms of good shapes. Rooms get their kinds only once
//! they are linked, so one that must be walked through, or that has no daylight, is never made a bedroom.

mod business;
mod corridors;
mod division;
mod kinds;
mod stair_trials;
#[cfg(test)]
mod tests;
mod tiling;
mod ways;

pub use division::divide;
pub use stair_trials::best_stair;
pub use ways::link;

use super::Scale;

/// Metres along a usual room, and across the narrowest that feels like one.
const ROOM_SIDE: f32 = 4.0;
const NARROW: f32 = 2.5;
/// Square metres. A smaller room is a closet: no bed fits in it.
const SMALLEST_ROOM: f32 = 7.5;

impl Scale {
    /// The whole squares nearest to a length.
    fn squares(self, metres: f32) -> i32 {
        ((metres / self.square).round() as i32).max(1)
    }

    /// The fewest squares across a room.
    fn room_width(self) -> i32 {
        (NARROW / self.square).ceil() as i32
    }
}
