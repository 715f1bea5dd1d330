//! Reads glTF, FBX and OBJ files into meshes and the kit's materials. Nothing in a file is trusted.

mod container;
mod convert;
mod extensions;
mod file;
mod image;
mod materials;
mod nodes;
mod parse;
mod pose;
mod primitive;
mod quantized;
mod quirks;
mod size;
mod uri;

use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec4};

use super::aspects::Submesh;
use super::folder::{Folder, slashed};
use super::letter_case::CaseInsensitiveLookup;
use super::material::Materials;
use crate::support::fault::{Code, Fault, Source, count};
use crate::support::limits::kit::MAX_KIT_BYTES;
use crate::support::sorted::SortedMap;
use file::{File, TextureKey};
use materials::{Binding, MaterialKey, TextureError};
use pose::Pose;
pub use quantized::OriginCertainty;
use quirks::Quirk;
pub use size::ModelSize;

/// Why a model cannot be used, and what the artist can do about it.
#[derive(Clone, Debug)]
pub struct ModelError {
    pub message: String,
    pub hint: String,
}

/// A bare message is about a file that breaks the glTF rules.
impl From<String> for ModelError {
    fn from(message: String) -> Self {
        Self { message, hint: "export the model again; the Khronos glTF Validator gives the details".into() }
    }
}

impl ModelError {
    /// The error for a selected node whose origin a quantizer has obscured.
    pub fn unknown_origin(node: &str) -> Self {
        let message = format!(
            "the origin of node {node:?} cannot be told: its mesh is quantized, so its translation is partly the mesh's offset"
        );
        let hint = "use the file from before it was quantized, or pack that with `gltfpack -kn -km -ke`; \
                    or give the part an `origin` of \"file\" or \"node\", and an `offset` from there";
        Self { message, hint: hint.into() }
    }
}

/// What a part's `node` is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The node's translation, even if a quantizer has changed it.
    Node,
    /// The origin of the file's scene.
    File,
}

words!(Origin { Node = "node", File = "file" });

/// The nodes of a file that a member uses.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The name of the one node to use, with its children. `None` selects the whole scene.
    pub only: Option<String>,
    /// The names of nodes to leave out, with their children.
    pub without: Vec<String>,
    /// What the selected node is measured from. `None` means the origin that the artist gave it.
    pub origin: Option<Origin>,
}

/// A node of a file's scene.
pub struct SceneNode {
    pub name: Option<String>,
    /// The number of the node's ancestors.
    pub depth: usize,
    pub has_mesh: bool,
}

/// Loads a kit's models. It opens each file once, however many members use it.
pub struct ModelLoader<'a> {
    folder: &'a Folder,
    files: SortedMap<PathBuf, Result<File, ModelError>>,
    known_materials: SortedMap<MaterialKey, Binding>,
    known_textures: SortedMap<TextureKey, Result<usize, TextureError>>,
    /// The bytes that `files` hold.
    bytes_held: u64,
    spellings: CaseInsensitiveLookup,
    /// The files that have each quirk.
    quirks: SortedMap<Quirk, Vec<PathBuf>>,
    /// Warnings by their message, so that a missing texture is reported once even if a hundred models share it.
    warnings: SortedMap<String, Fault>,
    pub materials: Materials,
}

impl<'a> ModelLoader<'a> {
    pub fn new(folder: &'a Folder, materials: Materials) -> Self {
        Self {
            folder,
            files: SortedMap::new(),
            known_materials: SortedMap::new(),
            known_textures: SortedMap::new(),
            bytes_held: 0,
            spellings: CaseInsensitiveLookup::default(),
            quirks: SortedMap::new(),
            warnings: SortedMap::new(),
            materials,
        }
    }

    /// Reads the selected nodes of a file: a mesh for each primitive and instance, in the member's space.
    pub fn read_meshes(&mut self, path: &Path, selection: &Selection) -> Result<Vec<Submesh>, ModelError> {
        self.with_file(path, |loader, file| loader.read_selection(file, selection))
    }

    /// How much reading the selected nodes would take. It decodes nothing.
    pub fn declared_size(&mut self, path: &Path, selection: &Selection) -> Result<ModelSize, ModelError> {
        self.with_file(path, |_, file| ModelSize::of(file, &nodes::select(file, selection)?))
    }

    /// How well the origin of the selected node is known.
    pub fn origin_certainty(&mut self, path: &Path, selection: &Selection) -> Result<OriginCertainty, ModelError> {
        self.with_file(path, |_, file| nodes::origin_certainty(file, selection))
    }

    /// The nodes of a file's scene, each before its children.
    pub fn scene_nodes(&mut self, path: &Path) -> Result<Vec<SceneNode>, ModelError> {
        self.with_file(path, |_, file| {
            let describe = |visit: nodes::Visit| {
                let node = &file.root.nodes[visit.node];
                let has_mesh = node.mesh.is_some() || quantized::has_mesh_in_child(file, node);
                SceneNode { name: node.name.clone(), depth: visit.depth, has_mesh }
            };
            Ok(nodes::select(file, &Selection::default())?.into_iter().map(describe).collect())
        })
    }

