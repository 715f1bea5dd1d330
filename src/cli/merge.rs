//! `housegen merge`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use housegen::Shards;
use housegen::internal::{Project, godot};

use crate::reporter::FaultArguments;
use crate::summary::totals;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The folder of each shard, or one folder that holds them all
    #[arg(value_name = "SHARDS", required = true)]
    shards: Vec<PathBuf>,
    /// The folder to merge into [default: the project's, or else out]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    faults: FaultArguments,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let started = Instant::now();
    let reporter = arguments.faults.reporter(project)?;
    let shards = Shards::open(&arguments.shards)?;
    let out = arguments.out.as_ref().unwrap_or(&project.out);
    let progress = terminal::progress("merging", shards.cell_count());
    let summary = shards.merge(out, || progress.inc(1))?;
    progress.finish_and_clear();
    godot::exclude_from_import(out)?;
    let status = reporter.report(&summary.faults)?;
    terminal::summary(format!("Merged {}", totals(&summary, out, started, &reporter)))?;
    Ok(status)
}
