//! A stack of flights, and where it leaves room for a way between rooms.

use crate::support::grid::{Edge, Rect, Side, Square, Storey};

/// A stack of flights, one above the other, that all climb the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stair {
    /// The first square of the run, with the lower landing.
    pub foot: Square,
    pub climbs: Side,
    /// The side of the run that the hall's row is on.
    pub hall: Side,
    /// Squares.
    pub run: i32,
    pub lowest: Storey,
    pub highest: Storey,
}

impl Stair {
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.run).map(move |i| self.foot.steps(self.climbs, i))
    }

    pub fn row(self) -> impl Iterator<Item = Square> {
        self.squares().map(move |square| square.beside(self.hall))
    }

    /// The run and its row, which are in one room.
    pub fn hall_squares(self) -> impl Iterator<Item = Square> {
        self.squares().chain(self.row())
    }

    /// The same squares.
    pub fn hall_rect(self) -> Rect {
        Rect::from(self.foot).joined(self.head().beside(self.hall).into())
    }

    /// Whether a square is in the run.
    pub fn covers(self, square: Square) -> bool {
        Rect::from(self.foot).joined(self.head().into()).contains(square)
    }

    /// From a square to its row, if no wall were in the way.
    pub fn steps_from(self, from: Square) -> i32 {
        let Rect { min, max } = Rect::from(self.foot.beside(self.hall)).joined(self.head().beside(self.hall).into());
        (from.x.clamp(min.x, max.x) - from.x).abs() + (from.z.clamp(min.z, max.z) - from.z).abs()
    }

    /// On the same squares, and climbing the other way.
    pub fn reversed(self) -> Self {
        Self { foot: self.head(), climbs: self.climbs.opposite(), ..self }
    }

    pub fn head(self) -> Square {
        self.foot.steps(self.climbs, self.run - 1)
    }

    pub fn serves(self, storey: Storey) -> bool {
        (self.lowest..=self.highest).contains(&storey)
    }
}

pub fn covering(stairs: &[Stair], storey: Storey, square: Square) -> Option<&Stair> {
    stairs.iter().find(|stair| stair.serves(storey) && stair.covers(square))
}

/// How good a place an edge is for a way between two rooms; the least is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Clear,
    /// Straight off a landing.
    LandingEnd,
    /// Off a landing's side, where only a narrow passage fits.
    LandingSide,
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
