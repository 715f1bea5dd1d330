//! `housegen schema`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::internal::schema::{self, Format};

use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The kind of file that the schema describes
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
    /// Kinds of building, for a project's `programmes`
    #[value(alias = "programs")]
    Programmes,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let formats = [Format::Plans, Format::Kit, Format::Project, Format::Recipe, Format::Heightmap, Format::Programmes];
    terminal::result(schema::text(formats[arguments.format as usize]))?;
    Ok(Status::Done)
}
