//! `housegen verify`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use housegen::runtime::Shape;
use housegen::verify::Verifier;

use crate::Status;
use crate::arguments::BodyArguments;
use crate::terminal::{self, count};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder
    pub dir: PathBuf,
    #[command(flatten)]
    pub body: BodyArguments,
    /// Threads [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    walk(&arguments.dir, arguments.body.shape()?, arguments.json)
}

pub fn walk(folder: &Path, shape: Shape, as_json: bool) -> Result<Status> {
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
