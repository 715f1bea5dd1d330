//! Writes the materials of one glTF file, with their textures.

use std::sync::Arc;

use gltf_json::texture::Sampler;
use gltf_json::{Index, Root};

use super::buffers::{Buffers, Content};
use super::texture_name;
use crate::format::gltf::Material;
use crate::format::gltf::level::TO_FOLDER;
use crate::input::kit::{Image, Texture};
use crate::support::sorted::{SortedMap, SortedSet};

/// The sky's texture of a file's lightmap, and the UV set that a material reads it by.
#[derive(Clone, Copy)]
pub struct LightmapSlot {
    pub texture: usize,
    pub uv_set: usize,
}

/// Adds materials to a file, and writes each of their textures and images once.
#[derive(Default)]
pub struct MaterialWriter {
    /// The extensions that the materials use.
    pub extensions: SortedSet<String>,
    /// Each texture's index in the file, by its index in the list that it came from.
    textures: SortedMap<usize, usize>,
    images: Vec<(Arc<Image>, Index<gltf_json::Image>)>,
}

impl MaterialWriter {
    /// Adds a material whose texture indices are into `textures`, which must be the same list for all of a file's
    /// materials. `embeds` decides whether an image goes into the file, or into one that cells share.
    pub fn add(
        &mut self,
        root: &mut Root,
        buffers: &mut Buffers,
        material: Material,
        textures: &[Texture],
        embeds: &dyn Fn(&Image) -> bool,
        lightmap: Option<LightmapSlot>,
    ) -> Index<gltf_json::Material> {
        let material = if lightmap.is_some() { material.without_occlusion() } else { material };
        self.extensions.extend(material.extension_names());
        let mut material = material.with_textures(&mut |index| {
            if !self.textures.contains_key(&index) {
                let texture = &textures[index];
                let source = self.image(root, buffers, &texture.image, embeds(&texture.image));
                self.textures.insert(index, add_texture(root, source, texture));
            }
            Some(self.textures[&index])
        });
        if let Some(LightmapSlot { texture, uv_set }) = lightmap {
            material = material.with_lightmap(texture, uv_set);
        }
        root.push(material.to_entry())
    }

    /// Embeds a texture that is in no list, and returns its index in the file.
    pub fn embed(&mut self, root: &mut Root, buffers: &mut Buffers, texture: &Texture) -> usize {
        let source = self.image(root, buffers, &texture.image, true);
        add_texture(root, source, texture)
    }

    fn image(
        &mut self,
        root: &mut Root,
        buffers: &mut Buffers,
        image: &Arc<Image>,
        is_embedded: bool,
    ) -> Index<gltf_json::Image> {
        if let Some((_, index)) = self.images.iter().find(|(known, _)| Arc::ptr_eq(known, image)) {
            return *index;
        }
        let mut entry = gltf_json::Image {
            buffer_view: None,
            uri: None,
            mime_type: Some(gltf_json::image::MimeType(image.mime.into())),
            name: None,
            extensions: None,
            extras: None,
        };
        if is_embedded {
            entry.buffer_view = Some(buffers.view(root, None, image.bytes.to_vec(), Content::Image));
        } else {
            let name = texture_name(image);
            entry.uri = Some(format!("{TO_FOLDER}{name}"));
            buffers.shared.insert(name, image.bytes.clone());
        }
        let index = root.push(entry);
        self.images.push((image.clone(), index));
        index
    }
}

/// Adds a texture and its sampler, and returns the texture's index.
fn add_texture(root: &mut Root, source: Index<gltf_json::Image>, texture: &Texture) -> usize {
    let sampler: Sampler = serde_json::from_slice(texture.sampler.to_string().as_bytes()).unwrap_or_default();
    let sampler = Some(root.push(sampler));
    root.push(gltf_json::Texture { source, sampler, name: None, extensions: None, extras: None }).value()
}
