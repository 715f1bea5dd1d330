//! Installs the Godot addon, and starts a playable project. The files come from `engines/godot`.

mod addon;
mod project_file;
mod starter;

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry};

use crate::pipeline::store::{self, StoreError, WORLD};
pub use addon::{Installed, install};
pub use starter::{Starter, TOWN_HOUSES};

/// The file that makes a folder a Godot project.
pub const PROJECT_FILE: &str = "project.godot";
/// The addon's folder in a project.
const ADDON_FOLDER: &str = "addons/housegen";
/// The file that keeps Godot's editor from importing a folder.
const IGNORE_FILE: &str = ".gdignore";

/// Why the addon was not installed.
#[derive(Debug, thiserror::Error)]
pub enum GodotError {
    #[error(transparent)]
    Store(#[from] StoreError),
    /// An update would replace or remove files that the user has changed.
    #[error(
        "this update would replace your edits to {files}, so nothing was written; \
         move those files away, run this again, and then merge your edits back"
    )]
    Edited { files: String },
}

/// Keeps Godot's editor from importing a baked folder, if that lies in a project that has the addon. The addon reads the
/// files as they are. An import would be slow, and would leave copies of the textures to be shipped.
pub fn exclude_from_import(baked: &Path) -> Result<(), StoreError> {
    let Ok(baked) = std::path::absolute(baked) else { return Ok(()) };
    let baked = baked.canonicalize().unwrap_or(baked);
    let project = baked.ancestors().skip(1).find(|folder| folder.join(PROJECT_FILE).is_file());
    if project.is_some_and(|project| project.join(ADDON_FOLDER).is_dir()) && !baked.join(IGNORE_FILE).exists() {
        store::write(&baked.join(IGNORE_FILE), b"")?;
    }
    Ok(())
}

/// Does what [`exclude_from_import`] does for every baked folder under `folder`.
fn exclude_bakes_from_import(folder: &Path) -> Result<(), StoreError> {
    if folder.join(IGNORE_FILE).exists() {
        return Ok(());
    }
    if folder.join(WORLD).is_file() && folder.join("cells").is_dir() {
        return exclude_from_import(folder);
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !entry.file_name().to_string_lossy().starts_with('.') {
            exclude_bakes_from_import(&entry.path())?;
        }
    }
    Ok(())
}

/// The path and the text of every file under an embedded folder, except those that Godot's editor adds to a checkout.
fn embedded_files(folder: &Dir) -> Vec<(PathBuf, String)> {
    let of_entry = |entry: &DirEntry| match entry {
        DirEntry::Dir(inner) => embedded_files(inner),
        DirEntry::File(file) if file.path().extension().is_some_and(|ending| ending == "uid") => Vec::new(),
        DirEntry::File(file) => vec![(file.path().into(), with_unix_line_ends(file.contents()))],
    };
    folder.entries().iter().flat_map(of_entry).collect()
}

/// A file's text with `\n` line ends. Git changes those on Windows, and that is no edit.
fn with_unix_line_ends(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}
