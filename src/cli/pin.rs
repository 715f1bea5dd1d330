//! `housegen pin`.

use anyhow::Result;
use clap::Args;
use housegen::internal::pin::Pins;
use housegen::internal::{Project, count, printable};

use crate::arguments::TownArguments;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    town: TownArguments,
    /// Write nothing, and fail if there is anything to pin
    #[arg(long)]
    check: bool,
}

pub fn run(Arguments { town, check }: &Arguments, project: &Project) -> Result<Status> {
    let pins = match Pins::new(
        &project.town_of(town.plans(project)?),
        town.kit(project).as_deref(),
        &project.options.programmes,
    ) {
        Ok(pins) => pins,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    if !check {
        pins.write()?;
    }
    let verb = if *check { "To pin:" } else { "Pinned" };
    let lines = pins.files.iter().map(|file| {
        let path = printable(&file.path.to_string_lossy());
        format!("{verb} {} of {} in {path}\n", count(file.fields, "field"), count(file.houses, "house"))
    });
    if pins.files.is_empty() {
        terminal::summary("Every house has its name, seed and position\n")?;
    } else if *check {
        terminal::untrusted_result(lines.collect::<String>())?;
        return Ok(Status::Faulty);
    } else {
        terminal::summary(lines.collect::<String>())?;
    }
    Ok(Status::Done)
}
