//! Keeps the stands on the navigation mesh. A stand is the place where a body is sent, to reach a room or a gameplay
//! point.

use glam::Vec3;

use super::crossings::poly_bounds;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{HouseNavmesh, SpotKind};
use crate::stages::assemble::Assembly;
use crate::support::tolerance::{ON_PLANE, PROBE};

/// Moves each stand that is off the mesh to the nearest level floor of its room.
pub fn move_onto(mesh: &HouseNavmesh, assembly: &mut Assembly) {
    let mut floors = vec![Vec::<Aabb>::new(); assembly.stands.len()];
    for (index, poly) in mesh.polygons.iter().enumerate().filter(|(_, poly)| poly.door.is_none()) {
        let bounds = poly_bounds(mesh, index);
        let is_level = bounds.size().y < ON_PLANE;
        if is_level && let Some(room_floors) = floors.get_mut(poly.room.index()) {
            room_floors.push(bounds);
        }
    }
    for (stand, floors) in assembly.stands.iter_mut().zip(&floors) {
        *stand = nearest(floors, *stand);
    }
    for point in &mut assembly.points {
        let stand = nearest(&floors[point.room.0], point.stand);
        if point.kind == SpotKind::Spawn && point.position == point.stand {
            point.position = stand;
        }
        point.stand = stand;
    }
}

/// The place on any of the `floors` that is nearest to `point`.
fn nearest(floors: &[Aabb], point: Vec3) -> Vec3 {
    if floors.iter().any(|floor| floor.grown(ON_PLANE).contains(point)) {
        return point;
    }
    // The point moves a little way in from the floor's edge, since that edge may be the line between two rooms.
    let within = floors.iter().map(|floor| point.clamp(floor.min, floor.max).move_towards(floor.center(), PROBE));
    within.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
}
