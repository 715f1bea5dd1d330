//! `housegen diff`, and the printing of differences, which `bake --check` shares.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::diff::{self, Diff, Side};

use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The earlier baked folder; its JSON files are enough
    old: PathBuf,
    /// The later baked folder
    new: PathBuf,
    #[command(flatten)]
    output: DiffOutput,
}

#[derive(Args)]
pub struct DiffOutput {
    /// How to print the differences [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also fail on a binary file that differs while its inputs and counts do not, and on any file that is not the
    /// one its world.json lists
    #[arg(long)]
    exact: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line for each change
    Text,
    /// JSON, for other programs
    Json,
    /// Markdown, for a comment on a pull request
    #[value(alias = "md")]
    Markdown,
    /// One page, with pictures before and after where the binaries are at hand
    Html,
}

impl DiffOutput {
    /// Whether any of these flags is on the command line.
    pub fn is_given(&self) -> bool {
        self.format.is_some() || self.json || self.exact
    }

    pub fn is_text(&self) -> bool {
        matches!(self.format, None | Some(Format::Text)) && !self.json
    }

    /// Prints the differences in the chosen format. The status is `Faulty` if there are any.
    pub fn print(&self, diff: &Diff, old: Side, new: Side) -> Result<Status> {
        let text = match self.format.or(self.json.then_some(Format::Json)) {
            None | Some(Format::Text) => diff.to_string(),
            Some(Format::Json) => serde_json::to_string(diff)? + "\n",
            Some(Format::Markdown) => diff.markdown(),
            Some(Format::Html) => diff.html(old, new),
        };
        terminal::untrusted_result(text)?;
        Ok(if diff.differs(self.exact) { Status::Faulty } else { Status::Done })
    }
}

pub fn run(Arguments { old, new, output }: &Arguments) -> Result<Status> {
    output.print(&diff::between(old, new)?, Side::Folder(old), Side::Folder(new))
}
