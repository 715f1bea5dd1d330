//! The flags and value parsers that several commands share.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use clap::{Args, ValueEnum};
use housegen::check::Limits;
use housegen::internal::Project;
use housegen::preview::Settings;
use housegen::runtime::{Level, Shape};

/// The time of day that `--night` stands for.
pub const NIGHT_HOUR: f64 = 22.0;

#[derive(Args)]
pub struct TownArguments {
    /// Plan files, folders of them, or patterns such as "plans/*.json" [default: the project's]
    plans: Vec<PathBuf>,
    /// A kit's manifest, the folder that holds kit.json, or `built-in`
    /// [default: the project's, or else the built-in kit]
    #[arg(long, value_name = "FILE")]
    kit: Option<PathBuf>,
}

impl TownArguments {
    /// The plans on the command line or, if there are none, the project's plans.
    pub fn plans<'a>(&'a self, project: &'a Project) -> anyhow::Result<&'a [PathBuf]> {
        let plans = if self.plans.is_empty() { &project.plans } else { &self.plans };
        anyhow::ensure!(
            !plans.is_empty(),
            "there are no plans; name some, list them in housegen.json, or run `housegen init`"
        );
        Ok(plans)
    }

    pub fn kit(&self, project: &Project) -> Option<PathBuf> {
        kit(self.kit.as_ref(), project)
    }
}

/// The path of the kit that the flag names or, without the flag, of the project's kit. `None` means the built-in kit.
pub fn kit(named: Option<&PathBuf>, project: &Project) -> Option<PathBuf> {
    named
        .or(project.options.kit.as_ref())
        .filter(|kit| !kit.as_os_str().eq_ignore_ascii_case(housegen::Options::BUILT_IN_KIT))
        .cloned()
}

#[derive(Args)]
#[command(next_help_heading = "The body")]
pub struct BodyArguments {
    /// The radius of the body that must get through [default: the project's, or else 0.3]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    radius: Option<f64>,
    /// The height of the body [default: the project's, or else 1.8]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    height: Option<f64>,
    /// The highest ledge that the body steps up [default: the project's, or else 0.35]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    step: Option<f64>,
}

impl BodyArguments {
    /// The project's body, with the sizes that the flags override.
    pub fn shape(&self, project: &Project) -> anyhow::Result<Shape> {
        let base = project.limits.body;
        let radius = self.radius.unwrap_or(base.radius());
        let height = self.height.unwrap_or(base.height());
        anyhow::ensure!(
            height >= 2.0 * radius,
            "a body of radius {radius} is at least {} high; raise --height",
            2.0 * radius
        );
        Ok(Shape::new(radius, height, self.step.unwrap_or(base.step())))
    }
}

#[derive(Args)]
pub struct Jobs {
    /// The number of threads; the result is the same for any number [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Runs `work` in a pool with as many threads as `--jobs` asks for.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build();
        pool.context("cannot start the threads; try a lower --jobs")?.install(work)
    }
}

/// Parses exactly `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parts = text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers = parts.collect::<Option<Vec<f64>>>().and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them"))
}

fn body_size(text: &str) -> Result<f64, String> {
    let sizes = Limits::BODY_SIZES;
    let metres = text.parse().ok().filter(|metres| sizes.contains(metres));
    metres.ok_or_else(|| format!("give metres, from {} to {}", sizes.start(), sizes.end()))
}

/// Resolves a flag and its `--no-` twin. If neither is given, the project's `setting` holds.
pub fn switch(on: bool, off: bool, setting: bool) -> bool {
    on || (setting && !off)
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LevelName {
    Lod0,
    Lod1,
    Lod2,
    Far,
}

impl From<LevelName> for Level {
    fn from(name: LevelName) -> Self {
        Self::ALL[name as usize]
    }
}

/// Makes a parser for a number from `min` to `max`.
pub fn within<T: FromStr + PartialOrd + Display + Copy>(min: T, max: T) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| format!("give a number from {min} to {max}"))
    }
}

/// Parses a picture's size in pixels, such as `1600x900`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let [min, max] = Settings::SIDES;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (min..=max).contains(side));
    let size = text.split_once(['x', 'X', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("write it like 1600x900, with each side from {min} to {max}"))
}

/// Reads the x and z of a point in the world.
pub fn ground_point(text: &str) -> Result<[f64; 2], String> {
    let [x, z] = numbers(text)?;
    housegen::runtime::CellId::at([x, 0.0, z]).map(|_| [x, z]).ok_or("it is beyond the edge of the world".into())
}
