//! Takes a file's materials and their textures into the kit's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::Affine2;
use gltf_json::mesh::Primitive;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::file::{File, TextureKey};
use super::{Library, ModelError, extensions, extras, image, quantized};
use crate::format::gltf::{Pbr, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM};
use crate::input::kit::material::{MaterialId, Texture, drop_empty_slots, extension_names, texture_slots};
use crate::input::kit::picture::Image;
use crate::support::fault::Code;
use crate::support::limits::kit::{LONGEST_SIDE, MOST_MATERIALS, MOST_PIXELS};

/// Of one material's textures. They are decoded before the limit on pixels can stop them, so they are few.
const READ_TOGETHER: usize = 3;

#[derive(Clone)]
pub(super) enum NoTexture {
    /// It is missing or of another format, and the bake goes on without it.
    LeftOut(ModelError),
    /// It is damaged, or past a limit.
    Refused(ModelError),
}

/// A material of a file, as the primitives of one kind use it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    path: PathBuf,
    index: usize,
    has_quantized_uvs: bool,
}

/// A primitive's material in the kit.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub material: MaterialId,
    /// For each UV set, a transform that the material no longer applies, and so the mesh must.
    pub uv_transforms: Option<[Affine2; 2]>,
}

type Ahead = BTreeMap<TextureKey, Result<Texture, NoTexture>>;

