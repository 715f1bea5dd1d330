//! A stack of flights, and where it leaves room for a way between rooms.
//!
//! A stair takes two strips of squares, side by side, on each storey. The run holds the flights and their landings. The
//! row beside the run is open floor, which leads from the end of one storey's flights to the start of the next.
//! A spiral's flights also take the far half of the row, so its open floor is one quarter of its squares.

use std::borrow::Cow;

use crate::input::plan::{Massing, StairShape};
use crate::support::grid::{Edge, Rect, Side, Square, StairSize, Storey};

/// A stack of flights, one above the other, that all climb the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stair {
    pub shape: StairShape,
    /// The square of the run that is beside the row, at the end where the way up starts.
    pub foot: Square,
    /// The direction along the run, from its foot to its head.
    pub climbs: Side,
    /// The side of the run that the hall's row is on.
    pub hall: Side,
    pub size: StairSize,
    pub lowest: Storey,
    pub highest: Storey,
}

impl Stair {
    fn run_rect(self) -> Rect {
        Rect::from(self.foot).joined(self.head().steps(self.hall, 1 - self.size.run_depth).into())
    }

    fn row_rect(self) -> Rect {
        let length = if self.shape == StairShape::Spiral { self.size.length / 2 } else { self.size.length };
        let far_corner = self.foot.steps(self.climbs, length - 1).steps(self.hall, self.size.row_depth);
        Rect::from(self.foot.beside(self.hall)).joined(far_corner.into())
    }

    /// The squares that lie a range of steps from the foot toward the hall, each line from the foot to the head.
    fn lines(self, steps: std::ops::RangeInclusive<i32>) -> impl Iterator<Item = Square> {
        let starts = steps.map(move |steps| self.foot.steps(self.hall, steps));
        starts.flat_map(move |start| (0..self.size.length).map(move |steps| start.steps(self.climbs, steps)))
    }

    /// The squares that hold the flights and their landings.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        self.hall_squares().filter(move |&square| self.covers(square))
    }

    /// The squares of open floor beside the run.
    pub fn row(self) -> impl Iterator<Item = Square> {
        self.lines(1..=self.size.row_depth).filter(move |&square| !self.covers(square))
    }

    /// The edges of the run that the flights rise along, and that so need a wall.
    pub fn walls(self) -> impl Iterator<Item = Edge> {
        let edges = self.squares().flat_map(Square::edges);
        edges.filter(move |&edge| !self.hall_rect().contains(edge.beyond()) && self.rises_along(edge.side))
    }

    /// Whether the flights rise along this side of the run.
    pub fn rises_along(self, side: Side) -> bool {
        match self.shape {
            StairShape::Straight => side == self.hall.opposite(),
            StairShape::Turning => side != self.hall,
            StairShape::Spiral => true,
        }
    }

    /// The squares of the run and of its row, which are all in one room.
    pub fn hall_squares(self) -> impl Iterator<Item = Square> {
        self.lines(1 - self.size.run_depth..=self.size.row_depth)
    }

    /// The run and its row, as a rectangle.
    pub fn hall_rect(self) -> Rect {
        self.run_rect().joined(self.row_rect())
    }

    /// Whether a square holds a flight or a landing.
    pub fn covers(self, square: Square) -> bool {
        self.run_rect().contains(square)
            || (self.shape == StairShape::Spiral
                && self.hall_rect().contains(square)
                && !self.row_rect().contains(square))
    }

    /// The number of steps from a square to the stair's row, if no wall were in the way.
    pub fn steps_from(self, from: Square) -> i32 {
        let Rect { min, max } = self.row_rect();
        (from.x.clamp(min.x, max.x) - from.x).abs() + (from.z.clamp(min.z, max.z) - from.z).abs()
    }

    /// The stair on the same squares that climbs the other way.
    pub fn reversed(self) -> Self {
        Self { foot: self.head(), climbs: self.climbs.opposite(), ..self }
    }

    /// The square of the run that is beside the row, at the end where the way up arrives.
    pub fn head(self) -> Square {
        self.foot.steps(self.climbs, self.size.length - 1)
    }

    pub fn serves(self, storey: Storey) -> bool {
        (self.lowest..=self.highest).contains(&storey)
    }
}

/// A massing in which no stair stands in the open, or lacks a floor to land on.
pub fn walled_in<'m>(stairs: &[Stair], planned: &'m Massing) -> Cow<'m, Massing> {
    let mut massing = Cow::Borrowed(planned);
    for stair in stairs {
        for storey in stair.lowest..=stair.highest {
            if stair.hall_squares().any(|square| !planned.is_indoors(storey, square) || planned.is_void(storey, square))
            {
                massing.to_mut().enclose(storey, stair.hall_rect());
            }
        }
    }
    massing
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
    if stair.hall_rect().contains(edge.beyond()) {
        Access::Clear
    } else if stair.shape != StairShape::Straight {
        Access::Blocked
    } else if edge.side.axis() == stair.climbs.axis() {
        Access::LandingEnd
    } else if edge.square == stair.foot || edge.square == stair.head() {
        Access::LandingSide
    } else {
        Access::Blocked
    }
}
