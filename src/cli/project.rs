//! Which project holds, and `housegen init`, `pin` and `schema`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::Fault;
use housegen::project::{self, Pins, Project};
use housegen::report::printable;
use housegen::schema::{self, Format};

use crate::Status;
use crate::arguments::TownArguments;
use crate::terminal::{self, count};

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct ProjectArguments {
    /// The project whose settings hold where no flag is given [default: the nearest housegen.json]
    #[arg(long, value_name = "FILE", global = true)]
    project: Option<PathBuf>,
    /// Read no housegen.json
    #[arg(long, global = true, conflicts_with = "project")]
    no_project: bool,
}

impl ProjectArguments {
    pub fn file(&self) -> Option<PathBuf> {
        let named = self.project.clone().map(|path| if path.is_dir() { path.join(Project::FILE) } else { path });
        named.or_else(Project::find).filter(|_| !self.no_project)
    }

    pub fn read(&self) -> Result<Project, Vec<Fault>> {
        self.file().map_or(Ok(Project::default()), |file| Project::read(&file))
    }

    pub fn with(&self, work: impl FnOnce(&Project) -> Result<Status>) -> Result<Status> {
        self.read().map_or_else(|faults| Ok(terminal::refuse(faults)), |project| work(&project))
    }
}

#[derive(Args)]
pub struct InitArguments {
    /// Where to start it; no file there is replaced
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn init(InitArguments { dir }: &InitArguments) -> Result<Status> {
    let written = project::start(dir)?;
    let tops: BTreeSet<_> = written.iter().filter_map(|path| Some(path.iter().next()?.to_string_lossy())).collect();
    let (folder, tops) = (printable(&dir.to_string_lossy()), Vec::from_iter(tops).join(", "));
    terminal::summary(format!(
        "Started a project in {folder}: {tops}\nNext, in that folder: housegen bake, and commit it all\n"
    ))?;
    Ok(Status::Done)
}

#[derive(Args)]
pub struct PinArguments {
    #[command(flatten)]
    town: TownArguments,
    /// Write nothing, and fail if there is anything to pin
    #[arg(long)]
    check: bool,
}

pub fn pin(PinArguments { town, check }: &PinArguments, project: &Project) -> Result<Status> {
    let pins = match Pins::new(&project.town_of(town.plans(project)?), town.kit(project).as_deref()) {
        Ok(pins) => pins,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    let verb = if *check { "To pin:" } else { pins.write().map(|()| "Pinned")? };
    let lines = pins.files.iter().map(|file| {
        let path = printable(&file.path.to_string_lossy());
        format!("{verb} {} of {} in {path}\n", count(file.fields, "field"), count(file.houses, "house"))
    });
    if pins.files.is_empty() {
        terminal::summary("Every house has its name, seed and position\n")?;
    } else if *check {
        return Ok(terminal::untrusted_result(lines.collect::<String>()).map(|()| Status::Faulty)?);
    } else {
        terminal::summary(lines.collect::<String>())?;
    }
    Ok(Status::Done)
}

#[derive(Args)]
pub struct SchemaArguments {
    /// Of which file
    #[arg(value_enum, default_value_t = FormatWord::Plans)]
    format: FormatWord,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatWord {
    /// A house, a list of houses, or {"houses": [...]}
    #[value(alias = "plan")]
    Plans,
    /// A kit's manifest
    #[value(alias = "manifest")]
    Kit,
    /// housegen.json
    Project,
    /// The mix of a town, for `plan --recipe`
    Recipe,
    /// The ground, for `bake --heightmap`
    Heightmap,
}

pub fn schema(arguments: &SchemaArguments) -> Result<Status> {
    let formats = [Format::Plans, Format::Kit, Format::Project, Format::Recipe, Format::Heightmap];
    terminal::result(schema::text(formats[arguments.format as usize]))?;
    Ok(Status::Done)
}
