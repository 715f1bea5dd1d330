//! `housegen bake`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;

use housegen::{Bake, Options};

use crate::arguments::{BodyArguments, numbers};
use crate::terminal::{self, count};
use crate::verdict::VerdictArguments;
use crate::{Status, verify};

#[derive(Args)]
pub struct Arguments {
    /// Plan files, folders of them, or patterns such as "plans/*.json"
    #[arg(required = true)]
    pub plans: Vec<PathBuf>,
    /// A kit's manifest [default: the built-in kit]
    #[arg(long, value_name = "FILE")]
    kit: Option<PathBuf>,
    /// The folder to bake into
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    /// Threads; the output is the same for any number [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Metres from a cell's middle to where each level ends [default: 64,180,320]
    #[arg(long, value_name = "LOD0,LOD1,LOD2", value_parser = rising_distances)]
    level_distances: Option<[f32; 3]>,
    /// Metres within which doors show [default: 64,30]
    #[arg(long, value_name = "STREET,INNER", value_parser = distances::<2>)]
    door_distances: Option<[f32; 2]>,
    /// Put renders of the street and of each fault in report.html; it takes some seconds
    #[arg(long)]
    pictures: bool,
    /// Then walk a body into every room
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub body: BodyArguments,
    #[command(flatten)]
    verdict: VerdictArguments,
}

impl Arguments {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.kit = self.kit.clone();
        let distances = &mut options.distances;
        distances.levels = self.level_distances.unwrap_or(distances.levels);
        if let Some([street, inner]) = self.door_distances {
            (distances.street_doors, distances.inner_doors) = (street, inner);
        }
        options
    }
}

fn distances<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let metres = numbers::<N>(text)?;
    let in_range = metres.iter().all(|metres| (0.0..=100_000.0).contains(metres));
    in_range.then(|| metres.map(|metres| metres as f32)).ok_or_else(|| "each must be from 0 to 100000".into())
}

fn rising_distances(text: &str) -> Result<[f32; 3], String> {
    Some(distances(text)?).filter(|metres| metres.is_sorted()).ok_or_else(|| "put the nearest first".into())
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let (started, shape, verdict) = (Instant::now(), arguments.body.shape()?, arguments.verdict.verdict()?);
    let bake = match Bake::prepare(&arguments.plans, arguments.options()) {
        Ok(bake) => bake,
        Err(faults) => return verdict.refuse(faults),
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let (out, on_cell) = (&arguments.out, || progress.inc(1));
    let summary = if arguments.pictures { bake.write_with_pictures(out, on_cell) } else { bake.write(out, on_cell) }?;
    progress.finish_and_clear();

    let status = verdict.tell(&summary.faults)?;
    terminal::result(format!(
        "Baked {} with {} into {} of {} in {:.2} s\n{} triangles a house, at most {} a cell; {}\n",
        count(summary.houses, "house"),
        count(summary.rooms, "room"),
        count(summary.cells, "cell"),
        arguments.out.display(),
        started.elapsed().as_secs_f64(),
        summary.triangles / summary.houses.max(1),
        count(summary.draws, "draw"),
        verdict.tally(&summary.faults),
    ))?;
    Ok(if arguments.verify { status.max(verify::tell(&verify::walk(out, shape)?, &verdict)?) } else { status })
}
