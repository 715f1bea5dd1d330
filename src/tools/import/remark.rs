//! What an import says about each feature that it dropped or changed.

use serde::Serialize;

use super::feature::Feature;

/// A remark on one feature of the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The feature's id. A number is added if an earlier building has the same id.
    pub id: String,
    /// The line of a GeoJSON file on which the feature starts.
    pub line: Option<usize>,
    /// What the feature is.
    pub subject: Subject,
    /// What became of the feature.
    pub fate: Fate,
    /// The reason, as a clause such as "it is underground".
    pub reason: String,
}

/// What a remark is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subject {
    /// A whole building.
    Building,
    /// A part of a building.
    Part,
    /// A door that the map marks.
    Entrance,
    /// A road, a footpath or a square.
    Road,
    /// Anything else on the ground, such as a stream or a fence.
    Ground,
}

words!(Subject { Building = "building", Part = "part", Entrance = "entrance", Road = "road", Ground = "ground" });

/// What became of a feature that could not be imported as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// Nothing was made of the feature.
    Dropped,
    /// Something was made of it, which differs from it.
    Changed,
}

words!(Fate { Dropped = "dropped", Changed = "changed" });

impl Feature {
    pub fn remark(&self, fate: Fate, reason: impl Into<String>) -> Remark {
        let subject = match &self.tags.building {
            Some(building) if building.is_part => Subject::Part,
            Some(_) => Subject::Building,
            None if self.tags.road.is_some() => Subject::Road,
            None if self.tags.entrance.is_some() => Subject::Entrance,
            None => Subject::Ground,
        };
        Remark { id: self.id.clone(), line: self.line, subject, fate, reason: reason.into() }
    }
}
