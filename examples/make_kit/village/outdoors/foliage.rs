//! Solid masses of leaves, as overlapping ellipsoids with few corners.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use crate::village::mesh::{Face, Mesh, Vertex};
use crate::village::paint::brush::ramp;
use crate::village::paint::noise::random;
use crate::village::skin::Skin;

/// The turn between one point of a Fibonacci sphere and the next, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// A lobe hides what lies within this share of its radii. Its flat faces lie inside its ellipsoid.
const HIDING: f32 = 0.86;

/// One ellipsoid of a crown.
#[derive(Clone, Copy)]
pub struct Lobe {
    pub centre: Vec3,
    pub radii: Vec3,
    /// The number of corners. A whole lobe has four fewer triangles than twice this.
    pub corners: usize,
}

impl Lobe {
    /// Makes a lobe from its centre, and its level and upright radii.
    pub const fn new(centre: [f32; 3], [wide, tall]: [f32; 2], corners: usize) -> Self {
        Self { centre: Vec3::from_array(centre), radii: vec3(wide, tall, wide), corners }
    }

    /// The lobe's triangles, but for those that lie under the ground. `seed` turns it and makes it lumpy.
    pub fn triangles(self, seed: i32) -> Vec<[Vec3; 3]> {
        let (directions, triangles) = sphere(self.corners, seed);
        let corner = |index: usize| {
            let point = self.centre + directions[index] * self.radii * (0.94 + 0.14 * random(index as i32, 1, seed));
            point.with_y(point.y.max(super::FOOT))
        };
        let all = triangles.iter().map(|triangle| triangle.map(corner));
        all.filter(|triangle| triangle.iter().any(|point| point.y > -0.05)).collect()
    }

    fn hides(self, point: Vec3) -> bool {
        ((point - self.centre) / self.radii).length() < HIDING
    }
}

/// Spreads `count` directions evenly, and returns them with the triangles of their convex hull.
fn sphere(count: usize, seed: i32) -> (Vec<Vec3>, Vec<[usize; 3]>) {
    let direction = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let level = Vec2::from_angle(index as f32 * GOLDEN_ANGLE + seed as f32) * (1.0 - y * y).sqrt();
        vec3(level.x, y, level.y)
    };
    let points: Vec<_> = (0..count).map(direction).collect();
    let mut triangles = Vec::new();
    for a in 0..count {
        for b in a + 1..count {
            for c in (a + 1..count).filter(|&c| c != b) {
                let normal = (points[b] - points[a]).cross(points[c] - points[a]);
                let mut others = (0..count).filter(|other| ![a, b, c].contains(other));
                if others.all(|other| normal.dot(points[other] - points[a]) < 0.0) {
                    triangles.push([a, b, c]);
                }
            }
        }
    }
    (points, triangles)
}

/// How a plant's leaves look.
#[derive(Clone, Copy)]
pub struct Foliage {
    pub skin: Skin,
    /// The metres that the skin's tile covers.
    pub span: f32,
    /// The sRGB vertex colours in shade and in sunlight.
    pub tints: [Vec3; 2],
}

impl Foliage {
    /// A leafy triangle. The tile is projected along the nearest axis, with its middle at `centre`. `shading` gives
    /// each corner's normal, and its share of sunlight.
    pub fn face(self, corners: [Vec3; 3], centre: Vec3, shading: impl Fn(Vec3) -> (Vec3, f32)) -> Face {
        let facing = (corners[1] - corners[0]).cross(corners[2] - corners[0]).abs();
        let vertices = corners.map(|position| {
            let offset = position - centre;
            let flat = [offset.zy(), offset.xz(), offset.xy()][facing.max_position()];
            let (normal, sunlight) = shading(position);
            let colour = self.tints[0].lerp(self.tints[1], sunlight);
            Vertex { position, normal, uv: self.skin.uv(flat / self.span + 0.5), colour }
        });
        Face { material: self.skin.material, vertices: vertices.to_vec() }
    }

    /// A crown of lobes, without the triangles that they hide from each other.
    pub fn crown(self, lobes: &[Lobe]) -> Mesh {
        let whole = enclosing(lobes, 0);
        let mut mesh = Mesh::default();
        for (index, lobe) in lobes.iter().enumerate() {
            let shading = |at: Vec3| {
                let in_lobe = ((at - lobe.centre) / lobe.radii).normalize();
                let in_crown = (at - whole.centre) / whole.radii;
                let exposure = 0.5 * in_lobe.y + 0.4 * in_crown.y + 0.6 * (in_crown.length() - 0.85);
                // The normal leans toward the sky, since light comes through real leaves.
                ((in_lobe + 0.5 * in_crown + 0.35 * Vec3::Y).normalize(), ramp(-0.75, 0.6, exposure))
            };
            for triangle in lobe.triangles(index as i32) {
                let others = || lobes.iter().enumerate().filter(|&(other, _)| other != index);
                if !triangle.iter().all(|&corner| others().any(|(_, other)| other.hides(corner))) {
                    mesh.faces.push(self.face(triangle, lobe.centre, shading));
                }
            }
        }
        mesh
    }

    /// One lobe with this many corners, which stands in for a whole crown.
    pub fn outline(self, lobes: &[Lobe], corners: usize) -> Mesh {
        let whole = enclosing(lobes, corners);
        let span = self.span.max(2.0 * whole.radii.max_element());
        Self { span, ..self }.crown(&[Lobe { radii: whole.radii * 0.97, ..whole }])
    }
}

/// The lobe that has the same bounding box as all of `lobes`.
fn enclosing(lobes: &[Lobe], corners: usize) -> Lobe {
    let min = lobes.iter().map(|lobe| lobe.centre - lobe.radii).fold(Vec3::INFINITY, Vec3::min);
    let max = lobes.iter().map(|lobe| lobe.centre + lobe.radii).fold(Vec3::NEG_INFINITY, Vec3::max);
    Lobe { centre: min.midpoint(max), radii: (max - min) / 2.0, corners }
}
