//! One model's file as glTF, with its buffers.

use std::path::{Path, PathBuf};

use gltf_json::texture::REPEAT;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::ModelError;
use super::extensions::LOD;
use super::uri::{beside, fetch, last_name, resolve};
use super::{container, convert, parse};
use crate::format::gltf::{COMPRESSIONS, Document, node};
use crate::input::json::excerpt;
use crate::input::kit::folder::{Folder, slashed};
use crate::support::limits::model::{MAX_MODEL_BYTES, MAX_MODEL_FILES};
use crate::support::sorted::SortedSet;

pub struct File {
    pub path: PathBuf,
    /// The bytes of the file's JSON and buffers, once they are unpacked.
    pub size: u64,
    /// Whether the file is FBX or OBJ.
    pub is_converted: bool,
    /// Why an OBJ file's materials could not be read.
    pub missing_materials: Option<ModelError>,
    document: Document,
}

impl std::ops::Deref for File {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

/// Identifies a texture by its image and its sampler, across all of a kit's files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TextureKey {
    path: PathBuf,
    location: ImageLocation,
    sampler: String,
}

/// Where in a file an image is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ImageLocation {
    WholeFile,
    /// The image is in the data URI of the entry with this index.
    DataUri(usize),
    /// The image is in the buffer view with this index.
    View(usize),
}

impl File {
    pub fn open(folder: &Folder, path: &Path) -> Result<Self, ModelError> {
        let bytes = fetch(folder, path)?;
        let converted = convert::to_gltf(folder, path, &bytes).transpose()?;
        let (text, mut binary) = match &converted {
            Some(model) => (model.json.clone(), Some(&model.binary[..])),
            None => container::split(&bytes)?,
        };
        let text = text.as_slice();
        container::check_json(text)?;
        let root = parse::root(text)?;
        if root.buffers.len().max(root.images.len()) > MAX_MODEL_FILES {
            let message = format!("it has over {MAX_MODEL_FILES} buffers or images");
            return Err(ModelError { message, hint: "export it as .glb, with its textures in an atlas".into() });
        }
        if let Some(scene) = root.scene.filter(|scene| !root.scenes.is_empty() && scene.value() >= root.scenes.len()) {
            return Err(format!("scene {} does not exist", scene.value()).into());
        }
        let is_packed = root.extensions_used.iter().any(|name| COMPRESSIONS.contains(&name.as_str()));
        let mut buffers = Vec::new();
        let mut held = 0;
        for buffer in &root.buffers {
            let data = if let Some(uri) = &buffer.uri {
                resolve(folder, path, uri)?
            } else if let Some(binary) = binary.take() {
                binary.to_vec()
            } else if is_packed {
                // This buffer is only the place that the unpacked views claim to be in.
                Vec::new()
            } else {
                return Err("a buffer has no data".to_owned().into());
            };
            reserve(&mut held, data.len() as u64)?;
            buffers.push(data);
        }
        let document = Document::new(root, buffers, |length| reserve(&mut held, length))?;
        let is_converted = converted.is_some();
        let missing_materials = converted.and_then(|model| model.missing_materials);
        Ok(Self { path: path.into(), size: held + text.len() as u64, is_converted, missing_materials, document })
    }

    /// The paths of the buffers and images that this file refers to.
    pub fn references(&self) -> impl Iterator<Item = PathBuf> {
        let buffers = self.root.buffers.iter().map(|buffer| &buffer.uri);
        let images = self.root.images.iter().map(|image| &image.uri);
        buffers.chain(images).flatten().filter_map(|uri| beside(&self.path, uri).ok())
    }

    /// The root nodes of the default scene. If there is none, they are those of the first scene that has any nodes. If
    /// there is no such scene either, they are all the nodes that have no parent.
    pub fn roots(&self) -> Vec<usize> {
        let named = self.root.scene.and_then(|scene| self.root.get(scene));
        match named.or_else(|| self.root.scenes.iter().find(|scene| !scene.nodes.is_empty())) {
            Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
            None => self.parentless(),
        }
    }

