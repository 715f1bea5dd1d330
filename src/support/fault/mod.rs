//! Errors, warnings and notes as data. One type, [`Fault`], feeds the terminal, `faults.json` and the report.

mod code;
mod error;
mod source;
mod wanted;
mod wording;

use std::fmt;
use std::sync::Arc;

use crate::support::sorted::{SortedMap, StableSort};

pub use code::{Code, Severity};
pub use error::Faults;
pub use source::{Source, SourceFile};
pub use wanted::WantedMember;
pub use wording::{count, first_few};

/// A place in the baked world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The house's name.
    pub house: String,
    /// The place's position, in world coordinates.
    pub at: [f64; 3],
}

/// A place on one of a kit's members: a box in the member's own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemberPlace {
    /// The member's name.
    pub member: String,
    /// The box's least corner, in metres.
    pub min: [f32; 3],
    /// The box's greatest corner, in metres.
    pub max: [f32; 3],
}

/// A finding: what is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of fault.
    pub code: Code,
    /// What is wrong. The wording may change; match on the code.
    pub message: String,
    /// What to do about the fault.
    pub hint: String,
    /// Where the fault's cause is written.
    pub source: Option<Box<Source>>,
    /// What the kit was asked for and lacks.
    pub query: Option<String>,
    /// A description of the missing member, for the artist who is to model it.
    pub(crate) wanted: Option<Arc<WantedMember>>,
    /// Every member of the kit that this one cause shows on.
    pub members: Vec<MemberPlace>,
    /// Every place where this one cause shows.
    pub places: Vec<Place>,
    /// For a failed walk: the way from the street to the place, in world coordinates.
    pub path: Vec<[f64; 3]>,
}

impl Fault {
    pub(crate) fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
            source: None,
            query: None,
            wanted: None,
            members: Vec::new(),
            places: Vec::new(),
            path: Vec::new(),
        }
    }

    /// Points the fault at the place where its cause is written.
    pub(crate) fn at(self, source: &Source) -> Self {
        Self { source: Some(Box::new(source.clone())), ..self }
    }

    /// The severity of the fault's code.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        write!(f, "{}[{}]: {} (hint: {})", self.severity(), self.code, self.message, self.hint)
    }
}

pub fn any_error(faults: &[Fault]) -> bool {
    faults.iter().any(|fault| fault.severity() == Severity::Error)
}

/// Joins the faults that differ only in their places, and puts the gravest and most frequent first.
pub fn gather(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    let mut causes = SortedMap::<_, Fault>::new();
    for fault in faults {
        let source = fault.source.as_ref().map(|source| (source.file.path.clone(), source.span.start));
        let cause = (source, fault.code, fault.message.clone());
        if let Some(known) = causes.get_mut(&cause) {
            known.places.extend(fault.places);
            let mut members = fault.members;
            members.retain(|place| !known.members.contains(place));
            known.members.extend(members);
        } else {
            causes.insert(cause, fault);
        }
    }
    let mut faults: Vec<Fault> = causes.into_values().collect();
    faults.stable_sort_by_key(|fault| (fault.severity(), std::cmp::Reverse(fault.places.len())));
    faults
}

/// Runs a reader that pushes its faults onto a list. If the reader gives nothing, or any fault is an error, the result
/// is all of the faults.
pub fn collect_faults<T>(read: impl FnOnce(&mut Vec<Fault>) -> Option<T>) -> Result<T, Vec<Fault>> {
    let mut faults = Vec::new();
    match read(&mut faults) {
        Some(value) if !any_error(&faults) => Ok(value),
        _ => Err(gather(faults)),
    }
}
