//! `housegen plan`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use housegen::internal::Project;
use housegen::town::Town;

use crate::town::SharedArguments;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// How many houses, up to 50000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Town::MOST_HOUSES as i64))]
    houses: u32,
    /// A JSON file that sets the mix of storeys, terraces, roofs and the rest; see `housegen schema recipe`
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Also write the streets' middle lines, as GeoJSON in metres
    #[arg(long, value_name = "FILE")]
    streets: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedArguments,
}

pub fn run(Arguments { houses, recipe, streets, shared }: &Arguments, project: &Project) -> Result<Status> {
    ensure!(streets.as_ref() != Some(&shared.out), "--streets and --out name one file; give each its own");
    let town = match Town::grow(*houses as usize, recipe.as_deref(), &shared.settings(project)?) {
        Ok(town) => town,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    town.save_with_streets(&shared.out, streets.as_deref(), shared.force)?;
    terminal::summary_lines([shared.wrote_line(&town), shared.next_step_line()])?;
    Ok(Status::Done)
}
