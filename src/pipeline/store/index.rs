//! Reads `world.json`.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use super::{
    BAKING, FAULTS, REPORT, SHARD, StoreError, WORLD, cell_name, ownership, read, read_cell_file, read_listed,
};
use crate::format::cell::CellId;
use crate::format::json::world::{CellEntry, Index};
use crate::format::sidecar::{HeightMap, TERRAIN_FILE};
use crate::stages::encode::{CellFile, MEMBERS, TEXTURES};

impl Index {
    /// Whether the binaries that a cell is drawn from are at hand, and are those of this bake and no other.
    pub fn has_binaries(&self, folder: &Path, id: CellId) -> bool {
        let Some(cell) = self.cell(id) else { return false };
        [CellFile::Lod0, CellFile::Rooms].into_iter().all(|file| read_cell_file(folder, cell, file).is_ok())
            && self.check_common_files(folder).is_ok()
    }

    pub fn cell(&self, id: CellId) -> Option<&CellEntry> {
        self.cells.iter().find(|cell| cell.id == id)
    }

    /// Refuses a folder whose shared textures, meshes or terrain are not those of this bake.
    pub fn check_common_files(&self, folder: &Path) -> Result<(), StoreError> {
        self.common_files().try_for_each(|(name, hash)| read_listed(&folder.join(name), hash).map(drop))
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

    /// The name and the hash of every file that it lists.
    pub(super) fn listed(&self) -> impl Iterator<Item = (String, &str)> {
        let in_cells = self.cells.iter().flat_map(|cell| {
            CellFile::ALL.into_iter().filter_map(|file| Some((cell_name(cell.id, file), cell.hash_of(file)?)))
        });
        let is_ours = |name: &str| [FAULTS, REPORT, SHARD, TERRAIN_FILE].contains(&name) || is_shared(name);
        let outside = self.files.iter().filter(move |(name, _)| is_ours(name));
        in_cells.chain(outside.map(|(name, hash)| (name.clone(), hash.as_str())))
    }

    pub(super) fn names(&self) -> BTreeSet<String> {
        self.listed().map(|(name, _)| name).collect()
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
