//! Reads glTF files into meshes and the kit's materials. Nothing in a file is trusted.

mod container;
pub mod file;
mod image;
pub mod nodes;
pub mod primitive;
mod quirks;
mod uri;
mod weight;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::Vec4;
use serde_json::Value;

use super::folder::{Folder, Spellings, slashed};
use super::material::{MaterialId, Materials, drop_empty_slots, texture_slots};
use super::measure::Piece;
use super::picture::Image;
use crate::fault::{Code, Fault, Source, count};
use crate::limits::kit::{LONGEST_SIDE, MOST_DATA, MOST_MATERIALS, MOST_PIXELS};
use file::{File, TextureKey};
use quirks::Quirk;
pub use weight::Weight;

#[derive(Clone, Debug)]
pub struct ModelError {
    pub message: String,
    pub hint: String,
}

/// A file that breaks the glTF rules.
impl From<String> for ModelError {
    fn from(message: String) -> Self {
        Self { message, hint: "export the model again; the Khronos glTF Validator gives the details".into() }
    }
}

#[derive(Clone)]
enum NoTexture {
    /// It is missing or of another format, and the bake goes on without it.
    LeftOut(ModelError),
    /// It is damaged, or past a limit.
    Refused(ModelError),
}

/// The nodes of a file that a member uses.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// This node and its children, about its own origin. `None`: the whole scene.
    pub only: Option<String>,
    pub without: Vec<String>,
}

/// A node of a file's scene.
pub struct Branch {
    pub name: Option<String>,
    /// Ancestors.
    pub depth: usize,
    pub has_mesh: bool,
}

/// Opens each file once, however many members use it.
pub struct Library<'a> {
    folder: &'a Folder,
    files: BTreeMap<PathBuf, Result<File, ModelError>>,
    known_materials: BTreeMap<(PathBuf, usize), MaterialId>,
    known_textures: BTreeMap<TextureKey, Result<usize, NoTexture>>,
    /// Bytes of `files`.
    held: u64,
    spellings: Spellings,
    quirks: BTreeMap<Quirk, Vec<PathBuf>>,
    /// By message, so that a texture which a hundred models share is missed once.
    warnings: BTreeMap<String, Fault>,
    pub materials: Materials,
}

impl<'a> Library<'a> {
    pub fn new(folder: &'a Folder, materials: Materials) -> Self {
        let (files, known_materials, known_textures, held, spellings, quirks, warnings) = Default::default();
        Self { folder, files, known_materials, known_textures, held, spellings, quirks, warnings, materials }
    }

    pub fn pieces(&mut self, path: &Path, selection: &Selection) -> Result<Vec<Piece>, ModelError> {
        self.with_file(path, |library, file| library.select(file, selection))
    }

    /// What `pieces` would take, without decoding anything.
    pub fn weigh(&mut self, path: &Path, selection: &Selection) -> Result<Weight, ModelError> {
        self.with_file(path, |_, file| Weight::of(file, &nodes::select(file, selection)?))
    }

    /// Each before its children.
    pub fn branches(&mut self, path: &Path) -> Result<Vec<Branch>, ModelError> {
        self.with_file(path, |_, file| {
            let branch = |visit: nodes::Visit| {
                let node = &file.root.nodes[visit.node];
                Branch { name: node.name.clone(), depth: visit.depth, has_mesh: node.mesh.is_some() }
            };
            Ok(nodes::select(file, &Selection::default())?.into_iter().map(branch).collect())
        })
    }

    /// Says where in the manifest the warnings since the last call come from.
    pub fn blame(&mut self, source: &Source) {
        for fault in self.warnings.values_mut().filter(|fault| fault.source.is_none()) {
            fault.source = Some(source.clone().into());
        }
    }

    /// Also gives what was amiss in the files, but did not stop them from loading.
    pub fn close(self, faults: &mut Vec<Fault>) -> Materials {
        faults.extend(self.warnings.into_values());
        for (quirk, paths) in self.quirks {
            let (what, remedy) = quirk.words();
            let first = paths.iter().filter_map(|path| path.file_name()).min().unwrap_or_default().display();
            let message = format!("in {} (the first is {first}), {what}", count(paths.len(), "model"));
            faults.push(Fault::new(Code::LooseGltf, message, format!("nothing need change: {remedy}")));
        }
        self.materials
    }

    fn warn(&mut self, code: Code, message: String, hint: String) {
        self.warnings.entry(message.clone()).or_insert_with(|| Fault::new(code, message, hint));
    }

