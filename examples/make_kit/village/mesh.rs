//! Meshes as lists of convex faces, and the few shapes that every piece is built from.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::skin::{Material, Skin};

/// Two corners within this many metres of each other are the same point.
const WELD: f32 = 1e-4;
/// The share of its sRGB colour that a face keeps if it looks straight down. This bakes in the shading of the sky.
const UNDERSIDE: f32 = 0.85;

#[derive(Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The vertex colour, in sRGB.
    pub colour: Vec3,
}

#[derive(Clone)]
pub struct Face {
    pub material: Material,
    pub vertices: Vec<Vertex>,
}

impl Face {
    /// Whether the rectangle round the face overlaps `rect`, as seen from the front.
    pub fn overlaps(&self, rect: Rect) -> bool {
        let corners = || self.vertices.iter().map(|vertex| vertex.position.truncate());
        corners().fold(Vec2::INFINITY, Vec2::min).cmplt(rect.max - WELD).all()
            && corners().fold(Vec2::NEG_INFINITY, Vec2::max).cmpgt(rect.min + WELD).all()
    }
}

/// A rectangle in the XY plane, as a piece is seen from the front.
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

    /// The rectangle grown at the sides and the top, like a frame that stands on a sill or a floor.
    pub fn framed(self, by: f32) -> Self {
        Self { min: self.min - vec2(by, 0.0), max: self.max + by }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn moved(self, x: f32) -> Self {
        Self { min: self.min + Vec2::X * x, max: self.max + Vec2::X * x }
    }

    /// The part of the rectangle that is inside `other`.
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The sides of the rectangle that do not lie on those of `outer`.
    pub fn sides_inside(self, outer: Self) -> Vec<Side> {
        let gaps =
            [self.min.y - outer.min.y, outer.max.x - self.max.x, outer.max.y - self.max.y, self.min.x - outer.min.x];
        Side::RING.into_iter().zip(gaps).filter(|&(_, gap)| gap > WELD).map(|(side, _)| side).collect()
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
    /// The four sides that surround a window.
    pub const RING: [Self; 4] = [Self::Bottom, Self::Right, Self::Top, Self::Left];
    /// The three sides that surround a door.
    pub const ARCH: [Self; 3] = [Self::Right, Self::Top, Self::Left];
    pub const UPRIGHT: [Self; 4] = [Self::Right, Self::Left, Self::Front, Self::Back];
}

/// A point `(z, y)` of a cross-section, which is swept along X. List a section's points up its front and down its back.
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

    /// Adds a convex polygon, whose corners run counter-clockwise when seen from its front.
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

    /// Adds the given sides of the box that `rect` makes between two depths.
    pub fn block(&mut self, skin: Skin, rect: Rect, [back, front]: [f32; 2], sides: &[Side]) {
        let [a, b, c, d] = rect.at(front);
        let [e, f, g, h] = rect.at(back);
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

    /// Joins two rectangles with a quad on each of the given sides. The quads face +Z if `to` lies inside `from`, and
    /// -Z if it lies outside. If `to` lies behind `from`, they line a hole.
    pub fn loft(&mut self, skin: Skin, from: [Vec3; 4], to: [Vec3; 4], sides: &[Side]) {
        for &side in sides {
            let i = side as usize;
            let j = (side as usize + 1) % 4;
            self.face(skin, &[from[i], from[j], to[j], to[i]]);
        }
    }

    /// Extrudes an open section along X.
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

    /// Extrudes a convex section along X, and closes it all round.
    pub fn prism(&mut self, skin: Skin, span: [f32; 2], section: &[Section]) {
        self.sweep(skin, span, &[section, &section[..1]].concat());
        self.caps(skin, span, section);
    }

    /// Revolves a profile of `(distance to a side, height)` about the vertical through `foot`. One side faces +Z.
    pub fn lathe(&mut self, skin: Skin, foot: Vec3, sides: u8, profile: &[(f32, f32)]) {
        let step = TAU / f32::from(sides);
        let point = |side: u8, (reach, y): (f32, f32)| {
            let (sin, cos) = libm::sincosf((f32::from(side % sides) - 0.5) * step);
            let radius = reach / libm::cosf(step / 2.0);
            foot + vec3(sin * radius, y, cos * radius)
        };
        for pair in profile.windows(2) {
            for side in 0..sides {
                let low = pair[0];
                let high = pair[1];
                self.face(skin, &[point(side, low), point(side + 1, low), point(side + 1, high), point(side, high)]);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.faces.extend_from_slice(&other.faces);
    }

    /// Returns the mesh moved and turned by `placement`, which must not scale it.
    pub fn placed(mut self, placement: Affine3A) -> Self {
        for vertex in self.vertices_mut() {
            vertex.position = placement.transform_point3(vertex.position);
            vertex.normal = placement.transform_vector3(vertex.normal);
        }
        self
    }

    /// Returns the mesh with its normals averaged wherever faces meet, so that a few faces look round.
    pub fn rounded(mut self) -> Self {
        let all: Vec<Vertex> = self.vertices_mut().map(|vertex| *vertex).collect();
        for vertex in self.vertices_mut() {
            let meeting = all.iter().filter(|other| other.position.distance(vertex.position) < WELD);
            vertex.normal = meeting.map(|other| other.normal).sum::<Vec3>().normalize();
        }
        self
    }

    /// Returns the mesh with each vertex's colour multiplied by `light` at its position.
    pub fn shaded(mut self, light: impl Fn(Vec3) -> f32) -> Self {
        for vertex in self.vertices_mut() {
            vertex.colour *= light(vertex.position);
        }
        self
    }

    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.faces.iter_mut().flat_map(|face| &mut face.vertices)
    }
}
