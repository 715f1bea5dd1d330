//! A stack of flights, and where it leaves room for a way between rooms.
//!
//! A stair takes two lines of squares, side by side, on each storey. The run holds the flight and its two landings. The
//! row beside the run is open floor, which leads from one landing to the other.

use crate::support::grid::{Edge, Rect, Side, Square, Storey};

/// A stack of flights, one above the other, that all climb the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stair {
    /// The first square of the run, with the lower landing.
    pub foot: Square,
    pub climbs: Side,
    /// The side of the run that the hall's row is on.
    pub hall: Side,
    /// The length of the run, in squares.
    pub run: i32,
    pub lowest: Storey,
    pub highest: Storey,
}

impl Stair {
    /// The squares of the run, from the foot to the head.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.run).map(move |i| self.foot.steps(self.climbs, i))
    }

    /// The squares of the row beside the run.
    pub fn row(self) -> impl Iterator<Item = Square> {
        self.squares().map(move |square| square.beside(self.hall))
    }

    /// The squares of the run and of its row, which are all in one room.
    pub fn hall_squares(self) -> impl Iterator<Item = Square> {
        self.squares().chain(self.row())
    }

    /// The run and its row, as a rectangle.
    pub fn hall_rect(self) -> Rect {
        Rect::from(self.foot).joined(self.head().beside(self.hall).into())
    }

    /// Whether a square is in the run.
    pub fn covers(self, square: Square) -> bool {
        Rect::from(self.foot).joined(self.head().into()).contains(square)
    }

    /// The number of steps from a square to the stair's row, if no wall were in the way.
    pub fn steps_from(self, from: Square) -> i32 {
        let Rect { min, max } = Rect::from(self.foot.beside(self.hall)).joined(self.head().beside(self.hall).into());
        (from.x.clamp(min.x, max.x) - from.x).abs() + (from.z.clamp(min.z, max.z) - from.z).abs()
    }

    /// The stair on the same squares that climbs the other way.
    pub fn reversed(self) -> Self {
        Self { foot: self.head(), climbs: self.climbs.opposite(), ..self }
    }

    /// The last square of the run, with the upper landing.
    pub fn head(self) -> Square {
        self.foot.steps(self.climbs, self.run - 1)
    }

    pub fn serves(self, storey: Storey) -> bool {
        (self.lowest..=self.highest).contains(&storey)
    }
}

/// The stair whose run covers a square of a storey.
pub fn covering(stairs: &[Stair], storey: Storey, square: Square) -> Option<&Stair> {
    stairs.iter().find(|stair| stair.serves(storey) && stair.covers(square))
}

/// How well an edge suits a way between two rooms, given the stairs. The variants run from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// No stair is in the way.
    Clear,
    /// The edge is at one end of a run, so the way leads straight off a landing.
    LandingEnd,
    /// The edge is at the side of a landing, where only a narrow passage fits.
    LandingSide,
    /// The edge is beside a flight, or between two stairs.
    Blocked,
}

pub fn access(stairs: &[Stair], storey: Storey, edge: Edge) -> Access {
    let (stair, edge) = match [covering(stairs, storey, edge.square), covering(stairs, storey, edge.beyond())] {
        [None, None] => return Access::Clear,
        [Some(one), Some(other)] => return if one == other { Access::Clear } else { Access::Blocked },
        [Some(stair), None] => (stair, edge),
        [None, Some(stair)] => (stair, edge.twin()),
    };
    if edge.side == stair.hall {
        Access::Clear
    } else if edge.side.axis() == stair.climbs.axis() {
        Access::LandingEnd
    } else if edge.square == stair.foot || edge.square == stair.head() {
        Access::LandingSide
    } else {
        Access::Blocked
    }
}
