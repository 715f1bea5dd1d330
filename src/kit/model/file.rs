//! One glTF or GLB file, with its buffers.

use std::path::{Path, PathBuf};

use gltf_json::Root;
use gltf_json::texture::REPEAT;
use gltf_json::validation::Validate;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ModelError;
use super::container;
use super::uri::{beside, fetch, resolve};
use crate::gltf::{COMPRESSIONS, Document};
use crate::kit::folder::Folder;
use crate::limits::model::{MOST_DATA, MOST_FILES};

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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    #[serde(default)]
    extensions_required: Vec<String>,
}

impl File {
    pub fn open(folder: &Folder, path: &Path) -> Result<Self, ModelError> {
        let bytes = fetch(folder, path)?;
        let (text, mut binary) = container::split(&bytes)?;
        let text = text.as_ref();
        let not_gltf = |error: serde_json::Error| ModelError {
            message: format!("it is not glTF 2.0: {error}"),
            hint: "export it as .gltf or .glb".into(),
        };
        container::survey(text)?;
        // Before the rest, which such an extension may have put beyond this reader.
        let Header { extensions_required } = serde_json::from_slice(text).map_err(not_gltf)?;
        if let Some(name) = extensions_required.iter().find(|name| !is_understood(name)) {
            return Err(ModelError { message: format!("it needs the extension {name}"), hint: way_round(name).into() });
        }
        let root: Root = serde_json::from_slice(text).map_err(not_gltf)?;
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
        let mut sampler = sampler.transpose()?.unwrap_or(json!({ "wrapS": REPEAT, "wrapT": REPEAT }));
        // Its name is no reason to keep two equal textures apart.
        sampler.as_object_mut().map(|fields| fields.remove("name"));
        Ok((name, bytes, sampler))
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

/// Many buffers may name one file, and many views may unpack the same bytes.
fn hold(held: &mut u64, more: u64) -> Result<(), ModelError> {
    *held = held.saturating_add(more);
    if *held > MOST_DATA {
        let message = format!("its buffers come to over {} GiB", MOST_DATA >> 30);
        return Err(ModelError { message, hint: "export each piece of the kit to its own file".into() });
    }
    Ok(())
}

/// Material extensions pass through the bake untouched.
fn is_understood(extension: &str) -> bool {
    matches!(
        extension,
        "KHR_mesh_quantization" | "KHR_texture_transform" | "KHR_lights_punctual" | "EXT_mesh_gpu_instancing"
    ) || extension.starts_with("KHR_materials_")
        || COMPRESSIONS.contains(&extension)
}

fn way_round(extension: &str) -> &'static str {
    match extension {
        "KHR_draco_mesh_compression" => {
            "export it without Draco compression, or convert it: `npx @gltf-transform/cli copy IN.gltf OUT.glb`"
        }
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => "export it with PNG or JPEG textures",
        _ => "export it without that extension",
    }
}
