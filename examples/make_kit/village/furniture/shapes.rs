//! The shapes that furniture needs besides those in `mesh.rs`.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::village::mesh::{Mesh, Rect, Section, Side};
use crate::village::skin::Skin;

/// The visible sides of a block that stands on the floor.
pub const NO_BOTTOM: [Side; 5] = [Side::Right, Side::Top, Side::Left, Side::Front, Side::Back];
/// The visible sides of a block that is set against a wall.
pub const NO_BACK: [Side; 5] = [Side::Bottom, Side::Right, Side::Top, Side::Left, Side::Front];
/// The visible sides of a block between two uprights.
pub const NO_ENDS: [Side; 4] = [Side::Bottom, Side::Top, Side::Front, Side::Back];

/// The two ends of a span of this size that is centred on zero.
pub fn across(size: f32) -> [f32; 2] {
    [-size / 2.0, size / 2.0]
}

/// The corners of a level rectangle about the origin, counter-clockwise from above.
pub fn corners(width: f32, depth: f32, y: f32) -> [Vec3; 4] {
    [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)].map(|(x, z)| vec3(x * width, y, z * depth))
}

/// The corners of a level polygon, counter-clockwise from above. One side looks toward +Z.
pub fn ring(centre: Vec3, sides: u8, radius: f32) -> Vec<Vec3> {
    let corner = |side: u8| {
        let (sin, cos) = libm::sincosf((f32::from(side) - 0.5) * TAU / f32::from(sides));
        centre + vec3(sin, 0.0, cos) * radius
    };
    (0..sides).map(corner).collect()
}

impl Mesh {
    /// Adds a face with explicit UVs. Each pin is a corner and its place on the tile, from 0 to 1.
    pub fn pinned(&mut self, skin: Skin, pins: &[(Vec3, Vec2)]) {
        let mut pins = pins.to_vec();
        pins.dedup_by_key(|pin| pin.0);
        self.face(skin, &pins.iter().map(|pin| pin.0).collect::<Vec<_>>());
        let face = self.faces.last_mut().expect("a face was just added");
        for (vertex, (_, share)) in face.vertices.iter_mut().zip(pins) {
            vertex.uv = skin.uv(share);
        }
    }

    /// Joins each ring to the next, with the tile wrapped once round them all.
    pub fn tube(&mut self, skin: Skin, rings: &[impl AsRef<[Vec3]>]) {
        let sides = rings[0].as_ref().len();
        let point = |level: usize, side: usize| rings[level].as_ref()[side % sides];
        let climbed = |level: usize| (0..level).map(|below| point(below, 0).distance(point(below + 1, 0))).sum::<f32>();
        let pin = |level, side| {
            (point(level, side), vec2(side as f32 / sides as f32, climbed(level) / climbed(rings.len() - 1)))
        };
        for low in 0..rings.len() - 1 {
            for side in 0..sides {
                self.pinned(skin, &[pin(low, side), pin(low, side + 1), pin(low + 1, side + 1), pin(low + 1, side)]);
            }
        }
    }

    /// Adds a smooth body that is open at both ends, by revolving a profile of `(radius, height)` about the vertical
    /// through `foot`.
    pub fn turned(&mut self, skin: Skin, foot: Vec3, sides: u8, profile: &[(f32, f32)]) {
        let rings: Vec<_> = profile.iter().map(|&(radius, y)| ring(foot + Vec3::Y * y, sides, radius)).collect();
        self.add(&Self::build(|body| body.tube(skin, &rings)).rounded());
    }

    /// Adds a [`turned`](Self::turned) body with a flat top.
    pub fn vessel(&mut self, [body, top]: [Skin; 2], foot: Vec3, sides: u8, profile: &[(f32, f32)]) {
        self.turned(body, foot, sides, profile);
        let (radius, y) = profile[profile.len() - 1];
        self.face(top, &ring(foot + Vec3::Y * y, sides, radius));
    }

    /// Adds a leg with open ends. The ends are level, so that the leg can lean and still meet the floor.
    pub fn leg(&mut self, skin: Skin, [foot, head]: [Vec3; 2], sides: u8, radii: [f32; 2]) {
        self.skirt(skin, [ring(foot, sides, radii[0]), ring(head, sides, radii[1])]);
    }

    /// Joins a ring to the ring above it, with the skin laid separately on each side.
    pub fn skirt(&mut self, skin: Skin, [low, high]: [impl AsRef<[Vec3]>; 2]) {
        let low = low.as_ref();
        let high = high.as_ref();
        for side in 0..low.len() {
            let next = (side + 1) % low.len();
            self.face(skin, &[low[side], low[next], high[next], high[side]]);
        }
    }

