//! The GitHub Actions workflow of a new project. GitHub reads workflows only at the top of a repository.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::install::Install;
use crate::pipeline::store::StoreError;
use crate::support::digest::Digest;

/// It is a valid workflow as it stands, so that actionlint can check it.
const TEMPLATE: &str = include_str!("workflow.yml");
const FOLDER: &str = ".github/workflows";
/// The most letters of the project's path that go into the file's name.
const LONGEST_NAME: usize = 60;
/// The digits of a digest that tell apart two paths which give one name.
const DIGEST_DIGITS: usize = 6;

pub struct Workflow {
    /// Where to write it.
    pub path: PathBuf,
    /// The same place, from the project's folder.
    pub from_project: PathBuf,
    pub text: String,
}

impl Workflow {
    /// A project that is in no repository is taken for the top of the one that it will get.
    pub fn new(project: &Path, install: Option<&Install>) -> Result<Self, StoreError> {
        let real = resolved(project).map_err(|cause| StoreError::Read { path: project.into(), cause })?;
        let top = real.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&real);
        let way_down: Vec<_> = real.iter().skip(top.iter().count()).map(|part| part.to_string_lossy()).collect();
        let inner = way_down.join("/");
        let file = Path::new(FOLDER).join(file_name(&inner));

        let mut text = TEMPLATE.replace('\r', "");
        let mut set = |key: &str, default: &str, value: &str| {
            text = text.replacen(&format!("{key}: {}", quoted(default)), &format!("{key}: {}", quoted(value)), 1);
        };
        let tag = format!("v{}", env!("CARGO_PKG_VERSION"));
        set("HOUSEGEN_GIT", "", install.map_or("", |install| &install.url));
        set("HOUSEGEN_REV", "", install.map_or(&tag, |install| &install.revision));
        if inner.is_empty() {
            return Ok(Self { path: project.join(&file), from_project: file, text });
        }
        set("name", "housegen", &format!("housegen in {}", inner.replace('$', "")));
        // GitHub would evaluate an expression in the folder's name.
        set("working-directory", ".", &inner.replace("${{", "${{ '${{' }}"));
        let way_up: PathBuf = way_down.iter().map(|_| Component::ParentDir).collect();
        Ok(Self { path: top.join(&file), from_project: way_up.join(file), text })
    }
}

/// JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// Each project of a repository gets a file of its own. `inner` is its path from the top.
fn file_name(inner: &str) -> String {
    if inner.is_empty() {
        return "housegen.yml".into();
    }
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    let name: String = inner.chars().map(plain).take(LONGEST_NAME).collect();
    if name.replace('-', "/") == inner {
        return format!("housegen-{name}.yml");
    }
    format!("housegen-{name}_{}.yml", &Digest::default().bytes(inner).finish()[..DIGEST_DIGITS])
}

/// The absolute path, with no links or `..`, of a folder that need not exist yet.
fn resolved(folder: &Path) -> std::io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(folder))?.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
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
