use glam::{DVec3, Vec3};

/// A point or a direction in world coordinates: an array or a glam vector, in either precision.
///
/// Answers come as [`DVec3`], since `f32` is a millimetre coarse at the edge of the world.
pub trait Point: Copy {
    /// The same three numbers.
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
