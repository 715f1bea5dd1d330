//! `housegen merge`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use housegen::Shards;
use housegen::internal::Project;

use crate::verdict::VerdictArguments;
use crate::{Status, bake, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The folder of each shard, or one that holds them all
    #[arg(value_name = "SHARDS", required = true)]
    shards: Vec<PathBuf>,
    /// The folder to merge into [default: the project's, else out]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verdict: VerdictArguments,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let (started, verdict) = (Instant::now(), arguments.verdict.verdict(project)?);
    let (shards, out) = (Shards::open(&arguments.shards)?, arguments.out.as_ref().unwrap_or(&project.out));
    let progress = terminal::progress("merging", shards.cell_count());
    let summary = shards.merge(out, || progress.inc(1))?;
    progress.finish_and_clear();
    let status = verdict.tell(&summary.faults)?;
    terminal::summary(format!("Merged {}", bake::outline(&summary, out, started, &verdict)))?;
    Ok(status)
}
