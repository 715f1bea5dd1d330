//! Adds a file's materials and their textures to the kit's.

use std::path::PathBuf;

use glam::Affine2;
use gltf_json::mesh::Primitive;

use super::file::{File, TextureKey};
use super::{ModelError, ModelLoader, image, quantized};
use crate::format::gltf;
use crate::input::kit::material::{MaterialId, Texture};
use crate::input::kit::picture::Image;
use crate::support::fault::Code;
use crate::support::limits::kit::{MAX_KIT_MATERIALS, MAX_KIT_PIXELS, MAX_KIT_TEXTURE_SIDE};
use crate::support::parallel;
use crate::support::sorted::SortedMap;

/// The most textures of one material that are decoded in parallel. They are few, because they are decoded before the
/// limit on a kit's pixels can stop them.
const MAX_PREFETCHED: usize = 3;

/// Why a texture is not in the kit.
#[derive(Clone)]
pub(super) enum TextureError {
    /// The image is missing or of another format, and the bake goes on without it.
    LeftOut(ModelError),
    /// The image is damaged or past a limit, and its model is refused.
    Refused(ModelError),
}

/// Identifies a material of a file. Primitives with quantized UVs get a version of their own.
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
    /// For each UV set, a transform that has been taken out of the material, and must be applied to the mesh.
    pub uv_transforms: Option<[Affine2; 2]>,
}

/// Textures that have been decoded, but not yet added to the kit.
type Prefetched = SortedMap<TextureKey, Result<Texture, TextureError>>;

impl ModelLoader<'_> {
    /// Adds a primitive's material to the kit, unless an earlier primitive has.
    pub(super) fn material(&mut self, file: &File, primitive: &Primitive) -> Result<Binding, ModelError> {
        let Some(index) = primitive.material.map(|index| index.value()) else {
            return Ok(Binding { material: self.materials.plain(), uv_transforms: None });
        };
        let has_quantized_uvs = quantized::has_quantized_uvs(file, primitive);
        let key = MaterialKey { path: file.path.clone(), index, has_quantized_uvs };
        if let Some(&known) = self.known_materials.get(&key) {
            return Ok(known);
        }
        self.check_limits()?;

        let material = file.material(index)?.fit_to_ship(&file.root);
        let names_third_uv_set = material.names_third_uv_set();
        let mut material = self.add_textures(file, material)?;
        if names_third_uv_set {
            let message = "a texture uses a third set of coordinates".into();
            return Err(ModelError { message, hint: "use the first or the second".into() });
        }
        // gltfpack fits a texture transform to each file's quantized UVs. Left in the material, that would turn one
        // material into one for each model, and each would be a draw.
        let uv_transforms = has_quantized_uvs.then(|| material.take_uv_transforms());
        let material = material.with_core_fallback();

        let mut required = material.extension_names();
        required.retain(|name| file.root.extensions_required.contains(name));
        let id = self.materials.add(material);
        let added = &mut self.materials[id];
        added.required_extensions.extend(required);
        // Tangents are baked, because engines differ in how they make up missing ones.
        added.has_tangents |= added.pbr().tangent_uv_set.is_some();

        let binding = Binding { material: id, uv_transforms };
        self.known_materials.insert(key, binding);
        Ok(binding)
    }

    /// Adds a material's textures to the kit, and returns the material with its indices into the kit's list.
    fn add_textures(&mut self, file: &File, material: gltf::Material) -> Result<gltf::Material, ModelError> {
        for index in material.malformed_texture_indices() {
            self.warn_of_left_out_texture(format!("texture {index} does not exist").into());
        }
        let prefetched = self.prefetch(file, &material);
        let mut refusal = None;
        let material = material.with_textures(&mut |index| {
            match self.add_texture(file, index, &prefetched) {
                Ok(index_in_kit) => return Some(index_in_kit),
                Err(TextureError::Refused(error)) => refusal = Some(error),
                Err(TextureError::LeftOut(error)) => self.warn_of_left_out_texture(error),
            }
            None
        });
        if let Some(error) = refusal {
            return Err(error);
        }
        self.check_limits()?;
        Ok(material)
    }

    fn warn_of_left_out_texture(&mut self, ModelError { message, hint }: ModelError) {
        self.warn(Code::MissingTexture, format!("a texture is left out: {message}"), hint);
    }

    /// Decodes a material's first new textures in parallel, since decoding is most of the time that a kit takes to load.
    fn prefetch(&self, file: &File, material: &gltf::Material) -> Prefetched {
        let mut unread = SortedMap::new();
        for slot in material.slots() {
            let Some(key) = file.texture_key(slot.texture) else { continue };
            if unread.len() < MAX_PREFETCHED && !self.known_textures.contains_key(&key) {
                unread.insert(key, slot.texture);
            }
        }
        parallel::map(unread, |(key, index)| (key, self.read_texture(file, index))).into_iter().collect()
    }

    /// Adds one of a file's textures to the kit, and returns its index there. An image that many materials share is read
    /// once.
    fn add_texture(&mut self, file: &File, index: usize, prefetched: &Prefetched) -> Result<usize, TextureError> {
        self.check_limits().map_err(TextureError::Refused)?;
        let key = file.texture_key(index);
        if let Some(known) = key.as_ref().and_then(|key| self.known_textures.get(key)) {
            return known.clone();
        }
        let texture = match key.as_ref().and_then(|key| prefetched.get(key)) {
            Some(texture) => texture.clone(),
            None => self.read_texture(file, index),
        };
        let added = texture.map(|texture| self.materials.add_texture(texture));
        if let Some(key) = key {
            self.known_textures.insert(key, added.clone());
        }
        added
    }

    fn read_texture(&self, file: &File, index: usize) -> Result<Texture, TextureError> {
        let (name, bytes, sampler) = file.texture(self.folder, index).map_err(TextureError::LeftOut)?;
        if let Some((width, height)) = Image::oversize(&bytes) {
            let message = format!("{name} is {width} x {height} pixels, and may be {MAX_KIT_TEXTURE_SIDE} a side");
            return Err(TextureError::Refused(ModelError { message, hint: "make it smaller".into() }));
        }
        // An empty file, or a PNG or JPEG that does not decode, is probably half saved. A bake that went on without it
        // would replace a good bake.
        let may_be_half_saved = bytes.is_empty() || Image::format(&bytes).is_some();
        let image = self.materials.image(&name, image::without_metadata(bytes)).map_err(|why| {
            let error = ModelError { message: format!("{name} {why}"), hint: "save it again as PNG or JPEG".into() };
            if may_be_half_saved { TextureError::Refused(error) } else { TextureError::LeftOut(error) }
        })?;
        Ok(Texture { image, sampler })
    }

    /// Fails if the kit has too many pixels, materials or textures.
    fn check_limits(&self) -> Result<(), ModelError> {
        if self.materials.pixel_count() > MAX_KIT_PIXELS {
            let message = format!("the kit's textures have over {MAX_KIT_PIXELS} pixels");
            return Err(ModelError { message, hint: "make them smaller, or share them".into() });
        }
        if self.materials.iter().len().max(self.materials.textures.len()) > MAX_KIT_MATERIALS {
            let message = format!("the kit has over {MAX_KIT_MATERIALS} materials or textures");
            return Err(ModelError { message, hint: "let the models share them".into() });
        }
        Ok(())
    }
}
