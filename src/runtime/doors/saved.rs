//! Door state that outlasts its cell: through unloading, rebaking and a saved game.

use std::collections::BTreeMap;

use super::DoorState;
use crate::format::sidecar::SavedDoor;
use crate::runtime::loaded::Loaded;
use crate::runtime::{LoadError, World};

impl Loaded {
    /// Every door gets its state from `states`, or is shut.
    pub fn take_doors(&mut self, states: &mut BTreeMap<String, DoorState>) {
        for (leaf, door) in self.leaves.iter_mut().zip(&self.data.doors) {
            leaf.set(door, states.remove(&door.key).unwrap_or(leaf.baked));
        }
        self.unsettled.clear();
        self.unsettled.extend(0..self.leaves.len());
    }

    pub fn touched_doors(&self) -> impl Iterator<Item = (&str, DoorState)> {
        let touched = self.data.doors.iter().zip(&self.leaves).filter(|(_, leaf)| leaf.state != leaf.baked);
        touched.map(|(door, leaf)| (door.key.as_str(), leaf.state))
    }
}

impl World {
    /// The state of every door that is not simply shut, by key, loaded or not.
    pub fn save_doors(&self) -> Vec<u8> {
        let absent = self.absent_doors.iter().map(|(key, &state)| (key.as_str(), state));
        let by_key: BTreeMap<&str, DoorState> =
            absent.chain(self.cells.iter().flat_map(Loaded::touched_doors)).collect();
        let saved = by_key.into_iter().map(|(key, DoorState { openness, wants_open, is_locked })| SavedDoor {
            key: key.to_owned(),
            openness,
            wants_open,
            is_locked,
        });
        SavedDoor::to_bytes(saved.collect())
    }

    /// Puts every door as it was at [`save_doors`](Self::save_doors), also in cells that are loaded later or
    /// have been baked again. After an error the doors are as they were.
    pub fn restore_doors(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let saved = SavedDoor::from_bytes(bytes)?.into_iter();
        self.absent_doors = saved
            .map(|SavedDoor { key, openness, wants_open, is_locked }| {
                (key, DoorState { openness, wants_open, is_locked })
            })
            .collect();
        self.cells.iter_mut().for_each(|cell| cell.take_doors(&mut self.absent_doors));
        Ok(())
    }
}
