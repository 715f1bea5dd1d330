//! What a game needs at run time: it loads `rooms.bin` files and answers where things are.

use std::collections::BTreeMap;

use glam::DVec3;

pub use crate::cell::{CELL_SIZE, CellId, Distances};
use crate::sidecar::Sidecar;
pub use crate::sidecar::{LoadError, RoomId};

/// The cells that are loaded.
#[derive(Default)]
pub struct World {
    pub(crate) cells: BTreeMap<CellId, Sidecar>,
}

/// A room of a loaded cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoomAt<'a> {
    pub cell: CellId,
    pub id: RoomId,
    pub key: &'a str,
    pub house: &'a str,
}

impl World {
    /// Loads a cell's `rooms.bin`, in place of any that was loaded for that cell.
    pub fn load(&mut self, bytes: &[u8]) -> Result<CellId, LoadError> {
        let sidecar = Sidecar::from_bytes(bytes)?;
        let id = sidecar.head.cell;
        self.cells.insert(id, sidecar);
        Ok(id)
    }

    /// The room that holds a point in world coordinates.
    pub fn room_at(&self, point: impl Into<DVec3>) -> Option<RoomAt<'_>> {
        let point = point.into();
        self.cells.iter().find_map(|(&cell, sidecar)| {
            sidecar.room_ids().find_map(|(id, room)| {
                let house = &sidecar.houses[usize::from(room.house)];
                let inside = *room.volume.leaf_at(house.frame.to_inner((point - cell.origin()).as_vec3()));
                inside.then_some(RoomAt { cell, id, key: &room.key, house: &house.name })
            })
        })
    }
}
