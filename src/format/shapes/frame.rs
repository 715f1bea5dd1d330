//! Coordinate frames that rotate only about the vertical axis.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// An upright coordinate frame inside a parent frame: an origin, and the sine and cosine of a rotation about +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bake", derive(serde::Serialize))]
pub struct Frame {
    pub origin: Vec3,
    pub sin: f32,
    pub cos: f32,
}

/// The sine and cosine of an angle in degrees. They are exact at multiples of 90, so that a house along the world's
/// axes keeps round coordinates.
pub fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    match degrees.rem_euclid(360.0) {
        0.0 => (0.0, 1.0),
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        other => libm::sincos(other.to_radians()),
    }
}

impl Frame {
    pub fn new(origin: Vec3, degrees: f64) -> Self {
        let (sin, cos) = sin_cos_degrees(degrees);
        Self { origin, sin: sin as f32, cos: cos as f32 }
    }

    /// Rotates a direction from this frame into its parent.
    #[inline]
    pub fn turn(self, v: Vec3) -> Vec3 {
        Vec3::new(self.cos * v.x + self.sin * v.z, v.y, self.cos * v.z - self.sin * v.x)
    }

    /// Converts a point from this frame to its parent.
    #[inline]
    pub fn to_outer(self, point: Vec3) -> Vec3 {
        self.origin + self.turn(point)
    }

    /// Rotates a direction from the parent into this frame. This is the inverse of [`turn`](Self::turn).
    pub fn turn_back(self, v: Vec3) -> Vec3 {
        Self { sin: -self.sin, ..self }.turn(v)
    }

    /// Composes two frames: given `inner` relative to this frame, returns it relative to this frame's parent.
    pub fn then(self, inner: Self) -> Self {
        Self {
            origin: self.to_outer(inner.origin),
            sin: self.sin * inner.cos + self.cos * inner.sin,
            cos: self.cos * inner.cos - self.sin * inner.sin,
        }
    }

    pub fn rotation(self) -> Quat {
        Quat::from_mat3(&self.matrix()).normalize()
    }

    pub fn affine(self) -> Affine3A {
        Affine3A::from_mat3_translation(self.matrix(), self.origin)
    }

    fn matrix(self) -> Mat3 {
        Mat3::from_cols(self.turn(Vec3::X), Vec3::Y, self.turn(Vec3::Z))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_positive_turn_is_counter_clockwise_from_above() {
        let frame = Frame::new(Vec3::ZERO, 90.0);
        assert_eq!(frame.turn(Vec3::X), Vec3::NEG_Z, "east turns to north");
        assert!((frame.rotation() * Vec3::X).abs_diff_eq(Vec3::NEG_Z, 1e-6));
    }

    #[test]
    fn nested_frames_compose() {
        let outer = Frame::new(Vec3::new(1.0, 2.0, 3.0), 27.5);
        let inner = Frame::new(Vec3::X, -100.0);
        let point = Vec3::new(0.5, 1.0, -2.0);
        let placed = outer.then(inner).to_outer(point);
        assert!(placed.abs_diff_eq(outer.to_outer(inner.to_outer(point)), 1e-5));
    }
}
