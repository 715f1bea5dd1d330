//! `navmesh.glb`: the sidecar's navigation mesh as triangles, for engines that find their own paths.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf_json::Node;
use serde_json::{Value, json};

use super::glb::{Glb, extras};
use super::text::{number, with};
use crate::format::sidecar::{Navmesh, RoomId};
use crate::input::kit::Kit;
use crate::input::options::Options;
use crate::stages::bake::BakedCell;
use crate::support::mesh::{Mesh, Vertex};

/// Godot makes a `NavigationRegion3D` of a node whose name ends so.
const NAME: &str = "walkable-navmesh";
/// Square metres. Corners that span less lie in a line.
const STRAIGHT: f32 = 1e-7;

pub fn glb(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let (sidecar, mut mesh, mut areas) = (&cell.sidecar, Mesh::default(), Vec::<Value>::new());
    let Navmesh { body, houses } = sidecar.navmesh.clone().unwrap_or(Navmesh { body: [0.0; 3], houses: Vec::new() });
    for (walkway, house) in houses.iter().zip(&sidecar.houses) {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(walkway.vertices.iter().map(|&own| Vertex::new(house.frame.to_outer(own), Vec3::Y)));
        let mut by_area = BTreeMap::<(Option<u32>, Option<RoomId>), Vec<[u32; 3]>>::new();
        for tile in &walkway.tiles {
            let ring = tile.corners.iter().map(|corner| corner.vertex).collect();
            let area = by_area.entry((tile.door, tile.door.is_none().then_some(tile.room))).or_default();
            area.extend(triangles(ring, &walkway.vertices).into_iter().map(|own| own.map(|vertex| vertex + first)));
        }
        for ((door, room), triangles) in by_area {
            let (kind, key) = match (door, room.and_then(|room| sidecar.room(room))) {
                (Some(door), _) => ("door", &sidecar.doors[door as usize].key),
                (_, Some(room)) => ("room", &room.key),
                _ => ("street", &house.name),
            };
            let is_locked = door.is_some_and(|door| sidecar.locks.contains(&door));
            let area = json!({ "kind": kind, "key": key, "first": mesh.triangles.len(), "count": triangles.len() });
            areas.push(with(area, "locked", is_locked.then_some(true)));
            mesh.triangles.extend(triangles);
        }
    }
    let (options, [radius, height, step]) = (Options::default(), body.map(number));
    let mut glb = Glb::of_cell(cell, kit, &options);
    let about = extras(&json!({ "body": { "radius": radius, "height": height, "step": step }, "areas": areas }));
    let mesh = (!mesh.is_empty()).then(|| glb.bare_mesh(NAME, &mesh, [0.2, 0.6, 0.9]));
    let node = glb.node(Node { name: Some(NAME.into()), mesh, extras: about, ..Node::default() });
    glb.finish(vec![node], None).0.to_vec()
}

/// Of a convex ring, with every corner used and no triangle flat, so that neighbours still share whole edges.
fn triangles(mut ring: Vec<u32>, vertices: &[Vec3]) -> Vec<[u32; 3]> {
    let area = |[a, b, c]: [u32; 3]| {
        let [a, b, c] = [a, b, c].map(|own| vertices[own as usize]);
        (b - a).cross(c - a).y
    };
    let mut triangles = Vec::new();
    while ring.len() > 3 {
        let ear = |at: usize| [at + ring.len() - 1, at, at + 1].map(|own| ring[own % ring.len()]);
        // What is left must have a corner off the line that the ear is cut along.
        let leaves_area = |[a, b, c]: [u32; 3]| ring.iter().any(|&other| other != b && area([a, c, other]) > STRAIGHT);
        let span = |[a, _, c]: [u32; 3]| vertices[a as usize].distance(vertices[c as usize]);
        let ears = (0..ring.len()).filter(|&at| area(ear(at)) > STRAIGHT && leaves_area(ear(at)));
        let at = ears.min_by(|&a, &b| span(ear(a)).total_cmp(&span(ear(b)))).unwrap_or(0);
        triangles.push(ear(at));
        ring.remove(at);
    }
    triangles.extend(<[u32; 3]>::try_from(ring));
    triangles
}
