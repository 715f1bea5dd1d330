//! `housegen.json`: a team's kit, plans and options, so that `housegen bake` alone does the same for everyone.

mod read;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use read::FORMAT;

use crate::input::json;
use crate::input::options::Limits;
use crate::input::options::Options;
use crate::input::plan::{self, PROJECT_FILE};
use crate::input::policy::Policy;
use crate::support::fault::{self, Fault};

/// The default is what holds where there is no project. Paths lead from the current folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// Files, folders and patterns.
    pub plans: Vec<PathBuf>,
    pub out: PathBuf,
    pub options: Options,
    /// Walk a body into every room after a bake.
    pub verify: bool,
    /// Put renders in the report.
    pub pictures: bool,
    pub policy: Policy,
    /// What the kit is held to, and the body that must get everywhere.
    pub limits: Limits,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            plans: Vec::new(),
            out: "out".into(),
            options: Options::default(),
            verify: false,
            pictures: false,
            policy: Policy::default(),
            limits: Limits::default(),
        }
    }
}

impl Project {
    pub const FILE: &str = PROJECT_FILE;

    /// The `housegen.json` of the current folder or of the nearest one above it, but not beyond a git repository's top.
    pub fn find() -> Option<PathBuf> {
        let mut way_up = PathBuf::new();
        for folder in std::env::current_dir().ok()?.ancestors() {
            if folder.join(PROJECT_FILE).is_file() {
                return Some(way_up.join(PROJECT_FILE));
            } else if folder.join(".git").exists() {
                break;
            }
            way_up.push("..");
        }
        None
    }

    /// These plans, with all the project's if they share a file: each default position depends on the whole town.
    pub fn town_of(&self, plans: &[PathBuf]) -> Vec<PathBuf> {
        let files = |plans: &[PathBuf]| -> BTreeSet<PathBuf> {
            plans
                .iter()
                .flat_map(|own| plan::expand(own).unwrap_or_default())
                .flat_map(|own| own.canonicalize())
                .collect()
        };
        let is_own = !files(plans).is_disjoint(&files(&self.plans));
        plans.iter().chain(self.plans.iter().filter(|_| is_own)).cloned().collect()
    }

    /// Bad input gives every fault in it.
    pub fn read(file: &Path) -> Result<Self, Vec<Fault>> {
        let folder = file.parent().unwrap_or(Path::new(""));
        fault::noting(|faults| json::read_file(file, faults, |top| read::project(&top, folder)))
    }
}
