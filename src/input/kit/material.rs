//! A kit's materials and textures, each held once.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use gltf_json::texture::{CLAMP_TO_EDGE, REPEAT};
use serde_json::{Value, json};

use super::picture::Image;
use crate::format::gltf::look::Uptake;
use crate::format::gltf::{Alpha, Mapping, Pbr, TEXTURE_TRANSFORM};
use crate::support::memo::Memo;
use crate::support::raster;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(usize);

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    pub sampler: Value,
}

impl Texture {
    pub fn clamped(image: Image) -> Self {
        let (magnified, minified) = (gltf_json::texture::LINEAR, gltf_json::texture::LINEAR_MIPMAP_LINEAR);
        let sampler =
            json!({ "magFilter": magnified, "minFilter": minified, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE });
        Self { image: image.into(), sampler }
    }
}

/// A glTF material whose texture indices are into `textures`, ready to be drawn.
pub fn shaded(gltf: &Value, textures: &[Texture]) -> raster::Material {
    let texture = |index: usize| Ok::<_, Infallible>((textures[index].image.mips(), textures[index].sampler.clone()));
    let Ok(material) = raster::Material::from_gltf(gltf, texture);
    material
}

#[derive(Debug)]
pub struct Material {
    /// As glTF has it, but with texture indices into the kit's list.
    pub gltf: Value,
    /// How much of a house's hue it takes.
    pub tint: Option<f32>,
    /// Glass that is lit at night.
    pub is_pane: bool,
    /// It has a normal map, or some mesh of it has them. Then all must, since they are drawn together.
    pub has_tangents: bool,
    pub is_double_sided: bool,
    /// Nothing shows through it.
    pub is_opaque: bool,
    /// Its extensions that a model requires, and so every baked file that holds it.
    pub required_extensions: BTreeSet<String>,
}

impl Material {
    fn new(gltf: Value) -> Self {
        let pbr = Pbr::read(&gltf);
        Self {
            gltf,
            tint: None,
            is_pane: false,
            has_tangents: false,
            is_double_sided: pbr.is_double_sided,
            is_opaque: pbr.alpha == Alpha::Opaque,
            required_extensions: BTreeSet::new(),
        }
    }

    /// What it looks like, without the manifest's marks.
    pub fn pbr(&self) -> Pbr {
        Pbr::read(&self.gltf)
    }

    /// The UV set that its tangents follow.
    pub fn tangent_uv_set(&self) -> usize {
        self.pbr().tangent_uv_set.unwrap_or(0)
    }

    pub fn reads_second_uv_set(&self) -> bool {
        let mut reads = false;
        texture_slots(&mut self.gltf.clone(), &mut |slot| reads |= Mapping::of(slot).uv_set == 1);
        reads
    }

    pub fn name(&self) -> &str {
        self.gltf["name"].as_str().unwrap_or_default()
    }

    /// With the manifest's marks in its `extras`, for shaders.
    pub fn with_marks(&self) -> Value {
        let mut gltf = self.gltf.clone();
        let marks = [
            self.tint.map(|tint| ("tint", json!((f64::from(tint) * 1e6).round() / 1e6))),
            self.is_pane.then(|| ("pane", json!(true))),
        ];
        for (key, value) in marks.into_iter().flatten() {
            if !gltf["extras"].is_object() {
                gltf["extras"] = json!({});
            }
            gltf["extras"][key] = value;
        }
        gltf
    }

    /// Neither glass, nor a light, nor a cut-out.
    pub fn is_matter(&self) -> bool {
        !self.is_pane && !self.glows() && self.is_opaque
    }

    pub fn uptake(&self) -> Uptake {
        if self.is_pane || self.glows() { Uptake::NONE } else { Uptake::of(self.tint) }
    }

    pub fn glows(&self) -> bool {
        self.pbr().glows()
    }
}

/// The names of a material's extensions, those of its texture slots too.
pub fn extension_names(material: &Value) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = material.as_array().into_iter().flatten().flat_map(extension_names).collect();
    for (key, field) in material.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        if key == "extensions" {
            names.extend(field.as_object().into_iter().flatten().map(|(name, _)| name.clone()));
        }
        names.extend(extension_names(field));
    }
    names
}

/// Takes out the references to textures that have been set to null.
pub fn drop_empty_slots(material: &mut Value) {
    material.as_array_mut().into_iter().flatten().for_each(drop_empty_slots);
    if let Some(fields) = material.as_object_mut() {
        fields.retain(|key, value| !(key.ends_with("Texture") && value.is_null()));
        fields.values_mut().for_each(drop_empty_slots);
    }
}

/// Calls `visit` on each of a material's references to a texture, those of its extensions too.
pub fn texture_slots(material: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    for item in material.as_array_mut().into_iter().flatten() {
        texture_slots(item, visit);
    }
    for (key, value) in material.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        if key.ends_with("Texture") && value.get("index").is_some() {
            visit(value);
        } else {
            texture_slots(value, visit);
        }
    }
}

#[derive(Debug, Default)]
pub struct Materials {
    list: Vec<Material>,
    pub images: Vec<Arc<Image>>,
    pub textures: Vec<Texture>,
    /// For the images, and for what is painted from them.
    pub memo: Memo,
}

impl Materials {
    pub fn new(memo: Memo) -> Self {
        Self { memo, ..Self::default() }
    }

