//! Reads a baked folder's files, each checked against the hash that `world.json` lists for it.
//!
//! Teams commit the text files and ignore the binaries, so a checkout leaves one bake's `world.json` beside another's
//! `rooms.bin`. Each file is sound in itself, and only the hash tells that they do not belong together.

use std::io::{self, ErrorKind};
use std::path::Path;

use rayon::prelude::*;

use super::{StoreError, cell_path, read, strays};
use crate::format::json::world::{self, CellEntry, Index};
use crate::runtime::{LoadError, World};
use crate::stages::encode::{CellFile, hash};

/// The bytes that were baked, which must have the hash that `world.json` lists for them.
pub fn read_listed(path: &Path, listed: &str) -> Result<Vec<u8>, StoreError> {
    as_baked(path, read_present(path)?, Some(listed))
}

pub fn read_cell_file(folder: &Path, cell: &CellEntry, file: CellFile) -> Result<Vec<u8>, StoreError> {
    let path = cell_path(folder, cell.id, file);
    as_baked(&path, read_present(&path)?, cell.hash_of(file))
}

/// After an error, `world` may hold the refused cell.
pub fn load_rooms(world: &mut World, folder: &Path, cell: &CellEntry) -> Result<(), StoreError> {
    let path = cell_path(folder, cell.id, CellFile::Rooms);
    let bytes = read_present(&path)?;
    // The loader comes before the hash, since it can say what is wrong with a damaged file.
    match world.load(&bytes) {
        Ok(loaded) if loaded == cell.id => as_baked(&path, bytes, cell.hash_of(CellFile::Rooms)).map(drop),
        Ok(other) => Err(StoreError::Sidecar { path, cause: LoadError::Malformed(format!("it is cell {other}'s")) }),
        Err(cause) => Err(StoreError::Sidecar { path, cause }),
    }
}

/// A fresh clone has no binaries, so a missing file comes with its remedy.
fn read_present(path: &Path) -> Result<Vec<u8>, StoreError> {
    match read(path) {
        Err(StoreError::Read { path, cause }) if cause.kind() == ErrorKind::NotFound => {
            let cause = io::Error::new(ErrorKind::NotFound, "world.json lists it, but it is not there; bake again");
            Err(StoreError::Read { path, cause })
        }
        outcome => outcome,
    }
}

/// Takes back any line ends that a checkout has changed, and refuses a file that differs in more.
fn as_baked(path: &Path, bytes: Vec<u8>, listed: Option<&str>) -> Result<Vec<u8>, StoreError> {
    let is_listed = |bytes: &Vec<u8>| Some(hash(bytes).as_str()) == listed;
    if is_listed(&bytes) {
        return Ok(bytes);
    }
    let text = has_ending(path, &["json", "html"]).then(|| world::with_baked_line_ends(&bytes));
    text.filter(is_listed).ok_or_else(|| StoreError::Stale { path: path.into() })
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|&ending| found == ending))
}

impl CellEntry {
    pub(super) fn hash_of(&self, file: CellFile) -> Option<&str> {
        self.files.get(&file.to_string()).map(String::as_str)
    }
}

impl Index {
    /// The sorted names of the baked files that are not as listed, or not listed at all. Only JSON files need be there,
    /// since a fresh checkout has no others.
    pub fn stale_files(&self, folder: &Path) -> Vec<String> {
        let is_stale = |(name, listed): &(String, &str)| match read_listed(&folder.join(name), listed) {
            Ok(_) => false,
            Err(StoreError::Read { path, cause }) if cause.kind() == ErrorKind::NotFound => {
                has_ending(&path, &["json"])
            }
            Err(_) => true,
        };
        let listed: Vec<_> = self.listed().collect();
        let mut stale: Vec<String> = listed.into_par_iter().filter(is_stale).map(|(name, _)| name).collect();
        stale.extend(strays::find(folder, &self.names()));
        stale.sort();
        stale
    }
}
