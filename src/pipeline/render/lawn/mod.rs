//! Ground for houses to stand on. A bake has no mesh for it, since the game supplies that: this is grass, with cobbles at the doors.

mod paint;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::stage::Found;
use crate::format::shapes::Aabb;
use crate::runtime::{HeightMap, House};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::raster::{Bearing, Ground, Material, Surface};
use paint::{EARTH, Paving};

/// Metres.
const PAVED_FROM_WALLS: f32 = 1.0;
const PAVED_FROM_DOORS: f32 = 7.5;
/// Metres between the corners of a height map's triangles near the subject, and to its edge.
const PITCH: f64 = 0.75;
const HORIZON: f64 = 3000.0;

/// The ground at `height`, and a terrace under each house that stands higher.
pub fn under(houses: &[House], height: f32, found: &Found) -> (Ground, Vec<Surface>) {
    let mut yards = Vec::new();
    for house in houses {
        let rooms = house.rooms().filter(|room| room.storey() == 0);
        let rooms = rooms.map(|room| Aabb::around(room.bounds().map(|corner| found.local(corner))));
        yards.extend(rooms.map(|room| (room, PAVED_FROM_WALLS)));
        yards.push((Aabb::around([found.local(house.entrance())]), PAVED_FROM_DOORS));
    }
    let paving = Paving::new(&yards);
    let cuts = houses.iter().flat_map(|house| house.terrain_cut());
    let holes = cuts.map(|ring| ring.iter().map(|corner| found.local(corner.extend(0.0).xzy()).xz()).collect());
    let paint = Box::new(move |at, footprint| paint::lawn(&paving, at, footprint));
    let terraces = houses.iter().filter_map(|&house| terrace(house, height, found));
    (Ground { height, holes: holes.collect(), paint }, terraces.collect())
}

/// A height map in the paint of a level `ground`, which is sunk out of its way. What would hide the subject from an eye
/// that looks `from` there is cut down.
pub fn drape(map: &HeightMap, ground: &mut Ground, subject: Aabb, from: Bearing, found: &Found) -> Surface {
    let origin = found.cell.origin();
    let [xs, zs] = map.lattice((origin + subject.center().as_dvec3()).xz(), PITCH, HORIZON);
    let (toward_eye, radius) = (from.direction(), subject.size().xz().length() / 2.0);
    let point = |x: f64, z: f64| {
        let point = found.local(DVec3::new(x, map.height(x, z), z));
        let before = (point - subject.center()).xz().dot(toward_eye.xz().normalize_or_zero()) - radius;
        let sightline = subject.center().y + 0.5 * before * toward_eye.y;
        if before > 0.0 { point.with_y(point.y.min(sightline)) } else { point }
    };
    let mut mesh = Mesh::default();
    for (&z, &x) in zs.iter().flat_map(|z| xs.iter().map(move |x| (z, x))) {
        let position = point(x, z);
        let gap = (PITCH as f32).max(position.distance(subject.center()) / 30.0);
        let [across, down] =
            [(f64::from(gap), 0.0), (0.0, gap.into())].map(|(dx, dz)| point(x + dx, z + dz) - point(x - dx, z - dz));
        let color = (ground.paint)(position.xz(), gap).extend(1.0);
        mesh.vertices.push(Vertex { color, ..Vertex::new(position, down.cross(across).normalize_or(Vec3::Y)) });
    }
    let width = xs.len() as u32;
    for first in (0..width * (zs.len() as u32 - 1)).filter(|first| (first + 1) % width > 0) {
        mesh.triangles.extend([[first, first + width, first + width + 1], [first, first + width + 1, first + 1]]);
    }
    ground.height = mesh.bounds().min.y - 1.0;
    Surface::new(mesh, Material::plain(Vec3::ONE).into())
}

/// What a cellar is dug into.
pub fn bare_earth(height: f32) -> Ground {
    Ground { height, holes: Vec::new(), paint: Box::new(|at, _| paint::earth(at)) }
}

/// Four banks that fall from the house's walls to the ground.
fn terrace(house: House, ground: f32, found: &Found) -> Option<Surface> {
    let drop = Some(found.local(house.origin()).y - ground).filter(|&drop| drop > 0.01)?;
    let inward = house.rotation().inverse();
    let middles = house.solids().map(|solid| solid.center).chain([house.entrance()]);
    let lot = Aabb::around(middles.map(|point| (inward * (point - house.origin())).as_vec3())).grown(PAVED_FROM_WALLS);
    let ring = |lot: Aabb, y: f32| {
        let place = |corner: Vec3| found.local(house.origin() + house.rotation() * corner.with_y(y).as_dvec3());
        [0, 4, 5, 1].map(|index| place(lot.corners()[index]))
    };
    let (top, foot) = (ring(lot, 0.0), ring(lot.grown(drop.min(PAVED_FROM_WALLS)), -drop));
    let banks = (0..4).map(|side| [top[side], foot[side], foot[(side + 1) % 4], top[(side + 1) % 4]]);
    let mut mesh = Mesh::default();
    for corners @ [a, b, c, _] in banks.chain([top]) {
        mesh.add_polygon(corners.map(|corner| Vertex::new(corner, (b - a).cross(c - a).normalize_or(Vec3::Y))));
    }
    Some(Surface::new(mesh, Material::plain(EARTH).into()))
}
