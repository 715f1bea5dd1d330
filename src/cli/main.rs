//! The command line: arguments, progress and exit status. The work is the library's.

mod arguments;
mod terminal;

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use housegen::runtime::Shape;
use housegen::verify::Verifier;
use housegen::{Bake, Severity, StoreError, inspect};

use arguments::{BakeArguments, Command, CommandLine, InspectArguments};
use terminal::count;

#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    /// Done, with error faults.
    Faulty = 1,
    /// Bad input or usage.
    Refused = 2,
}

fn main() -> ExitCode {
    let outcome = match CommandLine::parse().command {
        Command::Bake(arguments) => with_jobs(arguments.jobs, || bake(&arguments)),
        Command::Verify(arguments) => {
            with_jobs(arguments.jobs, || verify(&arguments.dir, arguments.body.shape()?, arguments.json))
        }
        Command::Inspect(arguments) => inspect(&arguments),
    };
    let status = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        // Status 2 promises that nothing was written.
        if matches!(error.downcast_ref(), Some(StoreError::Write { .. })) { Status::Faulty } else { Status::Refused }
    });
    ExitCode::from(status as u8)
}

fn with_jobs(jobs: Option<u16>, work: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).into()).build();
    pool.context("cannot start the threads; try a lower --jobs")?.install(work)
}

fn bake(arguments: &BakeArguments) -> Result<Status> {
    let (started, shape) = (Instant::now(), arguments.body.shape()?);
    let bake = match Bake::prepare(&arguments.plans, arguments.options()) {
        Ok(bake) => bake,
        Err(mut faults) => {
            faults.retain(|fault| fault.severity() == Severity::Error);
            terminal::faults(&faults);
            terminal::message(format!("{}; nothing was written", count(faults.len(), "error")));
            return Ok(Status::Refused);
        }
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let summary = bake.write(&arguments.out, || progress.inc(1))?;
    progress.finish_and_clear();

    terminal::faults(&summary.faults);
    let of = |severity| summary.faults.iter().filter(|fault| fault.severity() == severity).count();
    terminal::result(format!(
        "Baked {} with {} into {} of {} in {:.2} s\n{} triangles a house, at most {} a cell; {}, {}\n",
        count(summary.houses, "house"),
        count(summary.rooms, "room"),
        count(summary.cells, "cell"),
        arguments.out.display(),
        started.elapsed().as_secs_f64(),
        summary.triangles / summary.houses.max(1),
        count(summary.draws, "draw"),
        count(of(Severity::Error), "error"),
        count(of(Severity::Warning), "warning"),
    ))?;
    let walk = if arguments.verify { verify(&arguments.out, shape, false)? } else { Status::Done };
    Ok(if of(Severity::Error) == 0 { walk } else { Status::Faulty })
}

fn verify(folder: &Path, shape: Shape, as_json: bool) -> Result<Status> {
    let verifier = Verifier::open(folder)?;
    let progress = terminal::progress("walking", verifier.cell_count());
    let proof = verifier.walk(shape, || progress.inc(1))?;
    progress.finish_and_clear();
    if as_json {
        terminal::result(serde_json::to_string(&proof)? + "\n")?;
    } else {
        terminal::faults(&proof.faults);
        let (rooms, houses, faults) =
            (count(proof.rooms, "room"), count(proof.houses, "house"), count(proof.faults.len(), "fault"));
        terminal::result(format!(
            "Walked into {} of {rooms} in {houses}, in {} steps; {faults}\n",
            proof.reached, proof.steps
        ))?;
    }
    Ok(if proof.faults.is_empty() { Status::Done } else { Status::Faulty })
}

fn inspect(arguments: &InspectArguments) -> Result<Status> {
    fn print(answer: &(impl Display + serde::Serialize), as_json: bool) -> Result<Status> {
        terminal::result(if as_json { serde_json::to_string(answer)? + "\n" } else { answer.to_string() })?;
        Ok(Status::Done)
    }
    match arguments.at {
        Some(point) => print(&inspect::at(&arguments.dir, point)?, arguments.json),
        None => print(&inspect::list(&arguments.dir)?, arguments.json),
    }
}
