//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use housegen::Options;
use housegen::runtime::Shape;

/// Bakes house plans and a modular kit into a walkable, game-ready glTF town.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done; 1 done, with error faults or a failed walk; 2 bad input, and nothing written."
)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bake plans into a folder of cells
    Bake(BakeArguments),
    /// Walk a body into every room of a baked folder
    Verify(VerifyArguments),
    /// Say what a baked folder holds, or what is at a point
    Inspect(InspectArguments),
}

#[derive(Args)]
pub struct BakeArguments {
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
    /// Then walk a body into every room
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub body: BodyArguments,
}

impl BakeArguments {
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

#[derive(Args)]
pub struct VerifyArguments {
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

#[derive(Args)]
pub struct BodyArguments {
    /// The radius of the body that verifies
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().radius(), value_parser = body_size)]
    radius: f64,
    /// Its height
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().height(), value_parser = body_size)]
    height: f64,
    /// The highest ledge that it steps up
    #[arg(long, value_name = "METRES", default_value_t = Shape::default().step(), value_parser = body_size)]
    step: f64,
}

impl BodyArguments {
    pub fn shape(&self) -> anyhow::Result<Shape> {
        let Self { radius, height, step } = *self;
        anyhow::ensure!(
            height >= 2.0 * radius,
            "a body of radius {radius} is at least {} high; raise --height",
            2.0 * radius
        );
        Ok(Shape::new(radius, height, step))
    }
}

#[derive(Args)]
pub struct InspectArguments {
    /// A baked folder
    pub dir: PathBuf,
    /// A point in world coordinates, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub at: Option<[f64; 3]>,
    /// Answer in JSON
    #[arg(long)]
    pub json: bool,
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parts = text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers = parts.collect::<Option<Vec<f64>>>().and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them"))
}

fn distances<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let metres = numbers::<N>(text)?;
    let in_range = metres.iter().all(|metres| (0.0..=100_000.0).contains(metres));
    in_range.then(|| metres.map(|metres| metres as f32)).ok_or_else(|| "each must be from 0 to 100000".into())
}

fn rising_distances(text: &str) -> Result<[f32; 3], String> {
    Some(distances(text)?).filter(|metres| metres.is_sorted()).ok_or_else(|| "put the nearest first".into())
}

fn body_size(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|metres| (0.01..=10.0).contains(metres))
        .ok_or_else(|| "give metres, from 0.01 to 10".into())
}
