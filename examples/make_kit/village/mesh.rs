//! Meshes as lists of convex faces, and the few shapes that every piece is built from.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::skin::{Material, Skin};

/// Metres within which two corners are the same point.
const WELD: f32 = 1e-4;
/// How much light a face that looks straight down keeps, in sRGB: baked sky shading.
const UNDERSIDE: f32 = 0.85;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// In sRGB.
    pub colour: Vec3,
}

#[derive(Clone)]
pub struct Face {
    pub material: Material,
    pub vertices: Vec<Vertex>,
}

/// A rectangle of an elevation.
#[derive(Clone, Copy)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const fn new(left: f32, bottom: f32, right: f32, top: f32) -> Self {
        Self { min: vec2(left, bottom), max: vec2(right, top) }
    }

    pub const fn centred(width: f32, bottom: f32, top: f32) -> Self {
        Self::new(-width / 2.0, bottom, width / 2.0, top)
    }

    /// Grown at the sides and the top, as a frame that stands on a sill or a floor.
    pub fn framed(self, by: f32) -> Self {
        Self { min: self.min - vec2(by, 0.0), max: self.max + by }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The corners at depth `z`, counter-clockwise seen from +Z.
    pub fn at(self, z: f32) -> [Vec3; 4] {
        let Self { min, max } = self;
        [min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|corner| corner.extend(z))
    }
}

/// The sides of a block. `Front` looks toward +Z.
#[derive(Clone, Copy)]
pub enum Side {
    Bottom,
    Right,
    Top,
    Left,
    Front,
    Back,
}

impl Side {
    pub const ALL: [Self; 6] = [Self::Bottom, Self::Right, Self::Top, Self::Left, Self::Front, Self::Back];
    pub const RING: [Self; 4] = [Self::Bottom, Self::Right, Self::Top, Self::Left];
    pub const ARCH: [Self; 3] = [Self::Right, Self::Top, Self::Left];
    pub const UPRIGHT: [Self; 4] = [Self::Right, Self::Left, Self::Front, Self::Back];
}

/// A point `(z, y)` of a section across X. Sections run up the front and down the back.
pub type Section = (f32, f32);

#[derive(Clone, Default)]
pub struct Mesh {
    pub faces: Vec<Face>,
}

impl Mesh {
    pub fn build(draw: impl FnOnce(&mut Self)) -> Self {
        let mut mesh = Self::default();
        draw(&mut mesh);
        mesh
    }

    /// A convex polygon, counter-clockwise seen from its front.
    pub fn face(&mut self, skin: Skin, corners: &[Vec3]) {
        let mut corners = corners.to_vec();
        corners.dedup_by(|a, b| a.distance(*b) < WELD);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        let colour = skin.colour * (1.0 + (1.0 - UNDERSIDE) * normal.y.min(0.0));
        let uvs = skin.unwrap(&corners, normal);
        let vertices = corners.iter().zip(uvs).map(|(&position, uv)| Vertex { position, normal, uv, colour }).collect();
        self.faces.push(Face { material: skin.material, vertices });
    }

    pub fn front(&mut self, skin: Skin, rect: Rect, z: f32) {
        self.face(skin, &rect.at(z));
    }

    pub fn back(&mut self, skin: Skin, rect: Rect, z: f32) {
        let [a, b, c, d] = rect.at(z);
        self.face(skin, &[b, a, d, c]);
    }

    /// Some sides of the box on `rect` between two depths.
    pub fn block(&mut self, skin: Skin, rect: Rect, [back, front]: [f32; 2], sides: &[Side]) {
        let ([a, b, c, d], [e, f, g, h]) = (rect.at(front), rect.at(back));
        for side in sides {
            let corners = match side {
                Side::Bottom => [e, f, b, a],
                Side::Right => [b, f, g, c],
                Side::Top => [d, c, g, h],
                Side::Left => [e, a, d, h],
                Side::Front => [a, b, c, d],
                Side::Back => [f, e, h, g],
            };
            self.face(skin, &corners);
        }
    }

    /// Joins two rectangles, side to side. Going inward it faces +Z, going outward -Z, and going
    /// back it lines a hole.
    pub fn loft(&mut self, skin: Skin, from: [Vec3; 4], to: [Vec3; 4], sides: &[Side]) {
        for &side in sides {
            let (i, j) = (side as usize, (side as usize + 1) % 4);
            self.face(skin, &[from[i], from[j], to[j], to[i]]);
        }
    }

    /// Draws an open section out along X.
    pub fn sweep(&mut self, skin: Skin, [left, right]: [f32; 2], section: &[Section]) {
        for pair in section.windows(2) {
            let point = |x: f32, i: usize| vec3(x, pair[i].1, pair[i].0);
            self.face(skin, &[point(left, 0), point(right, 0), point(right, 1), point(left, 1)]);
        }
    }

    /// Closes both ends of a convex sweep.
    pub fn caps(&mut self, skin: Skin, [left, right]: [f32; 2], section: &[Section]) {
        let end = |x: f32| section.iter().map(move |&(z, y)| vec3(x, y, z));
        self.face(skin, &end(left).collect::<Vec<_>>());
        self.face(skin, &end(right).rev().collect::<Vec<_>>());
    }

    /// A convex section drawn out along X and closed all round.
    pub fn prism(&mut self, skin: Skin, span: [f32; 2], section: &[Section]) {
        self.sweep(skin, span, &[section, &section[..1]].concat());
        self.caps(skin, span, section);
    }

    /// Turns a profile of `(distance to a side, height)` about the vertical through `foot`.
    /// One side looks toward +Z.
    pub fn lathe(&mut self, skin: Skin, foot: Vec3, sides: u8, profile: &[(f32, f32)]) {
        let step = TAU / f32::from(sides);
        let point = |side: u8, (reach, y): (f32, f32)| {
            let (sin, cos) = libm::sincosf((f32::from(side % sides) - 0.5) * step);
            let radius = reach / libm::cosf(step / 2.0);
            foot + vec3(sin * radius, y, cos * radius)
        };
        for pair in profile.windows(2) {
            for side in 0..sides {
                let (low, high) = (pair[0], pair[1]);
                self.face(skin, &[point(side, low), point(side + 1, low), point(side + 1, high), point(side, high)]);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.faces.extend_from_slice(&other.faces);
    }

    /// Moved and turned, never scaled.
    pub fn placed(mut self, placement: Affine3A) -> Self {
        for vertex in self.vertices_mut() {
            vertex.position = placement.transform_point3(vertex.position);
            vertex.normal = placement.transform_vector3(vertex.normal);
        }
        self
    }

    /// With normals shared between faces that meet, so that few faces look round.
    pub fn rounded(mut self) -> Self {
        let all: Vec<Vertex> = self.vertices_mut().map(|vertex| *vertex).collect();
        for vertex in self.vertices_mut() {
            let meeting = all.iter().filter(|other| other.position.distance(vertex.position) < WELD);
            vertex.normal = meeting.map(|other| other.normal).sum::<Vec3>().normalize();
        }
        self
    }

    /// With each vertex dimmed by a function of its position.
    pub fn shaded(mut self, light: impl Fn(Vec3) -> f32) -> Self {
        for vertex in self.vertices_mut() {
            vertex.colour *= light(vertex.position);
        }
        self
    }

    fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.faces.iter_mut().flat_map(|face| &mut face.vertices)
    }
}
