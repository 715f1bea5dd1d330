//! A range of numbers, and the axis that it lies along.

use glam::Vec3;

use crate::format::shapes::Aabb;

/// One of the three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dim {
    X,
    Y,
    Z,
}

words!(Dim { X = "X", Y = "Y", Z = "Z" });

impl Dim {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn unit(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }

    /// A point's coordinate on this axis.
    pub fn of(self, point: Vec3) -> f32 {
        point[self as usize]
    }

    pub fn others(self) -> [Self; 2] {
        [[Self::Y, Self::Z], [Self::X, Self::Z], [Self::X, Self::Y]][self as usize]
    }

    /// The range that a box spans on this axis.
    pub fn range(self, bounds: Aabb) -> Interval {
        Interval::new(self.of(bounds.min), self.of(bounds.max))
    }

    /// Returns `bounds` with its range on this axis replaced by `range`.
    pub fn set(self, mut bounds: Aabb, range: Interval) -> Aabb {
        bounds.min[self as usize] = range.low;
        bounds.max[self as usize] = range.high;
        bounds
    }
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f32,
    pub high: f32,
}

impl Interval {
    pub fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    pub fn between(a: f32, b: f32) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    pub fn centred(length: f32) -> Self {
        Self::new(-length / 2.0, length / 2.0)
    }

    pub fn around(values: impl IntoIterator<Item = f32>) -> Option<Self> {
        values.into_iter().map(|value| Self::new(value, value)).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    pub fn length(self) -> f32 {
        self.high - self.low
    }

    pub fn middle(self) -> f32 {
        self.at(0.5)
    }

    /// The value that lies `share` of the way from `low` to `high`.
    pub fn at(self, share: f32) -> f32 {
        self.low + self.length() * share
    }

    pub fn contains(self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How far `value` lies outside the interval: negative below it, positive above it, and zero inside it.
    pub fn excess(self, value: f32) -> f32 {
        value - value.max(self.low).min(self.high)
    }

    /// Evenly spaced sample positions: the middles of `count` equal parts of the interval.
    pub fn stations(self, count: usize) -> impl Iterator<Item = f32> + Clone {
        (0..count).map(move |index| self.at((index as f32 + 0.5) / count as f32))
    }
}
