//! Finds the cells and houses that a bake takes out of its folder, by what the folder holds before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use super::{cell_path, read, strays};
use crate::format::cell::CellId;
use crate::runtime::World;
use crate::stages::encode::{CellFile, CellSummary};

/// What a bake took out of its folder.
#[derive(Default)]
pub struct Removed {
    pub cells: Vec<CellId>,
    /// By name. A house that has only moved to another cell is not among them.
    pub houses: Vec<String>,
}

/// The houses in the cells that a bake is about to replace or remove.
pub struct Census<'a> {
    folder: &'a Path,
    houses: BTreeSet<String>,
    /// The cells that the new bake does not have.
    removed: Vec<CellId>,
    /// The new bake's cells that a house may have moved to.
    destinations: Vec<CellId>,
}

impl<'a> Census<'a> {
    /// `listed` has each cell's hashes in the `world.json` that is being replaced. Unchanged cells are not read, so that
    /// one edit to a large town stays quick.
    pub fn take(folder: &'a Path, listed: &BTreeMap<CellId, BTreeMap<String, String>>, new: &[CellSummary]) -> Self {
        let is_unchanged = |cell: &&CellSummary| {
            let before = listed.get(&cell.id).and_then(|files| files.get(&CellFile::Cell.to_string()));
            before == cell.hashes.get(&CellFile::Cell)
        };
        let all: BTreeSet<CellId> = new.iter().map(|cell| cell.id).collect();
        let unchanged: BTreeSet<CellId> = new.iter().filter(is_unchanged).map(|cell| cell.id).collect();
        let replaced = &strays::cells_on_disk(folder) - &unchanged;
        let found: BTreeMap<CellId, Vec<String>> =
            replaced.into_par_iter().filter_map(|id| Some((id, houses_in(folder, id)?))).collect();
        // A cell that no `world.json` lists is from another bake, whose houses may now stand anywhere.
        let has_stray = found.keys().any(|id| !listed.contains_key(id));
        Self {
            folder,
            removed: found.keys().copied().filter(|id| !all.contains(id)).collect(),
            destinations: all.into_iter().filter(|id| has_stray || !unchanged.contains(id)).collect(),
            houses: found.into_values().flatten().collect(),
        }
    }

    /// To be asked once the new bake is in place.
    pub fn removed(self) -> Removed {
        if self.houses.is_empty() {
            return Removed::default();
        }
        let present: BTreeSet<String> =
            self.destinations.par_iter().filter_map(|&id| houses_in(self.folder, id)).flatten().collect();
        Removed { cells: self.removed, houses: self.houses.difference(&present).cloned().collect() }
    }
}

/// The names in a cell's `cell.json`, or in its `rooms.bin` where a checkout has taken the text away.
fn houses_in(folder: &Path, id: CellId) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Cell {
        houses: Vec<House>,
    }
    #[derive(Deserialize)]
    struct House {
        name: String,
    }
    let bytes = |file| read(&cell_path(folder, id, file)).ok();
    if let Some(cell) = bytes(CellFile::Cell).and_then(|bytes| serde_json::from_slice::<Cell>(&bytes).ok()) {
        return Some(cell.houses.into_iter().map(|house| house.name).collect());
    }
    let mut world = World::new();
    world.load(&bytes(CellFile::Rooms)?).ok()?;
    Some(world.houses().map(|house| house.name().to_owned()).collect())
}
