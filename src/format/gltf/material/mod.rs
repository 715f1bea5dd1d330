//! The one material type of the kit, the rasteriser, the encoder and the Bevy plugin.
//!
//! No code outside this folder sees a material's JSON.

mod import;
mod json;
mod pbr;
mod portable;
mod private;
mod slot;

use std::collections::BTreeSet;

use serde_json::{Value, json};

pub use pbr::{Alpha, Pbr, opacity};
pub use portable::has_unportable_extension;
pub use slot::{Mapping, Slot, TEXTURE_TRANSFORM};

use super::Document;
use json::for_each_slot;
use pbr::{CORE, EMISSIVE_STRENGTH, PAINTED, PANE, TINT};

const OCCLUSION: &str = "occlusionTexture";

/// A glTF material, parsed once. It keeps its JSON as well, so that extensions and `extras` which housegen does not
/// interpret still reach the baked files.
#[derive(Clone, Debug)]
pub struct Material {
    json: Value,
    pbr: Pbr,
    slots: Vec<Slot>,
}

/// What the material of a painted atlas is made from. Its three maps are indices of textures.
pub struct Painted<'a> {
    pub name: &'a str,
    pub color_map: Option<usize>,
    /// The glass that is lit at night.
    pub glow_map: Option<usize>,
    pub normal_map: Option<usize>,
    pub metallic: f64,
    pub roughness: f64,
    /// The saturation of a house's hue on the texels that take it.
    pub tint: f64,
}

/// The order of the JSON's keys does not count.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}

impl Document {
    /// Reads a material. Its texture indices are into this file's textures.
    pub fn material(&self, index: usize) -> Result<Material, String> {
        let material = self.root.materials.get(index).ok_or_else(|| format!("material {index} does not exist"))?;
        Ok(Material::new(self.validated_json(material, &format!("material {index}"))?))
    }
}

impl Material {
    /// A field that is missing or of the wrong type has glTF's default.
    fn new(mut json: Value) -> Self {
        let mut slots = Vec::new();
        for_each_slot(&mut json, &mut |slot| slots.extend(Slot::read(slot)));
        Self { pbr: Pbr::read(&json), slots, json }
    }

