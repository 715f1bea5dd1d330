//! A building of a map, with all that belongs to it.

use super::feature::Feature;
use super::outline::Outline;
use super::remark::{Fate, Remark};
use super::tags::{BuildingKind, BuildingTags};

/// The least height of the space under a raised building, in metres. Less is only a plinth.
pub const MIN_CLEARANCE: f64 = 2.0;

/// One polygon of a feature, with the tags of a building.
#[derive(Clone)]
pub struct Part<'f> {
    /// The feature's id, with a number added if an earlier polygon has that name.
    pub name: String,
    pub feature: &'f Feature,
    pub tags: &'f BuildingTags,
    pub outline: Outline,
    /// Whether it reaches beyond the mapped outline of the building that it belongs to.
    pub is_annex: bool,
}

/// All that becomes one house.
pub struct Building<'f> {
    /// The building itself. Its outline takes in whatever hangs from its walls.
    pub whole: Part<'f>,
    pub kind: BuildingKind,
    pub parts: Vec<Part<'f>>,
    /// The features that mark its doors, with the main one first.
    pub entrances: Vec<&'f Feature>,
    /// The name that its random choices are drawn by. The sections of one building share it.
    pub seed_name: String,
}

impl Part<'_> {
    pub fn remark(&self, fate: Fate, reason: impl Into<String>) -> Remark {
        Remark { id: self.name.clone(), ..self.feature.remark(fate, reason) }
    }
}
