//! The grid that plans are drawn on, in whole squares.

mod map;
mod rect;
mod set;
mod shapes;

use std::fmt;

use glam::{IVec2, Vec2, Vec3};

pub use map::SquareMap;
pub use rect::{Rect, widened};
pub use set::SquareSet;
pub use shapes::{Run, flood, islands, outline, rectangles, runs};

/// A storey's number. 0 is the ground floor and -1 the cellar.
pub type Storey = i32;

/// The sizes that a layout needs from a kit. A layout knows nothing more about the kit.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Scale {
    /// The side of a grid square, in metres.
    pub square: f32,
    /// The length of a flight of stairs with its landings, in squares.
    pub stair_run: i32,
    pub turning_stair: StairSize,
    pub spiral_stair: StairSize,
}

/// The squares that a stair takes on each storey: a run that holds its flights, and a row of open floor beside that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct StairSize {
    /// The length of the run and of the row.
    pub length: i32,
    pub run_depth: i32,
    pub row_depth: i32,
}

impl StairSize {
    /// The size of a straight stair whose run is this long.
    pub const fn straight(length: i32) -> Self {
        Self { length, run_depth: 1, row_depth: 1 }
    }

    /// The depth of the run and the row together.
    pub fn depth(self) -> i32 {
        self.run_depth + self.row_depth
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Axis {
    X,
    Z,
}

/// A compass direction. The variants run counter-clockwise when seen from above, starting with south (+Z), which is the
/// way that an unrotated member faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Side {
    South,
    East,
    North,
    West,
}

words!(Axis { X = "x", Z = "z" });
words!(Side { South = "south", East = "east", North = "north", West = "west" });

impl Axis {
    pub fn other(self) -> Self {
        if self == Self::X { Self::Z } else { Self::X }
    }
}

impl Side {
    pub const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    /// The side a quarter turn counter-clockwise from this one. A member that faces `self` has its +X end on that side.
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

    /// The angle from south to this side, counter-clockwise when seen from above.
    pub fn degrees(self) -> f64 {
        f64::from(self as u8) * 90.0
    }

    fn step(self) -> IVec2 {
        [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X][self as usize]
    }

    /// The unit vector toward this side, as x and z.
    pub fn direction(self) -> Vec2 {
        self.step().as_vec2()
    }

    pub fn outward(self) -> Vec3 {
        Vec3::new(self.direction().x, 0.0, self.direction().y)
    }
}

/// One square of the grid. Squares sort in row-major order: by z, and then by x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Square {
    pub z: i32,
    pub x: i32,
}

impl Square {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The square that contains a point, whose coordinates are measured in squares.
    pub fn under(point: Vec2) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    /// The square that is `count` squares away toward `side`.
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

    /// The square's middle, measured in squares.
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
    /// The square on the other side of the edge.
    pub fn beyond(self) -> Square {
        self.square.beside(self.side)
    }

    /// The same line, seen from the other square.
    pub fn twin(self) -> Self {
        self.beyond().edge(self.side.opposite())
    }

    /// The lesser of this edge and its twin. Both give the same result, so it identifies the line between two squares.
    pub fn shared(self) -> Self {
        if matches!(self.side, Side::South | Side::East) { self } else { self.twin() }
    }

    /// The edge that continues this one in a straight line, a number of squares toward its +X end.
    pub fn along(self, steps: i32) -> Self {
        self.square.steps(self.side.next(), steps).edge(self.side)
    }

    /// The edge's midpoint, measured in squares.
    pub fn middle(self) -> Vec2 {
        self.square.middle() + self.side.direction() * 0.5
    }

    /// The grid point at the end of the edge that is toward `side.next()`, measured in squares. A member that faces
    /// `side` has its +X end there.
    pub fn end(self) -> Vec2 {
        self.middle() + self.side.next().direction() * 0.5
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} side of square {}", self.side, self.square)
    }
}
