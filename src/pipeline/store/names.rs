//! The names that a bake gives its files. A **name** here is a path within the baked folder, with `/` between its
//! parts.

use std::path::{Path, PathBuf};

use crate::format::cell::CellId;
use crate::format::json::world::WorldJson;
use crate::format::json::{CellFile, TileFile};
use crate::format::sidecar::TERRAIN_FILE;
use crate::format::words::Word;
use crate::stages::encode::{LEVEL_NAMES, MEMBERS, TEXTURES};
use crate::support::sorted::SortedSet;

pub const WORLD: &str = "world.json";
pub const FAULTS: &str = "faults.json";
pub const REPORT: &str = "report.html";
pub const SHARD: &str = "shard.json";
/// The folder that holds a folder for each cell.
pub const CELLS: &str = "cells";
/// The folder that holds a folder for each ground tile.
pub const GROUND: &str = "ground";
/// The folder where a bake keeps its lock, and its new files until it has them all.
pub const BAKING: &str = ".housegen-baking";

/// The endings of the file names of a painted atlas's layers.
const ATLAS_LAYERS: [&str; 3] = [".png", "-glow.png", "-normals.png"];

pub fn cell_path(folder: &Path, id: CellId, file: CellFile) -> PathBuf {
    folder.join(cell_file_name(id, file))
}

pub fn cell_file_name(id: CellId, file: CellFile) -> String {
    format!("{CELLS}/{id}/{file}")
}

pub fn tile_path(folder: &Path, id: CellId, file: TileFile) -> PathBuf {
    folder.join(tile_file_name(id, file))
}

pub fn tile_file_name(id: CellId, file: TileFile) -> String {
    format!("{GROUND}/{id}/{file}")
}

/// The cell whose folder is called exactly this, such as `0_-1`.
pub fn parse_cell(folder_name: &str) -> Option<CellId> {
    let (i, j) = folder_name.split_once('_')?;
    Some(CellId { i: i.parse().ok()?, j: j.parse().ok()? }).filter(|id| id.to_string() == folder_name)
}

/// Whether a name is that of a file of a cell, or of a ground tile.
pub fn is_cell_or_tile_file(name: &str) -> bool {
    let [_, folder, file] = Vec::from_iter(name.split('/'))[..] else { return false };
    let Some(id) = parse_cell(folder) else { return false };
    CellFile::spelt(file).is_some_and(|file| cell_file_name(id, file) == name)
        || TileFile::spelt(file).is_some_and(|file| tile_file_name(id, file) == name)
}

/// Whether a name has the form that a bake gives to a texture or a mesh that cells share.
pub fn is_shared(name: &str) -> bool {
    let Some((folder, file)) = name.split_once('/') else { return false };
    let Some((stem, ending)) = file.split_once('.') else { return false };
    let is_hash = stem.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_painted =
        stem.starts_with("painted-") && stem.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'-');
    matches!((folder, ending), (TEXTURES, "png" | "jpg") | (MEMBERS, "bin")) && (is_hash || is_painted)
}

/// Whether a name is exactly that of a layer of a painted atlas.
pub fn is_atlas(name: &str) -> bool {
    let is_layer_of = |level| ATLAS_LAYERS.iter().any(|layer| name == format!("{TEXTURES}/painted-{level}{layer}"));
    LEVEL_NAMES.iter().any(is_layer_of)
}

impl WorldJson {
    /// The name and the hash of each file that cells share, and of the terrain.
    pub fn common_files(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().filter(|(name, _)| is_shared(name) || *name == TERRAIN_FILE)
    }

    /// The name and the hash of every listed file. Names that no bake gives are skipped, so that no other text in
    /// `world.json` becomes a path.
    pub(super) fn listed_files(&self) -> impl Iterator<Item = (String, &str)> {
        let in_cells = self.cells.iter().flat_map(|cell| {
            CellFile::WORDS.iter().filter_map(|&(file, _)| Some((cell_file_name(cell.id, file), cell.hash_of(file)?)))
        });
        let in_tiles = self.ground.iter().flat_map(|tile| {
            TileFile::WORDS.iter().filter_map(|&(file, _)| Some((tile_file_name(tile.id, file), tile.hash_of(file)?)))
        });
        let is_ours = |name: &str| [FAULTS, REPORT, SHARD, TERRAIN_FILE].contains(&name) || is_shared(name);
        let outside_cells = self.files.iter().filter(move |(name, _)| is_ours(name));
        in_cells.chain(in_tiles).chain(outside_cells.map(|(name, hash)| (name.clone(), hash.as_str())))
    }

    pub(super) fn listed_names(&self) -> SortedSet<String> {
        self.listed_files().map(|(name, _)| name).collect()
    }
}
