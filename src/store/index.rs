//! Reads `world.json`.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use super::{BAKING, FAULTS, REPORT, SHARD, StoreError, WORLD, cell_name, ownership, read};
use crate::cell::CellId;
use crate::encode::{CellFile, MEMBERS, TEXTURES, hash};
use crate::index::Index;
use crate::sidecar::{HeightMap, TERRAIN_FILE};

impl Index {
    /// Whether the binaries that a cell is drawn from are at hand, and are those of this bake and no other.
    pub fn has_binaries(&self, folder: &Path, id: CellId) -> bool {
        let is_sound = |name: &str, given: &String| read(&folder.join(name)).is_ok_and(|bytes| hash(&bytes) == *given);
        let Some(cell) = self.cells.iter().find(|cell| cell.id == id) else { return false };
        let is_own_sound = |file: CellFile| {
            cell.files.get(&file.to_string()).is_some_and(|given| is_sound(&cell_name(id, file), given))
        };
        [CellFile::Lod0, CellFile::Rooms].into_iter().all(is_own_sound)
            && self.common_files().all(|(name, given)| is_sound(name, given))
    }

    /// The ground that the houses were stood on, if there was any.
    pub fn terrain(&self, folder: &Path) -> Result<Option<HeightMap>, StoreError> {
        let path = folder.join(TERRAIN_FILE);
        let load = |hash| {
            HeightMap::read(&read_listed(&path, hash)?)
                .map_err(|cause| StoreError::Sidecar { path: path.clone(), cause })
        };
        self.files.get(TERRAIN_FILE).map(|hash| load(hash)).transpose()
    }

    /// The files that cells share, and the terrain, each with its hash.
    pub fn common_files(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().filter(|(name, _)| is_shared(name) || *name == TERRAIN_FILE)
    }

    /// Of every file that it lists.
    pub(super) fn names(&self) -> BTreeSet<String> {
        let in_cells = self.cells.iter().flat_map(|cell| {
            let files = CellFile::ALL.into_iter().filter(|file| cell.files.contains_key(&file.to_string()));
            files.map(|file| cell_name(cell.id, file))
        });
        let is_ours =
            |name: &&String| [FAULTS, REPORT, SHARD, TERRAIN_FILE].contains(&name.as_str()) || is_shared(name);
        in_cells.chain(self.files.keys().filter(is_ours).cloned()).collect()
    }
}

/// Only a name that a bake gives, so that no other text in `world.json` becomes a path.
pub(super) fn is_shared(name: &str) -> bool {
    let parts = name.split_once('/').and_then(|(folder, file)| Some((folder, file.split_once('.')?)));
    parts.is_some_and(|(folder, (stem, ending))| {
        let is_hash = stem.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_painted =
            stem.starts_with("painted-") && stem.bytes().all(|own| own.is_ascii_alphanumeric() || own == b'-');
        matches!((folder, ending), (TEXTURES, "png" | "jpg") | (MEMBERS, "bin")) && (is_hash || is_painted)
    })
}

/// A file that must have the hash which `world.json` lists for it.
pub fn read_listed(path: &Path, listed: &str) -> Result<Vec<u8>, StoreError> {
    let damaged = || StoreError::Damaged { path: path.into(), why: format!("it is not the file that {WORLD} lists") };
    Some(read(path)?).filter(|bytes| hash(bytes) == listed).ok_or_else(damaged)
}

pub fn read_index(folder: &Path) -> Result<Index, StoreError> {
    let index = read_if_there(&folder.join(WORLD)).map_err(|error| match error {
        // Cut short, or with a merge's marks in it.
        StoreError::Foreign { path, why } if ownership::claim(folder, WORLD).is_ok() => {
            StoreError::Damaged { path, why }
        }
        other => other,
    });
    match index? {
        Some(index) => Ok(index),
        None if folder.join(BAKING).exists() => Err(StoreError::Unfinished { path: folder.into() }),
        None => Err(StoreError::NotBaked { path: folder.into() }),
    }
}

pub(super) fn read_if_there(path: &Path) -> Result<Option<Index>, StoreError> {
    let bytes = match read(path) {
        Err(StoreError::Read { cause, .. })
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        other => other?,
    };
    Index::parse(&bytes).map(Some).map_err(|why| StoreError::Foreign { path: path.into(), why: why.to_string() })
}
