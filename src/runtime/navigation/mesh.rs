//! Queries on one house's navigation mesh, in world coordinates.

use glam::{DVec3, Vec3};

use super::nearest::{NavPoint, nearest_in_room};
use super::search::{self, Corridor, HEIGHT_TOLERANCE};
use super::{Path, funnel};
use crate::format::sidecar::HouseNavmesh;
use crate::runtime::{House, Room, RoomId, Shape};

/// A point that is within this many metres of the lane down a house's steps, seen from above, is on those steps.
const ON_STEPS_WITHIN: f32 = 0.15;

impl<'w> House<'w> {
    /// The size of the body that the house's navigation mesh was baked for, or `None` if its cell has no such mesh.
    pub fn baked_shape(self) -> Option<Shape> {
        let [radius, height, step] = self.cell.navmesh()?.body.map(f64::from);
        Some(Shape::new(radius, height, step))
    }

    fn navmesh(self) -> Option<&'w HouseNavmesh> {
        self.cell.navmesh()?.houses.get(self.index)
    }
}

/// The path between two points in rooms of the same house. Each point is first moved onto its room's part of the mesh.
pub fn path_between(start_room: Room, from: DVec3, goal_room: Room, to: DVec3) -> Option<Path> {
    path_on_mesh(start_room.house(), snap_to_mesh(start_room, from)?, snap_to_mesh(goal_room, to)?)
}

/// The paths from a point in a room to the ground outside each street door that can be reached from there.
pub fn paths_to_exits(room: Room, from: DVec3) -> Vec<Path> {
    let Some(start) = snap_to_mesh(room, from) else { return Vec::new() };
    exits(room.house()).filter_map(|exit| path_on_mesh(room.house(), start, exit)).collect()
}

/// The path from a point on a house's outdoor steps down to the ground. `None` if the point is not on them.
pub fn path_off_steps(house: House, from: DVec3) -> Option<Path> {
    let local = house.pose().to_local(from);
    let start = nearest_in_room(house.navmesh()?, RoomId::OUTDOORS, local)?;
    if (start.point - local).with_y(0.0).length() > ON_STEPS_WITHIN {
        return None;
    }
    let paths = exits(house).filter_map(|exit| path_on_mesh(house, start, exit));
    paths.min_by(|a, b| a.length().total_cmp(&b.length()))
}

/// The point where a house's mesh meets the ground outside each street door.
pub fn exits(house: House<'_>) -> impl Iterator<Item = NavPoint> {
    let meshes = house.navmesh().into_iter();
    meshes.flat_map(|mesh| mesh.exits.iter().filter_map(|&exit| nearest_in_room(mesh, RoomId::OUTDOORS, exit)))
}

/// The corners of the boundary of a room's walkable floor. Corners in doorways and up stairs are left out.
pub fn floor_corners(room: Room<'_>) -> impl Iterator<Item = DVec3> {
    let corners = room.house().navmesh().into_iter().flat_map(move |mesh| {
        let polygons =
            mesh.polygons.iter().filter(move |polygon| polygon.room.index() == room.index && polygon.door.is_none());
        let on_boundary = polygons.flat_map(|polygon| &polygon.corners).filter(|corner| corner.neighbor.is_none());
        on_boundary.map(|corner| mesh.vertices[corner.vertex as usize])
    });
    let floor_height = room.data().stand.y;
    let is_on_floor = move |corner: &Vec3| (corner.y - floor_height).abs() < HEIGHT_TOLERANCE;
    corners.filter(is_on_floor).map(move |corner| room.pose().to_world(corner))
}

/// The nearest point to `point` on a room's part of the navigation mesh.
fn snap_to_mesh(room: Room, point: DVec3) -> Option<NavPoint> {
    nearest_in_room(room.house().navmesh()?, RoomId::from_index(room.index), room.pose().to_local(point))
}

pub fn path_on_mesh(house: House, from: NavPoint, to: NavPoint) -> Option<Path> {
    let mesh = house.navmesh()?;
    let is_impassable = |door: u32| house.cell.leaves[door as usize].is_impassable();
    let Corridor { polygons, edges } = search::find_corridor(mesh, from, to, is_impassable)?;
    let mut doors: Vec<_> = polygons.iter().filter_map(|&polygon| mesh.polygons[polygon].door).collect();
    doors.dedup();
    let points = funnel::string_pull(from.point, &edges, to.point);
    Some(Path {
        waypoints: points.into_iter().map(|point| house.pose().to_world(point)).collect(),
        doors: doors.into_iter().map(|door| house.cell.door_id(door as usize)).collect(),
    })
}
