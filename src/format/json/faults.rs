//! `faults.json`: every fault of a bake or of a kit check. `stages/encode/faults.rs` fills it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Rounded;

/// The whole of a `faults.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FaultsJson {
    pub format: u32,
    /// The faults, with the gravest first.
    pub faults: Vec<FaultEntry>,
}

/// One fault, with every place where it shows.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FaultEntry {
    /// The fault's code. It stays text, so that a file with a later version's codes can be read.
    pub code: String,
    /// The fault's severity: `error`, `warning` or `note`.
    pub severity: String,
    pub message: String,
    pub hint: String,
    /// Where the fault's cause is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceEntry>,
    /// What the kit was asked for and lacks, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wanted: Option<WantedEntry>,
    /// The places on kit members where the fault shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<MemberPlaceEntry>,
    /// The length of `places`, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// The way that a failed walk took from the street, in world coordinates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<[Rounded; 3]>,
    /// The places in the town where the fault shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<PlaceEntry>,
}

/// A place in a plan, a manifest or another file that people write.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceEntry {
    /// The file's name, without its folder.
    pub file: String,
    pub line: usize,
    /// The path to the value, such as `houses[2].wings[0].size`.
    pub field: String,
}

/// A member that the kit lacks, described for the artist who is to model it. Lengths are in the member's frame.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WantedEntry {
    pub size: [Rounded; 3],
    pub min: [Rounded; 3],
    pub max: [Rounded; 3],
    /// Where the member's origin is and which way it faces, in words.
    pub pivot: String,
    /// The member's entry for a kit manifest, ready to paste.
    pub entry: Value,
}

/// A box on a kit member, in the member's frame.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MemberPlaceEntry {
    /// The member's name.
    pub member: String,
    pub min: [Rounded; 3],
    pub max: [Rounded; 3],
}

/// A place in the town.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlaceEntry {
    /// The house's name.
    pub house: String,
    /// The place's position, in world coordinates.
    pub at: [Rounded; 3],
}
