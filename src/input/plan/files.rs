//! From arguments (files, folders and globs) to plans.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Plan, composed, read};
use crate::input::json;
use crate::support::fault::{Code, Fault};

pub const PROJECT_FILE: &str = "housegen.json";
/// A baked folder has one of these, even if its bake was stopped.
const BAKED: [&str; 3] = ["world.json", ".housegen-baking", ".housegen-cache"];

/// The good plans of all the files, by name, so that the order of files cannot matter.
pub fn load(arguments: &[PathBuf], faults: &mut Vec<Fault>) -> Vec<Plan> {
    let known = faults.len();
    // By real path: a file named twice, or in two ways, is read once.
    let mut files = BTreeMap::new();
    for argument in arguments {
        match expand(argument) {
            Ok(paths) => {
                files.extend(paths.into_iter().map(|path| (path.canonicalize().unwrap_or(path.clone()), path)))
            }
            Err(fault) => faults.push(fault),
        }
    }
    let mut plans = Vec::new();
    for path in files.into_values() {
        match json::load(&path) {
            Ok(bytes) => plans.extend(read::parse(&path.to_string_lossy(), &bytes, faults)),
            Err(fault) => faults.push(fault),
        }
    }
    if plans.is_empty() && faults.len() == known {
        let hint = "the smallest plan is { \"wings\": [{ \"size\": [4, 3] }] }";
        faults.push(Fault::new(Code::NoHouses, "the plans hold no house", hint));
    }
    plans.sort_by_cached_key(|plan| composed(&plan.name));
    plans.dedup_by(|later, first| {
        let is_repeat = composed(&later.name) == composed(&first.name);
        if is_repeat {
            let message = format!("the name {:?} is also used at {}", later.name, first.source);
            faults.push(Fault::new(Code::DuplicateName, message, "give each house its own `name`").at(&later.source));
        }
        is_repeat
    });
    plans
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
        // A shell's `*.json` takes in the project's own file.
        return Ok(Vec::from_iter((!argument.ends_with(PROJECT_FILE)).then(|| argument.to_owned())));
    }
    let matches = glob::glob(&pattern)
        .map_err(|error| refuse(format!("{pattern} is not a pattern: {}", error.msg), "write it like plans/*.json"))?;
    let mut found = Vec::new();
    for entry in matches {
        let path = entry.map_err(|error| refuse(error.to_string(), "check its permissions"))?;
        if !is_no_plan(&path) {
            found.extend(if path.is_dir() { expand(&path)? } else { vec![path] });
        }
    }
    if found.is_empty() {
        return Err(refuse(format!("no file matches {pattern}"), "patterns start from the current folder"));
    }
    Ok(found)
}

/// Editors and macOS leave hidden files beside the real ones, and a project has files of its own.
fn is_no_plan(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == PROJECT_FILE || name.ends_with(".schema.json")
}

fn walk(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        let is_json =
            path.extension().is_some_and(|end| ["json", "jsonc"].iter().any(|known| end.eq_ignore_ascii_case(known)));
        let is_baked = ["world.json", "faults.json", "cells"].iter().any(|name| path.ends_with(name))
            && BAKED.iter().any(|mark| folder.join(mark).exists());
        if is_no_plan(&path) || is_baked {
            continue;
        }
        if entry.file_type()?.is_dir() {
            // A baked folder, a kit or a kit's report among the plans is not plans.
            if !BAKED.iter().chain(&["kit.json", "faults.json"]).any(|mark| path.join(mark).exists()) {
                walk(&path, found)?;
            }
        } else if is_json {
            found.push(path);
        }
    }
    Ok(())
}
