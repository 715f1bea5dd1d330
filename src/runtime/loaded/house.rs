//! A house's pose and collision boxes, in world coordinates.

use glam::{DVec3, Vec3};

use crate::format::sidecar;
use crate::runtime::CellId;
use crate::runtime::space::{Bounds, Obstacle, Pose};

/// A margin for rounding, in metres, since the BSP trees are searched in `f32`.
const ROUNDING: f64 = 0.005;

pub struct PlacedHouse {
    pub pose: Pose,
    pub bounds: Bounds,
    /// The house's collision boxes, in the sidecar's order.
    pub solids: Vec<Obstacle>,
    /// The indices of the house's rooms among the cell's rooms.
    pub rooms: Vec<usize>,
    /// The indices of the house's doors among the cell's doors.
    pub doors: Vec<usize>,
}

impl PlacedHouse {
    /// Places a house in the world. The caller fills in its lists of rooms and doors.
    pub(super) fn new(cell: CellId, house: &sidecar::House) -> Self {
        let pose = Pose::at(cell.origin()).then(house.frame);
        let solids = house.solids.iter().map(|solid| pose.obstacle(solid.shape)).collect();
        Self { pose, bounds: pose.bounds(house.bounds), solids, rooms: Vec::new(), doors: Vec::new() }
    }

    /// Converts the half-size of a box along the world's axes to that of an enclosing box along the house's axes, for
    /// searching the house's BSP trees.
    pub fn local_half_size(&self, half_size: DVec3) -> Vec3 {
        (self.pose.axes.transpose().abs() * half_size + ROUNDING).as_vec3()
    }
}
