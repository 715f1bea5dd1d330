//! Finds what each sample of the picture sees, and averages the samples of each pixel.
//!
//! Threads take whole bands of rows and share nothing that changes, so the picture does not depend on the number of
//! threads.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::camera::Camera;
use super::material::Alpha;
use super::scan::{self, Triangle};
use super::shade::Shader;
use crate::support::parallel;

/// The number of samples along each side of a pixel.
pub const GRID: u32 = 3;
const SAMPLES: usize = (GRID * GRID) as usize;
/// The height of a band, in rows of pixels.
const BAND_HEIGHT: u32 = 4;

/// What a sample sees.
#[derive(Clone, Copy)]
struct Sample {
    /// An index into the triangles in view, or `None` if the sample sees the backdrop.
    triangle: Option<u32>,
    nearness: f32,
}

const BACKDROP: Sample = Sample { triangle: None, nearness: 0.0 };
/// The factor on the nearness of a back face in a cut-away. Some kits model each face twice, back to back, and the front one
/// must win.
const SECTION_BIAS: f32 = 0.9997;

/// One sample of a blended triangle that is in front of the nearest solid surface.
struct BlendedSample {
    /// The pixel's index in its band.
    pixel: u32,
    /// The sample's index in its pixel.
    sample: u32,
    triangle: u32,
    nearness: f32,
}

/// The rows of the picture that one thread draws at a time.
struct Band<'a> {
    shader: &'a Shader<'a>,
    /// The picture's camera, at the resolution that has one pixel for each sample.
    sample_camera: Camera,
    triangles: &'a [Triangle],
    /// The band's rows, counted in samples.
    rows: Range<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    /// The mean linear light of the pixel's samples.
    pub light: Vec3,
    /// A bit for each sample that sees a face.
    pub covered: u16,
}

/// Draws every pixel of the shader's camera, and returns them in row-major order.
pub fn draw(shader: &Shader) -> Vec<Pixel> {
    let scene = shader.scene;
    let size = shader.camera.size();
    let sample_camera = shader.camera.supersampled(GRID);
    let triangles = scan::triangles(scene, &sample_camera, |surface, _, is_back| {
        let material = &surface.material;
        let shows_back = material.is_double_sided || (scene.back_color.is_some() && material.alpha == Alpha::Opaque);
        shows_back || !is_back
    });
    let mut pixels = vec![Pixel::default(); size.element_product() as usize];
    let bands = scan::bands(&triangles, sample_camera.size().y, BAND_HEIGHT * GRID);
    let pixel_bands = pixels.chunks_mut((size.x * BAND_HEIGHT) as usize);
    parallel::map(pixel_bands.zip(bands).enumerate(), |(index, (pixels, indices))| {
        let top = index as u32 * BAND_HEIGHT * GRID;
        let band = Band {
            shader,
            sample_camera,
            triangles: &triangles,
            rows: top..(top + BAND_HEIGHT * GRID).min(sample_camera.size().y),
        };
        let is_blended = |&index: &u32| scene.material(triangles[index as usize].face).alpha == Alpha::Blend;
        let (blended, solid): (Vec<u32>, Vec<u32>) = indices.into_iter().partition(is_blended);
        let samples = band.nearest(&solid);
        band.resolve(&samples, &band.blended_samples(&blended, &samples), pixels);
    });
    pixels
}

/// The position of the sample in this column and row, measured in pixels.
fn position(column: u32, row: u32) -> Vec2 {
    (Vec2::new(column as f32, row as f32) + 0.5) / GRID as f32
}

