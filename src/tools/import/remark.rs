//! What an import says about each building that it dropped or changed.

use serde::Serialize;

/// A remark on one building of the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The id of the building's feature. A number is added if an earlier building has the same id.
    pub id: String,
    /// The line of the buildings' file on which the feature starts.
    pub line: usize,
    /// What became of the building.
    pub fate: Fate,
    /// The reason, as a clause such as "it is underground".
    pub reason: String,
}

/// What became of a building that could not be imported as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// No house was made for the building.
    Dropped,
    /// A house was made, but it differs much from the building.
    Changed,
}

words!(Fate { Dropped = "dropped", Changed = "changed" });
