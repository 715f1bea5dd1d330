//! Writes the addon into a project, and tells the user's edits from the files of an earlier install.

use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{
    ADDON_FOLDER, GodotError, PROJECT_FILE, embedded_files, exclude_bakes_from_import, project_file,
    with_unix_line_ends,
};
use crate::pipeline::store::{self, StoreError};
use crate::stages::encode::hash;

static ADDON: Dir = include_dir!("$CARGO_MANIFEST_DIR/engines/godot/addons/housegen");

/// The file in the addon's folder that holds the hash of each file as it was installed.
const RECORD: &str = ".installed.json";

/// Hashes of the addon's files, by their paths in its folder.
type Hashes = BTreeMap<String, String>;

/// What [`install`] did.
#[derive(Debug, Default)]
pub struct Installed {
    /// Whether the project had no addon before.
    pub is_new: bool,
    /// The number of files that were written or removed.
    pub changed: usize,
    /// The files that the user has edited and this version does not change. They were left as they are.
    pub kept_edits: Vec<String>,
}

/// Installs or updates the addon. If an update would lose an edit, nothing is written, since a mixture of two versions
/// would not run. The first install also enables the editor plugin, which puts towns into exported games.
pub fn install(project: &Path) -> Result<Installed, GodotError> {
    let folder = project.join(ADDON_FOLDER);
    let files = embedded_files(&ADDON).into_iter();
    let texts: BTreeMap<String, String> =
        files.map(|(path, text)| (path.to_string_lossy().replace('\\', "/"), text)).collect();
    let shipped: Hashes = texts.iter().map(|(name, text)| (name.clone(), hash(text.as_bytes()))).collect();
    let recorded = read_record(&folder);

    let mut installed = Installed { is_new: recorded.is_empty(), ..Installed::default() };
    let mut outdated = Vec::new();
    let mut conflicts = Vec::new();
    for name in shipped.keys().chain(recorded.keys().filter(|name| !shipped.contains_key(*name))) {
        let found = hash_on_disk(&folder.join(name))?;
        if found.as_ref() == shipped.get(name) {
            continue;
        } else if found.is_none() || found.as_ref() == recorded.get(name) {
            outdated.push(name);
        } else if recorded.get(name) == shipped.get(name) {
            installed.kept_edits.push(format!("{ADDON_FOLDER}/{name}"));
        } else {
            conflicts.push(folder.join(name).display().to_string());
        }
    }
    if !conflicts.is_empty() {
        return Err(GodotError::Edited { files: conflicts.join(", ") });
    }

    installed.changed = outdated.len();
    for name in outdated {
        match texts.get(name) {
            Some(text) => store::write(&folder.join(name), text.as_bytes())?,
            None => remove(&folder.join(name))?,
        }
    }
    if installed.is_new && project.join(PROJECT_FILE).exists() {
        project_file::enable_plugin(&project.join(PROJECT_FILE))?;
    }
    exclude_bakes_from_import(project)?;
    // The record is written last, so an install that was stopped is finished by the next.
    if recorded != shipped {
        store::write(&folder.join(RECORD), format!("{:#}\n", serde_json::json!(shipped)).as_bytes())?;
    }
    Ok(installed)
}

/// The record of the last install. Without one that can be read, every file that differs counts as edited.
fn read_record(folder: &Path) -> Hashes {
    let bytes = store::read(&folder.join(RECORD)).unwrap_or_default();
    let mut hashes: Hashes = serde_json::from_slice(&bytes).unwrap_or_default();
    // A listed file may be removed, so no name may lead out of the folder.
    hashes.retain(|name, _| Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_))));
    hashes
}

fn hash_on_disk(path: &Path) -> Result<Option<String>, StoreError> {
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(hash(with_unix_line_ends(&store::read(path)?).as_bytes())))
}

/// Removes a file of an older version, with the `.uid` file that Godot's editor gave it.
fn remove(path: &Path) -> Result<(), StoreError> {
    _ = std::fs::remove_file(path.with_added_extension("uid"));
    std::fs::remove_file(path).map_err(|cause| StoreError::Write { path: path.into(), cause })
}
