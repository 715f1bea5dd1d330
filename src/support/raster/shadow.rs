//! Shadow maps: the depth of the scene as a light sees it.

use glam::{Vec3, Vec4Swizzles};

use super::camera::Camera;
use super::material::Alpha;
use super::scan;
use super::scene::{Scene, Surface};
use crate::support::parallel;

/// The number of rows that one thread fills at a time.
const BAND_HEIGHT: u32 = 64;

/// The nearness of the first surface along each ray of a camera that stands at a light. [`Camera::project`] defines
/// nearness.
pub struct ShadowMap {
    camera: Camera,
    nearness: Vec<f32>,
}

impl ShadowMap {
    /// Draws the scene. Light passes through blended materials, and through the gaps of alpha masks.
    pub fn new(scene: &Scene, camera: Camera) -> Self {
        let casts = |surface: &Surface, _, _| surface.material.alpha != Alpha::Blend;
        let triangles = scan::triangles(scene, &camera, casts);
        let size = camera.size();
        let mut nearness = vec![f32::NEG_INFINITY; size.element_product() as usize];
        let bands =
            nearness.chunks_mut((size.x * BAND_HEIGHT) as usize).zip(scan::bands(&triangles, size.y, BAND_HEIGHT));
        parallel::map(bands.enumerate(), |(band, (texels, indices))| {
            let top = band as u32 * BAND_HEIGHT;
            for triangle in indices.into_iter().map(|index| &triangles[index as usize]) {
                let is_solid = scene.material(triangle.face).alpha == Alpha::Opaque;
                triangle.cover(top..top + BAND_HEIGHT, size.x, |column, row, nearness| {
                    let texel = &mut texels[((row - top) * size.x + column) as usize];
                    if nearness > *texel && (is_solid || !scene.is_cut_out(triangle.face, &camera, column, row)) {
                        *texel = nearness;
                    }
                });
            }
        });
        Self { camera, nearness }
    }

    /// The share of the light that reaches a point, filtered over `WIDTH` by `WIDTH` texels. `None` if the point is off
    /// the map.
    #[inline]
    pub fn light<const WIDTH: i32>(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        // The point is moved along its normal, clear of every texel that is read, so that a face cannot shadow itself.
        let lift = self.camera.footprint(point) * 0.75 * (WIDTH + 1) as f32;
        let projected = self.camera.project(point + normal * lift);
        let size = self.camera.size().as_ivec2();
        let at = projected.xy() / projected.w;
        let point_nearness = projected.z / projected.w;
        if !(at.x >= 0.0 && at.y >= 0.0 && at.x < size.x as f32 && at.y < size.y as f32) {
            return None;
        }
        // `start` is the filter's first texel plus `WIDTH`. That keeps it positive, so that the cast rounds down.
        let start = at + WIDTH as f32 / 2.0;
        let corner = start.as_ivec2();
        let share = start - corner.as_vec2();
        let weight = |step, share: f32| match step {
            0 => 1.0 - share,
            _ if step == WIDTH => share,
            _ => 1.0,
        };
        let mut sum = 0.0;
        for down in 0..WIDTH + 1 {
            let row = (corner.y - WIDTH + down).max(0).min(size.y - 1) * size.x;
            for across in 0..WIDTH + 1 {
                let column = (corner.x - WIDTH + across).max(0).min(size.x - 1);
                if self.nearness[(row + column) as usize] <= point_nearness {
                    sum += weight(across, share.x) * weight(down, share.y);
                }
            }
        }
        Some(sum / (WIDTH * WIDTH) as f32)
    }
}
