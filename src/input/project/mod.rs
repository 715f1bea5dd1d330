//! `housegen.json`: a team's kit, plans and options, so that `housegen bake` alone does the same for everyone.

mod read;

use std::path::{Path, PathBuf};

#[cfg(feature = "testing")]
pub use read::FORMAT;

use crate::input::json;
use crate::input::options::{Limits, Options};
use crate::input::plan::{self, PROJECT_FILE};
use crate::input::policy::Policy;
use crate::support::fault::{self, Fault};
use crate::support::sorted::SortedSet;

/// A project's settings. The default holds where there is no project file. Paths are relative to the current folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// The plan files, folders of them, and glob patterns.
    pub plans: Vec<PathBuf>,
    /// The folder to bake into.
    pub out: PathBuf,
    pub options: Options,
    /// Walk a body into every room after a bake.
    pub verify: bool,
    /// Put renders in the report.
    pub pictures: bool,
    pub policy: Policy,
    /// The limits for `kit check`, and the body that must be able to reach every room.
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

    /// Finds the nearest `housegen.json`, in the current folder or above it. The search stops at a git repository's
    /// top.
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

    /// The plans of the town that `plans` belong to. If any of their files is one of the project's, all the project's
    /// plans are added, because each default position depends on the whole town.
    pub fn town_of(&self, plans: &[PathBuf]) -> Vec<PathBuf> {
        let files = |plans: &[PathBuf]| -> SortedSet<PathBuf> {
            plans
                .iter()
                .flat_map(|argument| plan::expand(argument).unwrap_or_default())
                .flat_map(|file| file.canonicalize())
                .collect()
        };
        let in_project = files(&self.plans);
        let shares_a_file = files(plans).iter().any(|file| in_project.contains(file));
        if shares_a_file { [plans, &self.plans].concat() } else { plans.to_vec() }
    }

    /// Reads a project file. The error holds every fault in the file.
    pub fn read(file: &Path) -> Result<Self, Vec<Fault>> {
        let folder = file.parent().unwrap_or(Path::new(""));
        fault::collect_faults(|faults| json::read_file(file, faults, |top| read::project(&top, folder)))
    }
}
