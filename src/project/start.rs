//! The files that a new project starts with.

use std::path::{Path, PathBuf};

use crate::kit::Folder;
use crate::plan::PROJECT_FILE;
use crate::schema::{self, Format};
use crate::store::{self, StoreError};

const IGNORE_FILE: &str = ".gitignore";
const IGNORED: &str = include_str!("start/gitignore");

/// Writes a project file, example plans, a copy of the built-in kit, schemas and a CI workflow, and gives their paths
/// in the folder. It adds to a `.gitignore`, and writes nothing if another file is in its way.
pub fn start(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let mut files = files();
    // A file that is right already is from a start that was stopped.
    files.retain(|(name, bytes)| {
        name == PROJECT_FILE || store::read(&folder.join(name)).ok().is_none_or(|there| there != *bytes)
    });
    for path in files.iter().map(|(name, _)| folder.join(name)) {
        let is_in_the_way = |own: &&Path| own.symlink_metadata().is_ok() && (*own == path || !own.is_dir());
        if let Some(taken) = path.ancestors().find(is_in_the_way) {
            return Err(StoreError::Taken { path: taken.into() });
        }
    }
    let ignore_file = folder.join(IGNORE_FILE);
    let earlier = if ignore_file.exists() { store::read(&ignore_file)? } else { Vec::new() };
    files.extend(ignoring(earlier).map(|bytes| (IGNORE_FILE.into(), bytes)));
    // Last, so that a folder which has it is a whole project, and is never started again.
    files.sort_by_key(|(name, _)| name == PROJECT_FILE);
    files.into_iter().map(|(name, bytes)| store::rewrite(&folder.join(&name), &bytes).map(|()| name)).collect()
}

fn files() -> Vec<(PathBuf, Vec<u8>)> {
    let with_schema = |text: &str, format: Format| {
        text.replacen('{', &format!("{{\n  \"$schema\": \"../schemas/{format}.schema.json\","), 1)
    };
    let mut texts = vec![
        (PROJECT_FILE.into(), include_str!("start/housegen.jsonc").into()),
        ("plans/street.json".into(), with_schema(include_str!("../../plans/reference-street.json"), Format::Plans)),
        ("plans/inn.json".into(), include_str!("start/inn.json").into()),
        (".github/workflows/housegen.yml".into(), include_str!("start/workflow.yml").into()),
    ];
    texts.extend(Format::STARTED.map(|format| (format!("schemas/{format}.schema.json").into(), schema::text(format))));
    let mut files = Vec::new();
    for (name, bytes) in Folder::built_in_files().map(|(name, bytes)| (Path::new("kit").join(name), bytes)) {
        match name.ends_with("kit.json") {
            true => texts.push((name, with_schema(&String::from_utf8_lossy(bytes), Format::Kit))),
            false => files.push((name, bytes.into())),
        }
    }
    // Whatever line ends the checkout that built this had.
    files.extend(texts.into_iter().map(|(name, text): (_, String)| (name, text.replace('\r', "").into())));
    files
}

/// `None` if it has the rules already.
fn ignoring(mut file: Vec<u8>) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(&file).into_owned();
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if IGNORED.lines().all(|rule| text.lines().any(|line| line == rule)) {
        return None;
    }
    let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
    file.extend(std::iter::repeat_n("", gap).chain(IGNORED.lines()).flat_map(|line| line.bytes().chain(end.bytes())));
    Some(file)
}
