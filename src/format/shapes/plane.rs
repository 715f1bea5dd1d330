//! Planes.

use glam::{Affine3A, Mat3, Vec3};

/// The plane of the points p where `normal · p = offset`. The normal is a unit vector, and points to the plane's front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bake", derive(serde::Serialize))]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The plane that `transform` moves onto this one.
    pub fn before(self, transform: Affine3A) -> Self {
        let normal = Mat3::from(transform.matrix3).transpose() * self.normal;
        let length = normal.length();
        Self { normal: normal / length, offset: -self.distance(transform.translation.into()) / length }
    }

    /// The signed distance from the plane to a point. It is positive in front of the plane.
    #[inline]
    pub fn distance(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}
