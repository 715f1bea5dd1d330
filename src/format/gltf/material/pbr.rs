//! What a material looks like: the part of its JSON that housegen interprets.

use glam::{Vec3, Vec4};
use serde_json::Value;

use super::json::{number, numbers};
use super::slot::Slot;

/// The key of the metallic-roughness fields, which are glTF's core model.
pub const CORE: &str = "pbrMetallicRoughness";
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

// The keys of the marks in a material's `extras`.
pub const TINT: &str = "tint";
pub const PANE: &str = "pane";
pub const PAINTED: &str = "painted";

/// The alpha of glass that transmits all light. Refraction would cost a pass for every window, so glass is blended.
const CLEAR_ALPHA: f32 = 0.2;
/// The specular reflectance that a metal exceeds in at least one channel. No other material does.
const MIN_METAL_SPECULAR: f32 = 0.5;
/// The most diffuse light that a specular-glossiness material may have and still be a metal.
const MAX_METAL_DIFFUSE: f32 = 0.2;
/// The value that stands in for a glossiness map, since the metallic-roughness model has no slot for one.
const MEAN_GLOSSINESS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// The surface is cut out wherever its alpha is under this value.
    Mask(f32),
    Blend,
}

/// A material in the metallic-roughness model, whichever model its file uses. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pbr {
    /// The base colour. Its alpha does not count transmission: see [`opacity`].
    pub color: Vec4,
    pub color_map: Option<Slot>,
    pub metallic: f32,
    pub roughness: f32,
    pub metallic_roughness_map: Option<Slot>,
    /// The emitted light, already multiplied by its strength.
    pub emission: Vec3,
    pub emission_map: Option<Slot>,
    pub normal_map: Option<Slot>,
    pub occlusion_map: Option<Slot>,
    /// The share of light that passes through, from 0 to 1.
    pub transmission: f32,
    /// The map whose red channel multiplies `transmission`.
    pub transmission_map: Option<Slot>,
    /// The alpha mode. A material that transmits light is always blended.
    pub alpha: Alpha,
    pub is_double_sided: bool,
    /// The UV set that tangents must follow, if any map is in tangent space.
    pub tangent_uv_set: Option<usize>,
    pub marks: Marks,
}

/// What a bake writes into a material's `extras`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marks {
    /// The saturation of a house's hue on the material.
    pub tint: Option<f32>,
    /// Whether the material is glass that is lit at night.
    pub is_pane: bool,
    /// Whether the material is an atlas that the bake painted.
    pub is_painted: bool,
}

/// The factor on the alpha of a surface that transmits this share of light.
pub fn opacity(transmission: f32) -> f32 {
    1.0 - (1.0 - CLEAR_ALPHA) * transmission
}

