//! The types that the public API accepts as points.

use glam::{DVec3, Vec3};

/// A point or a direction in world coordinates: an array or a glam vector, of `f32` or `f64`.
///
/// Implement this trait to pass your engine's vector type to the runtime. Results are always [`DVec3`], because at the
/// edge of the world an `f32` is only precise to about a millimetre.
pub trait Point: Copy {
    /// Returns the x, y and z coordinates in double precision.
    fn to_dvec3(self) -> DVec3;
}

impl Point for DVec3 {
    fn to_dvec3(self) -> DVec3 {
        self
    }
}

impl Point for Vec3 {
    fn to_dvec3(self) -> DVec3 {
        self.as_dvec3()
    }
}

impl Point for [f64; 3] {
    fn to_dvec3(self) -> DVec3 {
        self.into()
    }
}

impl Point for [f32; 3] {
    fn to_dvec3(self) -> DVec3 {
        self.map(f64::from).into()
    }
}