impl Library<'_> {
    fn read_texture(&self, file: &File, index: &Value) -> Result<Texture, NoTexture> {
        let (name, bytes, sampler) = file.texture(self.folder, index).map_err(NoTexture::LeftOut)?;
        if let Some((width, height)) = Image::oversize(&bytes) {
            let message = format!("{name} is {width} x {height} pixels, and may be {LONGEST_SIDE} a side");
            return Err(NoTexture::Refused(ModelError { message, hint: "make it smaller".into() }));
        }
        // Such a file is half saved, and a bake without it would replace a good one.
        let is_damaged = bytes.is_empty() || Image::format(&bytes).is_some();
        let image = self.materials.decode(&name, image::without_metadata(bytes)).map_err(|why| {
            let error = ModelError { message: format!("{name} {why}"), hint: "save it again as PNG or JPEG".into() };
            if is_damaged { NoTexture::Refused(error) } else { NoTexture::LeftOut(error) }
        })?;
        Ok(Texture { image, sampler })
    }

    /// In parallel, since decoding is most of the time that a kit takes to load.
    fn read_ahead(&self, file: &File, material: &mut Value) -> Ahead {
        let mut unread = BTreeMap::new();
        texture_slots(material, &mut |slot| {
            let key = file.texture_key(&slot["index"]).filter(|key| !self.known_textures.contains_key(key));
            unread.extend(key.filter(|_| unread.len() < READ_TOGETHER).map(|key| (key, slot["index"].clone())));
        });
        unread.into_par_iter().map(|(key, index)| (key, self.read_texture(file, &index))).collect()
    }

    /// Its index among the kit's. An image that many materials share is read once.
    fn texture(&mut self, file: &File, index: &Value, ahead: &Ahead) -> Result<usize, NoTexture> {
        let key = file.texture_key(index);
        if let Some(known) = key.as_ref().and_then(|key| self.known_textures.get(key)) {
            return known.clone();
        }
        let read = key.as_ref().and_then(|key| ahead.get(key)).cloned();
        let read = read.unwrap_or_else(|| self.read_texture(file, index));
        let added = read.map(|texture| self.materials.add_texture(texture));
        self.known_textures.extend(key.map(|key| (key, added.clone())));
        added
    }

    /// Whether the kit may take another material or texture.
    fn has_room(&mut self) -> Result<(), ModelError> {
        let pixels = self.materials.images.iter().map(|image| image.pixels.pixels().len() as u64);
        let (message, hint) = if pixels.sum::<u64>() > MOST_PIXELS {
            (format!("the kit's textures have over {MOST_PIXELS} pixels"), "make them smaller, or share them")
        } else if self.materials.iter_mut().count().max(self.materials.textures.len()) > MOST_MATERIALS {
            (format!("the kit has over {MOST_MATERIALS} materials or textures"), "let the models share them")
        } else {
            return Ok(());
        };
        Err(ModelError { message, hint: hint.into() })
    }

    pub(super) fn material(&mut self, file: &File, primitive: &Primitive) -> Result<Binding, ModelError> {
        let Some(index) = primitive.material.map(|index| index.value()) else {
            return Ok(Binding { material: self.materials.plain(), uv_transforms: None });
        };
        let has_quantized_uvs = quantized::has_quantized_uvs(file, primitive);
        let key = MaterialKey { path: file.path.clone(), index, has_quantized_uvs };
        if let Some(&known) = self.known_materials.get(&key) {
            return Ok(known);
        }
        self.has_room()?;
        let mut gltf = file.material(index)?;
        extensions::keep_portable(&mut gltf, &file.root);
        extras::keep_public(&mut gltf);
        let ahead = self.read_ahead(file, &mut gltf);
        let (mut has_third_set, mut refusal) = (false, None);
        texture_slots(&mut gltf, &mut |slot| {
            let sets = [&slot["texCoord"], &slot["extensions"][TEXTURE_TRANSFORM]["texCoord"]];
            has_third_set |= sets.iter().any(|set| set.as_u64() > Some(1));
            match self.has_room().map_err(NoTexture::Refused).and_then(|()| self.texture(file, &slot["index"], &ahead))
            {
                Ok(index) => slot["index"] = index.into(),
                Err(NoTexture::Refused(error)) => refusal = Some(error),
                Err(NoTexture::LeftOut(ModelError { message, hint })) => {
                    self.warn(Code::MissingTexture, format!("a texture is left out: {message}"), hint);
                    slot.take();
                }
            }
        });
        refusal.map_or_else(|| self.has_room(), Err)?;
        if has_third_set {
            let (message, hint) = ("a texture uses a third set of coordinates", "use the first or the second");
            return Err(ModelError { message: message.into(), hint: hint.into() });
        }
        drop_empty_slots(&mut gltf);
        let uv_transforms = has_quantized_uvs.then(|| quantized::take_uv_transforms(&mut gltf));
        add_fallback(&mut gltf);
        let required = extension_names(&gltf).into_iter().filter(|name| file.root.extensions_required.contains(name));
        let id = self.materials.add(gltf);
        let material = &mut self.materials[id];
        material.required_extensions.extend(required);
        // Engines each make up missing tangents in their own way.
        material.has_tangents |= material.pbr().tangent_uv_set.is_some();
        Ok(*self.known_materials.entry(key).or_insert(Binding { material: id, uv_transforms }))
    }
}

/// Gives a specular-glossiness material metallic-roughness fields, unless the artist did. Readers that have dropped the
/// extension, such as three.js, would draw it white.
fn add_fallback(gltf: &mut Value) {
    const CORE: &str = "pbrMetallicRoughness";
    let extension = &gltf["extensions"][SPECULAR_GLOSSINESS];
    if !extension.is_object() || Pbr::read(&json!({ CORE: gltf[CORE] })) != Pbr::read(&Value::Null) {
        return;
    }
    let pbr = Pbr::read(gltf);
    let share = |value: f32| value.clamp(0.0, 1.0);
    let mut core = json!({
        "baseColorFactor": pbr.color.to_array().map(share),
        "metallicFactor": share(pbr.metallic),
        "roughnessFactor": share(pbr.roughness),
    });
    if let Some(slot) = pbr.color_map {
        core["baseColorTexture"] = json!({ "index": slot.texture, "texCoord": slot.mapping.uv_set });
        if let Some(transform) = extension["diffuseTexture"]["extensions"].get(TEXTURE_TRANSFORM) {
            core["baseColorTexture"]["extensions"] = json!({ TEXTURE_TRANSFORM: transform });
        }
    }
    gltf[CORE] = core;
}
