//! House plans: what the user wrote, checked value by value, with nothing yet placed.

mod files;
mod inside;
mod look;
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

use crate::format::gltf::look::Look;
use crate::input::json::Extras;
use crate::support::fault::Source;
use crate::support::grid::{Axis, Edge, Rect, Square, Storey};
use crate::support::rng::Seed;

/// It is serialised for keys, which must not depend on how or where it was written.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Plan {
    pub name: String,
    #[serde(skip)]
    pub has_default_name: bool,
    pub seed: Seed,
    #[serde(skip)]
    pub has_default_seed: bool,
    /// The site has the one that counts.
    #[serde(skip)]
    pub position: Option<DVec3>,
    /// The square, in metres, that `position` was spaced for.
    #[serde(skip)]
    pub spaced_for: Option<f64>,
    pub rotation: f64,
    pub wings: Vec<Wing>,
    /// It follows from the wings.
    #[serde(skip)]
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
    #[serde(skip)]
    pub source: Source,
    /// Of `position`, or else of the house.
    #[serde(skip)]
    pub position_source: Source,
}

impl Plan {
    /// The places in its file that a fault of its assembly may point at, in an order that does not depend on the file.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let pins = self.inside.floors.values().flat_map(|floor| floor.pins.values()).map(|pin| &pin.source);
        let doors = self.doors.iter().map(|door| &door.source);
        let sockets = self.sockets.iter().map(|socket| &socket.source);
        let overrides = self.inside.overrides.iter().map(|own| &own.source);
        [&self.source].into_iter().chain(doors).chain(sockets).chain(pins).chain(overrides)
    }

    /// What `position` is multiplied by, with a kit whose squares have this side.
    pub fn spacing(&self, square: f32) -> DVec3 {
        let scale = self.spaced_for.map_or(1.0, |spaced_for| f64::from(square) / f64::from(spaced_for as f32));
        DVec3::new(scale, 1.0, scale)
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Wing {
    pub rect: Rect,
    pub storeys: Storey,
    pub roof: RoofShape,
    pub ridge: Option<Axis>,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum RoofShape {
    Gable,
    Hip,
    Flat,
}

words!(RoofShape { Gable = "gable", Hip = "hip", Flat = "flat" });

#[derive(Clone, Debug, serde::Serialize)]
pub struct StreetDoor {
    pub edge: Edge,
    pub is_locked: bool,
    #[serde(skip)]
    pub source: Source,
}

/// A place on an outer wall for a lamp, a sign or another prop.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Socket {
    pub kind: String,
    pub edge: Edge,
    pub storey: Storey,
    pub extras: Option<Extras>,
    #[serde(skip)]
    pub source: Source,
}

/// Which of a kit's styles a house is to have.
#[derive(Clone, Debug, serde::Serialize)]
pub struct StyleWish {
    /// `None`: any group that has the choice.
    pub group: Option<String>,
    /// From the ground floor up; the last holds for the rest.
    pub choices: Vec<String>,
    #[serde(skip)]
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
