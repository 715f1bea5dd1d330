//! Saves and restores the state of the doors, for a saved game.

use std::collections::BTreeMap;

use crate::format::sidecar::SavedDoor;
use crate::runtime::loaded::{DoorState, LoadedCell};
use crate::runtime::{LoadError, World};

impl World {
    /// Returns the state of the doors as bytes, for [`restore_doors`](Self::restore_doors).
    ///
    /// The bytes list, by key, every door that is no longer as it was baked, whether or not its cell is loaded.
    pub fn save_doors(&self) -> Vec<u8> {
        let unloaded = self.unloaded_doors.iter().map(|(key, &state)| (key.as_str(), state));
        let loaded = self.cells.iter().flat_map(LoadedCell::changed_doors);
        let by_key: BTreeMap<&str, DoorState> = unloaded.chain(loaded).collect();
        let saved = by_key.into_iter().map(|(key, DoorState { openness, wants_open, is_locked })| SavedDoor {
            key: key.to_owned(),
            openness,
            wants_open,
            is_locked,
        });
        SavedDoor::to_bytes(saved.collect())
    }

    /// Puts every door back as it was when [`save_doors`](Self::save_doors) returned these bytes.
    ///
    /// This also applies to cells that are loaded later, and to cells that have been baked again since. An error leaves
    /// the doors unchanged.
    pub fn restore_doors(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let saved = SavedDoor::from_bytes(bytes)?.into_iter();
        self.unloaded_doors = saved
            .map(|SavedDoor { key, openness, wants_open, is_locked }| {
                (key, DoorState { openness, wants_open, is_locked })
            })
            .collect();
        for cell in &mut self.cells {
            cell.take_door_states(&mut self.unloaded_doors);
        }
        Ok(())
    }
}
