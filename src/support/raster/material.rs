//! The part of a glTF material that shows in a picture.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde_json::Value;

use super::baked::BakedLight;
use super::color::to_srgb;
use super::hit::Hit;
use super::texture::{Sampler, Texture};
pub use crate::format::gltf::Alpha;
use crate::format::gltf::{self, Mapping, Slot, opacity};

/// The linear light of a lit pane: a room by candlelight, seen from the street.
const LIT_PANE: Vec3 = Vec3::new(2.9, 1.25, 0.28);
/// The least alpha of a lit pane. Clear glass would show little of its glow.
const LIT_ALPHA: f32 = 0.9;

/// A material as the rasteriser draws it, with its textures at hand. Colours are linear.
#[derive(Clone)]
pub struct RasterMaterial {
    pub color: Vec4,
    pub emission: Vec3,
    pub alpha: Alpha,
    pub is_double_sided: bool,
    /// How clearly the surface mirrors the sky, from 0 to 1.
    pub gloss: f32,
    /// Whether the material is glass that is lit at night.
    pub is_pane: bool,
    pub baked: Option<BakedLight>,
    color_map: Option<Map>,
    emission_map: Option<Map>,
    normal_map: Option<Map>,
    /// The transmission map, and the factor that it multiplies. Transmission with no map is in the alpha of `color`.
    transmission_map: Option<(Map, f32)>,
}

/// A texture, and how it is laid on.
#[derive(Clone)]
struct Map {
    texture: Arc<Texture>,
    sampler: Sampler,
    mapping: Mapping,
}

impl RasterMaterial {
    /// An opaque, matt material of one colour.
    pub fn plain(color: Vec3) -> Self {
        Self {
            color: color.extend(1.0),
            emission: Vec3::ZERO,
            alpha: Alpha::Opaque,
            is_double_sided: false,
            gloss: 0.0,
            is_pane: false,
            baked: None,
            color_map: None,
            emission_map: None,
            normal_map: None,
            transmission_map: None,
        }
    }

    /// Binds a material to its textures. `texture` returns the image and the glTF sampler for a texture's index.
    pub fn from_gltf<E>(
        material: &gltf::Material,
        mut texture: impl FnMut(usize) -> Result<(Arc<Texture>, Value), E>,
    ) -> Result<Self, E> {
        let mut map = |slot: Option<Slot>| {
            let Some(slot) = slot else { return Ok(None) };
            let (texture, sampler) = texture(slot.texture)?;
            Ok(Some(Map::new(slot, texture, &sampler)))
        };
        let pbr = material.pbr();
        // A roughness map is not read, and its factor alone says little.
        let roughness = if pbr.metallic_roughness_map.is_none() { pbr.roughness } else { 1.0 };
        let even_transmission = if pbr.transmission_map.is_none() { pbr.transmission } else { 0.0 };
        Ok(Self {
            color: pbr.color.with_w(pbr.color.w * opacity(even_transmission)),
            emission: pbr.emission,
            alpha: pbr.alpha,
            is_double_sided: pbr.is_double_sided,
            gloss: (1.0 - 2.0 * roughness).clamp(0.0, 1.0),
            color_map: map(pbr.color_map)?,
            emission_map: map(pbr.emission_map)?,
            is_pane: pbr.marks.is_pane,
            baked: None,
            normal_map: None,
            transmission_map: map(pbr.transmission_map)?.map(|map| (map, pbr.transmission)),
        })
    }

    pub fn with_light(self, baked: Option<BakedLight>) -> Self {
        Self { baked, ..self }
    }

    /// Adds a normal map. Pictures ignore it: it is read only when a lower level is painted.
    pub fn with_normal_map(&self, slot: Slot, texture: Arc<Texture>, sampler: &Value) -> Self {
        Self { normal_map: Some(Map::new(slot, texture, sampler)), ..self.clone() }
    }

    /// This material as a pane that is lit at night. It shines through its emissive map, or its colour map if it has none.
    pub fn lit(&self) -> Self {
        let color = self.color.with_w(self.color.w.max(LIT_ALPHA));
        Self {
            emission: LIT_PANE,
            emission_map: self.glow_map().cloned(),
            color,
            transmission_map: None,
            ..self.clone()
        }
    }

    /// This material as a pane that is not lit at night. It hides the lamps of the room behind it.
    pub fn dark(&self) -> Self {
        Self { color: self.color.with_w(self.color.w.max(LIT_ALPHA)), transmission_map: None, ..self.clone() }
    }

    fn glow_map(&self) -> Option<&Map> {
        self.emission_map.as_ref().or(self.color_map.as_ref())
    }

    /// The colour that a lit pane's light is multiplied by at `hit`, where the surface's opacity is `alpha`.
    pub(super) fn glow_at(&self, hit: &Hit, alpha: f32) -> Vec3 {
        let lit = alpha / self.color.w.max(f32::EPSILON) * self.color.w.max(LIT_ALPHA);
        let opacity = if self.alpha == Alpha::Blend { lit.min(1.0) } else { 1.0 };
        self.glow_map().map_or(Vec3::ONE, |map| map.sample(hit).truncate()) * opacity
    }

    /// The shading normal at a point, bent by the normal map if there is one.
    pub(super) fn normal_at(&self, hit: &Hit) -> Vec3 {
        let normal = hit.interpolate(|vertex| vertex.normal).normalize_or(Vec3::Y);
        let Some(map) = &self.normal_map else { return normal };
        // Every texture is decoded as sRGB, but this map holds plain numbers, so the decoding is undone.
        let bent = map.sample(hit).truncate().map(|part| f32::from(to_srgb(part)) / 127.5 - 1.0);
        let tangent = hit.interpolate(|vertex| vertex.tangent);
        let bitangent = normal.cross(tangent.truncate()) * tangent.w;
        (tangent.truncate() * bent.x + bitangent * bent.y + normal * bent.z).normalize_or(normal)
    }

    pub(super) fn color_at(&self, hit: &Hit) -> Vec4 {
        let mut painted = self.color * hit.interpolate(|vertex| vertex.color);
        if let Some((map, factor)) = &self.transmission_map {
            // Every texture is decoded as sRGB, but this map holds plain numbers, so the decoding is undone.
            painted.w *= opacity(factor * f32::from(to_srgb(map.sample(hit).x)) / 255.0);
        }
        self.color_map.as_ref().map_or(painted, |map| painted * map.sample(hit))
    }

    pub(super) fn emission_at(&self, hit: &Hit) -> Vec3 {
        let map = self.emission_map.as_ref().filter(|_| self.emission != Vec3::ZERO);
        map.map_or(self.emission, |map| self.emission * map.sample(hit).truncate())
    }
}

impl Map {
    fn new(slot: Slot, texture: Arc<Texture>, sampler: &Value) -> Self {
        Self { texture, sampler: Sampler::from_gltf(sampler), mapping: slot.mapping }
    }

    fn sample(&self, hit: &Hit) -> Vec4 {
        let Mapping { uv_set, transform } = self.mapping;
        let [across, down] = hit.derivatives_of(|vertex| vertex.uv[uv_set]);
        let uv = transform.transform_point2(hit.interpolate(|vertex| vertex.uv[uv_set]));
        self.texture.sample(self.sampler, uv, [transform.matrix2 * across, transform.matrix2 * down])
    }
}
