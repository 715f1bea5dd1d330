//! A house's inside, in whole squares: a room for each square and a kind for each edge. It knows no kit.
//!
//! `arrange` runs the steps. `rows` and `dwelling` are two ways to take them, and `pins` is the designer's last word.

mod arrange;
mod dwelling;
mod entrance;
mod floor;
mod level;
mod links;
mod map;
mod pins;
mod rows;
mod stair_places;
mod stairs;
mod swings;
#[cfg(test)]
mod tests;
mod validate;
mod windows;

use std::collections::BTreeMap;

pub use arrange::arrange;
pub use entrance::door_walls;
pub use floor::{Boundary, Floor, Swing};
pub use level::{Avoided, Brief};
pub use stairs::Stair;

use crate::input::plan::RoomKind;
pub use crate::support::grid::Scale;
use crate::support::grid::{Edge, Square, Storey};

/// An index into a layout's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct RoomIndex(pub usize);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Room {
    pub storey: Storey,
    pub kind: RoomKind,
    /// As text is read.
    pub squares: Box<[Square]>,
    /// The square that the room is named after: its first.
    pub anchor: Square,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Layout {
    pub floors: BTreeMap<Storey, Floor>,
    /// From the cellar up.
    pub rooms: Vec<Room>,
    pub stairs: Vec<Stair>,
    /// Seen from inside. The first is the entrance.
    pub street_doors: Vec<Edge>,
}

impl Layout {
    pub fn room_at(&self, storey: Storey, square: Square) -> Option<RoomIndex> {
        self.floors.get(&storey)?.room(square)
    }

    /// For a way that stays one: it may become a passage, or hang otherwise.
    pub fn set(&mut self, storey: Storey, edge: Edge, boundary: Boundary) {
        self.floors.get_mut(&storey).into_iter().for_each(|floor| floor.set(edge, boundary));
    }

    /// The stair whose run covers a square.
    pub fn stair_at(&self, storey: Storey, square: Square) -> Option<&Stair> {
        stairs::covering(&self.stairs, storey, square)
    }

    /// A square of the room with nothing in it, clear of leaves if there is such a one.
    pub fn clear_square(&self, room: &Room) -> Square {
        let taken = |&square: &Square| {
            (self.stair_at(room.storey, square).is_some(), self.floors[&room.storey].is_swept(square))
        };
        room.squares.iter().copied().min_by_key(taken).unwrap_or(room.anchor)
    }
}
