//! `housegen plan`.

use std::path::{Path, PathBuf};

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
    let has_one_file = streets.as_ref().is_some_and(|streets| name_one_file(streets, &shared.out));
    ensure!(!has_one_file, "--streets and --out name one file; give each its own");
    let town = match Town::grow(*houses as usize, recipe.as_deref(), &shared.settings(project)?) {
        Ok(town) => town,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    town.save_with_streets(&shared.out, streets.as_deref(), shared.force)?;
    terminal::summary_lines([shared.wrote_line(&town), shared.next_step_line()])?;
    Ok(Status::Done)
}

/// Whether two paths lead to one file, which need not exist yet.
fn name_one_file(first: &Path, second: &Path) -> bool {
    let are_same = |first: &Path, second: &Path| same_file::is_same_file(first, second).unwrap_or(false);
    let [Ok(first), Ok(second)] = [first, second].map(std::path::absolute) else { return false };
    let share_folder = first.parent().zip(second.parent()).is_some_and(|(a, b)| a == b || are_same(a, b));
    are_same(&first, &second) || (share_folder && first.file_name() == second.file_name())
}