    /// The matt grey of models that name no material.
    pub fn plain() -> Self {
        let core = json!({ "baseColorFactor": [0.6, 0.58, 0.54, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9 });
        Self::new(json!({ "name": "plain", CORE: core }))
    }

    /// A double-sided material of one linear colour, for block-outs and navigation meshes.
    pub fn placeholder([red, green, blue]: [f64; 3]) -> Self {
        let core = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
        Self::new(json!({ "name": "placeholder", "doubleSided": true, CORE: core }))
    }

    /// Clear glass, for a window that was modelled without any.
    pub fn glass() -> Self {
        let core = json!({ "baseColorFactor": [0.45, 0.6, 0.7, 0.3], "metallicFactor": 0.0, "roughnessFactor": 0.1 });
        Self::new(json!({ "name": "added glass", "alphaMode": "BLEND", "doubleSided": true, CORE: core }))
    }

    pub fn renamed(mut self, name: String) -> Self {
        self.json["name"] = name.into();
        Self::new(self.json)
    }

    /// A matt white material, for a mesh whose colours are all in its vertices.
    pub fn vertex_colored() -> Self {
        Self::new(json!({ "name": "vertex-colored", CORE: { "metallicFactor": 0.0 } }))
    }

    pub fn painted(atlas: Painted) -> Self {
        let mut json = json!({
            "name": atlas.name,
            // Eaves, parapets and cut edges leave single sheets in view.
            "doubleSided": true,
            CORE: { "metallicFactor": atlas.metallic, "roughnessFactor": atlas.roughness },
            "extras": { PAINTED: true, TINT: atlas.tint },
        });
        if let Some(index) = atlas.color_map {
            json[CORE]["baseColorTexture"] = json!({ "index": index });
        }
        if let Some(index) = atlas.glow_map {
            json["emissiveTexture"] = json!({ "index": index });
            json["extras"][PANE] = true.into();
        }
        if let Some(index) = atlas.normal_map {
            json["normalTexture"] = json!({ "index": index });
        }
        Self::new(json)
    }

    pub fn name(&self) -> &str {
        self.json["name"].as_str().unwrap_or_default()
    }

    /// What the material looks like.
    pub fn pbr(&self) -> &Pbr {
        &self.pbr
    }

    /// Every reference to a texture, including those in extensions that housegen does not interpret.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The names of the material's extensions, including those of its texture slots.
    pub fn extension_names(&self) -> BTreeSet<String> {
        json::extension_names(&self.json)
    }

    /// Gives each slot the texture index that `renumber` returns for its present one. A slot is removed if that is
    /// `None`, or if its index is not a whole number.
    pub fn with_textures(self, renumber: &mut dyn FnMut(usize) -> Option<usize>) -> Self {
        let mut json = self.json;
        for_each_slot(&mut json, &mut |slot| match slot::texture_index(slot).and_then(&mut *renumber) {
            Some(index) => slot["index"] = index.into(),
            None => *slot = Value::Null,
        });
        json::drop_null_slots(&mut json);
        Self::new(json)
    }

    /// Writes a manifest's marks into the material's `extras`, where a game's shaders can read them.
    pub fn with_marks(self, tint: Option<f32>, is_pane: bool) -> Self {
        let mut json = self.json;
        if (tint.is_some() || is_pane) && !json["extras"].is_object() {
            json["extras"] = json!({});
        }
        if let Some(tint) = tint {
            // Six decimal places hide the error of widening an `f32`.
            json["extras"][TINT] = json!((f64::from(tint) * 1e6).round() / 1e6);
        }
        if is_pane {
            json["extras"][PANE] = true.into();
        }
        Self::new(json)
    }

    /// The same material under a new name, cut out wherever its alpha is under `cutoff`.
    pub fn masked(self, name: String, cutoff: f64) -> Self {
        let mut json = self.json;
        json["name"] = name.into();
        json["alphaMode"] = "MASK".into();
        json["alphaCutoff"] = cutoff.into();
        Self::new(json)
    }

    /// The material with a lightmap as its occlusion texture, in place of any that it has. `texture` is that texture's index, and
    /// `uv_set` is the set that it is read by.
    pub fn with_lightmap(self, texture: usize, uv_set: usize) -> Self {
        let mut json = self.json;
        json[OCCLUSION] = json!({ "index": texture, "texCoord": uv_set });
        Self::new(json)
    }

    pub fn without_occlusion(self) -> Self {
        let mut json = self.json;
        if let Some(fields) = json.as_object_mut() {
            fields.shift_remove(OCCLUSION);
        }
        Self::new(json)
    }

    pub fn without_emission(self) -> Self {
        let mut json = self.json;
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|key, _| !key.starts_with("emissive"));
        }
        if let Some(extensions) = json.get_mut("extensions").and_then(Value::as_object_mut) {
            extensions.retain(|name, _| name != EMISSIVE_STRENGTH);
        }
        Self::new(json)
    }

    /// The whole material as text, for digests. Each texture's index is replaced by what `name_texture` returns for it.
    pub fn to_text(&self, name_texture: &dyn Fn(usize) -> String) -> String {
        let mut json = self.json.clone();
        for_each_slot(&mut json, &mut |slot| slot["index"] = slot::texture_index(slot).map(name_texture).into());
        json.to_string()
    }

    /// The material as an entry of a file that is being written.
    pub fn to_entry(&self) -> gltf_json::Material {
        // This cannot fail: a material was either read through that same type, or made in this module.
        serde_json::from_slice(self.json.to_string().as_bytes()).unwrap_or_default()
    }
}

#[cfg(any(test, feature = "testing"))]
impl Material {
    pub fn from_json(json: Value) -> Self {
        Self::new(json)
    }

    pub fn edit_json(&mut self, edit: fn(&mut Value)) {
        edit(&mut self.json);
        *self = Self::new(self.json.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_are_parsed_and_leave_what_is_not_interpreted() {
        let layers = |index: usize| json!({ "ACME_layers": { "depth": 0.1, "dirtTexture": { "index": index } } });
        let material = Material::new(json!({
            "normalTexture": { "index": 0 },
            "emissiveTexture": { "index": 1 },
            "extensions": layers(2),
            "extras": { "footstep": "mud" },
        }));
        let edited = material.with_textures(&mut |index| (index != 1).then_some(index + 5)).with_marks(Some(0.1), true);
        assert_eq!(Vec::from_iter(edited.slots().iter().map(|slot| slot.texture)), [5, 7]);
        assert!(edited.pbr().emission_map.is_none() && edited.pbr().marks.is_pane);
        let extras = json!({ "footstep": "mud", "tint": 0.1, "pane": true });
        assert_eq!(edited.json, json!({ "normalTexture": { "index": 5 }, "extensions": layers(7), "extras": extras }));
    }
}
