//! The command line: arguments, progress and exit status. The work is the library's.

mod arguments;
mod bake;
mod diff;
mod inspect;
mod kit;
mod kit_check;
mod kit_init;
mod preview;
mod terminal;
mod verdict;
mod verify;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use housegen::StoreError;
use housegen::preview::PreviewError;

/// Bakes house plans and a modular kit into a walkable, game-ready glTF town.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done; 1 done, with error faults, differences or a failed walk; 2 bad input, and nothing written."
)]
enum Command {
    /// Bake plans into a folder of cells
    Bake(bake::Arguments),
    /// Walk a body into every room of a baked folder
    Verify(verify::Arguments),
    /// Say what a baked folder holds, or what is at a point
    Inspect(inspect::Arguments),
    /// Say what changed between two baked folders, in houses and members
    Diff(diff::Arguments),
    /// Work on an artist's kit
    #[command(subcommand)]
    Kit(kit::Command),
    /// Draw a street, a house, a cut-away or a kit's members, with no display or GPU
    Preview(preview::Arguments),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// Done, with error faults.
    Faulty = 1,
    /// Bad input or usage.
    Refused = 2,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bake(arguments) => with_jobs(arguments.jobs, || bake::run(&arguments)),
        Command::Verify(arguments) => with_jobs(arguments.jobs, || verify::run(&arguments)),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Kit(command) => kit::run(command),
        Command::Preview(arguments) => with_jobs(arguments.jobs, || preview::run(&arguments)),
    };
    let status = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        // Status 2 promises that nothing was written.
        let has_written = matches!(error.downcast_ref(), Some(StoreError::Write { .. }))
            || matches!(error.downcast_ref(), Some(PreviewError::Store(StoreError::Write { .. })));
        if has_written { Status::Faulty } else { Status::Refused }
    });
    ExitCode::from(status as u8)
}

fn with_jobs(jobs: Option<u16>, work: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).into()).build();
    pool.context("cannot start the threads; try a lower --jobs")?.install(work)
}
