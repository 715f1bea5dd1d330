//! Collision boxes that lie along a line, for ramps, rails and roofs.

use glam::{Mat3, Quat, Vec3};

use crate::format::shapes::Cuboid;

/// A box along the line from `from` to `to`. It reaches `below` and `above` the line, measured at right angles to it.
pub fn beam(from: Vec3, to: Vec3, width: f32, [below, above]: [f32; 2]) -> Cuboid {
    let along = (to - from).normalize();
    let across = Vec3::Y.cross(along).normalize();
    let up = along.cross(across);
    Cuboid {
        center: from.midpoint(to) + up * (above - below) / 2.0,
        half: Vec3::new(width, above + below, from.distance(to)) / 2.0,
        rotation: Quat::from_mat3(&Mat3::from_cols(across, up, along)).normalize(),
    }
}
