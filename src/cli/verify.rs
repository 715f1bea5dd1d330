//! `housegen verify`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use housegen::internal::{Project, count};
use housegen::runtime::Shape;
use housegen::verify::{Proof, Verifier};

use crate::arguments::{BodyArguments, Jobs};
use crate::reporter::{FaultArguments, FaultReporter};
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder [default: the project's, or else out]
    dir: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    body: BodyArguments,
    #[command(flatten)]
    faults: FaultArguments,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let reporter = arguments.faults.reporter(project)?;
    let proof = walk(arguments.dir.as_ref().unwrap_or(&project.out), arguments.body.shape(project)?)?;
    if !arguments.json {
        return report(&proof, &reporter);
    }
    terminal::result(serde_json::to_string(&proof)? + "\n")?;
    Ok(reporter.status(&proof.faults))
}

/// Walks a body into every room of a baked folder, with a progress bar.
pub fn walk(folder: &Path, shape: Shape) -> Result<Proof> {
    let verifier = Verifier::open(folder)?;
    let progress = terminal::progress("walking", verifier.cell_count());
    let proof = verifier.walk(shape, || progress.inc(1))?;
    progress.finish_and_clear();
    Ok(proof)
}

/// Prints the walk's faults and its summary.
pub fn report(proof: &Proof, reporter: &FaultReporter) -> Result<Status> {
    let status = reporter.report(&proof.faults)?;
    let rooms = count(proof.rooms, "room");
    let houses = count(proof.houses, "house");
    let Proof { reached, steps, .. } = proof;
    let faults = count(proof.faults.len(), "fault");
    let doors = match proof.doors {
        0 => String::new(),
        doors => format!(" and over the ground to {} of {},", proof.doors_reached, count(doors, "door")),
    };
    terminal::summary(format!("Walked into {reached} of {rooms} in {houses},{doors} in {steps} steps; {faults}\n"))?;
    Ok(status)
}