    /// Gives this place in the manifest to every warning that has no place yet.
    pub fn locate_warnings(&mut self, source: &Source) {
        for fault in self.warnings.values_mut().filter(|fault| fault.source.is_none()) {
            fault.source = Some(source.clone().into());
        }
    }

    /// Returns the kit's materials, and adds to `faults` whatever was wrong in the files but did not stop them loading.
    pub fn close(self, faults: &mut Vec<Fault>) -> Materials {
        faults.extend(self.warnings.into_values());
        for (quirk, paths) in self.quirks {
            let (what, remedy) = quirk.description();
            let first = paths.iter().filter_map(|path| path.file_name()).min().unwrap_or_default().display();
            let message = format!("in {} (the first is {first}), {what}", count(paths.len(), "model"));
            faults.push(Fault::new(Code::LooseGltf, message, format!("nothing need change: {remedy}")));
        }
        self.materials
    }

    fn warn(&mut self, code: Code, message: String, hint: String) {
        self.warnings.entry(message.clone()).or_insert_with(|| Fault::new(code, message, hint));
    }

    /// Calls `read` on a file, which is opened if this is its first use. An error is made to name the file.
    fn with_file<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Self, &File) -> Result<T, ModelError>,
    ) -> Result<T, ModelError> {
        let opened = self.files.remove(path).unwrap_or_else(|| self.open(path));
        let result = opened.as_ref().map_err(Clone::clone).and_then(|file| read(self, file));
        self.files.insert(path.into(), opened);
        result.map_err(|error| {
            if error.message.starts_with(&format!("cannot read {}:", slashed(path))) {
                return error;
            }
            ModelError { message: format!("{}: {}", slashed(path), error.message), ..error }
        })
    }

    fn open(&mut self, path: &Path) -> Result<File, ModelError> {
        if self.bytes_held > MAX_KIT_BYTES {
            let message = format!("the models before it come to over {} GiB", MAX_KIT_BYTES >> 30);
            return Err(ModelError { message, hint: "let the models share their textures as files".into() });
        }
        let file = File::open(self.folder, path)?;
        self.bytes_held += file.size;
        for quirk in Quirk::all_in(&file) {
            self.quirks.entry(quirk).or_default().push(path.into());
        }
        if let Some(ModelError { message, hint }) = file.missing_materials.clone() {
            self.warn(Code::MissingTexture, format!("a model's materials are left out: {message}"), hint);
        }
        // The textures of a converted model are sought by their names, so their letter case is not the artist's to mend.
        for written in file.references().filter(|_| !file.is_converted).chain([path.to_owned()]) {
            for (written, real) in self.folder.case_mismatches(&written, &mut self.spellings) {
                let message = format!("`{written}` is named `{real}` on disk");
                let hint =
                    format!("write `{real}`: other tools will not find it where letter case counts, as on Linux");
                self.warn(Code::WrongCase, message, hint);
            }
        }
        Ok(file)
    }

    fn read_selection(&mut self, file: &File, selection: &Selection) -> Result<Vec<Submesh>, ModelError> {
        let visits = nodes::select(file, selection)?;
        // A model that is too large is refused before any of it is decoded.
        ModelSize::of(file, &visits)?;
        let mut submeshes = Vec::new();
        let mut world = nodes::WorldTransforms::default();
        for visit in visits {
            let node = &file.root.nodes[visit.node];
            let Some(mesh) = node.mesh else { continue };
            let instances = file.instance_transforms(node)?;
            let pose = Pose::of(file, &visit, &mut world)?;
            for source in &file.get(&file.root.meshes, mesh, "mesh")?.primitives {
                let mut mesh = primitive::read(file, source, &pose)?;
                if mesh.is_empty() {
                    continue;
                }
                let Binding { material, uv_transforms } = self.material(file, source)?;
                if let Some(transforms) = uv_transforms {
                    for vertex in &mut mesh.vertices {
                        vertex.uv = [0, 1].map(|set| transforms[set].transform_point2(vertex.uv[set]));
                    }
                }
                let transform = if pose.skins(source) { Affine3A::IDENTITY } else { visit.transform };
                self.materials[material].has_tangents |=
                    mesh.vertices.iter().any(|vertex| vertex.tangent != Vec4::ZERO);
                for &instance in &instances {
                    let mut mesh = mesh.clone();
                    mesh.transform(transform * instance);
                    submeshes.push(Submesh { material, aspect: visit.aspect, mesh });
                }
            }
        }
        if !submeshes.iter().flat_map(|piece| &piece.mesh.vertices).all(|vertex| vertex.position.is_finite()) {
            return Err("its positions come to NaN or infinity once its nodes have moved them".to_owned().into());
        }
        Ok(submeshes)
    }
}
