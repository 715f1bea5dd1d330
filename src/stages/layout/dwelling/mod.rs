//! The `dwelling` layout: rooms that people could live in.
//!
//! [`division`] divides a storey. It takes out the [`business`] room and the [`corridors`] first, and [`tiling`] cuts
//! the rest into rooms of good shapes. [`ways`] then links the rooms, and only after that does [`kinds`] say what each
//! is for. So a room that must be walked through, or that has no daylight, is never made a bedroom.
//!
//! [`stair_trials`] runs before all of these, and places the stairs by trying the division with each.

mod business;
pub mod corridors;
mod division;
mod kinds;
mod stair_trials;
pub mod tiling;
pub mod ways;

pub use division::{cost, divide};
pub use stair_trials::best_stair;
pub use ways::link;

use super::Scale;

/// The length of a usual room's side, in metres.
pub const ROOM_SIDE: f32 = 4.0;
/// The width of the narrowest space that feels like a room, in metres.
pub const MIN_ROOM_WIDTH: f32 = 2.5;
/// The area of the smallest room, in square metres. A smaller space is a closet, and no bed fits in it.
pub const MIN_ROOM_AREA: f32 = 7.5;

impl Scale {
    /// The whole number of squares that is nearest to a length, and at least 1.
    pub(super) fn squares(self, metres: f32) -> i32 {
        ((metres / self.square).round() as i32).max(1)
    }

    /// The width of the narrowest room, in squares.
    pub(super) fn room_width(self) -> i32 {
        (MIN_ROOM_WIDTH / self.square).ceil() as i32
    }
}
