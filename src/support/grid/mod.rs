//! The grid that plans are drawn on, in whole squares.

mod map;
mod rect;
mod set;
mod shapes;

use std::fmt;

use glam::{IVec2, Vec2, Vec3};

pub use map::SquareMap;
pub use rect::Rect;
pub use set::SquareSet;
pub use shapes::{flood, islands, outline, rectangles};

/// 0 is the ground floor and -1 the cellar.
pub type Storey = i32;

/// All that a layout knows of a kit.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Scale {
    /// Metres.
    pub square: f32,
    /// Squares, for a flight and its landings.
    pub stair_run: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Axis {
    X,
    Z,
}

/// In counter-clockwise order from above, starting with the way a member faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Side {
    South,
    East,
    North,
    West,
}

words!(Axis { X = "x", Z = "z" });
words!(Side { South = "south", East = "east", North = "north", West = "west" });

impl Side {
    pub const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    /// A quarter turn on. A member that faces `self` has its +X end there.
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        self.next().next()
    }

    pub fn previous(self) -> Self {
        self.opposite().next()
    }

    pub fn axis(self) -> Axis {
        if matches!(self, Self::East | Self::West) { Axis::X } else { Axis::Z }
    }

    pub fn degrees(self) -> f64 {
        f64::from(self as u8) * 90.0
    }

    fn step(self) -> IVec2 {
        [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X][self as usize]
    }

    /// As x and z.
    pub fn direction(self) -> Vec2 {
        self.step().as_vec2()
    }

    pub fn outward(self) -> Vec3 {
        Vec3::new(self.direction().x, 0.0, self.direction().y)
    }
}

/// Ordered as text is read: by row, then along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Square {
    pub z: i32,
    pub x: i32,
}

impl Square {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The square under a point that is given in squares.
    pub fn under(point: Vec2) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    pub fn steps(self, side: Side, count: i32) -> Self {
        Self::new(self.x + side.step().x * count, self.z + side.step().y * count)
    }

    pub fn beside(self, side: Side) -> Self {
        self.steps(side, 1)
    }

    pub fn edge(self, side: Side) -> Edge {
        Edge { square: self, side }
    }

    pub fn edges(self) -> [Edge; 4] {
        [self.edge(Side::South), self.edge(Side::East), self.edge(Side::North), self.edge(Side::West)]
    }

    /// In squares.
    pub fn middle(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.5, self.z as f32 + 0.5)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.z)
    }
}

/// One side of a square, seen from inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Edge {
    pub square: Square,
    pub side: Side,
}

impl Edge {
    pub fn beyond(self) -> Square {
        self.square.beside(self.side)
    }

    /// The same line, seen from the other square.
    pub fn twin(self) -> Self {
        self.beyond().edge(self.side.opposite())
    }

    /// Of an edge and its twin, the one that names both: the lesser.
    pub fn shared(self) -> Self {
        if matches!(self.side, Side::South | Side::East) { self } else { self.twin() }
    }

    /// In squares.
    pub fn middle(self) -> Vec2 {
        self.square.middle() + self.side.direction() * 0.5
    }

    /// In squares: the grid point at the edge's +X end.
    pub fn end(self) -> Vec2 {
        self.middle() + self.side.next().direction() * 0.5
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} side of square {}", self.side, self.square)
    }
}
