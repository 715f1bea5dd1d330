//! Finds the files that some bake wrote and no `world.json` lists. A checkout of other text files leaves such binaries.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::index::is_shared;
use super::{CELLS, SHARD, cell_name, ownership, whole};
use crate::format::cell::CellId;
use crate::format::sidecar::TERRAIN_FILE;
use crate::format::words::Word;
use crate::stages::encode::{CellFile, LEVEL_NAMES, MEMBERS, TEXTURES, hash};

/// The hexadecimal digits of its hash that a shared file is named by.
const NAME_DIGITS: usize = 16;
/// The ends of the names of a painted atlas's layers.
const PAINTED_LAYERS: [&str; 3] = [".png", "-glow.png", "-normals.png"];

/// Their names in the folder. Each has both a name that a bake gives and a bake's content, so a user's file, or a copy
/// of a baked one under another name, is never among them.
pub fn find(folder: &Path, listed: &BTreeSet<String>) -> Vec<String> {
    let cells = cells_on_disk(folder).into_iter().map(|id| format!("{CELLS}/{id}"));
    let inner = cells.chain([TEXTURES, MEMBERS].map(String::from));
    let inner = inner.flat_map(|inner| names_in(&folder.join(&inner)).map(move |name| format!("{inner}/{name}")));
    let unlisted = inner.chain([TERRAIN_FILE, SHARD].map(String::from)).filter(|name| !listed.contains(name));
    let mut strays: Vec<String> = unlisted.filter(|name| is_ours(folder, name)).collect();
    strays.sort();
    strays
}

/// The cells that have a folder, in order.
pub fn cells_on_disk(folder: &Path) -> BTreeSet<CellId> {
    names_in(&folder.join(CELLS)).filter_map(|name| cell_named(&name)).collect()
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

fn cell_named(name: &str) -> Option<CellId> {
    let (i, j) = name.split_once('_')?;
    Some(CellId { i: i.parse().ok()?, j: j.parse().ok()? }).filter(|id| id.to_string() == name)
}

fn is_ours(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let (inner, file) = name.rsplit_once('/').unwrap_or(("", name));
    if !path.symlink_metadata().is_ok_and(|about| about.is_file()) {
        return false;
    }
    // A kill while a file was copied to another disk leaves part of it.
    if let Some(meant) = whole::name_of_partial(file) {
        let meant = format!("{inner}/{meant}");
        return is_cell_file(&meant) || is_shared(&meant);
    }
    if inner.is_empty() || is_cell_file(name) || is_atlas(name) {
        return ownership::claim(folder, name).is_ok();
    }
    // A texture of the user's own may have any name, but not its hash.
    let stem = file.split('.').next().unwrap_or_default();
    is_shared(name) && fs::read(path).is_ok_and(|bytes| hash(&bytes)[..NAME_DIGITS] == *stem)
}

fn is_cell_file(name: &str) -> bool {
    let [_, cell, file] = Vec::from_iter(name.split('/'))[..] else { return false };
    cell_named(cell).zip(CellFile::spelt(file)).is_some_and(|(id, file)| cell_name(id, file) == name)
}

fn is_atlas(name: &str) -> bool {
    let is_layer_of = |level| PAINTED_LAYERS.iter().any(|layer| name == format!("{TEXTURES}/painted-{level}{layer}"));
    LEVEL_NAMES.iter().any(is_layer_of)
}
