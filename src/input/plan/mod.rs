//! House plans: what the user wrote, checked value by value, with nothing yet placed.

mod files;
mod inside;
mod landscape;
mod look;
mod massing;
mod names;
pub mod programme;
pub mod read;
mod read_fixtures;
mod read_inside;
mod read_square;
mod read_wings;
mod stair_shape;
mod street;
mod wing;

pub use files::{PROJECT_FILE, expand, load};
pub use inside::{Change, Inside, LayoutKind, NamedWord, Override, PinKind, StairPin};
pub use massing::{Block, Fill, Massing, Pier, RoofPlan};
pub use names::{RoomKind, Use};
pub use programme::Programme;
pub use read::parse;
pub use read_inside::{OUTSIDE, UNDRAWN};
pub use stair_shape::StairShape;

pub use landscape::{Area, GRASS, Header, Landscape, PlannedProp};
pub use street::{ASPHALT, PAVING, Street, is_paved};
pub use wing::{RoofShape, Sides, Wing};

use glam::DVec3;

use crate::format::gltf::look::Look;
use crate::input::geo::Origin;
use crate::input::json::Extras;
use crate::support::fault::Source;
use crate::support::grid::{Axis, Edge, Side, Square, Storey};
use crate::support::rng::Seed;
use crate::support::sorted::SortedSet;

/// All that some plan files describe.
#[derive(Clone, Debug, Default)]
pub struct Plans {
    pub houses: Vec<Plan>,
    pub streets: Vec<Street>,
    pub landscape: Landscape,
    /// The `origin` of each file that has one.
    pub origins: Vec<Origin>,
}

/// One house, as its plan describes it.
///
/// A plan is serialised only to make the cache's keys. Those must not depend on how or where the plan was written, so
/// the fields that record that are skipped.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Plan {
    pub name: String,
    #[serde(skip)]
    pub has_default_name: bool,
    pub seed: Seed,
    #[serde(skip)]
    pub has_default_seed: bool,
    /// Whether the plan leaves its look's hue, and its value, to the kit's palette.
    #[serde(skip)]
    pub has_default_hue: bool,
    #[serde(skip)]
    pub has_default_value: bool,
    /// The seed that chooses the style of the roof, where that is shared with other houses.
    pub roof_seed: Option<Seed>,
    /// The position as the plan gives it, if it does. The house's `Site` has the position that is baked.
    #[serde(skip)]
    pub position: Option<DVec3>,
    /// The side of the grid square, in metres, that `position` was spaced for.
    #[serde(skip)]
    pub spaced_for: Option<f64>,
    /// The rotation about `position`, in degrees counter-clockwise from above.
    pub rotation: f64,
    pub wings: Vec<Wing>,
    /// The solid that the wings add up to.
    #[serde(skip)]
    pub massing: Massing,
    pub cellar: bool,
    /// The street doors. If there are none, the layout chooses one.
    pub doors: Vec<StreetDoor>,
    pub chimneys: Vec<Square>,
    pub sockets: Vec<Socket>,
    pub look: Look,
    pub style: Vec<StyleRequest>,
    pub inside: Inside,
    pub extras: Option<Extras>,
    /// The credit that the source of the house's outline asks for, such as a map's licence notice.
    pub attribution: Option<String>,
    #[serde(skip)]
    pub source: Source,
    /// Where `position` is in the plan file. If the plan has no position, this is the whole house.
    #[serde(skip)]
    pub position_source: Source,
}

impl Plan {
    /// The places in the plan file that a fault of the house's assembly can refer to. Their order does not depend on
    /// how the file is written.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let pins = self.inside.floors.values().flat_map(|floor| floor.pins.values()).map(|pin| &pin.source);
        let doors = self.doors.iter().map(|door| &door.source);
        let sockets = self.sockets.iter().map(|socket| &socket.source);
        let overrides = self.inside.overrides.iter().map(|member_override| &member_override.source);
        [&self.source].into_iter().chain(doors).chain(sockets).chain(pins).chain(overrides)
    }

    /// The plan's door that has a leaf on an edge of the ground floor.
    pub fn door_on(&self, edge: Edge) -> Option<&StreetDoor> {
        self.doors.iter().find(|door| door.leaves().any(|leaf| leaf == edge))
    }

    /// The factors that scale `position` to a kit whose squares are `square` metres wide.
    pub fn spacing(&self, square: f32) -> DVec3 {
        let scale = spacing(self.spaced_for, square);
        DVec3::new(scale, 1.0, scale)
    }
}

/// The factor that scales a length which was `spaced_for` one grid to a kit whose squares are `square` metres wide.
pub fn spacing(spaced_for: Option<f64>, square: f32) -> f64 {
    spaced_for.map_or(1.0, |spaced_for| f64::from(square) / f64::from(spaced_for as f32))
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct StreetDoor {
    pub edge: Edge,
    /// Whether the door has two leaves. The second is on the next edge to the east or the south.
    pub is_double: bool,
    pub is_locked: bool,
    #[serde(skip)]
    pub source: Source,
}

impl StreetDoor {
    /// The edge that the second leaf of a double door is on.
    pub fn second_leaf(&self) -> Option<Edge> {
        let along = if self.edge.side.axis() == Axis::Z { Side::East } else { Side::South };
        self.is_double.then(|| self.edge.square.beside(along).edge(self.edge.side))
    }

    /// The edges that the door's leaves are on.
    pub fn leaves(&self) -> impl Iterator<Item = Edge> + use<> {
        [self.edge].into_iter().chain(self.second_leaf())
    }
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
pub struct StyleRequest {
    /// The group of styles, such as `wall`. With `None`, the request is for any group that has the choice.
    pub group: Option<String>,
    /// The style of each storey, from the ground floor up. The last one also holds for any higher storeys.
    pub choices: Vec<String>,
    #[serde(skip)]
    pub source: Source,
}

impl StyleRequest {
    pub fn applies_to(&self, group: &str) -> bool {
        self.group.as_ref().is_none_or(|requested| requested.eq_ignore_ascii_case(group))
    }
}

/// Normalises a name to Unicode NFC. macOS file names and some editors store an accent apart from its letter.
pub fn to_nfc(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
}

/// The plans' attributions, sorted and without repeats.
pub fn credits<'p>(plans: impl Iterator<Item = &'p Plan>) -> Vec<String> {
    let credits: SortedSet<&String> = plans.filter_map(|plan| plan.attribution.as_ref()).collect();
    credits.into_iter().cloned().collect()
}
