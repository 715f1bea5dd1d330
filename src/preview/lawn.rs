//! Ground for houses to stand on. A bake has no mesh for it, since the game supplies that: this is grass, with cobbles at the doors.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::stage::Found;
use crate::geometry::Aabb;
use crate::mesh::{Mesh, Vertex};
use crate::raster::{Bearing, Ground, Material, Surface};
use crate::runtime::{HeightMap, House};

/// Linear.
const GRASS: [Vec3; 2] = [Vec3::new(0.085, 0.14, 0.04), Vec3::new(0.2, 0.24, 0.07)];
const EARTH: Vec3 = Vec3::new(0.2, 0.165, 0.115);
const COBBLES: [Vec3; 2] = [Vec3::new(0.25, 0.235, 0.215), Vec3::new(0.39, 0.355, 0.3)];
/// Metres.
const COBBLE: f32 = 0.3;
const PAVED_FROM_WALLS: f32 = 1.0;
const PAVED_FROM_DOORS: f32 = 7.5;
/// Metres from the paving beyond which there is only grass.
const VERGE: f32 = 3.0;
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
    let paint = Box::new(move |at, footprint| paint(&paving, at, footprint));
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
    let paint = |at: Vec2, _| EARTH * (0.4 + 0.1 * noise(at) + 0.05 * noise(at * 5.0));
    Ground { height, holes: Vec::new(), paint: Box::new(paint) }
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

/// The distance to the nearest paving, for each square metre.
struct Paving {
    corner: IVec2,
    size: IVec2,
    distances: Vec<f32>,
}

impl Paving {
    /// Each yard is paved for so many metres round its box.
    fn new(yards: &[(Aabb, f32)]) -> Self {
        let range = |bounds: Aabb| (bounds.min.xz().floor().as_ivec2(), bounds.max.xz().ceil().as_ivec2());
        let reaches = || yards.iter().map(|&(bounds, reach)| bounds.grown(reach + VERGE));
        let (corner, end) = reaches().reduce(Aabb::union).map_or((IVec2::ZERO, IVec2::ZERO), range);
        let size = end - corner;
        let mut distances = vec![VERGE; size.element_product() as usize];
        for (&(bounds, reach), (low, high)) in yards.iter().zip(reaches().map(range)) {
            for point in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| IVec2::new(x, z))) {
                let distance = point.as_vec2().distance(point.as_vec2().max(bounds.min.xz()).min(bounds.max.xz()));
                let known = &mut distances[((point.y - corner.y) * size.x + point.x - corner.x) as usize];
                *known = known.min(distance - reach);
            }
        }
        Self { corner, size, distances }
    }

    fn distance(&self, at: Vec2) -> f32 {
        between(at, at - at.floor(), |point| {
            let point = point.saturating_sub(self.corner);
            let is_inside = point.cmpge(IVec2::ZERO).all() && point.cmplt(self.size).all();
            if is_inside { self.distances[(point.y * self.size.x + point.x) as usize] } else { VERGE }
        })
    }
}

fn paint(paving: &Paving, at: Vec2, footprint: f32) -> Vec3 {
    // From -0.5 to 0.5, and fading out before it is fine enough to shimmer.
    let ripple = |metres: f32| match 1.0 - footprint / metres {
        strength if strength > 0.0 => (noise(at / metres) - 0.5) * strength,
        _ => 0.0,
    };
    let fine = ripple(0.45) + ripple(0.11);
    let grass = GRASS[0].lerp(GRASS[1], 0.5 + 0.6 * ripple(23.0) + 0.4 * ripple(4.1)) * (1.0 + 0.3 * fine);
    let distance = paving.distance(at) + 1.2 * ripple(2.3) + 0.5 * fine;
    let soil = (EARTH * (1.0 + 0.2 * fine)).lerp(grass, (distance / 1.2).clamp(0.0, 1.0));
    if distance >= 0.0 {
        return soil;
    }
    soil.lerp(cobbles(at, footprint) * (1.0 + 0.25 * ripple(3.3)), (-distance / 0.7).min(1.0))
}

/// Rows of rounded stones.
fn cobbles(at: Vec2, footprint: f32) -> Vec3 {
    let row = (at.y / COBBLE).floor();
    let at = Vec2::new(at.x / (1.3 * COBBLE) + hash(IVec2::new(0, row as i32)), at.y / COBBLE);
    let off_middle = (((at - at.floor() - 0.5).abs() - 0.2).max(Vec2::ZERO)).length();
    let stone = COBBLES[0].lerp(COBBLES[1], hash(at.floor().as_ivec2()));
    let sharp = stone.lerp(EARTH * 0.7, ((off_middle - 0.2) / 0.1).clamp(0.0, 1.0));
    let mean = COBBLES[0].lerp(COBBLES[1], 0.5).lerp(EARTH * 0.7, 0.24);
    sharp.lerp(mean, (2.5 * footprint / COBBLE).min(1.0))
}

/// Blends the values at the four whole points round `at`.
fn between(at: Vec2, share: Vec2, value: impl Fn(IVec2) -> f32) -> f32 {
    let corner = at.floor().as_ivec2();
    let value = |x, y| value(corner.wrapping_add(IVec2::new(x, y)));
    let row = |y| value(0, y) * (1.0 - share.x) + value(1, y) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}

/// From 0 to 1, and smooth. It is turned, so that its grid does not line up with the houses'.
fn noise(at: Vec2) -> f32 {
    let at = Vec2::new(0.8, 0.6).rotate(at);
    let share = at - at.floor();
    between(at, share * share * (3.0 - 2.0 * share), hash)
}

fn hash(point: IVec2) -> f32 {
    let mixed = (point.x as u32).wrapping_mul(0x9e37_79b1) ^ (point.y as u32).wrapping_mul(0x85eb_ca77);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}
