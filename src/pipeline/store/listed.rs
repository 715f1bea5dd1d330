//! Reads a baked folder's files, each checked against the hash that `world.json` lists for it.
//!
//! Teams commit the text files and ignore the binaries, so a checkout leaves one bake's `world.json` beside another's
//! `rooms.bin`. Each file is valid in itself, and only the hash shows that they do not belong together.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::{StoreError, cell_path, read, strays, tile_path};
use crate::format::cell::CellId;
use crate::format::json::world::{CellEntry, TileEntry, WorldJson};
use crate::format::json::{CellFile, TileFile, with_baked_line_ends};
use crate::format::sidecar::{HeightMap, TERRAIN_FILE};
use crate::runtime::{CellData, LoadError, World};
use crate::stages::encode::hash;
use crate::support::parallel;

/// Reads a file, and fails unless it has the hash that `world.json` lists for it.
pub fn read_listed(path: &Path, listed_hash: &str) -> Result<Vec<u8>, StoreError> {
    as_baked(path, read_present(path)?, Some(listed_hash))
}

pub fn read_cell_file(folder: &Path, cell: &CellEntry, file: CellFile) -> Result<Vec<u8>, StoreError> {
    let path = cell_path(folder, cell.id, file);
    as_baked(&path, read_present(&path)?, cell.hash_of(file))
}

/// Loads a cell's `rooms.bin` into `world`. After an error, `world` may still hold the cell that was refused.
pub fn load_rooms(world: &mut World, folder: &Path, cell: &CellEntry) -> Result<(), StoreError> {
    let path = cell_path(folder, cell.id, CellFile::Rooms);
    let bytes = read_present(&path)?;
    // The loader comes before the hash, since it can say what is wrong with a damaged file.
    match CellData::read(&bytes).map(|data| world.insert(data)) {
        Ok(loaded) if loaded == cell.id => as_baked(&path, bytes, cell.hash_of(CellFile::Rooms)).map(drop),
        Ok(other) => Err(StoreError::Sidecar { path, cause: LoadError::Malformed(format!("it is cell {other}'s")) }),
        Err(cause) => Err(StoreError::Sidecar { path, cause }),
    }
}

pub fn read_tile_file(folder: &Path, tile: &TileEntry, file: TileFile) -> Result<Vec<u8>, StoreError> {
    let path = tile_path(folder, tile.id, file);
    as_baked(&path, read_present(&path)?, tile.hash_of(file))
}

/// Loads a tile's `ground.bin` into `world`.
pub fn load_ground(world: &mut World, folder: &Path, tile: &TileEntry) -> Result<(), StoreError> {
    let loaded = world.load_ground(&read_tile_file(folder, tile, TileFile::Ground)?);
    loaded.map(drop).map_err(|cause| StoreError::Sidecar { path: tile_path(folder, tile.id, TileFile::Ground), cause })
}

/// Reads a listed file. A fresh clone has no binaries, so the error for a missing file says to bake again.
fn read_present(path: &Path) -> Result<Vec<u8>, StoreError> {
    match read(path) {
        Err(StoreError::Read { path, cause }) if cause.kind() == ErrorKind::NotFound => {
            let cause = io::Error::new(ErrorKind::NotFound, "world.json lists it, but it is not there; bake again");
            Err(StoreError::Read { path, cause })
        }
        outcome => outcome,
    }
}

/// Gives a file's bytes as they were baked. It undoes a checkout's change of line ends, and refuses any other change.
fn as_baked(path: &Path, bytes: Vec<u8>, listed_hash: Option<&str>) -> Result<Vec<u8>, StoreError> {
    let is_listed = |bytes: &Vec<u8>| Some(hash(bytes).as_str()) == listed_hash;
    if is_listed(&bytes) {
        return Ok(bytes);
    }
    let text = has_ending(path, &["json", "html"]).then(|| with_baked_line_ends(&bytes));
    text.filter(is_listed).ok_or_else(|| StoreError::Stale { path: path.into() })
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|&ending| found == ending))
}

impl WorldJson {
    /// Whether the binaries that a cell is drawn from are in the folder, and are those that this `world.json` lists.
    pub fn has_binaries(&self, folder: &Path, id: CellId) -> bool {
        let Some(cell) = self.cell(id) else { return false };
        [CellFile::Lod0, CellFile::Rooms].into_iter().all(|file| read_cell_file(folder, cell, file).is_ok())
            && self.check_common_files(folder).is_ok()
    }

    /// Fails unless the folder's shared textures, meshes and terrain are those that this `world.json` lists.
    pub fn check_common_files(&self, folder: &Path) -> Result<(), StoreError> {
        for (name, hash) in self.common_files() {
            read_listed(&folder.join(name), hash)?;
        }
        Ok(())
    }

    /// Reads the height map that the houses stand on, if the bake had one.
    pub fn terrain(&self, folder: &Path) -> Result<Option<HeightMap>, StoreError> {
        let Some(hash) = self.files.get(TERRAIN_FILE) else { return Ok(None) };
        let path = folder.join(TERRAIN_FILE);
        HeightMap::read(&read_listed(&path, hash)?).map(Some).map_err(|cause| StoreError::Sidecar { path, cause })
    }

    /// The sorted names of the baked files that are not as listed, or not listed at all. Only JSON files need be there,
    /// since a fresh checkout has no others.
    pub fn stale_files(&self, folder: &Path) -> Vec<String> {
        let is_stale = |(name, hash): &(String, &str)| match read_listed(&folder.join(name), hash) {
            Ok(_) => false,
            Err(StoreError::Read { path, cause }) if cause.kind() == ErrorKind::NotFound => {
                has_ending(&path, &["json"])
            }
            Err(_) => true,
        };
        let listed: Vec<_> = self.listed_files().collect();
        let mut stale: Vec<String> =
            parallel::map(listed, |file| is_stale(&file).then_some(file.0)).into_iter().flatten().collect();
        stale.extend(strays::find(folder, &self.listed_names()));
        stale.sort();
        stale
    }
}
