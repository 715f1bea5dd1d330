//! Finds the cells and houses that a bake takes out of its folder, by what the folder holds before and after.

use std::path::Path;

use super::{cell_path, read, strays};
use crate::format::cell::CellId;
use crate::format::json::CellFile;
use crate::format::json::cell::CellJson;
use crate::format::json::world::CellEntry;
use crate::runtime::World;
use crate::stages::encode::CellSummary;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};

/// What a bake took out of its folder.
#[derive(Default)]
pub struct Removed {
    pub cells: Vec<CellId>,
    /// The names of the removed houses. A house that has only moved to another cell is not among them.
    pub houses: Vec<String>,
}

/// The houses in the cells that a bake is about to replace or remove.
pub struct ReplacedHouses<'a> {
    folder: &'a Path,
    houses: SortedSet<String>,
    /// The cells that the new bake does not have.
    removed: Vec<CellId>,
    /// The new bake's cells that a house may have moved to.
    destinations: Vec<CellId>,
}

impl<'a> ReplacedHouses<'a> {
    /// Reads the cells that differ between the old `world.json` and the `new` bake. Unchanged cells are not read, so
    /// that one edit to a large town stays quick.
    pub fn find(folder: &'a Path, old: &SortedMap<CellId, CellEntry>, new: &[CellSummary]) -> Self {
        let is_unchanged = |cell: &&CellSummary| {
            let old_hash = old.get(&cell.id).and_then(|entry| entry.hash_of(CellFile::Cell));
            old_hash == cell.hashes.get(&CellFile::Cell).map(String::as_str)
        };
        let all: SortedSet<CellId> = new.iter().map(|cell| cell.id).collect();
        let unchanged: SortedSet<CellId> = new.iter().filter(is_unchanged).map(|cell| cell.id).collect();
        let mut replaced = strays::cells_on_disk(folder);
        replaced.retain(|id| !unchanged.contains(id));
        let found: SortedMap<CellId, Vec<String>> =
            parallel::map(replaced, |id| Some((id, houses_in(folder, id)?))).into_iter().flatten().collect();
        // A cell that no `world.json` lists is from another bake, whose houses may now stand anywhere.
        let has_stray = found.keys().any(|id| !old.contains_key(id));
        Self {
            folder,
            removed: found.keys().copied().filter(|id| !all.contains(id)).collect(),
            destinations: all.into_iter().filter(|id| has_stray || !unchanged.contains(id)).collect(),
            houses: found.into_values().flatten().collect(),
        }
    }

    /// Finds which of the houses are gone. Call it once the new bake is in place.
    pub fn removed(self) -> Removed {
        if self.houses.is_empty() {
            return Removed::default();
        }
        let present: SortedSet<String> = parallel::map(self.destinations.iter(), |&id| houses_in(self.folder, id))
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        Removed { cells: self.removed, houses: self.houses.difference(&present).cloned().collect() }
    }
}

/// The names of a cell's houses. They come from `cell.json`, or from `rooms.bin` if a checkout has removed the text.
fn houses_in(folder: &Path, id: CellId) -> Option<Vec<String>> {
    let bytes = |file| read(&cell_path(folder, id, file)).ok();
    if let Some(cell) = bytes(CellFile::Cell).and_then(|bytes| serde_json::from_slice::<CellJson>(&bytes).ok()) {
        return Some(cell.houses.into_iter().map(|house| house.name).collect());
    }
    let mut world = World::new();
    world.load(&bytes(CellFile::Rooms)?).ok()?;
    Some(world.houses().map(|house| house.name().to_owned()).collect())
}
