//! `navmesh.glb`: the sidecar's navigation mesh as triangles, for engines that find their own paths.

use glam::Vec3;
use gltf_json::Node;
use serde_json::{Value, json};

use super::glb::Glb;
use super::glb_file::extras;
use super::text::{number, with};
use crate::format::sidecar::{Navmesh, RoomId};
use crate::input::kit::Kit;
use crate::input::options::Options;
use crate::stages::bake::{BakedCell, BakedHouse};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::sorted::SortedMap;

/// The name of the file's one node. Godot makes a `NavigationRegion3D` of a node whose name ends in `-navmesh`.
const NAME: &str = "walkable-navmesh";
/// The doubled area, in square metres, under which three corners count as lying in a line.
const COLLINEAR: f32 = 1e-7;
/// The linear colour of the mesh.
const BLUE: [f64; 3] = [0.2, 0.6, 0.9];

/// Encodes a cell's `navmesh.glb`. The triangles are grouped into areas, each a room, a doorway or a house's street.
pub fn glb(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let sidecar = &cell.sidecar;
    let mut mesh = Mesh::default();
    let mut areas = Vec::<Value>::new();
    let Navmesh { body, houses } = sidecar.navmesh.as_ref().expect("a baked cell has a navigation mesh");
    for (navmesh, BakedHouse { site, .. }) in houses.iter().zip(&cell.houses) {
        let first = mesh.vertices.len() as u32;
        let in_cell = |&point: &Vec3| (site.on_navmesh_grid(point) - cell.id.origin()).as_vec3();
        mesh.vertices.extend(navmesh.vertices.iter().map(|point| Vertex::new(in_cell(point), Vec3::Y)));
        let mut by_area = SortedMap::<(Option<u32>, Option<RoomId>), Vec<[u32; 3]>>::new();
        for polygon in &navmesh.polygons {
            let ring = polygon.corners.iter().map(|corner| corner.vertex).collect();
            let area = by_area.entry((polygon.door, polygon.door.is_none().then_some(polygon.room))).or_default();
            area.extend(
                triangulate(ring, &navmesh.vertices).into_iter().map(|triangle| triangle.map(|vertex| vertex + first)),
            );
        }
        for ((door, room), triangles) in by_area {
            let (kind, key) = match (door, room.and_then(|room| sidecar.room(room))) {
                (Some(door), _) => ("door", &sidecar.doors[door as usize].key),
                (_, Some(room)) => ("room", &room.key),
                _ => ("street", &site.plan.name),
            };
            let is_locked = door.is_some_and(|door| sidecar.locks.contains(&door));
            let area = json!({ "kind": kind, "key": key, "first": mesh.triangles.len(), "count": triangles.len() });
            areas.push(with(area, "locked", is_locked.then_some(true)));
            mesh.triangles.extend(triangles);
        }
    }
    file(Glb::of_cell(cell, kit, &Options::default()), &mesh, *body, areas)
}

/// The bytes of a file that holds a navigation mesh, with the size of its body and the `areas` that its triangles make.
pub fn file(mut glb: Glb, mesh: &Mesh, body: [f32; 3], areas: Vec<Value>) -> Vec<u8> {
    let [radius, height, step] = body.map(number);
    let extras = extras(&json!({ "body": { "radius": radius, "height": height, "step": step }, "areas": areas }));
    let mesh = (!mesh.is_empty()).then(|| glb.bare_mesh(NAME, mesh, BLUE));
    let node = glb.node(Node { name: Some(NAME.into()), mesh, extras, ..Node::default() });
    glb.finish(vec![node], None).0.to_vec()
}

/// Triangulates a convex ring by clipping ears. Every corner is used and no triangle is flat, so that neighbouring
/// polygons still share whole edges.
fn triangulate(mut ring: Vec<u32>, vertices: &[Vec3]) -> Vec<[u32; 3]> {
    let area = |[a, b, c]: [u32; 3]| {
        let [a, b, c] = [a, b, c].map(|index| vertices[index as usize]);
        (b - a).cross(c - a).y
    };
    let mut triangles = Vec::new();
    while ring.len() > 3 {
        let ear = |at: usize| [at + ring.len() - 1, at, at + 1].map(|corner| ring[corner % ring.len()]);
        // The rest of the ring must have a corner off the line that the ear is cut along.
        let leaves_area = |[a, b, c]: [u32; 3]| ring.iter().any(|&other| other != b && area([a, c, other]) > COLLINEAR);
        let span = |[a, _, c]: [u32; 3]| vertices[a as usize].distance(vertices[c as usize]);
        let ears = (0..ring.len()).filter(|&at| area(ear(at)) > COLLINEAR && leaves_area(ear(at)));
        let at = ears.min_by(|&a, &b| span(ear(a)).total_cmp(&span(ear(b)))).unwrap_or(0);
        triangles.push(ear(at));
        ring.remove(at);
    }
    if let [a, b, c] = ring[..] {
        triangles.push([a, b, c]);
    }
    triangles
}
