//! Finds what each sample of the picture sees, and averages the samples of each pixel.
//!
//! Threads take whole bands of rows and share nothing that changes, so their number cannot matter.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::lens::Lens;
use super::material::Alpha;
use super::scan::{self, Triangle};
use super::shade::Shader;

/// Samples each way in a pixel.
pub const GRID: u32 = 3;
const SAMPLES: usize = (GRID * GRID) as usize;
/// Rows of pixels.
const BAND: u32 = 4;

/// What a sample sees.
#[derive(Clone, Copy)]
struct Sample {
    /// An index into the triangles in view; `None` for the backdrop.
    triangle: Option<u32>,
    nearness: f32,
}

const BACKDROP: Sample = Sample { triangle: None, nearness: 0.0 };

/// A blended triangle, in front of what a sample sees.
struct Veil {
    /// In the band.
    pixel: u32,
    /// In the pixel.
    sample: u32,
    triangle: u32,
    nearness: f32,
}

struct Band<'a> {
    shader: &'a Shader<'a>,
    /// It has a pixel for each sample.
    fine: Lens,
    triangles: &'a [Triangle],
    /// Of samples.
    rows: Range<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    /// Linear.
    pub light: Vec3,
    /// A bit for each sample that sees a face.
    pub covered: u16,
}

/// Row by row.
pub fn draw(shader: &Shader) -> Vec<Pixel> {
    let (scene, size, fine) = (shader.scene, shader.lens.size(), shader.lens.finer(GRID));
    let triangles = scan::triangles(scene, &fine, |surface, _, is_back| {
        let material = &surface.material;
        let shows_back = material.is_double_sided || (scene.backs.is_some() && material.alpha == Alpha::Opaque);
        !surface.is_ghost && (shows_back || !is_back)
    });
    let mut pixels = vec![Pixel::default(); size.element_product() as usize];
    let bands = scan::bands(&triangles, fine.size().y, BAND * GRID);
    pixels.par_chunks_mut((size.x * BAND) as usize).zip(bands).enumerate().for_each(|(index, (pixels, indices))| {
        let top = index as u32 * BAND * GRID;
        let band = Band { shader, fine, triangles: &triangles, rows: top..(top + BAND * GRID).min(fine.size().y) };
        let is_blended = |&index: &u32| scene.material(triangles[index as usize].face).alpha == Alpha::Blend;
        let (blended, solid): (Vec<u32>, Vec<u32>) = indices.into_iter().partition(is_blended);
        let samples = band.nearest(&solid);
        band.resolve(&samples, &band.veils(&blended, &samples), pixels);
    });
    pixels
}

/// In pixels.
fn position(column: u32, row: u32) -> Vec2 {
    (Vec2::new(column as f32, row as f32) + 0.5) / GRID as f32
}

impl Band<'_> {
    #[inline]
    fn index(&self, column: u32, row: u32) -> usize {
        ((row - self.rows.start) * self.fine.size().x + column) as usize
    }

    fn nearest(&self, indices: &[u32]) -> Vec<Sample> {
        let (scene, width) = (self.shader.scene, self.fine.size().x);
        let mut samples = vec![BACKDROP; self.rows.len() * width as usize];
        for &index in indices {
            let triangle = &self.triangles[index as usize];
            let is_solid = scene.material(triangle.face).alpha == Alpha::Opaque;
            let lowest = scene.corners(triangle.face).iter().map(|corner| corner.position.y).fold(f32::MAX, f32::min);
            let is_clear = scene.ground.as_ref().is_none_or(|ground| lowest >= ground.height);
            triangle.cover(self.rows.clone(), width, |column, row, nearness| {
                let sample = &mut samples[self.index(column, row)];
                if nearness > sample.nearness
                    && (is_clear || !self.shader.is_buried(position(column, row), nearness))
                    && (is_solid || !scene.is_cut_out(triangle.face, &self.fine, column, row))
                {
                    *sample = Sample { triangle: Some(index), nearness };
                }
            });
        }
        samples
    }

    /// By pixel, and then from far to near. Sorting samples, not triangles, is right even where panes cross.
    fn veils(&self, indices: &[u32], samples: &[Sample]) -> Vec<Veil> {
        let (mut veils, width) = (Vec::new(), self.fine.size().x);
        for &triangle in indices {
            self.triangles[triangle as usize].cover(self.rows.clone(), width, |column, row, nearness| {
                if nearness > samples[self.index(column, row)].nearness
                    && !self.shader.is_buried(position(column, row), nearness)
                {
                    let pixel = (row - self.rows.start) / GRID * (width / GRID) + column / GRID;
                    veils.push(Veil { pixel, sample: row % GRID * GRID + column % GRID, triangle, nearness });
                }
            });
        }
        veils.sort_by(|a, b| a.pixel.cmp(&b.pixel).then(a.nearness.total_cmp(&b.nearness)));
        veils
    }

    fn resolve(&self, samples: &[Sample], mut veils: &[Veil], pixels: &mut [Pixel]) {
        let width = self.shader.lens.size().x;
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
            let (own, rest) = veils.split_at(veils.iter().take_while(|veil| veil.pixel == index).count());
            shaded.clear();
            for veil in own {
                let known = shaded.iter().position(|&(triangle, _)| triangle == veil.triangle).unwrap_or_else(|| {
                    let color = self.shader.face(&self.triangles[veil.triangle as usize], at(veil.sample));
                    shaded.push((veil.triangle, color));
                    shaded.len() - 1
                });
                let (color, behind) = (shaded[known].1, &mut colors[veil.sample as usize]);
                *behind = color.truncate() + *behind * (1.0 - color.w);
                covered |= 1 << veil.sample;
            }
            (*pixel, veils) = (Pixel { light: colors.iter().sum::<Vec3>() / SAMPLES as f32, covered }, rest);
        }
    }

    /// Shades each triangle once, in the middle of the samples that see it: a point that is sure to be on it.
    fn shade(&self, seen: [Option<u32>; SAMPLES], at: impl Fn(u32) -> Vec2) -> [Vec3; SAMPLES] {
        let mut colors = [Vec3::ZERO; SAMPLES];
        for (sample, &triangle) in seen.iter().enumerate() {
            if let Some(earlier) = seen[..sample].iter().position(|&other| other == triangle) {
                colors[sample] = colors[earlier];
                continue;
            }
            let sharers = (sample..SAMPLES).filter(|&other| seen[other] == triangle);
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
