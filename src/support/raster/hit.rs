//! The point of a triangle that a pixel shows, and the vertex attributes there.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3};

use super::camera::Camera;
use crate::support::mesh::Vertex;

/// The point where a pixel's ray meets a triangle.
pub struct Hit<'s> {
    pub corners: [&'s Vertex; 3],
    /// The point's barycentric weights.
    weights: Vec3,
    /// How much the weights change for a step of one pixel to the right, and of one pixel down.
    derivatives: [Vec3; 2],
}

impl<'s> Hit<'s> {
    /// Intersects the pixel's ray with the whole triangle. The result is therefore correct in perspective, and does not
    /// depend on how the triangle was clipped.
    #[inline]
    pub fn new(corners @ [a, b, c]: [&'s Vertex; 3], camera: &Camera, pixel: Vec2) -> Self {
        let ab = b.position - a.position;
        let ac = c.position - a.position;
        let area = ab.cross(ac);
        let weights_at = |pixel: Vec2| {
            let ray = camera.ray(pixel);
            let swept = (ray.origin - a.position).cross(ray.direction);
            let facing = -area.dot(ray.direction);
            let u = ac.dot(swept) / facing;
            let v = -ab.dot(swept) / facing;
            Vec3::new(1.0 - u - v, u, v)
        };
        let here = weights_at(pixel);
        // Snapping can give a thin triangle a pixel that is just outside it, where the weights can be huge.
        let inside = here.max(Vec3::splat(f32::MIN_POSITIVE)).min(Vec3::ONE);
        let derivatives = [weights_at(pixel + Vec2::X) - here, weights_at(pixel + Vec2::Y) - here];
        Self { corners, weights: inside / inside.element_sum(), derivatives }
    }

    /// Interpolates a vertex attribute at the point.
    pub fn interpolate<T: Add<Output = T> + Mul<f32, Output = T>>(&self, attribute: impl Fn(&Vertex) -> T) -> T {
        self.weighted_sum(self.weights, &attribute)
    }

    /// How much a vertex attribute changes for a step of one pixel to the right, and of one pixel down.
    pub fn derivatives_of(&self, attribute: impl Fn(&Vertex) -> Vec2) -> [Vec2; 2] {
        [self.weighted_sum(self.derivatives[0], &attribute), self.weighted_sum(self.derivatives[1], &attribute)]
    }

    fn weighted_sum<T: Add<Output = T> + Mul<f32, Output = T>>(
        &self,
        weights: Vec3,
        attribute: impl Fn(&Vertex) -> T,
    ) -> T {
        let [a, b, c] = self.corners;
        attribute(a) * weights.x + attribute(b) * weights.y + attribute(c) * weights.z
    }
}
