//! The files that a new project starts with.

mod install;
mod workflow;

use std::path::{Path, PathBuf};

use super::init::install::Install;
use super::init::workflow::Workflow;
use crate::input::kit::Folder;
use crate::input::plan::PROJECT_FILE;
use crate::pipeline::store::{self, StoreError};
use crate::tools::schema::{self, Format};

const IGNORE_FILE: &str = ".gitignore";
const IGNORED: &str = include_str!("gitignore");

/// What [`start`] wrote. Paths lead from the project's folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Started {
    pub files: Vec<PathBuf>,
    /// The CI workflow, which is at the top of the git repository.
    pub workflow: PathBuf,
    /// Whether the workflow says where to install housegen from. If not, the user must fill that in.
    pub has_install_url: bool,
}

/// Writes a project file, example plans, a copy of the built-in kit, schemas and a CI workflow. It adds to a
/// `.gitignore`, and writes nothing if another file is in its way.
pub fn start(folder: &Path) -> Result<Started, StoreError> {
    let install = Install::find();
    let workflow = Workflow::new(folder, install.as_ref())?;
    let mut files: Vec<_> = files().into_iter().map(|(name, bytes)| (folder.join(&name), name, bytes)).collect();
    files.push((workflow.path, workflow.from_project.clone(), workflow.text.into()));
    // A file that is right already is from a start that was stopped.
    files.retain(|(path, name, bytes)| {
        name == PROJECT_FILE || store::read(path).ok().is_none_or(|there| there != *bytes)
    });
    for (path, ..) in &files {
        let is_in_the_way = |own: &&Path| own.symlink_metadata().is_ok() && (*own == path || !own.is_dir());
        if let Some(taken) = path.ancestors().find(is_in_the_way) {
            return Err(StoreError::Taken { path: taken.into() });
        }
    }
    let ignore_file = folder.join(IGNORE_FILE);
    let earlier = if ignore_file.exists() { store::read(&ignore_file)? } else { Vec::new() };
    files.extend(ignoring(earlier).map(|bytes| (ignore_file, IGNORE_FILE.into(), bytes)));
    // Last, so that a folder which has it is a whole project, and is never started again.
    files.sort_by_key(|(_, name, _)| name == PROJECT_FILE);
    let written = files.into_iter().map(|(path, name, bytes)| store::rewrite(&path, &bytes).map(|()| name));
    let files = written.collect::<Result<_, _>>()?;
    Ok(Started { files, workflow: workflow.from_project, has_install_url: install.is_some() })
}

fn files() -> Vec<(PathBuf, Vec<u8>)> {
    let with_schema = |text: &str, format: Format| {
        text.replacen('{', &format!("{{\n  \"$schema\": \"../schemas/{format}.schema.json\","), 1)
    };
    let mut texts = vec![
        (PROJECT_FILE.into(), include_str!("housegen.jsonc").into()),
        ("plans/street.json".into(), with_schema(include_str!("../../../plans/reference-street.json"), Format::Plans)),
        ("plans/inn.json".into(), include_str!("inn.json").into()),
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
