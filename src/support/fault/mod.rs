//! Findings as data. One type feeds the terminal, `faults.json` and the report.

mod code;
mod refusal;
mod source;
mod wanted;
mod wording;

use std::fmt;
use std::sync::Arc;

pub use code::{Code, Severity};
pub use refusal::Faults;
pub use source::{Source, SourceFile};
pub(crate) use wanted::Wanted;
pub use wording::{count, first_few};

/// A place in the baked world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The house's name.
    pub house: String,
    /// World coordinates.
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
    /// Its greatest.
    pub max: [f32; 3],
}

/// A finding: what is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// Its kind.
    pub code: Code,
    /// What is wrong. The wording may change; match on the code.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Where its cause is written.
    pub source: Option<Box<Source>>,
    /// What the kit was asked for and lacks.
    pub query: Option<String>,
    pub(crate) wanted: Option<Arc<Wanted>>,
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

    pub(crate) fn at(self, source: &Source) -> Self {
        Self { source: Some(Box::new(source.clone())), ..self }
    }

    /// Its code's.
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
    let mut causes = std::collections::BTreeMap::<_, Fault>::new();
    for fault in faults {
        let source = fault.source.as_ref().map(|source| (source.file.path.clone(), source.span.start));
        let cause = (source, fault.code, fault.message.clone());
        let join = |known: &mut Fault| {
            known.places.extend_from_slice(&fault.places);
            let new = Vec::from_iter(fault.members.iter().filter(|place| !known.members.contains(place)).cloned());
            known.members.extend(new);
        };
        causes.entry(cause).and_modify(join).or_insert(fault);
    }
    let mut faults: Vec<Fault> = causes.into_values().collect();
    faults.sort_by_key(|fault| (fault.severity(), std::cmp::Reverse(fault.places.len())));
    faults
}

/// Runs a reader that leaves faults, and fails with them all if one is an error.
pub fn noting<T>(read: impl FnOnce(&mut Vec<Fault>) -> Option<T>) -> Result<T, Vec<Fault>> {
    let mut faults = Vec::new();
    read(&mut faults).filter(|_| !any_error(&faults)).ok_or_else(|| gather(faults))
}
