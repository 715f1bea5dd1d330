//! `housegen kit`.

use anyhow::Result;
use clap::Subcommand;

use crate::project::ProjectArguments;
use crate::{Status, kit_check, kit_init};

#[derive(Subcommand)]
pub enum Command {
    /// Draft a manifest from a folder of models, or add new models to one
    Init(kit_init::Arguments),
    /// Find what is wrong with a kit, and what it lacks; it needs no plan
    Check(kit_check::Arguments),
}

pub fn run(command: Command, project_flags: &ProjectArguments) -> Result<Status> {
    match command {
        Command::Check(arguments) => {
            arguments.jobs.run(|| project_flags.with(|project| kit_check::run(&arguments, project)))
        }
        Command::Init(arguments) => kit_init::run(arguments),
    }
}