impl Pbr {
    /// Reads a material's JSON. A field that is missing or of the wrong type has glTF's default.
    pub(super) fn read(gltf: &Value) -> Self {
        let core = &gltf[CORE];
        let extensions = &gltf["extensions"];
        let glass = &extensions["KHR_materials_transmission"];
        let strength = number(&extensions[EMISSIVE_STRENGTH]["emissiveStrength"], 1.0);
        let tangent_maps = [
            &gltf["normalTexture"],
            &extensions["KHR_materials_clearcoat"]["clearcoatNormalTexture"],
            &extensions["KHR_materials_anisotropy"]["anisotropyTexture"],
        ];
        let mut pbr = Self {
            color: numbers(&core["baseColorFactor"], 1.0).into(),
            color_map: Slot::read(&core["baseColorTexture"]),
            metallic: number(&core["metallicFactor"], 1.0),
            roughness: number(&core["roughnessFactor"], 1.0),
            metallic_roughness_map: Slot::read(&core["metallicRoughnessTexture"]),
            emission: Vec3::from(numbers(&gltf["emissiveFactor"], 0.0)) * strength,
            emission_map: Slot::read(&gltf["emissiveTexture"]),
            normal_map: Slot::read(&gltf["normalTexture"]),
            occlusion_map: Slot::read(&gltf["occlusionTexture"]),
            transmission: number(&glass["transmissionFactor"], 0.0).clamp(0.0, 1.0),
            transmission_map: Slot::read(&glass["transmissionTexture"]),
            alpha: match gltf["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&gltf["alphaCutoff"], 0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_double_sided: gltf["doubleSided"] == true,
            tangent_uv_set: tangent_maps.into_iter().find_map(Slot::read).map(|slot| slot.mapping.uv_set),
            marks: Marks {
                tint: gltf["extras"][TINT].as_f64().map(|tint| tint as f32),
                is_pane: gltf["extras"][PANE] == true,
                is_painted: gltf["extras"][PAINTED] == true,
            },
        };
        if extensions[SPECULAR_GLOSSINESS].is_object() {
            pbr.read_specular_glossiness(&extensions[SPECULAR_GLOSSINESS]);
        }
        if pbr.transmission > 0.0 {
            pbr.make_glass();
        }
        pbr
    }

    pub fn glows(&self) -> bool {
        self.emission.max_element() > 0.0
    }

    /// Whether the material's factors make it see-through. Foliage and lace, which a texture cuts out, are not glass.
    pub fn is_glass(&self) -> bool {
        self.transmission > 0.0 || (self.alpha == Alpha::Blend && self.color.w < 1.0)
    }

    /// Replaces the metallic-roughness fields, which are only a fallback when a material has this extension.
    fn read_specular_glossiness(&mut self, extension: &Value) {
        self.color = numbers(&extension["diffuseFactor"], 1.0).into();
        self.color_map = Slot::read(&extension["diffuseTexture"]);
        self.metallic_roughness_map = None;
        let specular = Vec3::from(numbers(&extension["specularFactor"], 1.0));
        let has_map = Slot::read(&extension["specularGlossinessTexture"]).is_some();
        let glossiness = number(&extension["glossinessFactor"], 1.0);
        self.roughness = 1.0 - if has_map { glossiness * MEAN_GLOSSINESS } else { glossiness };
        let is_metal = !has_map
            && specular.max_element() > MIN_METAL_SPECULAR
            && self.color.truncate().max_element() < MAX_METAL_DIFFUSE;
        self.metallic = f32::from(is_metal);
        if is_metal {
            self.color = specular.extend(self.color.w);
        }
    }

    /// Makes a material that transmits light a blended one.
    fn make_glass(&mut self) {
        if self.alpha == Alpha::Opaque {
            self.color.w = 1.0;
        }
        self.alpha = Alpha::Blend;
        if self.transmission_map.is_none() {
            self.metallic *= 1.0 - self.transmission;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn specular_glossiness_replaces_its_fallback() {
        let read = |extension: Value| {
            let fallback = json!({ "baseColorFactor": [0, 1, 0, 1], "baseColorTexture": { "index": 7 } });
            Pbr::read(&json!({ "pbrMetallicRoughness": fallback, "extensions": { SPECULAR_GLOSSINESS: extension } }))
        };
        let brick = read(json!({
            "diffuseFactor": [0.5, 0, 0, 1], "diffuseTexture": { "index": 2 },
            "specularFactor": [0, 0, 0], "glossinessFactor": 0.25,
        }));
        assert_eq!(brick.color, Vec4::new(0.5, 0.0, 0.0, 1.0));
        assert_eq!((brick.color_map.unwrap().texture, brick.metallic, brick.roughness), (2, 0.0, 0.75));
        let gold = read(json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25] }));
        assert_eq!((gold.color, gold.color_map, gold.metallic), (Vec4::new(1.0, 0.75, 0.25, 1.0), None, 1.0));
    }

    #[test]
    fn only_what_transmits_light_is_glass() {
        let read = |mode: &str, extension: Value| {
            Pbr::read(&json!({ "alphaMode": mode, "extensions": { "KHR_materials_transmission": extension } }))
        };
        assert_eq!(read("OPAQUE", json!({})).alpha, Alpha::Opaque);
        for mode in ["OPAQUE", "MASK", "BLEND"] {
            let glass = read(mode, json!({ "transmissionFactor": 1 }));
            assert_eq!((glass.alpha, glass.metallic), (Alpha::Blend, 0.0));
            assert!(opacity(glass.transmission) < 0.25);
        }
    }

    #[test]
    fn a_light_with_no_strength_does_not_glow() {
        let glows = |strength: f32| {
            let extensions = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": strength } });
            Pbr::read(&json!({ "emissiveFactor": [1, 1, 1], "extensions": extensions })).glows()
        };
        assert_eq!([glows(0.0), glows(2.0)], [false, true]);
    }
}