    pub fn add(&mut self, gltf: Value) -> MaterialId {
        MaterialId(self.list.iter().position(|known| known.gltf == gltf).unwrap_or_else(|| {
            self.list.push(Material::new(gltf));
            self.list.len() - 1
        }))
    }

    /// For models that name no material.
    pub fn plain(&mut self) -> MaterialId {
        let paint = json!({ "baseColorFactor": [0.6, 0.58, 0.54, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.9 });
        self.add(json!({ "name": "plain", "pbrMetallicRoughness": paint }))
    }

    /// The same material with its light put out.
    pub fn unlit(&mut self, id: MaterialId) -> MaterialId {
        let mut gltf = self[id].gltf.clone();
        if let Some(fields) = gltf.as_object_mut() {
            fields.retain(|key, _| !key.starts_with("emissive"));
        }
        if let Some(extensions) = gltf.get_mut("extensions").and_then(Value::as_object_mut) {
            extensions.retain(|key, _| key != "KHR_materials_emissive_strength");
        }
        let required = &self[id].required_extensions & &extension_names(&gltf);
        let unlit = self.add(gltf);
        self[unlit].required_extensions.extend(required);
        self[unlit].has_tangents |= self[id].has_tangents;
        unlit
    }

    /// A file that the kit has already is not decoded again.
    pub fn decode(&self, name: &str, bytes: Vec<u8>) -> Result<Arc<Image>, String> {
        if let Some(known) = self.images.iter().find(|known| *known.bytes == *bytes) {
            return Ok(known.clone());
        }
        let decode = || Image::decode(name.into(), bytes.clone()).map(Arc::new);
        Arc::unwrap_or_clone(self.memo.get(|key| _ = key.bytes(name).bytes(&bytes), decode))
    }

    pub fn add_texture(&mut self, Texture { image, sampler }: Texture) -> usize {
        let twin = self.images.iter().find(|known| known.pixels == image.pixels).cloned();
        let image = twin.unwrap_or_else(|| self.images.push_mut(image).clone());
        let known =
            self.textures.iter().position(|known| Arc::ptr_eq(&known.image, &image) && known.sampler == sampler);
        known.unwrap_or_else(|| {
            self.textures.push(Texture { image, sampler });
            self.textures.len() - 1
        })
    }

    /// Gives the slot that a material refers to it by.
    pub fn add_painted(&mut self, image: Image) -> Value {
        self.textures.push(Texture::clamped(image));
        json!({ "index": self.textures.len() - 1 })
    }

    /// Ready to be drawn.
    pub fn shaded(&self, id: MaterialId) -> raster::Material {
        shaded(&self[id].with_marks(), &self.textures)
    }

    /// The same, with its normal map.
    pub fn bumpy(&self, id: MaterialId) -> raster::Material {
        let smooth = self.shaded(id);
        let Some(slot) = self[id].pbr().normal_map else { return smooth };
        let texture = &self.textures[slot.texture];
        smooth.with_normal_map(slot, texture.image.mips(), &texture.sampler)
    }

    /// Its mean metalness and roughness.
    pub fn finish(&self, id: MaterialId) -> Vec2 {
        const SAMPLES: usize = 251;
        let pbr = self[id].pbr();
        let factors = Vec2::new(pbr.metallic, pbr.roughness);
        let Some(slot) = pbr.metallic_roughness_map else { return factors };
        let (pixels, _) = self.textures[slot.texture].image.pixels.as_chunks::<4>();
        let samples = pixels.iter().step_by((pixels.len() / SAMPLES) | 1);
        let sum: Vec3 = samples.map(|pixel| Vec3::new(pixel[2].into(), pixel[1].into(), 255.0)).sum();
        factors * sum.truncate() / sum.z.max(1.0)
    }

    /// Whether moving a face's texture coordinates by a whole number leaves it as it looks. `None` if the material
    /// reads a second set.
    pub fn repeats(&self, id: MaterialId) -> Option<bool> {
        let mut repeats = Some(true);
        texture_slots(&mut self[id].gltf.clone(), &mut |slot| {
            let sampler = slot["index"].as_u64().map_or(&Value::Null, |index| &self.textures[index as usize].sampler);
            let wraps = ["wrapS", "wrapT"].iter().all(|axis| sampler[axis].is_null() || sampler[axis] == REPEAT);
            let is_moved = !slot["extensions"][TEXTURE_TRANSFORM].is_null();
            repeats = repeats.filter(|_| Mapping::of(slot).uv_set == 0).map(|others| others && wraps && !is_moved);
        });
        repeats
    }

    /// Puts them in the order of their `key`, and gives each one's new id.
    pub fn sort_by_key(&mut self, key: fn(&Self, MaterialId) -> String) -> impl Fn(MaterialId) -> MaterialId + use<> {
        let keys: Vec<String> = (0..self.list.len()).map(|index| key(self, MaterialId(index))).collect();
        let mut keyed: Vec<_> = keys.into_iter().zip(0..).zip(self.list.drain(..)).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let mut ids = vec![MaterialId(0); keyed.len()];
        for ((_, earlier), material) in keyed {
            ids[earlier] = MaterialId(self.list.len());
            self.list.push(material);
        }
        move |MaterialId(earlier)| ids[earlier]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        self.list.iter_mut()
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;
    fn index(&self, id: MaterialId) -> &Material {
        &self.list[id.0]
    }
}

impl IndexMut<MaterialId> for Materials {
    fn index_mut(&mut self, id: MaterialId) -> &mut Material {
        &mut self.list[id.0]
    }
}
