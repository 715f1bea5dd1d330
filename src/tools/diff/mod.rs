//! What changed between two bakes, in houses and members. It needs only the JSON files, so the binaries need not be kept.
//!
//! ```no_run
//! # fn main() -> Result<(), housegen::StoreError> {
//! let diff = housegen::diff::between("old".as_ref(), "out".as_ref())?;
//! print!("{}", diff.markdown());
//! # Ok(()) }
//! ```

mod compare;
mod facts;
mod houses;
mod page;
mod pictures;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::format::cell::CellId;
use crate::pipeline::Bake;
use crate::pipeline::report::printable;
use crate::pipeline::store::StoreError;
use crate::support::fault::{Fault, count, first_few};
use facts::Facts;
pub use pictures::Side;

/// Lines of one topic in Markdown. A comment on a pull request may have 65,536 characters.
const MOST_LINES: usize = 40;
/// Houses that a line names.
const MOST_NAMED: usize = 4;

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
    /// A cell's files, where no house or member explains it.
    Cell,
    /// A fault that came, went, or shows in another number of places.
    Fault,
    /// A count of triangles, draws or collision boxes.
    Budget,
    /// A binary file that differs though all that it was made from is the same, as it may on another machine; or
    /// files that are not those which their folder's `world.json` lists.
    Note,
}

/// One difference between two bakes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What it is about.
    pub topic: Topic,
    /// The name of the setting, member, house, cell, fault, figure or file.
    pub subject: String,
    /// A line that says it all.
    pub text: String,
    /// The houses that it touches.
    pub houses: Vec<String>,
}

/// By topic, and then by subject. It displays as a line for each change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    format: u32,
    /// Empty if the bakes are the same.
    pub changes: Vec<Change>,
    /// Of each house that is touched, before and after.
    #[serde(skip)]
    cells: BTreeMap<String, [Option<CellId>; 2]>,
}

/// Of two baked folders.
pub fn between(old: &Path, new: &Path) -> Result<Diff, StoreError> {
    Ok(compare::all(&Facts::read(old)?, &Facts::read(new)?))
}

impl Bake {
    /// What writing this bake would change in a baked folder, and the bake's faults. It writes nothing.
    pub fn check(&self, out: &Path, on_cell: impl Fn() + Sync) -> Result<(Diff, Vec<Fault>), StoreError> {
        let old = Facts::read(out)?;
        let (new, faults) = Facts::bake(self, on_cell)?;
        Ok((compare::all(&old, &new), faults))
    }
}

impl Change {
    fn new(topic: Topic, subject: &str, text: String) -> Self {
        Self { topic, subject: subject.into(), text, houses: Vec::new() }
    }

    /// With the first of a member's houses.
    fn line(&self) -> String {
        printable(&if self.topic == Topic::Member {
            format!("{} ({})", self.text, first_few(&self.houses, MOST_NAMED))
        } else {
            self.text.clone()
        })
    }
}

impl Diff {
    /// Notes count only if `exact`.
    pub fn differs(&self, exact: bool) -> bool {
        self.changes.iter().any(|change| exact || change.topic != Topic::Note)
    }

    /// For a comment on a pull request. Names stay text, and mention nobody.
    pub fn markdown(&self) -> String {
        let mut text = format!("### housegen: {}\n", self.tally());
        for changes in self.changes.chunk_by(|a, b| a.topic == b.topic) {
            // Nothing in a fenced block is markup, and no line here starts with a fence.
            let lines = changes.iter().take(MOST_LINES).map(|change| format!("- {}\n", change.line()));
            let more = changes.len().checked_sub(MOST_LINES + 1).map(|more| format!("... and {} more\n", more + 1));
            text +=
                &format!("\n**{:?}s**\n\n```text\n{}```\n", changes[0].topic, lines.chain(more).collect::<String>());
        }
        text
    }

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
        // After a dash, so that no name starts a line, where a CI runner might obey it.
        self.changes.iter().try_for_each(|change| writeln!(f, "- {}", change.line()))?;
        writeln!(f, "{}", self.tally())
    }
}

/// Such as "+480".
fn signed(old: i64, new: i64) -> String {
    format!("{:+}", new - old)
}
