//! What a light can see.

use glam::{Vec3, Vec4Swizzles};
use rayon::prelude::*;

use super::lens::Lens;
use super::material::Alpha;
use super::scan;
use super::scene::{Face, Scene, Surface};

/// Rows that one thread fills at a time.
const BAND: u32 = 64;

/// The nearness of the first thing along each of a lens's rays.
pub struct ShadowMap {
    lens: Lens,
    nearness: Vec<f32>,
}

impl ShadowMap {
    /// Light passes through whatever is blended, and through the gaps of cut-outs.
    pub fn new(scene: &Scene, lens: Lens, casts: impl Fn(&Surface, Face) -> bool + Sync) -> Self {
        let casts = |surface: &Surface, face, _| surface.material.alpha != Alpha::Blend && casts(surface, face);
        let (triangles, size) = (scan::triangles(scene, &lens, casts), lens.size());
        let mut nearness = vec![f32::NEG_INFINITY; size.element_product() as usize];
        let bands = nearness.par_chunks_mut((size.x * BAND) as usize).zip(scan::bands(&triangles, size.y, BAND));
        bands.enumerate().for_each(|(band, (texels, indices))| {
            let top = band as u32 * BAND;
            for triangle in indices.into_iter().map(|index| &triangles[index as usize]) {
                let is_solid = scene.material(triangle.face).alpha == Alpha::Opaque;
                triangle.cover(top..top + BAND, size.x, |column, row, nearness| {
                    let texel = &mut texels[((row - top) * size.x + column) as usize];
                    if nearness > *texel && (is_solid || !scene.is_cut_out(triangle.face, &lens, column, row)) {
                        *texel = nearness;
                    }
                });
            }
        });
        Self { lens, nearness }
    }

    /// The share of the light that reaches a point, blurred over `WIDTH` texels. `None` off the map.
    #[inline]
    pub fn light<const WIDTH: i32>(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        // Lifted clear of every texel that is read, so that a face cannot shade itself.
        let lift = self.lens.footprint(point) * 0.75 * (WIDTH + 1) as f32;
        let (seen, size) = (self.lens.project(point + normal * lift), self.lens.size().as_ivec2());
        let (at, own) = (seen.xy() / seen.w, seen.z / seen.w);
        if !(at.x >= 0.0 && at.y >= 0.0 && at.x < size.x as f32 && at.y < size.y as f32) {
            return None;
        }
        // Moved up by the width, so that a cast rounds down.
        let start = at + WIDTH as f32 / 2.0;
        let (corner, mut sum) = (start.as_ivec2(), 0.0);
        let share = start - corner.as_vec2();
        let weight = |step, share: f32| match step {
            0 => 1.0 - share,
            _ if step == WIDTH => share,
            _ => 1.0,
        };
        for down in 0..WIDTH + 1 {
            let row = (corner.y - WIDTH + down).max(0).min(size.y - 1) * size.x;
            for across in 0..WIDTH + 1 {
                if self.nearness[(row + (corner.x - WIDTH + across).max(0).min(size.x - 1)) as usize] <= own {
                    sum += weight(across, share.x) * weight(down, share.y);
                }
            }
        }
        Some(sum / (WIDTH * WIDTH) as f32)
    }
}
