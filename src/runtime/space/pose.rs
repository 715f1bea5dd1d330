//! Transforms from the frame of a house or a hinge to the world, and back.

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3};

use super::{Bounds, Obstacle};
use crate::format::shapes::{Aabb, Cuboid, Frame};

/// The position and rotation of a house or a hinge in the world. The rotation is always about +Y.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Pose {
    pub fn at(origin: DVec3) -> Self {
        Self { origin, axes: DMat3::IDENTITY }
    }

    /// The pose in the world of a frame that is given relative to this pose.
    pub fn then(self, inner: Frame) -> Self {
        let turn = DVec2::new(inner.sin.into(), inner.cos.into()).normalize();
        Self { origin: self.to_world(inner.origin), ..self }.turned(turn.x, turn.y)
    }

    /// This pose, rotated about its Y axis by the angle with the given sine and cosine.
    pub fn turned(self, sin: f64, cos: f64) -> Self {
        Self {
            axes: self.axes * DMat3::from_cols(DVec3::new(cos, 0.0, -sin), DVec3::Y, DVec3::new(sin, 0.0, cos)),
            ..self
        }
    }

    pub fn rotation(self) -> DQuat {
        DQuat::from_mat3(&self.axes)
    }

    pub fn to_world(self, point: Vec3) -> DVec3 {
        self.origin + self.axes * point.as_dvec3()
    }

    pub fn to_local(self, point: DVec3) -> Vec3 {
        (self.axes.transpose() * (point - self.origin)).as_vec3()
    }

    /// The world bounds of a box that is given in this pose's frame.
    pub fn bounds(self, local: Aabb) -> Bounds {
        Bounds::around(local.corners().map(|corner| self.to_world(corner)))
    }

    /// Places in the world a collision box that is given in this pose's frame.
    pub fn obstacle(self, local: Cuboid) -> Obstacle {
        let axes = self.axes * DMat3::from_quat(local.rotation.as_dquat().normalize());
        Obstacle::new(self.to_world(local.center), axes, local.half.as_dvec3())
    }
}
