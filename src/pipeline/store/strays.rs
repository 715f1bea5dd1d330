//! Finds **strays**: files that some bake wrote, and that no `world.json` lists. A checkout of another bake's text
//! files leaves such binaries behind.

use std::fs;
use std::path::Path;

use super::names::{CELLS, GROUND, SHARD, is_atlas, is_cell_or_tile_file, is_shared, parse_cell};
use super::{atomic, ownership};
use crate::format::cell::CellId;
use crate::format::sidecar::TERRAIN_FILE;
use crate::stages::encode::{MEMBERS, TEXTURES};
use crate::support::digest::content_name;
use crate::support::sorted::SortedSet;

/// The sorted names of the folder's strays. A stray has both a name that a bake gives and a bake's content. So a user's
/// file is never among them, and nor is a copy of a baked file under another name.
pub fn find(folder: &Path, listed: &SortedSet<String>) -> Vec<String> {
    let cell_folders = cells_on_disk(folder).into_iter().map(|id| format!("{CELLS}/{id}"));
    let tile_folders = ids_in(&folder.join(GROUND)).into_iter().map(|id| format!("{GROUND}/{id}"));
    let mut names = vec![TERRAIN_FILE.to_owned(), SHARD.to_owned()];
    for subfolder in cell_folders.chain(tile_folders).chain([TEXTURES, MEMBERS].map(String::from)) {
        names.extend(file_names_in(&folder.join(&subfolder)).map(|file_name| format!("{subfolder}/{file_name}")));
    }
    names.retain(|name| !listed.contains(name) && is_baked(folder, name));
    names.sort();
    names
}

/// The cells that have a folder.
pub fn cells_on_disk(folder: &Path) -> SortedSet<CellId> {
    ids_in(&folder.join(CELLS))
}

fn ids_in(folder: &Path) -> SortedSet<CellId> {
    file_names_in(folder).filter_map(|name| parse_cell(&name)).collect()
}

fn file_names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

/// Whether a bake wrote the file, judged by its name and its content.
fn is_baked(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let (subfolder, file_name) = name.rsplit_once('/').unwrap_or(("", name));
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        return false;
    }
    // A bake that is killed while it copies a file to another disk leaves a temporary file.
    if let Some(target) = atomic::target_of_temporary(file_name) {
        let target = format!("{subfolder}/{target}");
        return is_cell_or_tile_file(&target) || is_shared(&target);
    }
    if subfolder.is_empty() || is_cell_or_tile_file(name) || is_atlas(name) {
        return ownership::check(folder, name).is_ok();
    }
    // Any other shared file is named by the hash of its content, which a user's texture would not be.
    let stem = file_name.split('.').next().unwrap_or_default();
    is_shared(name) && fs::read(path).is_ok_and(|bytes| content_name(&bytes) == *stem)
}
