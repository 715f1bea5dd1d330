//! What is drawn, and the point of it that a pixel shows.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::lens::Lens;
use super::light::{Lamp, Sky};
use super::material::{Alpha, Material};
use crate::format::shapes::{Aabb, encloses};
use crate::support::mesh::{Mesh, Vertex};

pub struct Scene {
    pub surfaces: Vec<Surface>,
    /// Where shadows are finest.
    pub subject: Aabb,
    pub sky: Sky,
    pub ground: Option<Ground>,
    pub lamps: Vec<Lamp>,
    /// A flat colour for the backs of opaque faces. It makes walls look solid where they are cut.
    pub backs: Option<Vec3>,
}

pub struct Surface {
    pub(super) mesh: Mesh,
    pub(super) material: Arc<Material>,
    pub(super) bounds: Aabb,
    pub(super) is_ghost: bool,
}

/// A level plane out to the horizon.
pub struct Ground {
    pub height: f32,
    /// Rings of x and z, by the even-odd rule.
    pub holes: Vec<Vec<Vec2>>,
    /// The linear colour at x and z, for a pixel that is so many metres across.
    pub paint: Box<dyn Fn(Vec2, f32) -> Vec3 + Send + Sync>,
}

/// One triangle of a scene.
#[derive(Clone, Copy)]
pub struct Face {
    surface: u32,
    triangle: u32,
}

/// A point on a face.
pub struct Hit<'s> {
    pub corners: [&'s Vertex; 3],
    weights: Vec3,
    /// How the weights change for a pixel across and a pixel down.
    slopes: [Vec3; 2],
}

impl Surface {
    pub fn new(mesh: Mesh, material: Arc<Material>) -> Self {
        Self { bounds: mesh.bounds(), mesh, material, is_ghost: false }
    }

    /// Unseen, and in the way of lamps alone: the part of a room that was cut away.
    pub fn ghost(self) -> Self {
        Self { is_ghost: true, ..self }
    }
}

impl Ground {
    pub(super) fn has_hole_at(&self, point: Vec2) -> bool {
        encloses(&self.holes, point.as_dvec2())
    }
}

impl Face {
    pub fn new(surface: usize, triangle: usize) -> Self {
        Self { surface: surface as u32, triangle: triangle as u32 }
    }

    pub fn surface(self) -> usize {
        self.surface as usize
    }
}

impl Scene {
    /// With no ground and no lamps, and all of it the subject.
    pub fn new(surfaces: Vec<Surface>, sky: Sky) -> Self {
        let mut scene = Self { surfaces, subject: Aabb::EMPTY, sky, ground: None, lamps: Vec::new(), backs: None };
        scene.subject = scene.bounds();
        scene
    }

    /// For a survey.
    pub fn unlit(surfaces: Vec<Surface>) -> Self {
        Self::new(surfaces, Sky::default())
    }

    pub fn bounds(&self) -> Aabb {
        let seen = self.surfaces.iter().filter(|surface| !surface.is_ghost);
        seen.map(|surface| surface.bounds).fold(Aabb::EMPTY, Aabb::union)
    }

    pub(super) fn material(&self, face: Face) -> &Material {
        &self.surfaces[face.surface as usize].material
    }

    pub(super) fn corners(&self, face: Face) -> [&Vertex; 3] {
        let mesh = &self.surfaces[face.surface as usize].mesh;
        mesh.corners(mesh.triangles[face.triangle as usize])
    }

    /// Found along the pixel's ray, so it is right in perspective, and however the face was clipped.
    #[inline]
    pub(super) fn hit(&self, face: Face, lens: &Lens, pixel: Vec2) -> Hit<'_> {
        let corners @ [a, b, c] = self.corners(face);
        let (ab, ac) = (b.position - a.position, c.position - a.position);
        let area = ab.cross(ac);
        let weights = |pixel: Vec2| {
            let ray = lens.ray(pixel);
            let (swept, facing) = ((ray.origin - a.position).cross(ray.direction), -area.dot(ray.direction));
            let (u, v) = (ac.dot(swept) / facing, -ab.dot(swept) / facing);
            Vec3::new(1.0 - u - v, u, v)
        };
        let here = weights(pixel);
        // Snapping can give a sliver a pixel that is just off it, where the weights run wild.
        let inside = here.max(Vec3::splat(f32::MIN_POSITIVE)).min(Vec3::ONE);
        let slopes = [weights(pixel + Vec2::X) - here, weights(pixel + Vec2::Y) - here];
        Hit { corners, weights: inside / inside.element_sum(), slopes }
    }

    /// Whether a cut-out leaves a gap at a pixel.
    pub(super) fn is_cut_out(&self, face: Face, lens: &Lens, column: u32, row: u32) -> bool {
        let (material, pixel) = (self.material(face), Vec2::new(column as f32, row as f32) + 0.5);
        matches!(material.alpha, Alpha::Mask(cutoff) if material.color_at(&self.hit(face, lens, pixel)).w < cutoff)
    }
}

impl Hit<'_> {
    pub fn blend<T: Add<Output = T> + Mul<f32, Output = T>>(&self, of: impl Fn(&Vertex) -> T) -> T {
        self.weigh(self.weights, &of)
    }

    /// How a value changes for a pixel across and a pixel down.
    pub fn steps(&self, of: impl Fn(&Vertex) -> Vec2) -> [Vec2; 2] {
        [self.weigh(self.slopes[0], &of), self.weigh(self.slopes[1], &of)]
    }

    fn weigh<T: Add<Output = T> + Mul<f32, Output = T>>(&self, weights: Vec3, of: impl Fn(&Vertex) -> T) -> T {
        of(self.corners[0]) * weights.x + of(self.corners[1]) * weights.y + of(self.corners[2]) * weights.z
    }
}
