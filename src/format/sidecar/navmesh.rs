//! A cell's navigation mesh.

use glam::Vec3;

use super::validate::require;
use super::{RoomId, Sidecar};

record! {
    /// The navigation meshes of a cell's houses.
    pub struct Navmesh {
        /// The radius, height and step height of the body that the meshes were made for.
        body: [f32; 3],
        /// A mesh for each house, in the order of the sidecar's houses.
        houses: Vec<HouseNavmesh>,
    }
}

record! {
    /// The surface on which the centre of the body's feet can move in one house, in that house's frame.
    pub struct HouseNavmesh {
        vertices: Vec<Vec3>,
        polygons: Vec<NavPoly>,
        /// A point on the ground outside each street door.
        exits: Vec<Vec3>,
    }
}

record! {
    /// A flat, convex polygon of a navigation mesh. Some of its corners may lie on a straight line.
    pub struct NavPoly {
        /// The room that the polygon is in. For a doorstep, this is `RoomId::OUTDOORS`.
        room: RoomId,
        /// The index of the door in whose doorway the polygon lies.
        door: Option<u32>,
        /// The polygon's corners, counter-clockwise as seen from above.
        corners: Vec<NavCorner>,
    }
}

record! {
    /// A corner of a `NavPoly`, with the edge that runs from it to the next corner.
    pub struct NavCorner {
        /// The index of the corner's position in the mesh's vertices.
        vertex: u32,
        /// The index of the polygon on the other side of the edge, or `None` at the mesh's boundary.
        neighbor: Option<u32>,
    }
}

impl Navmesh {
    pub(super) fn validate(&self, cell: &Sidecar) -> Result<(), String> {
        require(self.houses.len() == cell.houses.len(), "the navigation mesh is not one for each house")?;
        for mesh in &self.houses {
            let is_valid = |corner: &NavCorner| {
                (corner.vertex as usize) < mesh.vertices.len()
                    && corner.neighbor.is_none_or(|neighbor| (neighbor as usize) < mesh.polygons.len())
            };
            for polygon in &mesh.polygons {
                require(
                    polygon.corners.len() >= 3 && polygon.corners.iter().all(is_valid),
                    "a polygon has bad corners",
                )?;
                require(polygon.door.is_none_or(|door| cell.has_door(door)), "a polygon names a missing door")?;
            }
        }
        Ok(())
    }
}

impl HouseNavmesh {
    /// The two ends of each of a polygon's edges, with the index of the polygon on the other side of that edge.
    pub fn edges(&self, polygon: usize) -> impl Iterator<Item = ([Vec3; 2], Option<usize>)> + Clone {
        let corners = &self.polygons[polygon].corners;
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| {
            let ends = [from, to].map(|corner| self.vertices[corner.vertex as usize]);
            (ends, from.neighbor.map(|neighbor| neighbor as usize))
        })
    }
}
