//! A material's colour at a point.

use glam::{Vec2, Vec3, Vec4};

use super::material::{MaterialId, Materials};
use crate::format::gltf::Mapping;
use crate::support::raster::LINEAR;

/// A material's base colour, which can be sampled at any UV.
pub struct BaseColor<'a> {
    factor: Vec4,
    map: Option<(&'a image::RgbaImage, Mapping)>,
}

impl<'a> BaseColor<'a> {
    pub fn new(materials: &'a Materials, id: MaterialId) -> Self {
        let pbr = materials[id].pbr();
        let map = pbr.color_map.map(|slot| (&**materials.textures[slot.texture].image.pixels(), slot.mapping));
        Self { factor: pbr.color, map }
    }

    pub fn has_texture(&self) -> bool {
        self.map.is_some()
    }

    /// The linear colour at a vertex with these two UV sets. It takes the nearest texel, and the texture repeats.
    pub fn color(&self, uv: [Vec2; 2]) -> Vec3 {
        self.color_and_alpha(uv).truncate()
    }

    pub fn color_and_alpha(&self, uv: [Vec2; 2]) -> Vec4 {
        let Some((pixels, mapping)) = self.map else { return self.factor };
        let uv = mapping.transform.transform_point2(uv[mapping.uv_set]);
        let texel =
            |along: f32, size: u32| (((along - along.floor()) * size as f32) as u32).min(size.saturating_sub(1));
        let x = texel(uv.x, pixels.width());
        let y = texel(uv.y, pixels.height());
        let Some(pixel) = pixels.get_pixel_checked(x, y) else { return self.factor };
        self.factor
            * Vec3::from([0, 1, 2].map(|channel| LINEAR[usize::from(pixel[channel])]))
                .extend(f32::from(pixel[3]) / 255.0)
    }
}
