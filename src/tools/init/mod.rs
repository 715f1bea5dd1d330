//! The files that a new project starts with.

mod install;
mod workflow;

use std::path::{Path, PathBuf};

use crate::input::kit::Folder;
use crate::input::plan::PROJECT_FILE;
use crate::pipeline::store::{self, StoreError};
use crate::tools::schema::{self, Format};
use install::Install;
use workflow::Workflow;

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_RULES: &str = include_str!("gitignore");

/// What [`start`] wrote. Paths are relative to the project's folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Started {
    pub files: Vec<PathBuf>,
    /// The CI workflow, which is at the top of the git repository.
    pub workflow: PathBuf,
    /// Whether the workflow says where to install housegen from. If not, the user must fill that in.
    pub has_install_url: bool,
}

/// A file that is about to be written.
struct NewFile {
    path: PathBuf,
    /// The file's path from the project's folder.
    name: PathBuf,
    bytes: Vec<u8>,
}

impl NewFile {
    fn is_project_file(&self) -> bool {
        self.name == Path::new(PROJECT_FILE)
    }

    /// Whether the file is there with these bytes, as an `init` that was stopped leaves it.
    fn is_written(&self) -> bool {
        store::read(&self.path).is_ok_and(|existing| existing == self.bytes)
    }

    /// Whatever stops the file from being written: anything at its path, or a file where it needs a folder.
    fn obstacle(&self) -> Option<&Path> {
        self.path.ancestors().find(|&path| path.symlink_metadata().is_ok() && (path == self.path || !path.is_dir()))
    }
}

/// Writes a project file, example plans, a copy of the built-in kit, schemas and a CI workflow. It adds to a
/// `.gitignore`, and writes nothing if another file is in its way.
pub fn start(folder: &Path) -> Result<Started, StoreError> {
    let install = Install::find();
    let workflow = Workflow::new(folder, install.as_ref())?;
    let in_project = |(name, bytes): (PathBuf, Vec<u8>)| NewFile { path: folder.join(&name), name, bytes };
    let mut files: Vec<NewFile> = starter_files().into_iter().map(in_project).collect();
    files.push(NewFile { path: workflow.path, name: workflow.from_project.clone(), bytes: workflow.text.into() });
    files.retain(|file| file.is_project_file() || !file.is_written());
    if let Some(taken) = files.iter().find_map(NewFile::obstacle) {
        return Err(StoreError::Taken { path: taken.into() });
    }
    let ignore_file = folder.join(IGNORE_FILE);
    let earlier = if ignore_file.exists() { store::read(&ignore_file)? } else { Vec::new() };
    if let Some(bytes) = with_ignore_rules(earlier) {
        files.push(in_project((IGNORE_FILE.into(), bytes)));
    }
    // The project file is written last, so a folder that has one is a whole project and is never started again.
    let (project_file, others): (Vec<_>, Vec<_>) = files.into_iter().partition(NewFile::is_project_file);
    let mut written = Vec::new();
    for file in others.into_iter().chain(project_file) {
        store::rewrite(&file.path, &file.bytes)?;
        written.push(file.name);
    }
    Ok(Started { files: written, workflow: workflow.from_project, has_install_url: install.is_some() })
}

/// The files that every new project gets, each with its path from the project's folder.
fn starter_files() -> Vec<(PathBuf, Vec<u8>)> {
    let with_schema = |text: &str, format: Format| {
        text.replacen('{', &format!("{{\n  \"$schema\": \"../schemas/{format}.schema.json\","), 1)
    };
    let mut texts: Vec<(PathBuf, String)> = vec![
        (PROJECT_FILE.into(), include_str!("housegen.jsonc").into()),
        ("plans/street.json".into(), with_schema(include_str!("../../../plans/reference-street.json"), Format::Plans)),
        ("plans/inn.json".into(), include_str!("inn.json").into()),
    ];
    for format in [Format::Plans, Format::Kit, Format::Project] {
        texts.push((format!("schemas/{format}.schema.json").into(), schema::text(format).into()));
    }
    let mut files = Vec::new();
    for (name, bytes) in Folder::built_in_files() {
        let name = Path::new("kit").join(name);
        if name.ends_with("kit.json") {
            texts.push((name, with_schema(&String::from_utf8_lossy(bytes), Format::Kit)));
        } else {
            files.push((name, bytes.into()));
        }
    }
    // Text is written with `\n`, whatever line ends the checkout had that this binary was built from.
    files.extend(texts.into_iter().map(|(name, text)| (name, text.replace('\r', "").into())));
    files
}

/// Appends housegen's rules to the contents of a `.gitignore`. Returns `None` if it has them all already.
fn with_ignore_rules(mut file: Vec<u8>) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(&file).into_owned();
    if IGNORE_RULES.lines().all(|rule| text.lines().any(|line| line == rule)) {
        return None;
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() {
        // One blank line separates the user's rules from the new ones.
        file.extend(line_end.repeat(if text.ends_with('\n') { 1 } else { 2 }).bytes());
    }
    for rule in IGNORE_RULES.lines() {
        file.extend(rule.bytes().chain(line_end.bytes()));
    }
    Some(file)
}
