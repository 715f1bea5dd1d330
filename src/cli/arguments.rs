//! What several commands' flags share.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use clap::{Args, ValueEnum};
use housegen::check::Limits;
use housegen::internal::Project;
use housegen::preview::Settings;
use housegen::runtime::{Level, Shape};

/// The hour of `--night`.
pub const NIGHT: f64 = 22.0;

#[derive(Args)]
pub struct TownArguments {
    /// Plan files, folders of them, or patterns such as "plans/*.json" [default: the project's]
    plans: Vec<PathBuf>,
    /// A kit's manifest, the folder that holds kit.json, or `built-in` [default: the project's, else the built-in kit]
    #[arg(long, value_name = "FILE")]
    kit: Option<PathBuf>,
}

impl TownArguments {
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

/// `None` is the built-in kit.
pub fn kit(named: Option<&PathBuf>, project: &Project) -> Option<PathBuf> {
    named.or(project.options.kit.as_ref()).filter(|kit| kit.as_os_str() != housegen::Options::BUILT_IN_KIT).cloned()
}

#[derive(Args)]
#[command(next_help_heading = "The body")]
pub struct BodyArguments {
    /// The radius of the body that must get through [default: the project's, else 0.3]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    radius: Option<f64>,
    /// Its height [default: the project's, else 1.8]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    height: Option<f64>,
    /// The highest ledge that it steps up [default: the project's, else 0.35]
    #[arg(long, value_name = "METRES", value_parser = body_size)]
    step: Option<f64>,
}

impl BodyArguments {
    pub fn shape(&self, project: &Project) -> anyhow::Result<Shape> {
        let usual = project.limits.body;
        let (radius, height) = (self.radius.unwrap_or(usual.radius()), self.height.unwrap_or(usual.height()));
        anyhow::ensure!(
            height >= 2.0 * radius,
            "a body of radius {radius} is at least {} high; raise --height",
            2.0 * radius
        );
        Ok(Shape::new(radius, height, self.step.unwrap_or(usual.step())))
    }
}

#[derive(Args)]
pub struct Jobs {
    /// Threads; the result is the same for any number [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn run<T: Send>(&self, work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build();
        pool.context("cannot start the threads; try a lower --jobs")?.install(work)
    }
}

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

/// A flag and its `--no-` twin, over a project's setting.
pub fn switch(on: bool, off: bool, otherwise: bool) -> bool {
    on || (otherwise && !off)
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

pub fn within<T: FromStr + PartialOrd + Display + Copy>(
    least: T,
    most: T,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let [least, most] = Settings::SIDES;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (least..=most).contains(side));
    let size = text.split_once(['x', 'X', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("write it like 1600x900, with each side from {least} to {most}"))
}
