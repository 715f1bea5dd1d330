//! What a picture is drawn from: meshes with their materials, the ground and the sky.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::hit::Hit;
use super::material::{Alpha, RasterMaterial};
use super::sky::Sky;
use crate::format::shapes::{Aabb, encloses};
use crate::support::mesh::{Mesh, Vertex};

pub struct Scene {
    pub surfaces: Vec<Surface>,
    /// The part of the scene that gets the finest shadow maps.
    pub subject: Aabb,
    pub sky: Sky,
    pub ground: Option<GroundPlane>,

    /// A flat colour for the backs of opaque faces. This makes walls look solid where they are cut.
    pub back_color: Option<Vec3>,
}

/// A mesh with one material.
pub struct Surface {
    pub(super) mesh: Mesh,
    pub(super) material: Arc<RasterMaterial>,
    pub(super) bounds: Aabb,
}

/// A level plane that reaches to the horizon.
pub struct GroundPlane {
    pub height: f32,
    /// The areas where the plane hides nothing that is under it, as rings of x and z. The even-odd rule says what is
    /// inside them.
    pub holes: Vec<Vec<Vec2>>,
    /// Gives the ground's linear colour from a point's x and z, and from the width of a pixel there in metres.
    pub paint: Box<dyn Fn(Vec2, f32) -> Vec3 + Send + Sync>,
}

/// One triangle of a scene.
#[derive(Clone, Copy)]
pub struct Face {
    surface: u32,
    triangle: u32,
}

impl Surface {
    pub fn new(mesh: Mesh, material: Arc<RasterMaterial>) -> Self {
        Self { bounds: mesh.bounds(), mesh, material }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}

impl GroundPlane {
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
    /// A scene with no ground, whose subject is all of its surfaces.
    pub fn new(surfaces: Vec<Surface>, sky: Sky) -> Self {
        let mut scene = Self { surfaces, subject: Aabb::EMPTY, sky, ground: None, back_color: None };
        scene.subject = scene.bounds();
        scene
    }

    /// A scene with no light, for [`visit_fragments`](super::visit_fragments) and [`depths`](super::depths).
    pub fn unlit(surfaces: Vec<Surface>) -> Self {
        Self::new(surfaces, Sky::default())
    }

    pub fn bounds(&self) -> Aabb {
        self.surfaces.iter().map(|surface| surface.bounds).fold(Aabb::EMPTY, Aabb::union)
    }

    pub(super) fn material(&self, face: Face) -> &RasterMaterial {
        &self.surfaces[face.surface as usize].material
    }

    pub(super) fn corners(&self, face: Face) -> [&Vertex; 3] {
        let mesh = &self.surfaces[face.surface as usize].mesh;
        mesh.corners(mesh.triangles[face.triangle as usize])
    }

    #[inline]
    pub(super) fn hit(&self, face: Face, camera: &Camera, pixel: Vec2) -> Hit<'_> {
        Hit::new(self.corners(face), camera, pixel)
    }

    /// Whether a face has an alpha mask that discards this pixel.
    pub(super) fn is_cut_out(&self, face: Face, camera: &Camera, column: u32, row: u32) -> bool {
        let material = self.material(face);
        let pixel = Vec2::new(column as f32, row as f32) + 0.5;
        matches!(material.alpha, Alpha::Mask(cutoff) if material.color_at(&self.hit(face, camera, pixel)).w < cutoff)
    }
}
