//! Axis-aligned boxes in double precision.

use glam::DVec3;

/// An axis-aligned box. Its axes are the world's, unless its user says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn at(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::at(point)))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: DVec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn contains(self, point: DVec3) -> bool {
        self.overlaps(Self::at(point))
    }

    /// The vector from the nearest point of the box to `point`. It is zero for a point inside the box.
    pub fn offset_to(self, point: DVec3) -> DVec3 {
        point - point.max(self.min).min(self.max)
    }

    /// The fractions of `motion`, from 0 to 1, at which a moving point enters and leaves the box. `None` is a miss.
    pub fn crossing(self, from: DVec3, motion: DVec3) -> Option<[f64; 2]> {
        let mut enter = 0.0f64;
        let mut leave = 1.0f64;
        for axis in 0..3 {
            let low = self.min[axis] - from[axis];
            let high = self.max[axis] - from[axis];
            if motion[axis] != 0.0 {
                let at_low = low / motion[axis];
                let at_high = high / motion[axis];
                enter = enter.max(at_low.min(at_high));
                leave = leave.min(at_low.max(at_high));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some([enter, leave])
    }
}
