//! The command line: arguments, progress and exit status. The library does the work.
//!
//! Each command has a module with its `Arguments` and a `run` function. The doc comments on arguments are the text of
//! `--help`.

mod arguments;
mod bake;
mod diff;
mod export;
mod godot;
mod import;
mod init;
mod inspect;
mod kit;
mod kit_check;
mod kit_init;
mod merge;
mod options;
mod pin;
mod plan;
mod preview;
mod project;
mod reporter;
mod schema;
mod summary;
mod terminal;
mod town;
mod verify;
mod view;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use housegen::StoreError;
use housegen::export::ExportError;
use housegen::internal::godot::GodotError;
use housegen::preview::PreviewError;

use project::ProjectArguments;

/// The binary uses mimalloc, since a bake is mostly small allocations on many threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const AFTER_HELP: &str = "\
To start: `housegen init town`, and then `housegen bake` in that folder.
A flag overrides the setting in the project's housegen.json, and that overrides the flag's default.

Exit status: 0 done; 1 done, with error faults, differences or a failed walk, or a file could not be written;
2 bad input or usage, and nothing written.";

/// Bakes house plans and a modular kit into a walkable, game-ready glTF town.
#[derive(Parser)]
#[command(
    version,
    after_help = AFTER_HELP
)]
struct Housegen {
    #[command(subcommand)]
    command: Command,
    /// Print only errors and results, with no warnings, progress or summaries
    #[arg(long, short, global = true, help_heading = "For every command")]
    quiet: bool,
    #[command(flatten)]
    project: ProjectArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project: housegen.json, example plans, a kit to edit, and a CI workflow
    Init(init::Arguments),
    /// Generate a town of streets and houses, as a plan file
    Plan(plan::Arguments),
    /// Turn an OpenStreetMap or GeoJSON map into a plan file
    Import(import::Arguments),
    /// Bake plans into a folder of cells
    Bake(Box<bake::Arguments>),
    /// Join the folders that `bake --shard` wrote into the bytes of one bake
    Merge(merge::Arguments),
    /// Walk a body into every room of a baked folder, and fail where it sticks, falls or passes through a wall
    Verify(verify::Arguments),
    /// Say what a baked folder holds or what is at a point, print a house as a plan, or measure the pop
    Inspect(inspect::Arguments),
    /// Say what changed between two baked folders, in houses, streets and members
    Diff(diff::Arguments),
    /// Write a baked town as one .glb for Blender or any viewer, or its heights as an image
    Export(export::Arguments),
    /// Install or update the addon in a Godot project; in a new folder, start a project that plays at once
    Godot(godot::Arguments),
    /// Draft a kit's manifest, or check a kit
    #[command(subcommand)]
    Kit(kit::Command),
    /// Draw a town's map, a street, a house, a cut-away or a kit's members, with no display or GPU
    Preview(preview::Arguments),
    /// Walk through a baked folder in a window; it needs the feature `bevy`
    View(view::Arguments),
    /// Write the names, seeds and positions that were left to their defaults into the plans
    Pin(pin::Arguments),
    /// Print a JSON Schema, with which an editor completes and checks a file
    Schema(schema::Arguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// The exit status. The variants are in order of severity, so `max` combines two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// The work was done, but it found error faults or differences, or a file could not be written.
    Faulty = 1,
    /// The input or the usage was bad, and nothing was written.
    Refused = 2,
}

fn main() -> ExitCode {
    let Housegen { command, quiet, project: project_flags } = Housegen::parse();
    terminal::set_quiet(quiet);
    let outcome = match command {
        Command::Init(arguments) => init::run(&arguments),
        Command::Plan(arguments) => project_flags.with(|project| plan::run(&arguments, project)),
        Command::Import(arguments) => project_flags.with(|project| import::run(&arguments, project)),
        Command::Merge(arguments) => project_flags.with(|project| merge::run(&arguments, project)),
        Command::Bake(arguments) => arguments.jobs.run(|| bake::run(&arguments, &project_flags)),
        Command::Verify(arguments) => {
            arguments.jobs.run(|| project_flags.with(|project| verify::run(&arguments, project)))
        }
        Command::Inspect(arguments) => project_flags.with(|project| inspect::run(&arguments, project)),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Export(arguments) => project_flags.with(|project| export::run(&arguments, project)),
        Command::Godot(arguments) => godot::run(&arguments),
        Command::Kit(command) => kit::run(command, &project_flags),
        Command::Preview(arguments) => {
            arguments.jobs.run(|| project_flags.with(|project| preview::run(&arguments, project)))
        }
        Command::View(arguments) => project_flags.with(|project| view::run(&arguments, project)),
        Command::Pin(arguments) => project_flags.with(|project| pin::run(&arguments, project)),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Completions { shell } => completions(shell),
    };
    ExitCode::from(status_of(outcome) as u8)
}

/// Turns a command's outcome into an exit status, and prints the error if there is one.
fn status_of(outcome: Result<Status>) -> Status {
    outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        // Status 2 promises that nothing was written.
        let has_written = matches!(error.downcast_ref(), Some(StoreError::Write { .. }))
            || matches!(error.downcast_ref(), Some(PreviewError::Store(StoreError::Write { .. })))
            || matches!(error.downcast_ref(), Some(GodotError::Store(StoreError::Write { .. })))
            || matches!(error.downcast_ref(), Some(ExportError::Store(StoreError::Write { .. })));
        if has_written { Status::Faulty } else { Status::Refused }
    })
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    // The script goes into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Housegen::command(), "housegen", &mut script);
    terminal::result(String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
