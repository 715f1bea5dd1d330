//! `housegen kit check`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use housegen::check::{KitCheck, Limits};
use housegen::report;

use crate::arguments::BodyArguments;
use crate::verdict::VerdictArguments;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A kit's manifest, or the folder that holds kit.json
    file: PathBuf,
    /// The folder for report.html and faults.json
    #[arg(long, value_name = "DIR", default_value = "kit-report")]
    out: PathBuf,
    /// Triangles for a square of wall; other kinds get a fixed multiple
    #[arg(long, value_name = "N", default_value_t = Limits::default().triangles as u32, value_parser = value_parser!(u32).range(1..))]
    max_triangles: u32,
    /// Pixels along a texture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = Limits::default().texture_side, value_parser = value_parser!(u32).range(1..))]
    max_texture: u32,
    #[command(flatten)]
    body: BodyArguments,
    /// Threads; the report is the same for any number [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    verdict: VerdictArguments,
}

impl Arguments {
    fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        limits.body = self.body.shape()?;
        (limits.triangles, limits.texture_side) = (self.max_triangles as usize, self.max_texture);
        Ok(limits)
    }
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let (limits, verdict) = (arguments.limits()?, arguments.verdict.verdict()?);
    let faults = match KitCheck::run(&arguments.file, &limits) {
        Ok(check) => report::kit_check(check, &limits, &arguments.out)?,
        Err(faults) => return verdict.refuse(faults),
    };
    let status = verdict.tell(&faults)?;
    let (kit, page) = (arguments.file.display(), arguments.out.join("report.html"));
    terminal::result(format!("Checked {kit}: {}\nThe report is {}\n", verdict.tally(&faults), page.display()))?;
    Ok(status)
}
