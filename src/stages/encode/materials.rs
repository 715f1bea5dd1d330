//! The materials of one glTF file, with their textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf_json::Index;
use serde_json::Value;

use super::buffers::Content;
use super::glb::Glb;
use super::texture_name;
use crate::input::kit::{Image, MaterialId, Texture, extension_names, texture_slots};
use crate::input::options::Mode;

/// What is in the file already.
#[derive(Default)]
pub struct Known {
    materials: BTreeMap<MaterialId, Index<gltf_json::Material>>,
    /// By index in their source.
    textures: BTreeMap<usize, usize>,
    images: Vec<(Arc<Image>, Index<gltf_json::Image>)>,
}

impl Glb<'_> {
    pub fn kit_material(&mut self, id: MaterialId) -> Index<gltf_json::Material> {
        if let Some(&known) = self.known.materials.get(&id) {
            return known;
        }
        let (kit, is_merged) = (self.kit, self.options.mode == Mode::Merged);
        let embeds = |image: &Image| is_merged && kit.embeds(image);
        self.required.extend(kit.materials[id].required_extensions.iter().cloned());
        let index = self.material(kit.materials[id].with_marks(), &kit.materials.textures, embeds);
        *self.known.materials.entry(id).or_insert(index)
    }

    /// All of a file's materials must have their texture indices into the same `textures`.
    pub fn material(
        &mut self,
        mut gltf: Value,
        textures: &[Texture],
        embeds: impl Fn(&Image) -> bool,
    ) -> Index<gltf_json::Material> {
        self.extensions.extend(extension_names(&gltf));
        texture_slots(&mut gltf, &mut |slot| {
            let Some(index) = slot["index"].as_u64().map(|index| index as usize) else { return };
            let known = self.known.textures.get(&index).copied();
            let own = known.unwrap_or_else(|| self.texture(&textures[index], embeds(&textures[index].image)));
            slot["index"] = (*self.known.textures.entry(index).or_insert(own)).into();
        });
        // The kit's materials were read through this same type.
        self.root.push(serde_json::from_str::<gltf_json::Material>(&gltf.to_string()).unwrap_or_default())
    }

    fn texture(&mut self, texture: &Texture, is_embedded: bool) -> usize {
        let source = self.image(&texture.image, is_embedded);
        let sampler = serde_json::from_str::<gltf_json::texture::Sampler>(&texture.sampler.to_string());
        let sampler = Some(self.root.push(sampler.unwrap_or_default()));
        self.root.push(gltf_json::Texture { source, sampler, name: None, extensions: None, extras: None }).value()
    }

    fn image(&mut self, image: &Arc<Image>, is_embedded: bool) -> Index<gltf_json::Image> {
        if let Some((_, index)) = self.known.images.iter().find(|(known, _)| Arc::ptr_eq(known, image)) {
            return *index;
        }
        let (mut buffer_view, mut uri) = (None, None);
        if is_embedded {
            buffer_view = Some(self.buffers.view(&mut self.root, None, image.bytes.to_vec(), Content::Image));
        } else {
            let name = texture_name(image);
            uri = Some(format!("../../{name}"));
            self.buffers.shared.insert(name, image.bytes.clone());
        }
        let mime_type = Some(gltf_json::image::MimeType(image.mime.into()));
        let index = self.root.push(gltf_json::Image {
            buffer_view,
            uri,
            mime_type,
            name: None,
            extensions: None,
            extras: None,
        });
        self.known.images.push((image.clone(), index));
        index
    }
}
