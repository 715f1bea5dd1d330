//! The playable project that a folder with no `project.godot` gets.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{IGNORE_FILE, PROJECT_FILE, embedded_files, exclude_from_import};
use crate::input::project::Project;
use crate::pipeline::store::{self, StoreError, WORLD};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/engines/godot/starter");

/// The number of houses in the town that is generated for a folder with none.
pub const TOWN_HOUSES: usize = 40;
/// The baked folder that the starter's scene names, and that a generated town is baked into.
const TOWN_FOLDER: &str = "town";
const PLAN_FILE: &str = "plans/town.json";
/// The files that are written only if the folder lacks them. The starter plays with the user's own.
const OPTIONAL_FILES: [&str; 2] = [".gitignore", "export_presets.cfg"];

/// A project that is ready to be written.
#[derive(Debug)]
pub struct Starter {
    folder: PathBuf,
    files: Vec<(PathBuf, String)>,
    /// The baked folder that the scene shows.
    pub baked: PathBuf,
    /// The plan file to generate, if the folder has neither a bake nor a housegen project.
    pub plan: Option<PathBuf>,
}

impl Starter {
    /// Chooses the files for `folder`, and fails if one of the user's is in the way. `project` is the folder's own
    /// housegen project, if it has one.
    pub fn new(folder: &Path, project: Option<&Project>) -> Result<Self, StoreError> {
        let existing = project.map(|project| project.out.clone()).or_else(|| first_bake_in(folder));
        let baked = existing.clone().unwrap_or(folder.join(TOWN_FOLDER));
        let mut files = Vec::new();
        for (name, text) in embedded_files(&STARTER) {
            // Under its own name, the starter's `.gitignore` would apply to this repository.
            let name = if name == Path::new("gitignore") { ".gitignore".into() } else { name };
            let is_optional = OPTIONAL_FILES.iter().any(|optional| name == Path::new(optional));
            let is_needless = existing.is_some() && name == Path::new(Project::FILE);
            let path = folder.join(name);
            let text = text.replace(&format!("\"res://{TOWN_FOLDER}\""), &godot_path(folder, &baked));
            if is_needless || (is_optional && path.exists()) {
                continue;
            } else if path.symlink_metadata().is_ok() && store::read(&path).ok().as_deref() != Some(text.as_bytes()) {
                return Err(StoreError::Taken { path });
            }
            files.push((path, text));
        }
        // Godot would import a kit's models, and ship them beside the town.
        let kit_folder = project.and_then(|project| project.options.kit.as_ref()?.parent());
        let kit_folder = kit_folder.filter(|kit| path_within(folder, kit).is_some_and(|path| !path.is_empty()));
        files.extend(kit_folder.map(|kit| (kit.join(IGNORE_FILE), String::new())));
        let plan = existing.is_none().then(|| folder.join(PLAN_FILE));
        Ok(Self { folder: folder.into(), files, baked, plan })
    }

    /// Writes the files. `project.godot` comes last, so a folder that has one is a whole project.
    pub fn write(&self) -> Result<(), StoreError> {
        let project_file = self.folder.join(PROJECT_FILE);
        let (last, others): (Vec<_>, Vec<_>) = self.files.iter().partition(|(path, _)| *path == project_file);
        for (path, text) in others.into_iter().chain(last) {
            store::write(path, text.as_bytes())?;
        }
        exclude_from_import(&self.baked)
    }
}

fn first_bake_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    entries.filter(|inner| inner.join(WORLD).is_file()).min()
}

/// The path from `folder` to something inside it, with `/` between its parts.
fn path_within(folder: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy());
    let parts: Vec<_> = parts.filter(|part| part != ".").collect();
    (!parts.iter().any(|part| part == "..")).then(|| parts.join("/"))
}

/// The baked folder's path as a quoted string for a scene file.
fn godot_path(project: &Path, baked: &Path) -> String {
    let absolute = || std::path::absolute(baked).unwrap_or(baked.into()).to_string_lossy().replace('\\', "/");
    let path = path_within(project, baked).map_or_else(absolute, |inside| format!("res://{inside}"));
    serde_json::Value::from(path).to_string()
}
