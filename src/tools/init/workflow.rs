//! The GitHub Actions workflow of a new project. GitHub reads workflows only at the top of a repository.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::install::Install;
use crate::pipeline::store::StoreError;
use crate::support::digest::Digest;

/// The workflow with its default settings. It has no placeholders, so that actionlint can check it as it is.
const TEMPLATE: &str = include_str!("workflow.yml");
const FOLDER: &str = ".github/workflows";
/// The most letters of the project's path that go into the file's name.
const MAX_NAME_LENGTH: usize = 60;
/// The number of a digest's digits that are added to a file's name, to tell apart paths that would share the name.
const DIGEST_DIGITS: usize = 6;

pub struct Workflow {
    /// The path to write the workflow to.
    pub path: PathBuf,
    /// The workflow's path from the project's folder.
    pub from_project: PathBuf,
    pub text: String,
}

impl Workflow {
    /// Makes the workflow for the project in the folder `project`. If that is in no git repository, it is assumed to be
    /// the top of a future one.
    pub fn new(project: &Path, install: Option<&Install>) -> Result<Self, StoreError> {
        let real = resolved(project).map_err(|cause| StoreError::Read { path: project.into(), cause })?;
        let top = real.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&real);
        let way_down: Vec<_> = real.iter().skip(top.iter().count()).map(|part| part.to_string_lossy()).collect();
        let subfolder = way_down.join("/");
        let file = Path::new(FOLDER).join(file_name(&subfolder));

        let mut text = TEMPLATE.replace('\r', "");
        let mut set = |key: &str, default: &str, value: &str| {
            text = text.replacen(&format!("{key}: {}", quoted(default)), &format!("{key}: {}", quoted(value)), 1);
        };
        let tag = format!("v{}", env!("CARGO_PKG_VERSION"));
        set("HOUSEGEN_GIT", "", install.map_or("", |install| &install.url));
        set("HOUSEGEN_REV", "", install.map_or(&tag, |install| &install.revision));
        if subfolder.is_empty() {
            return Ok(Self { path: project.join(&file), from_project: file, text });
        }
        set("name", "housegen", &format!("housegen in {}", subfolder.replace('$', "")));
        // GitHub would evaluate an expression in the folder's name.
        set("working-directory", ".", &subfolder.replace("${{", "${{ '${{' }}"));
        let way_up: PathBuf = way_down.iter().map(|_| Component::ParentDir).collect();
        Ok(Self { path: top.join(&file), from_project: way_up.join(file), text })
    }
}

/// Quotes text for YAML, which accepts JSON's strings.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The name of the workflow's file, which differs for each project in a repository. `subfolder` is the project's path
/// from the top of the repository.
fn file_name(subfolder: &str) -> String {
    if subfolder.is_empty() {
        return "housegen.yml".into();
    }
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    let name: String = subfolder.chars().map(plain).take(MAX_NAME_LENGTH).collect();
    if name.replace('-', "/") == subfolder {
        return format!("housegen-{name}.yml");
    }
    format!("housegen-{name}_{}.yml", &Digest::default().bytes(subfolder).finish()[..DIGEST_DIGITS])
}

/// The absolute path, with no links or `..`, of a folder that need not exist yet.
fn resolved(folder: &Path) -> std::io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(folder))?.components() {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
            _ => real.push(part),
        }
    }
    Ok(real)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_projects_of_a_repository_share_a_file() {
        let paths = ["", "a/b", "a-b", "a b", "A/b", "städte", "stüdte"];
        assert_eq!(BTreeSet::from_iter(paths.map(file_name)).len(), paths.len());
        assert_eq!(file_name("game/town"), "housegen-game-town.yml");
    }

    #[test]
    fn the_workflow_installs_from_where_this_housegen_came() {
        let install = Install { url: "https://example.org/housegen".into(), revision: "0a1b".into() };
        let text = Workflow::new(tempfile::tempdir().unwrap().path(), Some(&install)).unwrap().text;
        assert!(
            text.contains("\n  HOUSEGEN_GIT: \"https://example.org/housegen\"\n  HOUSEGEN_REV: \"0a1b\"\n"),
            "{text}"
        );
    }
}
