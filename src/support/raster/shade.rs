//! The light that comes to one pixel from one face, or from the ground or the sky.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::lens::{Lens, Ray};
use super::light::Lighting;
use super::material::Alpha;
use super::scan::Triangle;
use super::scene::{Ground, Scene};
use crate::support::mesh::area_vector;

/// The share of light that glass mirrors, seen square on. Twice the true figure, as a window has two faces.
const MIRRORED: f32 = 0.08;

pub struct Shader<'a> {
    pub scene: &'a Scene,
    pub lens: &'a Lens,
    pub lighting: &'a Lighting,
    /// Else the sky and the ground are black.
    pub has_backdrop: bool,
}

impl Shader<'_> {
    /// Linear, and already multiplied by its alpha.
    pub fn face(&self, triangle: &Triangle, pixel: Vec2) -> Vec4 {
        let material = self.scene.material(triangle.face);
        if let Some(color) = self.scene.backs.filter(|_| triangle.is_back && material.alpha == Alpha::Opaque) {
            return color.extend(1.0);
        }
        let (hit, ray) = (self.scene.hit(triangle.face, self.lens, pixel), self.lens.ray(pixel));
        let side = if triangle.is_back { -1.0 } else { 1.0 };
        let flat = area_vector(hit.corners).normalize_or(Vec3::Y) * side;
        let normal = (hit.blend(|vertex| vertex.normal) * side).normalize_or(flat);
        let (point, color) = (hit.blend(|vertex| vertex.position), material.color_at(&hit));
        let alpha = if material.alpha == Alpha::Blend { color.w.clamp(0.0, 1.0) } else { 1.0 };
        let mut light = color.truncate() * self.lighting.at(point, flat, normal) + material.emission_at(&hit);
        if material.gloss > 0.0 {
            let view = ray.direction.normalize();
            let glancing = 1.0 - view.dot(normal).abs();
            let fresnel = MIRRORED + (1.0 - MIRRORED) * glancing * (glancing * glancing) * (glancing * glancing);
            light += self.scene.sky.color(view.reflect(normal)) * fresnel * material.gloss;
        }
        (self.hazed(light, point, ray) * alpha).extend(alpha)
    }

    pub fn backdrop(&self, pixel: Vec2) -> Vec3 {
        let ray = self.lens.ray(pixel);
        let Some((ground, point, _)) = self.ground_along(ray) else {
            return self.scene.sky.color(ray.direction.normalize());
        };
        // A pixel stretches along the ground as the view grows flatter.
        let footprint = self.lens.footprint(point) / (-ray.direction.y).sqrt();
        self.hazed((ground.paint)(point.xz(), footprint) * self.lighting.at(point, Vec3::Y, Vec3::Y), point, ray)
    }

    /// Whether the ground is in front of what has this nearness.
    pub fn is_buried(&self, pixel: Vec2, nearness: f32) -> bool {
        self.ground_along(self.lens.ray(pixel))
            .is_some_and(|(ground, point, depth)| depth * nearness < 1.0 && !ground.has_hole_at(point.xz()))
    }

    /// With the point that the ray meets, and its depth.
    fn ground_along(&self, ray: Ray) -> Option<(&Ground, Vec3, f32)> {
        let ground = self.scene.ground.as_ref()?;
        let depth = (ground.height - ray.origin.y) / ray.direction.y;
        (ray.direction.y < -f32::EPSILON && depth > 0.0).then(|| (ground, ray.origin + ray.direction * depth, depth))
    }

    fn hazed(&self, light: Vec3, point: Vec3, ray: Ray) -> Vec3 {
        let sky = &self.scene.sky;
        let thickness = point.distance_squared(ray.origin) / (sky.visibility * sky.visibility);
        sky.horizon.lerp(light, 1.0 / (1.0 + thickness))
    }
}
