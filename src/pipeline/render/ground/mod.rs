//! Ground for the houses in a picture to stand on: grass, with cobbles by the walls and doors. A bake has no ground
//! mesh, since the game supplies its terrain.

mod paint;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::stage::FoundHouse;
use crate::format::shapes::Aabb;
use crate::runtime::{HeightMap, House};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::raster::{Bearing, GroundPlane, RasterMaterial, Surface};
use paint::{EARTH, Paving};

/// How far the paving reaches from a house's walls, in metres.
const PAVED_FROM_WALLS: f32 = 1.0;
/// How far the paving reaches from a house's entrance, in metres.
const PAVED_FROM_DOORS: f32 = 7.5;
/// The spacing of the terrain mesh's vertices near the subject, in metres.
const TERRAIN_PITCH: f64 = 0.75;
/// The distance from the subject to the edge of the terrain mesh, in metres.
const TERRAIN_REACH: f64 = 3000.0;
/// The least height of a house above the ground at which it gets a terrace, in metres.
const MIN_TERRACE_HEIGHT: f32 = 0.01;

/// A level ground plane at `height`, and a terrace under each house that stands higher.
pub fn under(houses: &[House], height: f32, found: &FoundHouse) -> (GroundPlane, Vec<Surface>) {
    let mut paved = Vec::new();
    for house in houses {
        let rooms = house.rooms().filter(|room| room.storey() == 0);
        let rooms = rooms.map(|room| Aabb::around(room.bounds().map(|corner| found.local(corner))));
        paved.extend(rooms.map(|room| (room, PAVED_FROM_WALLS)));
        paved.push((Aabb::around([found.local(house.entrance())]), PAVED_FROM_DOORS));
    }
    let paving = Paving::new(&paved);
    let cuts = houses.iter().flat_map(|house| house.terrain_cut());
    let holes = cuts.map(|ring| ring.iter().map(|corner| found.local(corner.extend(0.0).xzy()).xz()).collect());
    let paint = Box::new(move |at, footprint| paint::grass_and_paving(&paving, at, footprint));
    let terraces = houses.iter().filter_map(|&house| terrace(house, height, found));
    (GroundPlane { height, holes: holes.collect(), paint }, terraces.collect())
}

/// Makes a mesh of a height map, coloured like the level `ground`, and moves `ground` down below that mesh. Terrain
/// that would hide the subject from a camera in the direction `from` is lowered.
pub fn terrain_mesh(
    map: &HeightMap,
    ground: &mut GroundPlane,
    subject: Aabb,
    from: Bearing,
    found: &FoundHouse,
) -> Surface {
    let origin = found.cell.origin();
    let [xs, zs] = map.lattice((origin + subject.center().as_dvec3()).xz(), TERRAIN_PITCH, TERRAIN_REACH);
    let toward_eye = from.direction();
    let radius = subject.size().xz().length() / 2.0;
    let point = |x: f64, z: f64| {
        let point = found.local(DVec3::new(x, map.height(x, z), z));
        let in_front = (point - subject.center()).xz().dot(toward_eye.xz().normalize_or_zero()) - radius;
        let sightline = subject.center().y + 0.5 * in_front * toward_eye.y;
        if in_front > 0.0 { point.with_y(point.y.min(sightline)) } else { point }
    };
    let mut mesh = Mesh::default();
    for (&z, &x) in zs.iter().flat_map(|z| xs.iter().map(move |x| (z, x))) {
        let position = point(x, z);
        // Vertices lie farther apart away from the subject, so normals and colours are averaged more widely there.
        let gap = (TERRAIN_PITCH as f32).max(position.distance(subject.center()) / 30.0);
        let difference = |dx: f64, dz: f64| point(x + dx, z + dz) - point(x - dx, z - dz);
        let across = difference(gap.into(), 0.0);
        let down = difference(0.0, gap.into());
        let color = (ground.paint)(position.xz(), gap).extend(1.0);
        mesh.vertices.push(Vertex { color, ..Vertex::new(position, down.cross(across).normalize_or(Vec3::Y)) });
    }
    let width = xs.len() as u32;
    for first in (0..width * (zs.len() as u32 - 1)).filter(|first| (first + 1) % width > 0) {
        mesh.triangles.extend([[first, first + width, first + width + 1], [first, first + width + 1, first + 1]]);
    }
    ground.height = mesh.bounds().min.y - 1.0;
    Surface::new(mesh, RasterMaterial::plain(Vec3::ONE).into())
}

/// A plane of bare earth, to draw under a cellar.
pub fn bare_earth(height: f32) -> GroundPlane {
    GroundPlane { height, holes: Vec::new(), paint: Box::new(|at, _| paint::earth(at)) }
}

/// A platform under a house, with four banks that slope down to the ground. `None` if the house stands no higher than
/// the ground.
fn terrace(house: House, ground: f32, found: &FoundHouse) -> Option<Surface> {
    let drop = Some(found.local(house.origin()).y - ground).filter(|&drop| drop > MIN_TERRACE_HEIGHT)?;
    let to_house = house.rotation().inverse();
    let middles = house.solids().map(|solid| solid.center).chain([house.entrance()]);
    let lot =
        Aabb::around(middles.map(|point| (to_house * (point - house.origin())).as_vec3())).grown(PAVED_FROM_WALLS);
    let ring = |lot: Aabb, y: f32| {
        let place = |corner: Vec3| found.local(house.origin() + house.rotation() * corner.with_y(y).as_dvec3());
        [0, 4, 5, 1].map(|index| place(lot.corners()[index]))
    };
    let top = ring(lot, 0.0);
    let foot = ring(lot.grown(drop.min(PAVED_FROM_WALLS)), -drop);
    let banks = (0..4).map(|side| [top[side], foot[side], foot[(side + 1) % 4], top[(side + 1) % 4]]);
    let mut mesh = Mesh::default();
    for corners @ [a, b, c, _] in banks.chain([top]) {
        mesh.add_polygon(corners.map(|corner| Vertex::new(corner, (b - a).cross(c - a).normalize_or(Vec3::Y))));
    }
    Some(Surface::new(mesh, RasterMaterial::plain(EARTH).into()))
}
