//! Finds the plan files that arguments name (files, folders and globs), and loads their plans.

use std::path::{Path, PathBuf};

use super::{Plans, read, to_nfc};
use crate::input::json;
use crate::support::fault::{Code, Fault};
use crate::support::sorted::SortedMap;

pub const PROJECT_FILE: &str = "housegen.json";
/// Names that mark a baked folder. It has at least one of them, even if its bake was stopped.
const BAKE_MARKERS: [&str; 3] = ["world.json", ".housegen-baking", ".housegen-cache"];
/// What a bake writes that could be taken for plans, or for a folder of them.
const BAKE_OUTPUTS: [&str; 4] = ["world.json", "faults.json", "cells", "ground"];
/// Names that mark a kit's folder, or the folder of a kit's report.
const KIT_MARKERS: [&str; 2] = ["kit.json", "faults.json"];

/// Loads the plans of all the files. The houses and the streets are sorted, so that the order of the files cannot matter.
pub fn load(arguments: &[PathBuf], faults: &mut Vec<Fault>) -> Plans {
    let earlier_faults = faults.len();
    // Files are keyed by their real paths, so a file that is named twice, or in two ways, is read once.
    let mut files = SortedMap::new();
    for argument in arguments {
        match expand(argument) {
            Ok(paths) => {
                files.extend(paths.into_iter().map(|path| (path.canonicalize().unwrap_or(path.clone()), path)))
            }
            Err(fault) => faults.push(fault),
        }
    }
    let mut plans = Vec::new();
    let mut ground = Plans::default();
    for path in files.into_values() {
        match json::load(&path) {
            Ok(bytes) => {
                let file = read::parse(&path.to_string_lossy(), &bytes, faults);
                plans.extend(file.houses);
                ground.streets.extend(file.streets);
                ground.landscape.append(file.landscape);
                ground.origins.extend(file.origins);
            }
            Err(fault) => faults.push(fault),
        }
    }
    if plans.is_empty() && faults.len() == earlier_faults {
        let hint = "the smallest plan is { \"wings\": [{ \"size\": [4, 3] }] }";
        faults.push(Fault::new(Code::NoHouses, "the plans hold no house", hint));
    }
    plans.sort_by_cached_key(|plan| to_nfc(&plan.name));
    plans.dedup_by(|later, first| {
        let is_repeat = to_nfc(&later.name) == to_nfc(&first.name);
        if is_repeat {
            let message = format!("the name {:?} is also used at {}", later.name, first.source);
            faults.push(Fault::new(Code::DuplicateName, message, "give each house its own `name`").at(&later.source));
        }
        is_repeat
    });
    Plans { houses: plans, ..ground }
}

/// The plan files that an argument names.
pub fn expand(argument: &Path) -> Result<Vec<PathBuf>, Fault> {
    let pattern = argument.to_string_lossy();
    let refuse = |why: String, hint| Fault::new(Code::Unreadable, why, hint);
    if argument.is_dir() {
        let mut found = Vec::new();
        walk(argument, &mut found)
            .map_err(|error| refuse(format!("cannot read {pattern}: {error}"), "check its permissions"))?;
        if found.is_empty() {
            return Err(refuse(format!("the folder {pattern} holds no .json file"), "name the folder with your plans"));
        }
        return Ok(found);
    }
    if argument.exists() || !pattern.contains(['*', '?', '[']) {
        // A shell expands `*.json` to the project file too, and that holds no plans.
        return Ok(if argument.ends_with(PROJECT_FILE) { Vec::new() } else { vec![argument.to_owned()] });
    }
    let matches = glob::glob(&pattern)
        .map_err(|error| refuse(format!("{pattern} is not a pattern: {}", error.msg), "write it like plans/*.json"))?;
    let mut found = Vec::new();
    for entry in matches {
        let path = entry.map_err(|error| refuse(error.to_string(), "check its permissions"))?;
        if !is_skipped(&path) {
            found.extend(if path.is_dir() { expand(&path)? } else { vec![path] });
        }
    }
    if found.is_empty() {
        return Err(refuse(format!("no file matches {pattern}"), "patterns start from the current folder"));
    }
    Ok(found)
}

/// Whether a search skips this path: a hidden file, such as editors and macOS leave, or a project file or a schema.
fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == PROJECT_FILE || name.ends_with(".schema.json")
}

/// Adds the plan files in a folder and in its subfolders to `found`.
fn walk(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        let is_json =
            path.extension().is_some_and(|end| ["json", "jsonc"].iter().any(|known| end.eq_ignore_ascii_case(known)));
        let is_baked = BAKE_OUTPUTS.iter().any(|name| path.ends_with(name))
            && BAKE_MARKERS.iter().any(|marker| folder.join(marker).exists());
        if is_skipped(&path) || is_baked {
            continue;
        }
        if entry.file_type()?.is_dir() {
            // A baked folder, a kit or a kit's report may be among the plans, and its JSON files are not plans.
            if !BAKE_MARKERS.iter().chain(&KIT_MARKERS).any(|marker| path.join(marker).exists()) {
                walk(&path, found)?;
            }
        } else if is_json {
            found.push(path);
        }
    }
    Ok(())
}
