//! What changed between two bakes, in houses, streets and members. It needs only the JSON files, and none of the binaries.
//!
//! ```no_run
//! # fn main() -> Result<(), housegen::StoreError> {
//! let diff = housegen::diff::between("old".as_ref(), "out".as_ref())?;
//! print!("{}", diff.markdown());
//! # Ok(()) }
//! ```

mod compare;
mod forms;
mod houses;
mod page;
mod pictures;
mod snapshot;
mod streets;

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::format::cell::CellId;
use crate::pipeline::Bake;
use crate::pipeline::report::printable;
use crate::pipeline::store::StoreError;
use crate::support::fault::{Fault, count, first_few};
use crate::support::sorted::SortedMap;
pub use pictures::Side;
use snapshot::Snapshot;

/// The most lines that Markdown shows for one topic. A comment on a pull request may have only 65,536 characters.
const MAX_LINES: usize = 40;
/// The most houses or files that one line names.
const MAX_NAMES: usize = 4;

/// What a change is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    /// An option of the bake, or a setting of the kit.
    Setting,
    /// A member's model, or a material.
    Member,
    /// A house that was added, removed or changed.
    House,
    /// A street or a square that was added, removed or changed.
    Street,
    /// Ground tiles that differ, though no change to a house or a street explains why.
    Tile,
    /// A cell whose files differ, though no change to a house or a member explains why.
    Cell,
    /// A fault that came, went, or shows in another number of places.
    Fault,
    /// A count of triangles, draws or collision boxes.
    Budget,
    /// A binary file that differs though its input is the same, as it may on another machine. Also, files that are not
    /// those which their folder's `world.json` lists.
    Note,
}

/// One difference between two bakes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What the change is about.
    pub topic: Topic,
    /// The name of the setting, member, house, street, cell, fault, figure or file.
    pub subject: String,
    /// The whole change, described in one line.
    pub text: String,
    /// The names of the houses that the change touches.
    pub houses: Vec<String>,
}

/// The differences between two bakes. It displays as a line for each change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    format: u32,
    /// The changes, sorted by topic. The list is empty if the bakes are the same.
    pub changes: Vec<Change>,
    /// The old cell and the new cell of each house that a change touches, by the name of the house.
    #[serde(skip)]
    cells: SortedMap<String, [Option<CellId>; 2]>,
}

/// Compares two baked folders.
pub fn between(old: &Path, new: &Path) -> Result<Diff, StoreError> {
    Ok(compare::all(&Snapshot::of_folder(old)?, &Snapshot::of_folder(new)?))
}

impl Bake {
    /// What writing this bake would change in a baked folder, and the bake's faults. It writes nothing.
    pub fn check(&self, out: &Path, on_cell: impl Fn() + Sync) -> Result<(Diff, Vec<Fault>), StoreError> {
        let old = Snapshot::of_folder(out)?;
        let (new, faults) = Snapshot::of_bake(self, on_cell)?;
        Ok((compare::all(&old, &new), faults))
    }
}

impl Change {
    fn new(topic: Topic, subject: &str, text: String) -> Self {
        Self { topic, subject: subject.into(), text, houses: Vec::new() }
    }

    /// The change as a line that is safe to print. A member's line also names its first few houses.
    fn line(&self) -> String {
        printable(&if self.topic == Topic::Member {
            format!("{} ({})", self.text, first_few(&self.houses, MAX_NAMES))
        } else {
            self.text.clone()
        })
    }
}

impl Diff {
    /// Whether the bakes differ. A [`Topic::Note`] counts as a difference only if `exact` is set.
    pub fn differs(&self, exact: bool) -> bool {
        self.changes.iter().any(|change| exact || change.topic != Topic::Note)
    }

    /// The changes as Markdown, for a comment on a pull request. No name can act as markup or as an @-mention.
    pub fn markdown(&self) -> String {
        let mut text = format!("### housegen: {}\n", self.tally());
        for changes in self.changes.chunk_by(|a, b| a.topic == b.topic) {
            // Nothing in a fenced block is markup, and no line here can start with a fence.
            text += &format!("\n**{:?}s**\n\n```text\n", changes[0].topic);
            for change in changes.iter().take(MAX_LINES) {
                text += &format!("- {}\n", change.line());
            }
            if changes.len() > MAX_LINES {
                text += &format!("... and {} more\n", changes.len() - MAX_LINES);
            }
            text += "```\n";
        }
        text
    }

    /// The number of changes and notes, in words.
    fn tally(&self) -> String {
        let notes = self.changes.iter().filter(|change| change.topic == Topic::Note).count();
        match (self.changes.len() - notes, notes) {
            (0, 0) => "no changes".into(),
            (changes, 0) => count(changes, "change"),
            (changes, notes) => format!("{}, {}", count(changes, "change"), count(notes, "note")),
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Each line starts with a dash, since a CI runner might take a name at the start of a line for a command.
        for change in &self.changes {
            writeln!(f, "- {}", change.line())?;
        }
        writeln!(f, "{}", self.tally())
    }
}

/// The difference between two counts, with its sign, such as "+480".
fn signed(old: usize, new: usize) -> String {
    format!("{:+}", new as i128 - old as i128)
}
