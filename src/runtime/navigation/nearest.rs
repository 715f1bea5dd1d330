//! Finds the nearest point on a navigation mesh, on one of its polygons, or on an edge. Points are in the house's
//! frame.

use glam::{Vec3, Vec3Swizzles};

use crate::format::sidecar::{HouseNavmesh, RoomId};

/// A point on a house's navigation mesh.
#[derive(Clone, Copy)]
pub struct NavPoint {
    /// The index of the polygon that the point lies on.
    pub polygon: usize,
    pub point: Vec3,
}

/// The nearest point to `point` on the polygons of one room. Keeping to one room rules out points behind a wall.
pub fn nearest_in_room(mesh: &HouseNavmesh, room: RoomId, point: Vec3) -> Option<NavPoint> {
    let polygons = (0..mesh.polygons.len()).filter(|&polygon| mesh.polygons[polygon].room == room);
    let candidates = polygons.map(|polygon| NavPoint { polygon, point: nearest_on_polygon(mesh, polygon, point) });
    candidates.min_by(|a, b| a.point.distance_squared(point).total_cmp(&b.point.distance_squared(point)))
}

/// The point of a polygon that is straight above or below `point`. If there is none, the nearest point on its edges.
fn nearest_on_polygon(mesh: &HouseNavmesh, polygon: usize, point: Vec3) -> Vec3 {
    let edges = mesh.edges(polygon).map(|(ends, _)| ends);
    let first = edges.clone().next().map_or(point, |[first, _]| first);
    let normal: Vec3 = edges.clone().map(|[from, to]| (from - first).cross(to - first)).sum();
    if normal.y > 0.0 && edges.clone().all(|[from, to]| (to - from).cross(point - from).y >= 0.0) {
        return point.with_y(first.y - (point - first).xz().dot(normal.xz()) / normal.y);
    }
    let on_edges = edges.map(|edge| nearest_on_edge(edge, point));
    on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(first)
}

pub fn nearest_on_edge([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let fraction = (point - from).dot(to - from) / from.distance_squared(to);
    // An edge of no length gives NaN, which this comparison turns into 0.
    from.lerp(to, if fraction > 0.0 { fraction.min(1.0) } else { 0.0 })
}
