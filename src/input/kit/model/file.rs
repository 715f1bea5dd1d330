//! One glTF or GLB file, with its buffers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gltf_json::texture::REPEAT;
use gltf_json::validation::Validate;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ModelError;
use super::extensions::{self, LOD};
use super::uri::{beside, fetch, last_name, resolve};
use super::{container, parse};
use crate::format::gltf::{COMPRESSIONS, Document};
use crate::input::json::excerpt;
use crate::input::kit::folder::{Folder, slashed};
use crate::support::limits::model::{MOST_DATA, MOST_FILES};

pub struct File {
    pub path: PathBuf,
    /// Bytes, with its buffers.
    pub size: u64,
    document: Document,
}

impl std::ops::Deref for File {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TextureKey {
    path: PathBuf,
    within: Within,
    sampler: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    Whole,
    Image(usize),
    View(usize),
}

impl File {
    pub fn open(folder: &Folder, path: &Path) -> Result<Self, ModelError> {
        let bytes = fetch(folder, path)?;
        let (text, mut binary) = container::split(&bytes)?;
        let text = text.as_ref();
        container::survey(text)?;
        let root = parse::root(text)?;
        if root.buffers.len().max(root.images.len()) > MOST_FILES {
            let message = format!("it has over {MOST_FILES} buffers or images");
            return Err(ModelError { message, hint: "export it as .glb, with its textures in an atlas".into() });
        }
        if let Some(scene) = root.scene.filter(|scene| !root.scenes.is_empty() && scene.value() >= root.scenes.len()) {
            return Err(format!("scene {} does not exist", scene.value()).into());
        }
        let is_packed = root.extensions_used.iter().any(|name| COMPRESSIONS.contains(&name.as_str()));
        let mut buffer =
            |buffer: &gltf_json::Buffer| match (&buffer.uri, buffer.uri.is_none().then(|| binary.take()).flatten()) {
                (Some(uri), _) => resolve(folder, path, uri),
                (None, Some(binary)) => Ok(binary.to_vec()),
                // It only gives the unpacked views somewhere to be.
                (None, None) if is_packed => Ok(Vec::new()),
                (None, None) => Err("a buffer has no data".to_owned().into()),
            };
        let (mut buffers, mut held) = (Vec::new(), 0);
        for about in &root.buffers {
            hold(&mut held, buffers.push_mut(buffer(about)?).len() as u64)?;
        }
        let document = Document::new(root, buffers, |length| hold(&mut held, length))?;
        Ok(Self { path: path.into(), size: held + text.len() as u64, document })
    }

    /// The other files that it names.
    pub fn references(&self) -> impl Iterator<Item = PathBuf> {
        let uris =
            self.root.buffers.iter().map(|buffer| &buffer.uri).chain(self.root.images.iter().map(|image| &image.uri));
        uris.flatten().filter_map(|uri| beside(&self.path, uri).ok())
    }

    /// The default scene's nodes, else those of the first scene that has any, else every node that has no parent.
    pub fn roots(&self) -> Vec<usize> {
        let named = self.root.scene.and_then(|scene| self.root.get(scene));
        match named.or_else(|| self.root.scenes.iter().find(|scene| !scene.nodes.is_empty())) {
            Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
            None => self.parentless(),
        }
    }

    /// The nodes that are neither a child nor a lower level of another.
    pub fn parentless(&self) -> Vec<usize> {
        let mut owned = BTreeSet::new();
        for node in &self.root.nodes {
            let levels = extensions::of_node(node, LOD)["ids"].as_array().into_iter().flatten();
            owned.extend(levels.filter_map(|level| usize::try_from(level.as_u64()?).ok()));
            owned.extend(node.children.iter().flatten().map(|child| child.value()));
        }
        (0..self.root.nodes.len()).filter(|node| !owned.contains(node)).collect()
    }

    pub fn material(&self, index: usize) -> Result<Value, String> {
        let material = self.root.materials.get(index).ok_or_else(|| format!("material {index} does not exist"))?;
        self.checked(material, &format!("material {index}"))
    }