    fn with_file<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Self, &File) -> Result<T, ModelError>,
    ) -> Result<T, ModelError> {
        let opened = self.files.remove(path).unwrap_or_else(|| self.open(path));
        let result = opened.as_ref().map_err(Clone::clone).and_then(|file| read(self, file));
        self.files.insert(path.into(), opened);
        result.map_err(|error| match error.message.starts_with(&format!("cannot read {}:", slashed(path))) {
            true => error,
            false => ModelError { message: format!("{}: {}", slashed(path), error.message), ..error },
        })
    }

    fn open(&mut self, path: &Path) -> Result<File, ModelError> {
        if self.held > MOST_DATA {
            let message = format!("the models before it come to over {} GiB", MOST_DATA >> 30);
            return Err(ModelError { message, hint: "let the models share their textures as files".into() });
        }
        let file = File::open(self.folder, path)?;
        self.held += file.size;
        Quirk::all_in(&file).for_each(|quirk| self.quirks.entry(quirk).or_default().push(path.into()));
        for written in file.references().chain([path.to_owned()]) {
            for (written, real) in self.spellings.slips(self.folder, &written) {
                let message = format!("`{written}` is named `{real}` on disk");
                let hint =
                    format!("write `{real}`: other tools will not find it where letter case counts, as on Linux");
                self.warn(Code::WrongCase, message, hint);
            }
        }
        Ok(file)
    }

    fn select(&mut self, file: &File, selection: &Selection) -> Result<Vec<Piece>, ModelError> {
        let (mut pieces, visits) = (Vec::new(), nodes::select(file, selection)?);
        Weight::of(file, &visits)?;
        for visit in visits {
            let node = &file.root.nodes[visit.node];
            let Some(mesh) = node.mesh else { continue };
            let instances = nodes::instances(file, node)?;
            for source in &file.get(&file.root.meshes, mesh, "mesh")?.primitives {
                let mesh = primitive::read(file, source)?;
                if mesh.is_empty() {
                    continue;
                }
                let material = self.material(file, source.material.map(|index| index.value()))?;
                self.materials[material].has_tangents |=
                    mesh.vertices.iter().any(|vertex| vertex.tangent != Vec4::ZERO);
                pieces.extend(instances.iter().map(|&instance| {
                    let mut mesh = mesh.clone();
                    mesh.transform(visit.transform * instance);
                    Piece { material, aspect: visit.aspect, mesh }
                }));
            }
        }
        if !pieces.iter().flat_map(|piece| &piece.mesh.vertices).all(|vertex| vertex.position.is_finite()) {
            return Err("its positions come to NaN or infinity once its nodes have moved them".to_owned().into());
        }
        Ok(pieces)
    }

    /// Its index among the kit's. An image that many materials share is read once.
    fn texture(&mut self, file: &File, index: &Value) -> Result<usize, NoTexture> {
        let key = file.texture_key(index);
        if let Some(known) = key.as_ref().and_then(|key| self.known_textures.get(key)) {
            return known.clone();
        }
        let added = file.texture(self.folder, index).map_err(NoTexture::LeftOut).and_then(|(name, bytes, sampler)| {
            if let Some((width, height)) = Image::oversize(&bytes) {
                let message = format!("{name} is {width} x {height} pixels, and may be {LONGEST_SIDE} a side");
                return Err(NoTexture::Refused(ModelError { message, hint: "make it smaller".into() }));
            }
            // Such a file is half saved, and a bake without it would replace a good one.
            let is_damaged = bytes.is_empty() || Image::format(&bytes).is_some();
            self.materials.add_texture(name.clone(), image::alone(bytes), sampler).map_err(|why| {
                let error =
                    ModelError { message: format!("{name} {why}"), hint: "save it again as PNG or JPEG".into() };
                if is_damaged { NoTexture::Refused(error) } else { NoTexture::LeftOut(error) }
            })
        });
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

    fn material(&mut self, file: &File, index: Option<usize>) -> Result<MaterialId, ModelError> {
        let Some(index) = index else { return Ok(self.materials.plain()) };
        let key = (file.path.clone(), index);
        if let Some(&known) = self.known_materials.get(&key) {
            return Ok(known);
        }
        self.has_room()?;
        let mut gltf = file.material(index)?;
        let (mut has_third_set, mut refusal) = (false, None);
        texture_slots(&mut gltf, &mut |slot| {
            let sets = [&slot["texCoord"], &slot["extensions"]["KHR_texture_transform"]["texCoord"]];
            has_third_set |= sets.iter().any(|set| set.as_u64() > Some(1));
            match self.has_room().map_err(NoTexture::Refused).and_then(|()| self.texture(file, &slot["index"])) {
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
        let id = self.materials.add(gltf);
        // Engines each make up missing tangents in their own way.
        self.materials[id].has_tangents |= self.materials[id].gltf["normalTexture"].is_object();
        Ok(*self.known_materials.entry(key).or_insert(id))
    }
}
