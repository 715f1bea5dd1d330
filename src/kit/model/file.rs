//! One glTF or GLB file, with its buffers.

use std::path::{Path, PathBuf};

use base64::Engine;
use gltf_json::validation::Validate;
use gltf_json::{Index, Root};
use serde_json::{Value, json};

use super::ModelError;
use crate::json::suggest;
use crate::kit::folder::{Folder, portable};

pub struct File {
    pub path: PathBuf,
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl File {
    pub fn open(folder: &Folder, path: &Path) -> Result<Self, ModelError> {
        let bytes = fetch(folder, path)?;
        let (text, mut binary) = split_container(&bytes)?;
        let root: Root =
            serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)).map_err(|error| ModelError {
                message: format!("it is not glTF 2.0: {error}"),
                hint: "export it as .gltf or .glb".into(),
            })?;
        if let Some(name) = root.extensions_required.iter().find(|name| !is_understood(name)) {
            return Err(ModelError {
                message: format!("it needs the extension {name}"),
                hint: "export it without mesh or texture compression, or decode it with `gltf-transform copy`".into(),
            });
        }
        let buffer = |buffer: &gltf_json::Buffer| match &buffer.uri {
            Some(uri) => resolve(folder, path, uri),
            None => Ok(binary.take().ok_or("a buffer has no data".to_owned())?.to_vec()),
        };
        let buffers = root.buffers.iter().map(buffer).collect::<Result<_, _>>()?;
        Ok(Self { path: path.into(), root, buffers })
    }

    pub fn get<'a, T>(&self, list: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, String> {
        list.get(index.value()).ok_or_else(|| format!("{noun} {} does not exist", index.value()))
    }

    /// The default scene's nodes; with no scene, every node that has no parent.
    pub fn roots(&self) -> Vec<usize> {
        match self.root.scenes.get(self.root.scene.map_or(0, |scene| scene.value())) {
            Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
            None => {
                let children = self.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
                let children: std::collections::BTreeSet<usize> = children.map(|child| child.value()).collect();
                (0..self.root.nodes.len()).filter(|node| !children.contains(node)).collect()
            }
        }
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<gltf_json::buffer::View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get(&self.root.buffer_views, index, "buffer view")?;
        let (start, length) = (view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer.and_then(|buffer| buffer.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?));
        let bytes = bytes.ok_or_else(|| format!("buffer view {} runs past its buffer", index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    pub fn material(&self, index: usize) -> Result<Value, String> {
        let material = self.root.materials.get(index).ok_or_else(|| format!("material {index} does not exist"))?;
        self.checked(material, &format!("material {index}"))
    }

    /// A texture's name, its image file and its sampler.
    pub fn texture(&self, folder: &Folder, index: &Value) -> Result<(String, Vec<u8>, Value), ModelError> {
        let texture = index.as_u64().and_then(|index| self.root.textures.get(usize::try_from(index).ok()?));
        let texture = texture.ok_or_else(|| format!("texture {index} does not exist"))?;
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
                image.name.clone().unwrap_or(format!("image {}", texture.source.value())),
                self.path.display()
            ),
        };
        Ok((name, bytes, sampler.transpose()?.unwrap_or(json!({}))))
    }

    /// As JSON, once it is known to hold no value that glTF does not have.
    fn checked(&self, item: &(impl Validate + serde::Serialize), what: &str) -> Result<Value, String> {
        let mut wrong = None;
        item.validate(&self.root, gltf_json::Path::new, &mut |path, _| wrong = Some(path()));
        if let Some(field) = wrong {
            return Err(format!("{what} has a bad `{field}`"));
        }
        // Through text, so that 0.9 does not become 0.8999999761581421.
        let text = serde_json::to_string(item).map_err(|error| format!("{what}: {error}"))?;
        let value = serde_json::from_str(&text).map_err(|error| format!("{what}: {error}"))?;
        Ok(value)
    }
}

/// Material extensions pass through the bake untouched.
fn is_understood(extension: &str) -> bool {
    matches!(extension, "KHR_mesh_quantization" | "KHR_texture_transform" | "KHR_lights_punctual")
        || extension.starts_with("KHR_materials_")
}

/// The JSON, and a GLB's binary chunk.
fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let cut_short = || "the file is cut short".to_owned();
    let (text, rest) = bytes.get(12..).and_then(chunk).ok_or_else(cut_short)?;
    Ok((text, if rest.is_empty() { None } else { Some(chunk(rest).ok_or_else(cut_short)?.0) }))
}

fn fetch(folder: &Folder, path: &Path) -> Result<Vec<u8>, ModelError> {
    folder.read(path).map_err(|message| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let near = suggest(&name, folder.siblings(path).iter().map(String::as_str));
        let hint = if near.ends_with('?') { near } else { "a path starts from the file that names it".into() };
        ModelError { message, hint }
    })
}

/// Data in the URI itself, or a file beside the model. Nothing is fetched from a network.
fn resolve(folder: &Folder, model: &Path, uri: &str) -> Result<Vec<u8>, ModelError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let decoded = base64::engine::general_purpose::STANDARD.decode(data);
        return Ok(decoded.map_err(|error| format!("its embedded data is damaged: {error}"))?);
    }
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if relative.contains(':') || portable(&relative).has_root() {
        let shown: String = relative.chars().take(80).collect();
        let hint = "keep buffers and textures with the model, and export it with relative paths".into();
        return Err(ModelError { message: format!("it refers to {shown}, which is not a relative path"), hint });
    }
    fetch(folder, &model.parent().unwrap_or(Path::new("")).join(portable(&relative)))
}
