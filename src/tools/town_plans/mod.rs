//! What the commands `plan` and `import` share: turning drafts of houses into a plan file.
//!
//! Each command makes drafts, which have a shape and a position. `finish` gives the drafts their doors and chimneys,
//! and tries each on the stages of a bake. So every plan that is written will bake, and a body can walk it.

pub(super) mod draft;
pub(super) mod finish;
mod fittings;
pub mod placement;
pub(super) mod rng;
pub(super) mod seal;
pub(super) mod street;

use std::path::PathBuf;

use crate::input::kit::Kit;
use crate::input::plan::LayoutKind;
use crate::runtime::Shape;
use crate::support::fault::{Fault, collect_faults};

/// The settings that growing a town and importing one have in common.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The manifest of the kit whose grid and stairs the plans must suit. `None` is the built-in kit.
    pub kit: Option<PathBuf>,
    /// The height map that the town will be baked on. With it, every door can be reached on that ground, and doors keep
    /// to the uphill side where they can.
    pub heightmap: Option<PathBuf>,
    /// The seed of every random choice.
    pub seed: u64,
    /// How the floors are divided into rooms. The default is [`LayoutKind::Programme`], and only with that does
    /// a grown town get its landmarks, attics, jetties, porches and balconies.
    pub layout: LayoutKind,
    /// The body that must be able to walk into every room.
    pub body: Shape,
}

impl Default for Settings {
    fn default() -> Self {
        Self { kit: None, heightmap: None, seed: 0, layout: LayoutKind::Programme, body: Shape::default() }
    }
}

impl Settings {
    pub(super) fn load_kit(&self) -> Result<Kit, Vec<Fault>> {
        collect_faults(|faults| Kit::load(self.kit.as_deref(), faults))
    }
}

/// A plan file that is ready to be saved.
#[derive(Clone, Debug)]
pub struct Town {
    pub(super) houses: usize,
    /// The text of the plan file.
    pub(super) plans: String,
    /// The streets as GeoJSON text. Only a grown town has them.
    pub(super) streets: Option<String>,
}

impl Town {
    /// The most houses that a town may have. One plan file is sure to hold this many.
    pub const MOST_HOUSES: usize = 50_000;

    /// The number of houses in the plan file.
    pub fn house_count(&self) -> usize {
        self.houses
    }

    /// The text of the plan file.
    pub fn plans(&self) -> &str {
        &self.plans
    }
}
