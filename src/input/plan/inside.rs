//! What a plan says about the inside of its house: the kind of layout, and whatever the designer has fixed by hand.

use std::sync::Arc;

use super::{Programme, RoomKind, StairShape, Use};
use crate::support::fault::Source;
use crate::support::grid::{Edge, Side, Square, Storey};
use crate::support::sorted::{SortedMap, SortedSet};

/// The fields of a plan that describe the inside of the house.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Inside {
    pub layout: LayoutKind,
    /// What the building is for: the plan's `use` field.
    pub purpose: Use,
    /// The programme that `purpose` names. It is `None` until the plan meets its kit, and in a layout that follows none.
    pub programme: Option<Arc<Programme>>,
    /// The uses and the kinds of room that only a programme can define, with their places in the plan file.
    #[serde(skip)]
    pub named: Vec<(NamedWord, Source)>,
    pub is_furnished: bool,
    pub floors: SortedMap<Storey, Drawing>,
    /// The shape of the stairs, if the plan asks for one.
    pub stair_shape: Option<StairShape>,
    pub stairs: Vec<StairPin>,
    pub overrides: Vec<Override>,
}

/// A word of a plan that is not built in.
#[derive(Clone, Copy, Debug)]
pub enum NamedWord {
    Use(Use),
    Kind(RoomKind),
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
    /// Furnished rooms, as the programme of the building's `use` lists them.
    Programme,
}

words!(LayoutKind { Rows = "rows", Dwelling = "dwelling", Programme = "programme" });

/// One storey, as far as the designer has drawn it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Drawing {
    /// The letter that is drawn on each square. All the squares with one letter are one room.
    pub letters: SortedMap<Square, char>,
    /// The kinds of room that the designer has given to letters.
    pub kinds: SortedMap<char, RoomKind>,
    /// The squares that are drawn as a `void`. They have no letter.
    pub voids: SortedSet<Square>,
    /// The pinned edges, keyed by [`Edge::shared`] so that both sides of an edge find the same pin.
    pub pins: SortedMap<Edge, Pin>,
    /// Whether the drawing is complete, so that the layout adds no door, passage or window.
    pub is_exact: bool,
    #[serde(skip)]
    pub source: Source,
}

/// A wall, window, passage or door that the designer has fixed on an edge.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Pin {
    /// The edge, from the side that the plan names it. A door swings into this edge's square if it can.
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
    /// Whether a body can pass through an edge of this kind.
    pub fn is_passable(self) -> bool {
        matches!(self, Self::Passage | Self::Door { .. })
    }

    /// The word for this kind in messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Window => "window",
            Self::Passage => "passage",
            Self::Door { .. } => "door",
        }
    }
}

/// A stair whose place the designer has fixed.
#[derive(Clone, Debug, serde::Serialize)]
pub struct StairPin {
    /// The square with the lower landing.
    pub foot: Square,
    /// The direction in which the stair goes up.
    pub climbs: Option<Side>,
    /// The side of the run that is open to the hall.
    pub hall: Option<Side>,
    pub shape: Option<StairShape>,
    #[serde(skip)]
    pub source: Source,
}

/// A designer's order to force or remove the member at one square or edge.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Override {
    pub storey: Storey,
    pub square: Square,
    pub side: Option<Side>,
    pub change: Change,
    #[serde(skip)]
    pub source: Source,
}

/// What an [`Override`] does.
#[derive(Clone, Debug, serde::Serialize)]
pub enum Change {
    /// Places the kit's member that has this name.
    Force(String),
    /// Removes members by their kind, their `fits` word or their name. `None` removes the wall on the override's side,
    /// or the square's furniture if the override has no side.
    Remove(Option<String>),
}

impl Default for Inside {
    fn default() -> Self {
        Self {
            layout: LayoutKind::Rows,
            purpose: Use::Home,
            programme: None,
            named: Vec::new(),
            is_furnished: false,
            floors: SortedMap::new(),
            stair_shape: None,
            stairs: Vec::new(),
            overrides: Vec::new(),
        }
    }
}

impl Inside {
    /// Whether rooms of a kind should have a door, and not be on the way to other rooms.
    pub fn is_private(&self, kind: RoomKind) -> bool {
        let rule = self.programme.as_ref().and_then(|programme| programme.rule_for(kind));
        rule.map_or(matches!(kind, RoomKind::Bedroom | RoomKind::Store), |rule| rule.is_private)
    }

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
