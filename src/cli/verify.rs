//! `housegen verify`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use housegen::internal::Project;
use housegen::internal::count;
use housegen::runtime::Shape;
use housegen::verify::{Proof, Verifier};

use crate::arguments::{BodyArguments, Jobs};
use crate::verdict::{Verdict, VerdictArguments};
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder [default: the project's, else out]
    dir: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    body: BodyArguments,
    #[command(flatten)]
    verdict: VerdictArguments,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let verdict = arguments.verdict.verdict(project)?;
    let proof = walk(arguments.dir.as_ref().unwrap_or(&project.out), arguments.body.shape(project)?)?;
    if !arguments.json {
        return tell(&proof, &verdict);
    }
    terminal::result(serde_json::to_string(&proof)? + "\n")?;
    Ok(verdict.status(&proof.faults))
}

pub fn walk(folder: &Path, shape: Shape) -> Result<Proof> {
    let verifier = Verifier::open(folder)?;
    let progress = terminal::progress("walking", verifier.cell_count());
    let proof = verifier.walk(shape, || progress.inc(1))?;
    progress.finish_and_clear();
    Ok(proof)
}

pub fn tell(proof: &Proof, verdict: &Verdict) -> Result<Status> {
    let status = verdict.tell(&proof.faults)?;
    let (rooms, houses) = (count(proof.rooms, "room"), count(proof.houses, "house"));
    let (reached, steps, faults) = (proof.reached, proof.steps, count(proof.faults.len(), "fault"));
    terminal::summary(format!("Walked into {reached} of {rooms} in {houses}, in {steps} steps; {faults}\n"))?;
    Ok(status)
}