impl Band<'_> {
    #[inline]
    fn index(&self, column: u32, row: u32) -> usize {
        ((row - self.rows.start) * self.sample_camera.size().x + column) as usize
    }

    /// Runs the depth test: finds, for each sample, the nearest of the triangles that have these indices.
    fn nearest(&self, indices: &[u32]) -> Vec<Sample> {
        let scene = self.shader.scene;
        let width = self.sample_camera.size().x;
        let mut samples = vec![BACKDROP; self.rows.len() * width as usize];
        for &index in indices {
            let triangle = &self.triangles[index as usize];
            let is_solid = scene.material(triangle.face).alpha == Alpha::Opaque;
            let lowest = scene.corners(triangle.face).iter().map(|corner| corner.position.y).fold(f32::MAX, f32::min);
            let is_above_ground = scene.ground.as_ref().is_none_or(|ground| lowest >= ground.height);
            let bias = if triangle.is_back && scene.back_color.is_some() { SECTION_BIAS } else { 1.0 };
            triangle.cover(self.rows.clone(), width, |column, row, nearness| {
                let nearness = nearness * bias;
                let sample = &mut samples[self.index(column, row)];
                if nearness > sample.nearness
                    && (is_above_ground || !self.shader.is_under_ground(position(column, row), nearness))
                    && (is_solid || !scene.is_cut_out(triangle.face, &self.sample_camera, column, row))
                {
                    *sample = Sample { triangle: Some(index), nearness };
                }
            });
        }
        samples
    }

    /// The visible samples of the blended triangles that have these indices, sorted by pixel and then from far to near.
    /// Sorting samples instead of triangles is correct even where panes cross.
    fn blended_samples(&self, indices: &[u32], samples: &[Sample]) -> Vec<BlendedSample> {
        let width = self.sample_camera.size().x;
        let mut blended_samples = Vec::new();
        for &triangle in indices {
            self.triangles[triangle as usize].cover(self.rows.clone(), width, |column, row, nearness| {
                if nearness > samples[self.index(column, row)].nearness
                    && !self.shader.is_under_ground(position(column, row), nearness)
                {
                    let pixel = (row - self.rows.start) / GRID * (width / GRID) + column / GRID;
                    blended_samples.push(BlendedSample {
                        pixel,
                        sample: row % GRID * GRID + column % GRID,
                        triangle,
                        nearness,
                    });
                }
            });
        }
        blended_samples.sort_by(|a, b| a.pixel.cmp(&b.pixel).then(a.nearness.total_cmp(&b.nearness)));
        blended_samples
    }

    /// Shades each pixel's samples, composites the blended samples over them, and averages the results into `pixels`.
    fn resolve(&self, samples: &[Sample], mut blended_samples: &[BlendedSample], pixels: &mut [Pixel]) {
        let width = self.shader.camera.size().x;
        // A blended triangle is shaded once for each pixel. This holds the colours found for the current pixel.
        let mut shaded = Vec::new();
        for (index, pixel) in (0..).zip(pixels) {
            let corner = UVec2::new(index % width * GRID, self.rows.start + index / width * GRID);
            let place = |sample: u32| (corner.x + sample % GRID, corner.y + sample / GRID);
            let at = |sample: u32| position(place(sample).0, place(sample).1);
            let seen = std::array::from_fn(|sample| {
                let (column, row) = place(sample as u32);
                samples[self.index(column, row)].triangle
            });
            let mut colors = self.shade(seen, at);
            let mut covered = seen.iter().rev().fold(0, |bits, triangle| bits << 1 | u16::from(triangle.is_some()));
            let (in_pixel, rest) =
                blended_samples.split_at(blended_samples.iter().take_while(|layer| layer.pixel == index).count());
            blended_samples = rest;
            shaded.clear();
            for layer in in_pixel {
                let known = shaded.iter().position(|&(triangle, _)| triangle == layer.triangle).unwrap_or_else(|| {
                    let color = self.shader.face(&self.triangles[layer.triangle as usize], at(layer.sample));
                    shaded.push((layer.triangle, color));
                    shaded.len() - 1
                });
                let color = shaded[known].1;
                let behind = &mut colors[layer.sample as usize];
                *behind = color.truncate() + *behind * (1.0 - color.w);
                covered |= 1 << layer.sample;
            }
            *pixel = Pixel { light: colors.iter().sum::<Vec3>() / SAMPLES as f32, covered };
        }
    }

    /// The colour of each sample in a pixel. Each triangle is shaded once, at the centroid of the samples that see it,
    /// which is sure to be on the triangle.
    fn shade(&self, seen: [Option<u32>; SAMPLES], at: impl Fn(u32) -> Vec2) -> [Vec3; SAMPLES] {
        let mut colors = [Vec3::ZERO; SAMPLES];
        for (sample, &triangle) in seen.iter().enumerate() {
            if let Some(earlier) = seen[..sample].iter().position(|&other| other == triangle) {
                colors[sample] = colors[earlier];
                continue;
            }
            let sharers = (sample..SAMPLES).filter(|&other| seen[other] == triangle);
            // The sum's z counts the samples.
            let sum: Vec3 = sharers.map(|other| at(other as u32).extend(1.0)).sum();
            let middle = sum.truncate() / sum.z;
            colors[sample] = match triangle {
                Some(index) => self.shader.face(&self.triangles[index as usize], middle).truncate(),
                None if self.shader.has_backdrop => self.shader.backdrop(middle),
                None => Vec3::ZERO,
            };
        }
        colors
    }
}
