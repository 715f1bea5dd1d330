//! What the commands `plan` and `import` share: turning sketches of houses into a plan file.
//!
//! `plan` and `import` each make sketches. `settle` gives those their doors and chimneys, and tries each on the bake's
//! own stages, so that no plan is written which a bake would refuse, or which a body could not walk.

pub(super) mod file;
pub(super) mod plots;
pub(super) mod settle;
pub(super) mod sketch;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use crate::input::kit::Kit;
use crate::input::plan::LayoutKind;
use crate::runtime::Shape;
use crate::support::fault::{Fault, noting};

/// What both ways of making a town take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// For its grid and its stairs. `None` is the built-in kit.
    pub kit: Option<PathBuf>,
    /// The ground that it will be baked on. Doors then keep to the uphill side where they can, and to where they can be reached.
    pub heightmap: Option<PathBuf>,
    /// Feeds every random choice.
    pub seed: u64,
    /// How the floors are divided. By default, as dwellings.
    pub layout: LayoutKind,
    /// That must be able to walk into every room.
    pub body: Shape,
}

impl Default for Settings {
    fn default() -> Self {
        Self { kit: None, heightmap: None, seed: 0, layout: LayoutKind::Dwelling, body: Shape::default() }
    }
}

impl Settings {
    pub(super) fn load_kit(&self) -> Result<Kit, Vec<Fault>> {
        noting(|faults| Kit::load(self.kit.as_deref(), faults))
    }
}

/// A plan file that is ready to be saved.
#[derive(Clone, Debug)]
pub struct Town {
    pub(super) houses: usize,
    pub(super) plans: String,
    pub(super) streets: Option<String>,
}

impl Town {
    /// As many as one plan file is sure to hold.
    pub const MOST_HOUSES: usize = 50_000;

    /// Of the plan file.
    pub fn house_count(&self) -> usize {
        self.houses
    }

    /// The file's text.
    pub fn plans(&self) -> &str {
        &self.plans
    }
}
