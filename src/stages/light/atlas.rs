//! Packs the texels of charts and ramps into the two images of a lightmap.

use std::cmp::Reverse;

use glam::{UVec2, Vec2, Vec3};

use crate::format::light::{LAMP_SCALE, Light};
use crate::input::kit::{Image, Texture};
use crate::support::raster::to_srgb;

/// The sky's light in a byte, and then the lamps' in sRGB.
pub type Texel = [u8; 4];

/// The texels of one chart or ramp, row by row.
pub struct Patch {
    pub size: UVec2,
    pub texels: Vec<Texel>,
    /// Whether the levels that have no rooms need the patch.
    pub is_outdoors: bool,
}

/// The baked light of one level's file. Both images are read by the same coordinates.
#[derive(Clone)]
pub struct Lightmap {
    /// The sky's light, in grey. It is each material's occlusion texture.
    pub sky: Texture,
    /// The lamps' light, in sRGB.
    pub lamps: Texture,
}

/// Patches side by side. Those that are outdoors fill the first rows, which are all that a distant level needs.
pub struct Atlas {
    pub size: UVec2,
    /// The size of the part that has the patches outdoors.
    pub outdoor_size: UVec2,
    /// The first texel of each patch.
    corners: Vec<UVec2>,
    texels: Vec<Texel>,
}

#[inline]
pub fn texel(light: Light) -> Texel {
    let sky = (light.sky * 255.0 + 0.5) as u8;
    let lamps = Vec3::from(light.lamps);
    if lamps == Vec3::ZERO {
        return [sky, 0, 0, 0];
    }
    // Light that is too bright is scaled down whole, so that it keeps its colour.
    let Vec3 { x: red, y: green, z: blue } = lamps / lamps.max_element().max(LAMP_SCALE);
    [sky, to_srgb(red), to_srgb(green), to_srgb(blue)]
}

impl Atlas {
    /// Packs patches in rows, with the highest first.
    pub fn new(patches: &[&Patch]) -> Self {
        let area: u32 = patches.iter().map(|patch| patch.size.element_product()).sum();
        let width = patches.iter().map(|patch| patch.size.x).fold(area.isqrt(), u32::max).next_multiple_of(4);
        let mut order = Vec::from_iter(0..patches.len());
        order.sort_by_cached_key(|&index| (!patches[index].is_outdoors, Reverse(patches[index].size.y)));

        let mut corners = vec![UVec2::ZERO; patches.len()];
        let mut next = UVec2::ZERO;
        let mut height = 1;
        let mut outdoor_height = 1;
        for index in order {
            let Patch { size, is_outdoors, .. } = *patches[index];
            if next.x + size.x > width {
                next = UVec2::new(0, height);
            }
            corners[index] = next;
            next.x += size.x;
            height = height.max(next.y + size.y);
            if is_outdoors {
                outdoor_height = height;
            }
        }
        let mut texels = vec![Texel::default(); (width * height) as usize];
        for (patch, corner) in patches.iter().zip(&corners) {
            for (row, source) in (corner.y..).zip(patch.texels.chunks(patch.size.x as usize)) {
                texels[(row * width + corner.x) as usize..][..source.len()].copy_from_slice(source);
            }
        }
        Self { size: UVec2::new(width, height), outdoor_size: UVec2::new(width, outdoor_height), corners, texels }
    }

    /// Gives a function from a place on a patch, in texels from the middle of its first, to UVs in an image of `size`.
    pub fn mapping(&self, patch: usize, size: UVec2) -> impl Fn(Vec2) -> Vec2 + use<> {
        let corner = self.corners[patch].as_vec2() + 0.5;
        let scale = size.as_vec2().recip();
        move |coordinates| (corner + coordinates) * scale
    }

    /// The images of the atlas's first rows, which have this `size`.
    pub fn lightmap(&self, size: UVec2) -> Lightmap {
        let texels = &self.texels[..size.element_product() as usize];
        let sky = Vec::from_iter(texels.iter().map(|texel| texel[0]));
        let lamps = Vec::from_iter(texels.iter().map(|&[_, red, green, blue]| [red, green, blue]));
        Lightmap {
            sky: texture(&sky, size, png::ColorType::Grayscale),
            lamps: texture(lamps.as_flattened(), size, png::ColorType::Rgb),
        }
    }
}

fn texture(pixels: &[u8], size: UVec2, color: png::ColorType) -> Texture {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(color);
    encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(png::Filter::Paeth);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("an atlas has texels, and memory takes any write");
    Texture::without_mips(Image::undecoded(bytes).expect("it is a PNG"))
}
