//! Oriented boxes.

use glam::{Affine3A, Quat, Vec3};

use super::{Aabb, Frame};

/// A box at any rotation. It is never scaled or sheared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bake", derive(serde::Serialize))]
pub struct Cuboid {
    pub center: Vec3,
    /// Half the box's size, along its local axes.
    pub half: Vec3,
    pub rotation: Quat,
}

impl Cuboid {
    pub fn bounds(&self) -> Aabb {
        Aabb::new(-self.half, self.half).transformed(Affine3A::from_rotation_translation(self.rotation, self.center))
    }

    /// Converts a box that is given in `frame` to the coordinates of that frame's parent.
    pub fn placed(&self, frame: Frame) -> Self {
        Self {
            center: frame.to_outer(self.center),
            half: self.half,
            rotation: (frame.rotation() * self.rotation).normalize(),
        }
    }
}

impl From<Aabb> for Cuboid {
    fn from(bounds: Aabb) -> Self {
        Self { center: bounds.center(), half: bounds.size() * 0.5, rotation: Quat::IDENTITY }
    }
}
