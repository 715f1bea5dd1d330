//! Images with their mip-maps, and glTF's ways of sampling them.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage};
use serde_json::Value;

use super::color::LINEAR;
use crate::format::gltf::mips::{self, ColorSpace};
use crate::support::geometry::rounding;

/// The most samples that anisotropic filtering takes along the longer axis of a pixel's footprint. They keep floors and
/// roofs sharp at a glancing angle.
const MAX_TAPS: f32 = 4.0;

/// The most texels that a mip-map may have to be stored as linear floats, which are quicker to sample than sRGB bytes.
/// Distant levels are painted from these small mip-maps.
const MAX_LINEAR_TEXELS: usize = 128 * 128;

/// An image followed by its mip-maps, each half as large as the one before.
pub struct Texture(Vec<Mip>);

struct Mip {
    size: UVec2,
    texels: Texels,
}

enum Texels {
    Srgb(Arc<RgbaImage>),
    Linear(Vec<Vec4>),
}

#[derive(Clone, Copy)]
enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy)]
pub struct Sampler {
    wrap: [Wrap; 2],
    /// Whether a magnified texture uses the nearest texel, so that its texels show as squares.
    magnifies_nearest: bool,
}

impl Sampler {
    pub fn from_gltf(sampler: &Value) -> Self {
        use gltf_json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
        let wrap = ["wrapS", "wrapT"].map(|axis| match &sampler[axis] {
            mode if *mode == CLAMP_TO_EDGE => Wrap::Clamp,
            mode if *mode == MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Self { wrap, magnifies_nearest: sampler["magFilter"] == NEAREST }
    }
}

impl Wrap {
    /// The wrapped indices of a texel and of the next texel, along a side that is `size` texels long.
    #[inline(always)]
    fn pair(self, texel: i32, size: u32) -> [usize; 2] {
        match self {
            Self::Repeat if size.is_power_of_two() => {
                [(texel as u32 & (size - 1)) as usize, (texel.wrapping_add(1) as u32 & (size - 1)) as usize]
            }
            _ => [self.apply(texel.into(), size.into()), self.apply(i64::from(texel) + 1, size.into())],
        }
    }

    #[inline]
    fn apply(self, texel: i64, size: i64) -> usize {
        (match self {
            _ if (0..size).contains(&texel) => texel,
            Self::Repeat => texel.rem_euclid(size),
            Self::Mirror => texel.rem_euclid(2 * size).min(2 * size - 1 - texel.rem_euclid(2 * size)),
            Self::Clamp => texel.clamp(0, size - 1),
        }) as usize
    }
}

#[inline]
fn linear(table: &[f32; 256], [r, g, b, a]: [u8; 4]) -> Vec4 {
    Vec4::new(table[usize::from(r)], table[usize::from(g)], table[usize::from(b)], f32::from(a) / 255.0)
}

impl Texture {
    /// Builds the mip-maps of an sRGB image. An empty image becomes one white texel.
    pub fn new(image: impl Into<Arc<RgbaImage>>) -> Self {
        let image = Some(image.into()).filter(|image| !image.is_empty());
        let image = image.unwrap_or_else(|| RgbaImage::from_pixel(1, 1, Rgba([255; 4])).into());
        let smaller =
            mips::halved(&image, ColorSpace::Srgb).into_iter().flat_map(|half| mips::chain(half, ColorSpace::Srgb));
        Self([image.clone()].into_iter().chain(smaller.map(Arc::new)).map(Mip::new).collect())
    }

    /// The filtered linear colour at `uv`. `steps` are how far `uv` moves for one pixel to the right and for one pixel
    /// down.
    pub(super) fn sample(&self, sampler: Sampler, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
        let size = self.0[0].size.as_vec2();
        let across = (steps[0] * size).length();
        let down = (steps[1] * size).length();
        let (axis, long, short) = if across > down { (steps[0], across, down) } else { (steps[1], down, across) };
        if long <= 1.0 || !long.is_finite() {
            let uv = if sampler.magnifies_nearest { ((uv * size).floor() + 0.5) / size } else { uv };
            return self.0[0].bilinear(sampler, uv);
        }
        let taps = (rounding::round(long / short.max(1.0)) as f32).min(MAX_TAPS);
        let level = libm::log2f((long / taps).max(1.0)).min((self.0.len() - 1) as f32);
        let finer = &self.0[level as usize];
        let coarser = &self.0[(level as usize + 1).min(self.0.len() - 1)];
        let share = level - (level as usize) as f32;
        let mut sum = Vec4::ZERO;
        for tap in 0..taps as u32 {
            let uv = uv + axis * ((tap as f32 + 0.5) / taps - 0.5);
            sum += finer.bilinear(sampler, uv).lerp(coarser.bilinear(sampler, uv), share);
        }
        sum / taps
    }
}

impl Mip {
    fn new(image: Arc<RgbaImage>) -> Self {
        let size = image.dimensions().into();
        let (encoded, _) = image.as_chunks();
        let texels = if encoded.len() <= MAX_LINEAR_TEXELS {
            Texels::Linear(encoded.iter().map(|&texel| linear(&LINEAR, texel)).collect())
        } else {
            Texels::Srgb(image)
        };
        Self { size, texels }
    }

    #[inline(always)]
    fn bilinear(&self, Sampler { wrap: [s, t], .. }: Sampler, uv: Vec2) -> Vec4 {
        let at = uv * self.size.as_vec2() - 0.5;
        let x = rounding::floor(at.x);
        let y = rounding::floor(at.y);
        let share = (at - Vec2::new(x as f32, y as f32)).clamp(Vec2::ZERO, Vec2::ONE);
        let [left, right] = s.pair(x, self.size.x);
        let [top_row, bottom_row] = t.pair(y, self.size.y);
        let top = top_row * self.size.x as usize;
        let bottom = bottom_row * self.size.x as usize;
        let [a, b, c, d] = match &self.texels {
            Texels::Linear(texels) => {
                [texels[top + left], texels[top + right], texels[bottom + left], texels[bottom + right]]
            }
            Texels::Srgb(image) => {
                let (texels, _) = image.as_chunks();
                let table = &*LINEAR;
                let texel = |index: usize| linear(table, texels[index]);
                [texel(top + left), texel(top + right), texel(bottom + left), texel(bottom + right)]
            }
        };
        a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y)
    }
}
