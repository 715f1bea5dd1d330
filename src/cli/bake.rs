//! `housegen bake`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use housegen::{Bake, Mode, Options};

use crate::arguments::{BodyArguments, numbers};
use crate::diff::Telling;
use crate::terminal::{self, count};
use crate::verdict::VerdictArguments;
use crate::{Status, verify};

const CEILINGS: &str = "Ceilings";

#[derive(Clone, Copy, ValueEnum)]
enum ModeWord {
    /// One mesh for each material: the fewest draws, and any engine reads it
    Merged,
    /// Each member once for the world: the least disk for a town; a reader needs EXT_mesh_gpu_instancing
    Instanced,
}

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
    /// Write nothing; print what a bake would change in the folder, and fail if there is any
    #[arg(long, conflicts_with_all = ["verify", "pictures"])]
    check: bool,
    /// How members are stored
    #[arg(long, value_enum, default_value_t = ModeWord::Merged)]
    mode: ModeWord,
    /// Fit each house's lod0, with its rooms and doors, into this many triangles
    #[arg(long, value_name = "TRIANGLES", value_parser = positive)]
    budget: Option<usize>,
    /// Quantize and pack the meshes; a reader then needs EXT_meshopt_compression
    #[arg(long)]
    compress: bool,
    /// Also list every placed member, in each cell's placements.json
    #[arg(long)]
    placements: bool,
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
    /// Fail if a cell needs more draws at lod0, with one shadow pass
    #[arg(long, value_name = "N", value_parser = positive, help_heading = CEILINGS)]
    max_draws: Option<usize>,
    /// Fail if a cell's mean house has more triangles; give one level, two or all three
    #[arg(long, value_name = "LOD0[,LOD1[,LOD2]]", value_parser = by_level, help_heading = CEILINGS)]
    max_triangles: Option<[Option<usize>; 3]>,
    /// Fail if a cell has more collision boxes
    #[arg(long, value_name = "N", value_parser = positive, help_heading = CEILINGS)]
    max_boxes: Option<usize>,
    #[command(flatten)]
    pub body: BodyArguments,
    #[command(flatten)]
    verdict: VerdictArguments,
    #[command(flatten)]
    telling: Telling,
}

impl Arguments {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.kit = self.kit.clone();
        options.mode = [Mode::Merged, Mode::Instanced][self.mode as usize];
        (options.budget, options.compress, options.placements) = (self.budget, self.compress, self.placements);
        (options.ceilings.draws, options.ceilings.boxes) = (self.max_draws, self.max_boxes);
        options.ceilings.triangles = self.max_triangles.unwrap_or_default();
        let distances = &mut options.distances;
        distances.levels = self.level_distances.unwrap_or(distances.levels);
        if let Some([street, inner]) = self.door_distances {
            (distances.street_doors, distances.inner_doors) = (street, inner);
        }
        options
    }
}

fn positive(text: &str) -> Result<usize, String> {
    let number = text.trim().parse::<u32>().ok().filter(|&number| number > 0);
    number.map(|number| number as usize).ok_or_else(|| "give a whole number from 1 up, in digits alone".into())
}

fn by_level(text: &str) -> Result<[Option<usize>; 3], String> {
    let numbers: Vec<usize> = text.split(',').map(positive).collect::<Result<_, _>>()?;
    let levels = [0, 1, 2].map(|level| numbers.get(level).copied());
    (numbers.len() <= levels.len()).then_some(levels).ok_or_else(|| "give at most three numbers".into())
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
    ensure!(arguments.check || !arguments.telling.is_given(), "--format, --json and --exact are for --check; add it");
    let bake = match Bake::prepare(&arguments.plans, arguments.options()) {
        Ok(bake) => bake,
        Err(faults) => return verdict.refuse(faults),
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let (out, on_cell) = (&arguments.out, || progress.inc(1));
    if arguments.check {
        let (diff, faults) = bake.check(out, on_cell)?;
        progress.finish_and_clear();
        // The differences name what is new. Errors fail a check as they do a bake, and must be told.
        let told = if verdict.status(&faults) == Status::Done { Status::Done } else { verdict.tell(&faults)? };
        return Ok(told.max(arguments.telling.tell(&diff)?));
    }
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
    if let Some(budget) = arguments.budget {
        let [mean, worst] = [summary.error.mean, summary.error.worst].map(|metres| metres * 100.0);
        let left_off = count(summary.error.left_off, "decoration");
        terminal::result(format!(
            "The budget of {budget} moved a house's surface by up to {mean:.1} cm on average and a member by \
             {worst:.1} cm, and left off up to {left_off} a house\n"
        ))?;
    }
    Ok(if arguments.verify { status.max(verify::tell(&verify::walk(out, shape)?, &verdict)?) } else { status })
}
