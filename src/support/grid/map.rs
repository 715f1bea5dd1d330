//! A value for each square of a rectangle.

use std::ops::{Index, IndexMut};

use super::{Axis, Rect, Square};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct SquareMap<T> {
    bounds: Rect,
    /// The values in row-major order, starting at the north-west corner.
    values: Box<[T]>,
}

impl<T: Copy> SquareMap<T> {
    pub fn filled(bounds: Rect, value: T) -> Self {
        Self { bounds, values: vec![value; bounds.area()].into() }
    }

    /// A square's value, or `None` if the square is outside the map.
    pub fn get(&self, square: Square) -> Option<T> {
        self.bounds.contains(square).then(|| self[square])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Square, T)> {
        self.bounds.squares().zip(self.values.iter().copied())
    }
}

impl<T> SquareMap<T> {
    fn offset_of(&self, square: Square) -> usize {
        assert!(self.bounds.contains(square));
        ((square.z - self.bounds.min.z) * self.bounds.length(Axis::X) + square.x - self.bounds.min.x) as usize
    }
}

impl<T> Index<Square> for SquareMap<T> {
    type Output = T;
    fn index(&self, square: Square) -> &T {
        &self.values[self.offset_of(square)]
    }
}

impl<T> IndexMut<Square> for SquareMap<T> {
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.values[self.offset_of(square)]
    }
}
