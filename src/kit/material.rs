//! A kit's materials and textures, each held once.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use image::RgbaImage;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialId(usize);

#[derive(Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub mime: &'static str,
    pub pixels: RgbaImage,
    /// As the kit names it, for messages.
    pub name: String,
}

impl Image {
    /// In the baked folder's `textures`. It is named by its content, so every cell finds the same file.
    pub fn file_name(&self) -> String {
        format!(
            "{}.{}",
            &blake3::hash(&self.bytes).to_hex()[..16],
            if self.mime == "image/png" { "png" } else { "jpg" }
        )
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    pub sampler: Value,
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
}

impl Material {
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
        !self.is_pane && !self.glows() && self.gltf["alphaMode"].as_str().is_none_or(|mode| mode == "OPAQUE")
    }

    pub fn glows(&self) -> bool {
        let channels = self.gltf["emissiveFactor"].as_array();
        channels.is_some_and(|channels| channels.iter().any(|channel| channel.as_f64() > Some(0.0)))
    }
}

/// Takes out the references to textures that have been set to null.
pub fn drop_empty_slots(material: &mut Value) {
    if let Some(fields) = material.as_object_mut() {
        fields.retain(|key, value| !(key.ends_with("Texture") && value.is_null()));
        fields.values_mut().for_each(drop_empty_slots);
    }
}

/// Calls `visit` on each of a material's references to a texture, those of its extensions too.
pub fn texture_slots(material: &mut Value, visit: &mut impl FnMut(&mut Value)) {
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
}

impl Materials {
    pub fn add(&mut self, gltf: Value) -> MaterialId {
        MaterialId(self.list.iter().position(|known| known.gltf == gltf).unwrap_or_else(|| {
            self.list.push(Material { gltf, tint: None, is_pane: false, has_tangents: false });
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
        self.add(gltf)
    }

    pub fn add_texture(&mut self, name: String, bytes: Vec<u8>, sampler: Value) -> Result<usize, String> {
        let image = match self.images.iter().find(|known| known.bytes == bytes) {
            Some(known) => known.clone(),
            None => {
                let image = decode(name, bytes)?;
                let twin = self.images.iter().find(|known| known.pixels == image.pixels).cloned();
                twin.unwrap_or_else(|| self.images.push_mut(Arc::new(image)).clone())
            }
        };
        let known =
            self.textures.iter().position(|known| Arc::ptr_eq(&known.image, &image) && known.sampler == sampler);
        Ok(known.unwrap_or_else(|| {
            self.textures.push(Texture { image, sampler });
            self.textures.len() - 1
        }))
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

fn decode(name: String, bytes: Vec<u8>) -> Result<Image, String> {
    let mime = match image::guess_format(&bytes) {
        Ok(image::ImageFormat::Png) => "image/png",
        Ok(image::ImageFormat::Jpeg) => "image/jpeg",
        _ => return Err("is neither PNG nor JPEG".into()),
    };
    let pixels = image::load_from_memory(&bytes).map_err(|error| format!("is damaged: {error}"))?.into_rgba8();
    Ok(Image { bytes, mime, pixels, name })
}
