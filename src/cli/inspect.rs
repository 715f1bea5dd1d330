//! `housegen inspect`.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use housegen::internal::Project;
use housegen::{inspect, preview};

use crate::arguments::numbers;
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder [default: the project's, or else out]
    dir: Option<PathBuf>,
    /// Name the house and the room at this point, in world coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    at: Option<[f64; 3]>,
    /// Measure how much each house's outline and colour change at each switch of level
    #[arg(long, conflicts_with = "at")]
    pop: bool,
    /// Print a house as a plan with every room, door and window drawn, to freeze and edit; with no name, every house.
    /// Put DIR before it
    #[arg(long, value_name = "HOUSE", conflicts_with_all = ["at", "pop"])]
    plan: Option<Option<String>>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    fn print(answer: &(impl Display + serde::Serialize), as_json: bool) -> Result<Status> {
        terminal::result(if as_json { serde_json::to_string(answer)? + "\n" } else { answer.to_string() })?;
        Ok(Status::Done)
    }
    let dir = arguments.dir.as_ref().unwrap_or(&project.out);
    if let Some(house) = &arguments.plan {
        terminal::result(inspect::plan(dir, house.as_deref())?)?;
        return Ok(Status::Done);
    }
    match arguments.at {
        Some(point) => print(&inspect::at(dir, point)?, arguments.json),
        None if arguments.pop => print(&preview::pops(dir)?, arguments.json),
        None => print(&inspect::list(dir)?, arguments.json),
    }
}
