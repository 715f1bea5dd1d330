//! The light that comes to one pixel from one face, or from the ground or the sky.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::camera::{Camera, Ray};
use super::light::Lighting;
use super::material::Alpha;
use super::scan::Triangle;
use super::scene::{GroundPlane, Scene};
use crate::support::mesh::area_vector;

/// The share of light that glass reflects when it is seen head on. This is twice the figure for one surface, since a
/// pane has two.
const GLASS_REFLECTANCE: f32 = 0.08;

/// Computes colours for one picture of a scene.
pub struct Shader<'a> {
    pub scene: &'a Scene,
    pub camera: &'a Camera,
    pub lighting: &'a Lighting,
    /// Whether the sky and the ground are drawn. If they are not, the background is black.
    pub has_backdrop: bool,
}

impl Shader<'_> {
    /// A triangle's colour at a pixel, as linear RGBA with premultiplied alpha.
    pub fn face(&self, triangle: &Triangle, pixel: Vec2) -> Vec4 {
        let material = self.scene.material(triangle.face);
        if let Some(color) = self.scene.back_color.filter(|_| triangle.is_back && material.alpha == Alpha::Opaque) {
            return color.extend(1.0);
        }
        let hit = self.scene.hit(triangle.face, self.camera, pixel);
        let ray = self.camera.ray(pixel);
        let side = if triangle.is_back { -1.0 } else { 1.0 };
        let face_normal = area_vector(hit.corners).normalize_or(Vec3::Y) * side;
        let normal = (hit.interpolate(|vertex| vertex.normal) * side).normalize_or(face_normal);
        let point = hit.interpolate(|vertex| vertex.position);
        let color = material.color_at(&hit);
        let alpha = if material.alpha == Alpha::Blend { color.w.clamp(0.0, 1.0) } else { 1.0 };
        let baked = material.baked.as_ref().map(|baked| baked.at(hit.interpolate(|vertex| vertex.light_uv)));
        let mut light =
            color.truncate() * self.lighting.at(point, face_normal, normal, baked) + material.emission_at(&hit);
        if material.gloss > 0.0 {
            let view = ray.direction.normalize();
            let glancing = 1.0 - view.dot(normal).abs();
            // This is Schlick's approximation.
            let fresnel = GLASS_REFLECTANCE
                + (1.0 - GLASS_REFLECTANCE) * glancing * (glancing * glancing) * (glancing * glancing);
            light += self.scene.sky.color(view.reflect(normal)) * fresnel * material.gloss;
        }
        (self.hazed(light, point, ray) * alpha).extend(alpha)
    }

    /// The linear colour of the ground or the sky, at a pixel that shows no triangle.
    pub fn backdrop(&self, pixel: Vec2) -> Vec3 {
        let ray = self.camera.ray(pixel);
        let Some((ground, point, _)) = self.ground_along(ray) else {
            return self.scene.sky.color(ray.direction.normalize());
        };
        // A pixel stretches along the ground as the view grows flatter.
        let footprint = self.camera.footprint(point) / (-ray.direction.y).sqrt();
        self.hazed((ground.paint)(point.xz(), footprint) * self.lighting.at(point, Vec3::Y, Vec3::Y, None), point, ray)
    }

    /// Whether the ground hides a surface that has this nearness at this pixel.
    pub fn is_under_ground(&self, pixel: Vec2, nearness: f32) -> bool {
        self.ground_along(self.camera.ray(pixel))
            .is_some_and(|(ground, point, depth)| depth * nearness < 1.0 && !ground.has_hole_at(point.xz()))
    }

    /// The ground, the point where a ray meets it, and that point's depth. `None` if the ray meets no ground.
    fn ground_along(&self, ray: Ray) -> Option<(&GroundPlane, Vec3, f32)> {
        let ground = self.scene.ground.as_ref()?;
        let depth = (ground.height - ray.origin.y) / ray.direction.y;
        (ray.direction.y < -f32::EPSILON && depth > 0.0).then(|| (ground, ray.origin + ray.direction * depth, depth))
    }

    /// Fades the light from a point toward the horizon's colour, the more so the farther away the point is.
    fn hazed(&self, light: Vec3, point: Vec3, ray: Ray) -> Vec3 {
        let sky = &self.scene.sky;
        let thickness = point.distance_squared(ray.origin) / (sky.visibility * sky.visibility);
        sky.horizon.lerp(light, 1.0 / (1.0 + thickness))
    }
}
