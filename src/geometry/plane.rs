use glam::Vec3;

/// The points where `normal · p = offset`. The normal has length 1 and points to the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Positive in front.
    pub fn distance(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}
