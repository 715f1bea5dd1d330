//! Lays out a house's inside in whole squares: a room for each square, and a kind for each edge. It knows no kit.
//!
//! [`arrange()`] runs the steps in order. [`rows`], [`dwelling`] and [`programme`] are the styles of layout. Each divides a storey
//! into rooms and links them with ways, which are doors and passages. [`pins`] applies the walls and openings that the
//! designer has fixed in the plan.

mod arrange;
mod doors;
mod dwelling;
mod entrance;
mod floor;
mod input;
mod links;
mod map;
mod pins;
mod programme;
mod rhythm;
mod rows;
mod space;
mod stair_places;
mod stairs;
mod storey;
mod swings;
mod validate;
mod voids;
mod windows;

pub use arrange::arrange;
pub use doors::{door_walls, for_large_building as doors_for_large_building};
#[cfg(feature = "testing")]
pub use dwelling::MIN_ROOM_AREA;
pub use floor::{Boundary, Floor, Swing};
pub use input::{AvoidedChoices, LayoutInput};
pub use stairs::Stair;

use std::borrow::Cow;

use crate::input::plan::{Massing, RoomKind};
pub use crate::support::grid::Scale;
use crate::support::grid::{Edge, Square, Storey};
use crate::support::sorted::SortedMap;

/// An index into a layout's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct RoomIndex(pub usize);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Room {
    pub storey: Storey,
    pub kind: RoomKind,
    /// The room's squares in reading order: row by row from the north, and each row from the west.
    pub squares: Box<[Square]>,
    /// The first of the room's squares, which the room is named after.
    pub anchor: Square,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Layout {
    pub floors: SortedMap<Storey, Floor>,
    /// Every room, storey by storey from the cellar up.
    pub rooms: Vec<Room>,
    pub stairs: Vec<Stair>,
    /// The street doors, each as the edge of the square inside it. The first is the main entrance. One that is on the
    /// open side of a porch has no leaf.
    pub street_doors: Vec<Edge>,
    /// The doors that lead on from a porch into the house.
    pub porch_doors: Vec<Edge>,
}

impl Layout {
    /// The plan's massing, with the stairs walled in wherever they stand in the open.
    pub fn massing<'m>(&self, planned: &'m Massing) -> Cow<'m, Massing> {
        stairs::walled_in(&self.stairs, planned)
    }

    pub fn room_at(&self, storey: Storey, square: Square) -> Option<RoomIndex> {
        self.floors.get(&storey)?.room(square)
    }

    /// Changes what an edge is. A door may become a passage, for example, or be hung differently.
    pub fn set(&mut self, storey: Storey, edge: Edge, boundary: Boundary) {
        if let Some(floor) = self.floors.get_mut(&storey) {
            floor.set(edge, boundary);
        }
    }

    /// The stair whose run covers a square.
    pub fn stair_at(&self, storey: Storey, square: Square) -> Option<&Stair> {
        stairs::covering(&self.stairs, storey, square)
    }
}
