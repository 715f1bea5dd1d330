//! What a plan says of the inside of its house: how it is laid out, and the designer's last word on it.

use std::collections::BTreeMap;

use crate::support::fault::Source;
use crate::support::grid::{Edge, Side, Square, Storey};

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Inside {
    pub layout: LayoutKind,
    pub purpose: Use,
    pub is_furnished: bool,
    pub floors: BTreeMap<Storey, Drawing>,
    pub stairs: Vec<StairPin>,
    pub overrides: Vec<Override>,
}

/// How a house's floors are divided into rooms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum LayoutKind {
    /// Plain rooms side by side, with no furniture.
    #[default]
    Rows,
    /// Halls, corridors and furnished rooms, each with a use.
    Dwelling,
}

words!(LayoutKind { Rows = "rows", Dwelling = "dwelling" });

/// What the ground floor of a dwelling is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Use {
    #[default]
    Home,
    Shop,
    Workshop,
    Inn,
}

words!(Use { Home = "home", Shop = "shop", Workshop = "workshop", Inn = "inn" });

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum RoomKind {
    Hall,
    Landing,
    Corridor,
    Living,
    Kitchen,
    Bedroom,
    Store,
    Shop,
    Workshop,
    /// An inn's public room.
    Inn,
    Cellar,
    /// Of no use in particular.
    Room,
}

words!(RoomKind {
    Hall = "hall", Landing = "landing", Corridor = "corridor", Living = "living", Kitchen = "kitchen",
    Bedroom = "bedroom", Store = "store", Shop = "shop", Workshop = "workshop", Inn = "inn", Cellar = "cellar",
    Room = "room",
});

impl RoomKind {
    /// It is there to be walked through.
    pub fn is_way(self) -> bool {
        matches!(self, Self::Hall | Self::Landing | Self::Corridor)
    }

    /// It wants a door, and no traffic.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Bedroom | Self::Store)
    }
}

/// One storey, as far as the designer has drawn it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Drawing {
    /// Each letter's squares are one room.
    pub letters: BTreeMap<Square, char>,
    pub kinds: BTreeMap<char, RoomKind>,
    /// By [`Edge::shared`].
    pub pins: BTreeMap<Edge, Pin>,
    /// The layout adds no door, passage or window.
    pub is_exact: bool,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Pin {
    /// As it was written: a door swings into this square, if it can.
    pub edge: Edge,
    pub kind: PinKind,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum PinKind {
    Wall,
    Window,
    Passage,
    Door { hinge: Option<Side>, is_locked: bool },
}

impl PinKind {
    pub fn is_way(self) -> bool {
        matches!(self, Self::Passage | Self::Door { .. })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Window => "window",
            Self::Passage => "passage",
            Self::Door { .. } => "door",
        }
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct StairPin {
    pub foot: Square,
    pub climbs: Option<Side>,
    /// The side of the run that is open to the hall.
    pub hall: Option<Side>,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Override {
    pub storey: Storey,
    pub square: Square,
    pub side: Option<Side>,
    pub change: Change,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Debug, serde::Serialize)]
pub enum Change {
    /// A member, by its name.
    Force(String),
    /// A kind, a word that members fit, or a name. `None`: the wall on that side, or else the square's furniture.
    Remove(Option<String>),
}

impl Inside {
    pub fn pin(&self, storey: Storey, edge: Edge) -> Option<&Pin> {
        self.floors.get(&storey)?.pins.get(&edge.shared())
    }

    pub fn letter(&self, storey: Storey, square: Square) -> Option<char> {
        self.floors.get(&storey)?.letters.get(&square).copied()
    }

    pub fn drawn_kind(&self, storey: Storey, square: Square) -> Option<RoomKind> {
        self.floors.get(&storey)?.kinds.get(&self.letter(storey, square)?).copied()
    }

    pub fn is_exact(&self, storey: Storey) -> bool {
        self.floors.get(&storey).is_some_and(|drawing| drawing.is_exact)
    }
}
