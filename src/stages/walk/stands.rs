//! Keeps the places where a body is sent on the navigation mesh.

use glam::Vec3;

use super::crossings::bounds;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{SpotKind, Walkway};
use crate::stages::assemble::Assembly;
use crate::support::tolerance::{ON_PLANE, PROBE};

/// Moves each room's stand and each point's to the nearest floor of its room, if it is on none.
pub fn move_onto(mesh: &Walkway, assembly: &mut Assembly) {
    let mut floors = vec![Vec::<Aabb>::new(); assembly.stands.len()];
    for (index, tile) in mesh.tiles.iter().enumerate().filter(|(_, tile)| tile.door.is_none()) {
        let level = Some(bounds(mesh, index)).filter(|floor| floor.size().y < ON_PLANE);
        floors.get_mut(tile.room.index()).into_iter().for_each(|room| room.extend(level));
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

fn nearest(floors: &[Aabb], point: Vec3) -> Vec3 {
    if floors.iter().any(|floor| floor.grown(ON_PLANE).contains(point)) {
        return point;
    }
    // Off the very edge, which may be the line between two rooms.
    let within = floors.iter().map(|floor| point.clamp(floor.min, floor.max).move_towards(floor.center(), PROBE));
    within.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
}
