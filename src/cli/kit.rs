//! `housegen kit`.

use anyhow::Result;
use clap::Subcommand;

use crate::{Status, kit_check, with_jobs};

#[derive(Subcommand)]
pub enum Command {
    /// Find what is wrong with a kit, and what it lacks; it needs no plan
    Check(kit_check::Arguments),
}

pub fn run(command: &Command) -> Result<Status> {
    match command {
        Command::Check(arguments) => with_jobs(arguments.jobs, || kit_check::run(arguments)),
    }
}