    /// Adds a square leg with a closed top.
    pub fn post(&mut self, skin: Skin, foot: Vec3, height: f32, radius: f32) {
        let head = foot + Vec3::Y * height;
        self.leg(skin, [foot, head], 4, [radius; 2]);
        self.face(skin, &ring(head, 4, radius));
    }

    /// Adds a closed bar between any two points.
    pub fn rod(&mut self, [side, end]: [Skin; 2], [from, to]: [Vec3; 2], sides: u8, radius: f32) {
        let head = Vec3::Y * from.distance(to);
        let mut bar = Self::build(|bar| bar.leg(side, [Vec3::ZERO, head], sides, [radius; 2]));
        bar.face(end, &ring(head, sides, radius));
        bar.floor(end, &ring(Vec3::ZERO, sides, radius));
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        self.add(&bar.placed(Affine3A::from_rotation_translation(turn, from)));
    }

    /// Closes a ring from below.
    pub fn floor(&mut self, skin: Skin, ring: &[Vec3]) {
        self.face(skin, &ring.iter().rev().copied().collect::<Vec<_>>());
    }

    /// Adds a closed, level board that is centred on the Y axis, with a separate skin on top.
    pub fn board(&mut self, [top, edge]: [Skin; 2], [width, depth]: [f32; 2], [low, high]: [f32; 2]) {
        let rect = Rect::centred(width, low, high);
        self.block(top, rect, across(depth), &[Side::Top]);
        self.block(edge, rect, across(depth), &Side::UPRIGHT);
        self.block(edge, rect, across(depth), &[Side::Bottom]);
    }

    /// Adds the four walls of a box, with a separate skin in front.
    pub fn carcass(&mut self, [front, rest]: [Skin; 2], rect: Rect, depths: [f32; 2]) {
        self.block(front, rect, depths, &[Side::Front]);
        self.block(rest, rect, depths, &[Side::Left, Side::Right, Side::Back]);
    }

    /// Sweeps a section along X with smooth normals, and lays the tile once over the whole section.
    pub fn drape(&mut self, skin: Skin, [left, right]: [f32; 2], section: &[Section]) {
        let covered =
            |to: usize| section[..=to].windows(2).map(|pair| Vec2::from(pair[0]).distance(pair[1].into())).sum::<f32>();
        let pin =
            |x, u, i: usize| (vec3(x, section[i].1, section[i].0), vec2(u, covered(i) / covered(section.len() - 1)));
        let mut cloth = Self::default();
        for i in 1..section.len() {
            cloth.pinned(skin, &[pin(left, 0.0, i - 1), pin(right, 1.0, i - 1), pin(right, 1.0, i), pin(left, 0.0, i)]);
        }
        self.add(&cloth.rounded());
    }

    /// Adds a soft pad that is open underneath, with the tile projected from above.
    pub fn cushion(&mut self, skin: Skin, foot: Vec3, size: Vec3) {
        let inset = size.y * 1.5;
        let low = corners(size.x, size.z, 0.0);
        let high = corners(size.x - inset, size.z - inset, size.y);
        let pin = |at: Vec3| (foot + at, vec2(0.5 + at.x / size.x, 0.5 - at.z / size.z));
        let mut pad = Self::build(|pad| pad.pinned(skin, &high.map(pin)));
        for i in 0..4 {
            pad.pinned(skin, &[low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]].map(pin));
        }
        self.add(&pad.rounded());
    }

    pub fn moved(self, by: Vec3) -> Self {
        self.placed(Affine3A::from_translation(by))
    }

    /// Returns the mesh turned about the Y axis, counter-clockwise from above.
    pub fn spun(self, degrees: f32) -> Self {
        self.placed(Affine3A::from_rotation_y(degrees.to_radians()))
    }

    /// Returns the mesh turned about the X axis. At 90 degrees its top faces +Z.
    pub fn tipped(self, degrees: f32) -> Self {
        self.placed(Affine3A::from_rotation_x(degrees.to_radians()))
    }

    /// Returns the mesh moved so that the middle of its base is at the origin.
    pub fn grounded(self) -> Self {
        let [min, max] = self.bounds();
        self.moved(-min.midpoint(max).with_y(min.y))
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        let points = || self.faces.iter().flat_map(|face| &face.vertices).map(|vertex| vertex.position);
        [points().fold(Vec3::INFINITY, Vec3::min), points().fold(Vec3::NEG_INFINITY, Vec3::max)]
    }
}
