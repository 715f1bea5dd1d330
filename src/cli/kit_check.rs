//! `housegen kit check`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use housegen::check::{KitCheck, Limits};
use housegen::internal::{Project, write_kit_report};

use crate::arguments::{BodyArguments, Jobs};
use crate::reporter::FaultArguments;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A kit's manifest, or the folder that holds kit.json [default: the project's]
    file: Option<PathBuf>,
    /// The folder for report.html and faults.json
    #[arg(long, short, value_name = "DIR", default_value = "kit-report")]
    out: PathBuf,
    /// Warn of more triangles in a square of wall; other kinds get a multiple [default: the project's, or else 2000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_triangles: Option<u32>,
    /// Warn of a texture whose longer side has more pixels [default: the project's, or else 2048]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..))]
    max_texture: Option<u32>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    body: BodyArguments,
    #[command(flatten)]
    faults: FaultArguments,
}

impl Arguments {
    fn limits(&self, project: &Project) -> Result<Limits> {
        let mut limits = project.limits.clone();
        limits.body = self.body.shape(project)?;
        limits.triangles = self.max_triangles.map_or(limits.triangles, |max| max as usize);
        limits.texture_side = self.max_texture.unwrap_or(limits.texture_side);
        Ok(limits)
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let limits = arguments.limits(project)?;
    let reporter = arguments.faults.reporter(project)?;
    let file = crate::arguments::kit(arguments.file.as_ref(), project);
    let file = &file.context("there is no kit to check; name its manifest, here or in housegen.json")?;
    let (faults, shares) = match KitCheck::run(file, &limits) {
        Ok(check) => write_kit_report(check, &arguments.out)?,
        Err(faults) => return reporter.refuse(faults),
    };
    let status = reporter.report(&faults)?;
    let kit = file.display();
    let page = arguments.out.join("report.html");
    let shares = if shares.is_empty() { String::new() } else { format!("{shares}\n") };
    terminal::summary(format!(
        "Checked {kit}: {}\n{shares}The report is {}\n",
        reporter.tally(&faults),
        page.display()
    ))?;
    Ok(status)
}
