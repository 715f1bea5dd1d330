//! The checks and changes that make an artist's material fit to be baked.

use glam::{Affine2, Vec2};
use gltf_json::Root;
use serde_json::{Value, json};

use super::json::{drop_empty_extensions, for_each_slot};
use super::pbr::{CORE, Pbr, SPECULAR_GLOSSINESS};
use super::slot::{self, Mapping, TEXTURE_TRANSFORM};
use super::{Material, portable, private};

impl Material {
    /// Removes what must not leave the artist's file, whose JSON is `root`: extensions that refer to other parts of that
    /// file, and private text.
    pub fn fit_to_ship(self, root: &Root) -> Self {
        let mut json = self.json;
        portable::keep_portable(&mut json, root);
        private::keep_public(&mut json);
        Self::new(json)
    }

    /// The texture indices that are not whole numbers, as they are written. Only an extension can hold such a thing,
    /// since the core's fields are validated.
    pub fn malformed_texture_indices(&self) -> Vec<String> {
        let mut indices = Vec::new();
        for_each_slot(&mut self.json.clone(), &mut |slot| {
            if slot::texture_index(slot).is_none() {
                indices.push(slot["index"].to_string());
            }
        });
        indices
    }

    /// Whether any slot names a UV set past the two that a mesh keeps.
    pub fn names_third_uv_set(&self) -> bool {
        let mut is_named = false;
        for_each_slot(&mut self.json.clone(), &mut |slot| {
            let sets = [&slot["texCoord"], &slot["extensions"][TEXTURE_TRANSFORM]["texCoord"]];
            is_named |= sets.iter().any(|set| set.as_u64() > Some(1));
        });
        is_named
    }

    /// Removes the scale and offset that all the maps on a UV set share, and returns them for each set. The caller must
    /// apply them to the mesh's UVs.
    pub fn take_uv_transforms(&mut self) -> [Affine2; 2] {
        let shared = [0, 1].map(|uv_set| self.shared_transform(uv_set));
        for_each_slot(&mut self.json, &mut |slot| {
            let uv_set = Mapping::of(slot).uv_set;
            let Some(fields) = slot.as_object_mut().filter(|_| shared[uv_set].is_some()) else { return };
            fields.insert("texCoord".into(), uv_set.into());
            if let Some(extensions) = fields.get_mut("extensions").and_then(Value::as_object_mut) {
                extensions.shift_remove(TEXTURE_TRANSFORM);
            }
            drop_empty_extensions(fields);
        });
        *self = Self::new(self.json.take());
        shared.map(|transform| transform.unwrap_or(Affine2::IDENTITY))
    }

    /// The transform of the maps on a UV set, if they all have the same one and it only scales and moves.
    fn shared_transform(&self, uv_set: usize) -> Option<Affine2> {
        let mappings = self.slots.iter().map(|slot| slot.mapping);
        let mut transforms = mappings.filter(|mapping| mapping.uv_set == uv_set).map(|mapping| mapping.transform);
        let first = transforms.next()?;
        // A turn or a flip of the coordinates would change the tangents that are made from them.
        let u = first.matrix2.x_axis;
        let v = first.matrix2.y_axis;
        let is_upright = u.y == 0.0 && v.x == 0.0 && Vec2::new(u.x, v.y).cmpge(Vec2::ZERO).all();
        (is_upright && first.is_finite() && transforms.all(|other| other == first)).then_some(first)
    }

    /// Gives a specular-glossiness material metallic-roughness fields, unless the artist did. Without them, readers that
    /// have dropped the extension, such as three.js, would draw it white.
    pub fn with_core_fallback(self) -> Self {
        let extension = &self.json["extensions"][SPECULAR_GLOSSINESS];
        let has_fallback = || Pbr::read(&json!({ CORE: self.json[CORE] })) != Pbr::read(&Value::Null);
        if !extension.is_object() || has_fallback() {
            return self;
        }
        let saturate = |value: f32| value.clamp(0.0, 1.0);
        let mut core = json!({
            "baseColorFactor": self.pbr.color.to_array().map(saturate),
            "metallicFactor": saturate(self.pbr.metallic),
            "roughnessFactor": saturate(self.pbr.roughness),
        });
        if let Some(slot) = self.pbr.color_map {
            core["baseColorTexture"] = json!({ "index": slot.texture, "texCoord": slot.mapping.uv_set });
            if let Some(transform) = extension["diffuseTexture"]["extensions"].get(TEXTURE_TRANSFORM) {
                core["baseColorTexture"]["extensions"] = json!({ TEXTURE_TRANSFORM: transform });
            }
        }
        let mut json = self.json;
        json[CORE] = core;
        Self::new(json)
    }
}
