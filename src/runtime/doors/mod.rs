//! Doors, as a game sees and operates them.

mod reach;
mod saved;

use std::fmt;

use glam::{DQuat, DVec3};

use super::loaded::{DoorState, Leaf, LoadedCell};
use super::{Body, DoorId, House, World};
use crate::format::sidecar;

/// The time that a door takes to swing from shut to fully open.
const SWING_SECONDS: f64 = 0.6;

/// The phase of a door's swing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Swing {
    /// The door is shut and at rest.
    Shut,
    /// The door is opening, or is waiting to open until a body is out of its way.
    Opening,
    /// The door is fully open and at rest. It blocks nothing.
    Open,
    /// The door is shutting, or is waiting to shut until a body is out of its way.
    Shutting,
}

/// Why an order to a door failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DoorError {
    /// The door must be unlocked before it can open.
    #[error("the door is locked")]
    Locked,
    /// No loaded cell has the door.
    #[error("the door's cell is not loaded")]
    NotLoaded,
}

/// A handle to a door of a loaded cell. The door's *leaf* is the part that swings.
///
/// The handle only reads. To move or lock the door, pass its [`id`](Self::id) to [`World::open_door`],
/// [`World::close_door`] or [`World::lock_door`].
#[derive(Clone, Copy)]
pub struct Door<'w> {
    pub(super) cell: &'w LoadedCell,
    pub(super) index: usize,
}

impl<'w> Door<'w> {
    pub(super) fn all_in(cell: &'w LoadedCell) -> impl Iterator<Item = Self> {
        (0..cell.leaves.len()).map(move |index| Self { cell, index })
    }

    fn leaf(self) -> &'w Leaf {
        &self.cell.leaves[self.index]
    }

    fn data(self) -> &'w sidecar::Door {
        &self.cell.data.doors[self.index]
    }

    /// The door's id, for opening, closing and locking it.
    pub fn id(self) -> DoorId {
        self.cell.door_id(self.index)
    }

    /// The door's name, which stays the same when the town is baked again. Its node in `lod0.glb` has the same name.
    pub fn key(self) -> &'w str {
        &self.data().key
    }

    /// The house that the door belongs to.
    pub fn house(self) -> House<'w> {
        House { cell: self.cell, index: self.data().house.into() }
    }

    /// Whether the door leads outdoors.
    pub fn is_street(self) -> bool {
        self.data().is_street
    }

    /// The position of the bottom of the door's hinge.
    pub fn hinge(self) -> DVec3 {
        self.leaf().hinge.origin
    }

    /// The leaf's current rotation in the world. Give it to the door's node to draw the leaf at the right angle.
    pub fn rotation(self) -> DQuat {
        self.leaf().pose(self.data(), self.openness()).rotation()
    }

    /// How far open the door is, from 0 (shut) to 1 (fully open).
    pub fn openness(self) -> f32 {
        self.leaf().state.openness
    }

    /// Whether the door has yet to finish opening or shutting. This stays true while a body blocks the leaf.
    pub fn is_moving(self) -> bool {
        self.leaf().is_moving()
    }

    /// The phase of the door's swing. Play a door's sounds when this changes.
    pub fn swing(self) -> Swing {
        match (self.leaf().state.wants_open, self.is_moving()) {
            (false, false) => Swing::Shut,
            (true, true) => Swing::Opening,
            (true, false) => Swing::Open,
            (false, true) => Swing::Shutting,
        }
    }

    /// Whether a body stopped the leaf during the last call of [`World::swing_doors`].
    pub fn is_blocked(self) -> bool {
        self.leaf().is_blocked
    }

    /// Whether the door is locked. [`World::open_door`] refuses a locked door that is shut or shutting.
    pub fn is_locked(self) -> bool {
        self.leaf().state.is_locked
    }
}

impl fmt::Debug for Door<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} {:?}", self.key(), self.leaf().state)
    }
}

impl World {
    /// Every loaded door.
    pub fn doors(&self) -> impl Iterator<Item = Door<'_>> {
        self.cells.iter().flat_map(Door::all_in)
    }

    /// Finds a door by its id. Returns `None` if no loaded cell has the door.
    pub fn door(&self, id: DoorId) -> Option<Door<'_>> {
        let cell = self.cell(id.cell)?;
        cell.door_index(id).map(|index| Door { cell, index })
    }

    /// Finds a loaded door by its [key](Door::key).
    pub fn door_by_key(&self, key: &str) -> Option<Door<'_>> {
        self.doors().find(|door| door.key() == key)
    }

    /// Marks a door as active, so that the next `swing_doors` updates it, and returns its state for the caller to
    /// change.
    fn activate_door(&mut self, id: DoorId) -> Result<&mut DoorState, DoorError> {
        let cell = self.cell_index(id.cell).map(|index| &mut self.cells[index]).ok_or(DoorError::NotLoaded)?;
        let index = cell.door_index(id).ok_or(DoorError::NotLoaded)?;
        if !cell.active_doors.contains(&index) {
            cell.active_doors.push(index);
        }
        Ok(&mut cell.leaves[index].state)
    }

    /// Orders a door to open. Fails if the door is locked or is not loaded.
    ///
    /// The leaf moves in later calls of [`swing_doors`](Self::swing_doors). It is an obstacle until it is fully open.
    pub fn open_door(&mut self, id: DoorId) -> Result<(), DoorError> {
        let state = self.activate_door(id)?;
        if state.refuses_to_open() {
            return Err(DoorError::Locked);
        }
        state.wants_open = true;
        Ok(())
    }

    /// Orders a door to shut. Fails if the door is not loaded.
    ///
    /// The leaf moves in later calls of [`swing_doors`](Self::swing_doors).
    pub fn close_door(&mut self, id: DoorId) -> Result<(), DoorError> {
        self.activate_door(id)?.wants_open = false;
        Ok(())
    }

    /// Locks or unlocks a door. Fails if the door is not loaded.
    ///
    /// Locking an open door does not shut it. The door can still be closed, and then it stays shut.
    pub fn lock_door(&mut self, id: DoorId, is_locked: bool) -> Result<(), DoorError> {
        self.activate_door(id)?.is_locked = is_locked;
        Ok(())
    }

    /// Advances every moving door by `seconds`. Call this once a frame. A full swing takes 0.6 seconds.
    ///
    /// A leaf never pushes any of `bodies`. It stops, and waits until the body is out of its way.
    pub fn swing_doors<'b>(&mut self, seconds: f64, bodies: impl IntoIterator<Item = &'b Body, IntoIter: Clone>) {
        let fraction = (seconds / SWING_SECONDS) as f32;
        let capsules = bodies.into_iter().map(Body::capsule);
        for LoadedCell { leaves, active_doors, data, .. } in &mut self.cells {
            active_doors.retain(|&index| {
                let leaf = &mut leaves[index];
                leaf.swing(&data.doors[index], fraction, capsules.clone());
                leaf.is_moving()
            });
        }
    }
}
