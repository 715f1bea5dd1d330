//! Doors, as a game sees and orders them.

mod leaf;
mod reach;
mod saved;

use std::fmt;

use glam::{DQuat, DVec3};

pub(super) use leaf::{DoorState, Leaf};

use super::loaded::Loaded;
use super::{Body, CellId, World};
use crate::format::sidecar;

/// From shut to open.
const SWING_SECONDS: f64 = 0.6;

/// A door. It names the same one through unloading and rebaking, for as long as its house stays in its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DoorId {
    pub(super) cell: CellId,
    /// FNV-1a, of its key.
    hash: u64,
}

impl DoorId {
    fn new(cell: CellId, key: &str) -> Self {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self { cell, hash: key.bytes().fold(0xcbf2_9ce4_8422_2325, mix) }
    }
}

/// Where a door is in its swing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Swing {
    /// At rest.
    Shut,
    /// On its way, or waiting for a body.
    Opening,
    /// At rest, and in nobody's way.
    Open,
    /// On its way, or waiting for a body.
    Shutting,
}

/// Why a door did not do as it was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DoorError {
    /// It must be unlocked before it opens.
    #[error("the door is locked")]
    Locked,
    /// No loaded cell has it.
    #[error("the door's cell is not loaded")]
    NotLoaded,
}

impl Loaded {
    pub(super) fn door(&self, index: usize) -> Door<'_> {
        Door { cell: self, index }
    }

    pub(super) fn doors(&self) -> impl Iterator<Item = Door<'_>> {
        (0..self.leaves.len()).map(|index| self.door(index))
    }

    fn door_index(&self, id: DoorId) -> Option<usize> {
        self.leaves.iter().position(|leaf| leaf.id == id)
    }
}

/// A door of a loaded cell.
#[derive(Clone, Copy)]
pub struct Door<'w> {
    pub(super) cell: &'w Loaded,
    pub(super) index: usize,
}

impl<'w> Door<'w> {
    fn leaf(self) -> &'w Leaf {
        &self.cell.leaves[self.index]
    }

    fn data(self) -> &'w sidecar::Door {
        &self.cell.data.doors[self.index]
    }

    /// For opening, closing and locking it.
    pub fn id(self) -> DoorId {
        self.cell.door_id(self.index)
    }

    /// Its name from bake to bake, and the name of its node in `lod0.glb`.
    pub fn key(self) -> &'w str {
        &self.data().key
    }

    /// Whether it leads outdoors.
    pub fn is_street(self) -> bool {
        self.data().is_street
    }

    /// The foot of its hinge.
    pub fn hinge(self) -> DVec3 {
        self.leaf().hinge.origin
    }

    /// The rotation to give its node now.
    pub fn rotation(self) -> DQuat {
        self.leaf().pose(self.data(), self.openness()).rotation()
    }

    /// From 0, shut, to 1, open.
    pub fn openness(self) -> f32 {
        self.leaf().state.openness
    }

    /// Whether it has yet to get where it was sent. A body may be in its way.
    pub fn is_moving(self) -> bool {
        self.leaf().is_moving()
    }

    /// A change of this is the moment for a sound.
    pub fn swing(self) -> Swing {
        match (self.leaf().state.wants_open, self.is_moving()) {
            (false, false) => Swing::Shut,
            (true, true) => Swing::Opening,
            (true, false) => Swing::Open,
            (false, true) => Swing::Shutting,
        }
    }

    /// The middle of its leaf, when shut and now.
    fn middles(self) -> [DVec3; 2] {
        [self.leaf().hinge.to_world(self.data().leaf.center()), self.leaf().panel.center]
    }

    /// Whether a body stopped it at the last [`World::swing_doors`].
    pub fn is_blocked(self) -> bool {
        self.leaf().is_blocked
    }

    /// Whether [`World::open_door`] refuses it.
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
        self.cells.iter().flat_map(Loaded::doors)
    }

    /// `None` if no loaded cell has it.
    pub fn door(&self, id: DoorId) -> Option<Door<'_>> {
        let cell = self.cell(id.cell)?;
        cell.door_index(id).map(|index| cell.door(index))
    }

    /// The loaded door with that key.
    pub fn door_by_key(&self, key: &str) -> Option<Door<'_>> {
        self.doors().find(|door| door.key() == key)
    }

    fn door_state(&mut self, id: DoorId) -> Result<&mut DoorState, DoorError> {
        let cell = self.cell_index(id.cell).map(|index| &mut self.cells[index]).ok_or(DoorError::NotLoaded)?;
        let index = cell.door_index(id).ok_or(DoorError::NotLoaded)?;
        if !cell.unsettled.contains(&index) {
            cell.unsettled.push(index);
        }
        Ok(&mut cell.leaves[index].state)
    }

    /// Starts it opening; [`swing_doors`](Self::swing_doors) moves it. It blocks until it is fully open.
    pub fn open_door(&mut self, id: DoorId) -> Result<(), DoorError> {
        let state = self.door_state(id)?;
        if state.refuses_to_open() {
            return Err(DoorError::Locked);
        }
        state.wants_open = true;
        Ok(())
    }

    /// Starts it closing.
    pub fn close_door(&mut self, id: DoorId) -> Result<(), DoorError> {
        self.door_state(id).map(|state| state.wants_open = false)
    }

    /// Locks or unlocks it. An open door that is locked can be closed, and then stays shut.
    pub fn lock_door(&mut self, id: DoorId, is_locked: bool) -> Result<(), DoorError> {
        self.door_state(id).map(|state| state.is_locked = is_locked)
    }

    /// Moves the doors on. A leaf never pushes one of `bodies`: it waits until the body is out of its way.
    pub fn swing_doors<'b>(&mut self, seconds: f64, bodies: impl IntoIterator<Item = &'b Body, IntoIter: Clone>) {
        let (share, bodies) = ((seconds / SWING_SECONDS) as f32, bodies.into_iter());
        for Loaded { leaves, unsettled, data, .. } in &mut self.cells {
            unsettled.retain(|&index| {
                let leaf = &mut leaves[index];
                leaf.swing(&data.doors[index], share, bodies.clone());
                leaf.is_moving()
            });
        }
    }
}
