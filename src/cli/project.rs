//! Finds and reads the project file, whose settings hold wherever no flag is given.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use housegen::Fault;
use housegen::internal::Project;

use crate::{Status, terminal};

#[derive(Args)]
#[command(next_help_heading = "For every command")]
pub struct ProjectArguments {
    /// The project whose settings hold where no flag is given [default: the nearest housegen.json, here or above]
    #[arg(long, value_name = "FILE", global = true)]
    project: Option<PathBuf>,
    /// Read no housegen.json
    #[arg(long, global = true, conflicts_with = "project")]
    no_project: bool,
}

impl ProjectArguments {
    /// The path of the project file to read, if there is one.
    pub fn file(&self) -> Option<PathBuf> {
        let named = self.project.clone().map(|path| if path.is_dir() { path.join(Project::FILE) } else { path });
        named.or_else(Project::find).filter(|_| !self.no_project)
    }

    pub fn read(&self) -> Result<Project, Vec<Fault>> {
        self.file().map_or(Ok(Project::default()), |file| Project::read(&file))
    }

    /// Reads the project and runs `work` with it. If the project is bad, this prints its errors instead.
    pub fn with(&self, work: impl FnOnce(&Project) -> Result<Status>) -> Result<Status> {
        match self.read() {
            Ok(project) => work(&project),
            Err(faults) => Ok(terminal::refuse(faults)),
        }
    }
}
