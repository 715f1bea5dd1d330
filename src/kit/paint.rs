//! The colour that a member has from far away.

use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;

use super::material::{MaterialId, Materials};
use super::member::{Aspect, Level, Member};
use super::query::Kind;
use crate::mesh::area_vector;
use crate::raster::LINEAR;

/// Samples along each side of a triangle.
const SAMPLES: usize = 12;

/// For each material, the linear colour times the area that shows, with that area in `w`.
pub type Paint = Vec<(MaterialId, Vec4)>;

impl Member {
    /// Measured on the lowest level that is drawn, which the far block replaces.
    pub fn paint(&self, materials: &Materials) -> &Paint {
        self.paint.get_or_init(|| {
            let view = if matches!(self.spec.kind, Kind::Slope | Kind::Roof | Kind::Deck | Kind::Slab) {
                Vec3::Y
            } else {
                Vec3::Z
            };
            let mut levels = Level::ALL.into_iter().rev().map(|level| self.model(level));
            let parts = levels.find(|model| !model.parts.is_empty()).into_iter().flat_map(|model| &model.parts);
            let sum = |part: &super::member::Part| {
                let surface = Surface::new(materials, part.material);
                let samples = part.mesh.faces().flat_map(|face| {
                    let area = area_vector(face).dot(view).max(0.0);
                    weights().filter(move |_| area > 0.0).map(move |weights| (face, weights, area))
                });
                samples.fold(Vec4::ZERO, |sum, ([a, b, c], w, area)| {
                    let uv = [0, 1].map(|set| a.uv[set] * w.x + b.uv[set] * w.y + c.uv[set] * w.z);
                    let color = (a.color * w.x + b.color * w.y + c.color * w.z).truncate() * surface.color(uv);
                    sum + color.extend(1.0) * area
                })
            };
            parts.filter(|part| part.aspect == Aspect::Front).map(|part| (part.material, sum(part))).collect()
        })
    }
}

/// Barycentric weights spread evenly over a triangle.
fn weights() -> impl Iterator<Item = Vec3> {
    (0..SAMPLES).flat_map(|i| (0..SAMPLES - i).map(move |j| (i, j))).map(|(i, j)| {
        let (u, v) = ((i as f32 + 1.0 / 3.0) / SAMPLES as f32, (j as f32 + 1.0 / 3.0) / SAMPLES as f32);
        Vec3::new(u, v, 1.0 - u - v)
    })
}

/// A material's base colour.
pub struct Surface<'a> {
    factor: Vec3,
    pixels: Option<&'a image::RgbaImage>,
    uv_set: usize,
    uv_transform: glam::Affine2,
}

impl<'a> Surface<'a> {
    pub fn new(materials: &'a Materials, id: MaterialId) -> Self {
        let number = |value: &Value, default: f32| value.as_f64().map_or(default, |number| number as f32);
        let pair = |value: &Value, default| Vec2::new(number(&value[0], default), number(&value[1], default));
        let pbr = &materials[id].gltf["pbrMetallicRoughness"];
        let slot = &pbr["baseColorTexture"];
        let moved = &slot["extensions"]["KHR_texture_transform"];
        let (scale, offset) = (pair(&moved["scale"], 1.0), pair(&moved["offset"], 0.0));
        Self {
            factor: [0, 1, 2].map(|channel| number(&pbr["baseColorFactor"][channel], 1.0)).into(),
            pixels: slot["index"].as_u64().map(|index| &materials.textures[index as usize].image.pixels),
            uv_set: usize::from(slot["texCoord"] == 1),
            uv_transform: glam::Affine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset),
        }
    }

    pub fn color(&self, uv: [Vec2; 2]) -> Vec3 {
        let Some(pixels) = self.pixels else { return self.factor };
        let uv = self.uv_transform.transform_point2(uv[self.uv_set]);
        let texel =
            |along: f32, size: u32| (((along - along.floor()) * size as f32) as u32).min(size.saturating_sub(1));
        let pixel = pixels.get_pixel_checked(texel(uv.x, pixels.width()), texel(uv.y, pixels.height()));
        pixel.map_or(self.factor, |pixel| {
            self.factor * Vec3::from([0, 1, 2].map(|channel| LINEAR[usize::from(pixel[channel])]))
        })
    }
}
