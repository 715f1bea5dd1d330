//! House plans: what the user wrote, checked value by value, with nothing yet placed.

mod files;
mod inside;
mod massing;
pub mod read;
mod read_inside;

pub use files::{PROJECT_FILE, expand, load};
pub use inside::{Change, Inside, LayoutKind, Override, PinKind, RoomKind, StairPin, Use};
pub use massing::Massing;
pub use read::parse;
pub use read_inside::OUTSIDE;

use std::collections::BTreeSet;

use glam::DVec3;

use crate::draw::Seed;
use crate::fault::Source;
use crate::grid::{Axis, Edge, Rect, Square, Storey};
use crate::json::Extras;
use crate::look::Look;

#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub has_default_name: bool,
    pub seed: Seed,
    pub has_default_seed: bool,
    pub position: Option<DVec3>,
    /// The square, in metres, that `position` was spaced for.
    pub spaced_for: Option<f64>,
    pub rotation: f64,
    pub wings: Vec<Wing>,
    pub massing: Massing,
    pub cellar: bool,
    /// None: the layout chooses one.
    pub doors: Vec<StreetDoor>,
    pub chimneys: Vec<Square>,
    pub sockets: Vec<Socket>,
    pub look: Look,
    pub style: Vec<StyleWish>,
    pub inside: Inside,
    pub extras: Option<Extras>,
    /// The credit that the source of its outline asks for.
    pub attribution: Option<String>,
    pub source: Source,
    /// Of `position`, or else of the house.
    pub position_source: Source,
}

impl Plan {
    /// What `position` is multiplied by, with a kit whose squares have this side.
    pub fn spacing(&self, square: f32) -> DVec3 {
        let scale = self.spaced_for.map_or(1.0, |spaced_for| f64::from(square) / f64::from(spaced_for as f32));
        DVec3::new(scale, 1.0, scale)
    }
}

#[derive(Clone, Debug)]
pub struct Wing {
    pub rect: Rect,
    pub storeys: Storey,
    pub roof: RoofShape,
    pub ridge: Option<Axis>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RoofShape {
    Gable,
    Hip,
    Flat,
}

words!(RoofShape { Gable = "gable", Hip = "hip", Flat = "flat" });

#[derive(Clone, Debug)]
pub struct StreetDoor {
    pub edge: Edge,
    pub is_locked: bool,
    pub source: Source,
}

/// A place on an outer wall for a lamp, a sign or another prop.
#[derive(Clone, Debug)]
pub struct Socket {
    pub kind: String,
    pub edge: Edge,
    pub storey: Storey,
    pub extras: Option<Extras>,
    pub source: Source,
}

/// Which of a kit's styles a house is to have.
#[derive(Clone, Debug)]
pub struct StyleWish {
    /// `None`: any group that has the choice.
    pub group: Option<String>,
    /// From the ground floor up; the last holds for the rest.
    pub choices: Vec<String>,
    pub source: Source,
}

impl StyleWish {
    pub fn is_about(&self, group: &str) -> bool {
        self.group.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(group))
    }
}

/// One spelling for accented letters, which macOS file names and some editors take apart.
pub fn composed(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
}

/// Each attribution that some plans have, once.
pub fn credits<'p>(plans: impl Iterator<Item = &'p Plan>) -> Vec<String> {
    let credits: BTreeSet<&String> = plans.filter_map(|plan| plan.attribution.as_ref()).collect();
    credits.into_iter().cloned().collect()
}