    /// The nodes that are neither a child nor a lower level of another.
    pub fn parentless(&self) -> Vec<usize> {
        let mut has_parent = SortedSet::new();
        for node in &self.root.nodes {
            let levels = node::extension(node, LOD)["ids"].as_array().into_iter().flatten();
            has_parent.extend(levels.filter_map(|level| usize::try_from(level.as_u64()?).ok()));
            has_parent.extend(node.children.iter().flatten().map(|child| child.value()));
        }
        (0..self.root.nodes.len()).filter(|node| !has_parent.contains(node)).collect()
    }

    /// The key of a texture, or `None` if its entry in the file is broken.
    pub fn texture_key(&self, index: usize) -> Option<TextureKey> {
        let texture = self.root.textures.get(index)?;
        let image = self.root.get(texture.source)?;
        let sampler = match texture.sampler {
            Some(sampler) => serde_json::to_string(self.root.get(sampler)?).ok()?,
            None => String::new(),
        };
        let (path, location) = match image.uri.as_deref() {
            Some(uri) if is_data(uri) => (self.path.clone(), ImageLocation::DataUri(texture.source.value())),
            Some(uri) => (beside(&self.path, uri).ok()?, ImageLocation::WholeFile),
            None => (self.path.clone(), ImageLocation::View(image.buffer_view?.value())),
        };
        Some(TextureKey { path, location, sampler })
    }

    /// A texture's name, its image file and its sampler.
    pub fn texture(&self, folder: &Folder, index: usize) -> Result<(String, Vec<u8>, Value), ModelError> {
        let texture = self.root.textures.get(index).ok_or_else(|| format!("texture {index} does not exist"))?;
        let source = texture.source.value();
        // `gltf-json` uses this index for a `source` that is missing.
        if source == u32::MAX as usize {
            let extension = texture.extensions.as_ref().and_then(|all| all.others.keys().next());
            let what = extension.map_or("no image".into(), |name| format!("an image only for {}", excerpt(name)));
            let message = format!("texture {index} in {} has {what}", slashed(&self.path));
            return Err(ModelError { message, hint: "export it with PNG or JPEG textures".into() });
        }
        let image = self.get(&self.root.images, texture.source, "image")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => resolve(folder, &self.path, uri)?,
            (None, Some(view)) => self.view(view)?.0.to_vec(),
            (None, None) => return Err(format!("image {source} has no data").into()),
        };
        let name = match (&image.uri, &image.name) {
            (Some(uri), _) if !is_data(uri) => percent_decode_str(uri).decode_utf8_lossy().into_owned(),
            (_, Some(name)) => format!("{} in {}", last_name(name), self.path.display()),
            (_, None) => format!("image {source} in {}", self.path.display()),
        };
        Ok((name, bytes, self.sampler(texture)?))
    }

    fn sampler(&self, texture: &gltf_json::Texture) -> Result<Value, String> {
        let Some(index) = texture.sampler else { return Ok(json!({ "wrapS": REPEAT, "wrapT": REPEAT })) };
        let mut sampler = self.validated_json(self.get(&self.root.samplers, index, "sampler")?, "a sampler")?;
        // These fields do not affect the pixels, and are no reason to keep two equal textures apart.
        if let Some(fields) = sampler.as_object_mut() {
            fields.retain(|key, _| !["name", "extras", "extensions"].contains(&key.as_str()));
        }
        Ok(sampler)
    }
}

fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}

/// Adds to the bytes that a model holds, and fails past the limit. A small file can hold a great deal, since many
/// buffers may name one file, and many views may unpack the same bytes.
fn reserve(held: &mut u64, more: u64) -> Result<(), ModelError> {
    *held = held.saturating_add(more);
    if *held > MAX_MODEL_BYTES {
        let message = format!("its buffers come to over {} GiB", MAX_MODEL_BYTES >> 30);
        return Err(ModelError { message, hint: "export each piece of the kit to its own file".into() });
    }
    Ok(())
}