    /// The same for textures that have one image and one sampler, in whichever files.
    pub fn texture_key(&self, index: &Value) -> Option<TextureKey> {
        let texture = self.root.textures.get(usize::try_from(index.as_u64()?).ok()?)?;
        let image = self.root.get(texture.source)?;
        let sampler = texture.sampler.map(|sampler| serde_json::to_string(self.root.get(sampler)?).ok());
        let (path, within) = match (image.uri.as_deref(), image.buffer_view) {
            (Some(uri), _) if uri.starts_with("data:") => (self.path.clone(), Within::Image(texture.source.value())),
            (Some(uri), _) => (beside(&self.path, uri).ok()?, Within::Whole),
            (None, view) => (self.path.clone(), Within::View(view?.value())),
        };
        Some(TextureKey { path, within, sampler: sampler.map_or(Some(String::new()), |sampler| sampler)? })
    }

    /// A texture's name, its image file and its sampler.
    pub fn texture(&self, folder: &Folder, index: &Value) -> Result<(String, Vec<u8>, Value), ModelError> {
        let texture = index.as_u64().and_then(|index| self.root.textures.get(usize::try_from(index).ok()?));
        let texture = texture.ok_or_else(|| format!("texture {index} does not exist"))?;
        // `gltf-json` stands this index in for a `source` that is missing.
        if texture.source.value() == u32::MAX as usize {
            let extension = texture.extensions.as_ref().and_then(|all| all.others.keys().next());
            let what = extension.map_or("no image".into(), |name| format!("an image only for {}", excerpt(name)));
            let message = format!("texture {index} in {} has {what}", slashed(&self.path));
            return Err(ModelError { message, hint: "export it with PNG or JPEG textures".into() });
        }
        let image = self.get(&self.root.images, texture.source, "image")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => resolve(folder, &self.path, uri)?,
            (None, Some(view)) => self.view(view)?.0.to_vec(),
            (None, None) => return Err(format!("image {} has no data", texture.source.value()).into()),
        };
        let sampler = texture
            .sampler
            .map(|sampler| self.checked(self.get(&self.root.samplers, sampler, "sampler")?, "a sampler"));
        let name = match image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
            Some(uri) => percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned(),
            None => format!(
                "{} in {}",
                image
                    .name
                    .as_deref()
                    .map_or(format!("image {}", texture.source.value()), |name| last_name(name).into()),
                self.path.display()
            ),
        };
        let mut sampler = sampler.transpose()?.unwrap_or(json!({ "wrapS": REPEAT, "wrapT": REPEAT }));
        // These do not affect the pixels, and are no reason to keep two equal textures apart.
        if let Some(fields) = sampler.as_object_mut() {
            fields.retain(|key, _| !["name", "extras", "extensions"].contains(&key.as_str()));
        }
        Ok((name, bytes, sampler))
    }

    /// As JSON, once it is known to hold no value that glTF does not have.
    fn checked<T: Validate + Serialize + DeserializeOwned>(&self, item: &T, what: &str) -> Result<Value, String> {
        let mut wrong = None;
        item.validate(&self.root, gltf_json::Path::new, &mut |path, _| wrong = Some(path()));
        if let Some(field) = wrong {
            return Err(format!("{what} has a bad `{field}`"));
        }
        // Through text, so that 0.9 does not become 0.8999999761581421.
        let text = serde_json::to_string(item).map_err(|error| format!("{what}: {error}"))?;
        // Infinity is written as null, which no number can be read from.
        serde_json::from_str::<T>(&text).map_err(|_| format!("{what} holds a number that is too large"))?;
        let value = serde_json::from_str(&text).map_err(|error| format!("{what}: {error}"))?;
        Ok(value)
    }
}

/// Many buffers may name one file, and many views may unpack the same bytes.
fn hold(held: &mut u64, more: u64) -> Result<(), ModelError> {
    *held = held.saturating_add(more);
    if *held > MOST_DATA {
        let message = format!("its buffers come to over {} GiB", MOST_DATA >> 30);
        return Err(ModelError { message, hint: "export each piece of the kit to its own file".into() });
    }
    Ok(())
}
