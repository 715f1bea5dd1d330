//! A rectangle of squares.

use std::ops::Range;

use glam::Vec2;

use super::{Axis, Side, Square};
use crate::support::geometry::{Patch, Polygon};

/// The squares from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    pub min: Square,
    pub max: Square,
}

impl From<Square> for Rect {
    fn from(square: Square) -> Self {
        Self { min: square, max: square }
    }
}

impl Rect {
    pub fn around(squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        squares.into_iter().map(Self::from).reduce(Self::joined)
    }

    pub fn length(self, axis: Axis) -> i32 {
        match axis {
            Axis::X => self.max.x - self.min.x + 1,
            Axis::Z => self.max.z - self.min.z + 1,
        }
    }

    /// The axis along which the rectangle is longer, or `Z` if both lengths are equal.
    pub fn longer_axis(self) -> Axis {
        if self.length(Axis::X) > self.length(Axis::Z) { Axis::X } else { Axis::Z }
    }

    /// The number of squares in the rectangle.
    pub fn area(self) -> usize {
        (self.length(Axis::X) * self.length(Axis::Z)) as usize
    }

    /// The z of each row.
    pub(super) fn rows(self) -> Range<i32> {
        self.min.z..self.max.z + 1
    }

    /// The rectangle's squares in row-major order, starting at the north-west corner.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        let columns = self.min.x..self.max.x + 1;
        self.rows().flat_map(move |z| columns.clone().map(move |x| Square::new(x, z)))
    }

    /// Moves every side outward by `by` squares.
    pub fn grown(self, by: i32) -> Self {
        Self { min: Square::new(self.min.x - by, self.min.z - by), max: Square::new(self.max.x + by, self.max.z + by) }
    }

    /// Cuts the rectangle in two across `axis`. The part with the lower coordinates is `first` squares long.
    pub fn split(self, axis: Axis, first: i32) -> [Self; 2] {
        let mut low = self;
        let mut high = self;
        match axis {
            Axis::X => {
                high.min.x += first;
                low.max.x = high.min.x - 1;
            }
            Axis::Z => {
                high.min.z += first;
                low.max.z = high.min.z - 1;
            }
        }
        [low, high]
    }

    /// The row of squares just outside one side.
    pub fn row_beyond(self, side: Side) -> Self {
        let Self { mut min, mut max } = self;
        match side {
            Side::South => min.z = max.z,
            Side::East => min.x = max.x,
            Side::North => max.z = min.z,
            Side::West => max.x = min.x,
        }
        Self { min: min.beside(side), max: max.beside(side) }
    }

    /// The smallest rectangle that holds both rectangles.
    pub fn joined(self, other: Self) -> Self {
        Self {
            min: Square::new(self.min.x.min(other.min.x), self.min.z.min(other.min.z)),
            max: Square::new(self.max.x.max(other.max.x), self.max.z.max(other.max.z)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.z <= other.max.z && other.min.z <= self.max.z
    }

    pub fn contains(self, square: Square) -> bool {
        (self.min.x..=self.max.x).contains(&square.x) && (self.min.z..=self.max.z).contains(&square.z)
    }

    /// The rectangle as a polygon in metres, on a grid whose squares are `square` metres wide.
    pub fn outline(self, square: f32) -> Polygon {
        let [min, max] = self.in_metres(square);
        Polygon::rectangle(min, max)
    }

    /// The rectangle as a patch of floor, on a grid whose squares are `square` metres wide.
    pub fn patch(self, square: f32) -> Patch {
        let [min, max] = self.in_metres(square);
        Patch::between(min, max)
    }

    /// The north-west and south-east corners, in squares.
    pub fn corners(self) -> [Vec2; 2] {
        [self.min.middle() - 0.5, self.max.middle() + 0.5]
    }

    /// The north-west and south-east corners, on a grid whose squares are `square` metres wide.
    pub fn in_metres(self, square: f32) -> [Vec2; 2] {
        self.corners().map(|corner| corner * square)
    }
}

/// The north-west and south-east corners of a rectangle, with one side moved out.
pub fn widened([min, max]: [Vec2; 2], side: Side, by: f32) -> [Vec2; 2] {
    let step = side.direction() * by;
    [min.min(min + step), max.max(max + step)]
}
