//! Reads glTF files into meshes and the kit's materials. Nothing in a file is trusted.

pub mod accessor;
pub mod file;
pub mod primitive;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A};
use serde_json::Value;

use super::folder::Folder;
use super::material::{MaterialId, Materials, texture_slots};
use super::measure::Piece;
use super::member::Aspect;
use crate::json::suggest;
use file::File;

/// Of one member's model.
const MOST_TRIANGLES: usize = 2_000_000;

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

/// The nodes of a file that a member uses.
#[derive(Default)]
pub struct Selection {
    /// This node and its children, about its own origin. `None`: the whole scene.
    pub only: Option<String>,
    pub without: Vec<String>,
}

/// Opens each file once, however many members use it.
pub struct Library<'a> {
    folder: &'a Folder,
    files: BTreeMap<PathBuf, Result<File, ModelError>>,
    known_materials: BTreeMap<(PathBuf, usize), MaterialId>,
    pub materials: Materials,
}

impl<'a> Library<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, files: BTreeMap::new(), known_materials: BTreeMap::new(), materials: Materials::default() }
    }

    pub fn pieces(&mut self, path: &Path, selection: &Selection) -> Result<Vec<Piece>, ModelError> {
        let opened = self.files.remove(path).unwrap_or_else(|| File::open(self.folder, path));
        let pieces = opened.as_ref().map_err(Clone::clone).and_then(|file| self.select(file, selection));
        self.files.insert(path.into(), opened);
        pieces.map_err(|error| match error.message.starts_with(&format!("cannot read {}:", path.display())) {
            true => error,
            false => ModelError { message: format!("{}: {}", path.display(), error.message), ..error },
        })
    }

    fn select(&mut self, file: &File, selection: &Selection) -> Result<Vec<Piece>, ModelError> {
        let names = || file.root.nodes.iter().filter_map(|node| node.name.as_deref());
        if let Some(name) =
            selection.only.iter().chain(&selection.without).find(|name| !names().any(|known| known == *name))
        {
            return Err(ModelError {
                message: format!("there is no node named {name:?}"),
                hint: suggest(name, names()),
            });
        }
        let mut pending: Vec<Visit> = file.roots().into_iter().rev().map(Visit::root).collect();
        let mut seen = vec![false; file.root.nodes.len()];
        let mut wanted = selection.only.as_deref();
        let (mut pieces, mut triangles) = (Vec::new(), 0);
        while let Some(mut visit) = pending.pop() {
            let node = file.root.nodes.get(visit.node).ok_or(format!("node {} does not exist", visit.node))?;
            if std::mem::replace(&mut seen[visit.node], true) {
                return Err(format!("node {} has two parents, or is its own ancestor", visit.node).into());
            }
            if node.name.as_ref().is_some_and(|name| selection.without.contains(name)) {
                continue;
            }
            visit.transform *= local_transform(node);
            visit.aspect = role(node).or(visit.aspect);
            if wanted.is_some() && wanted == node.name.as_deref() {
                wanted = None;
                pending.clear();
                visit.transform.translation = Vec3A::ZERO;
            }
            let mesh = node.mesh.filter(|_| wanted.is_none()).map(|mesh| file.get(&file.root.meshes, mesh, "mesh"));
            for source in mesh.transpose()?.into_iter().flat_map(|mesh| &mesh.primitives) {
                let mut mesh = primitive::read(file, source)?;
                triangles += mesh.triangles.len();
                if triangles > MOST_TRIANGLES {
                    let message = format!("it has over {MOST_TRIANGLES} triangles");
                    return Err(ModelError { message, hint: "use the game mesh, not the sculpt".into() });
                }
                if !mesh.is_empty() {
                    mesh.transform(visit.transform);
                    let material = self.material(file, source.material.map(|index| index.value()))?;
                    pieces.push(Piece { material, aspect: visit.aspect, mesh });
                }
            }
            pending.extend(node.children.iter().flatten().rev().map(|child| Visit { node: child.value(), ..visit }));
        }
        Ok(pieces)
    }

    fn material(&mut self, file: &File, index: Option<usize>) -> Result<MaterialId, ModelError> {
        let Some(index) = index else { return Ok(self.materials.plain()) };
        let key = (file.path.clone(), index);
        if let Some(&known) = self.known_materials.get(&key) {
            return Ok(known);
        }
        let mut gltf = file.material(index)?;
        let mut failure = None;
        texture_slots(&mut gltf, &mut |slot| {
            let added = file.texture(self.folder, &slot["index"]).and_then(|(name, bytes, sampler)| {
                Ok(self
                    .materials
                    .add_texture(name, bytes, sampler)
                    .map_err(|why| format!("texture {} {why}", slot["index"]))?)
            });
            match added {
                Ok(_) if slot["texCoord"].as_u64() > Some(1) => {
                    failure = Some("a texture uses a third set of coordinates".to_owned().into())
                }
                Ok(index) => slot["index"] = index.into(),
                Err(error) => failure = Some(error),
            }
        });
        failure.map_or(Ok(()), Err)?;
        Ok(*self.known_materials.entry(key).or_insert(self.materials.add(gltf)))
    }
}

#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    transform: Affine3A,
    aspect: Option<Aspect>,
}

impl Visit {
    fn root(node: usize) -> Self {
        Self { node, transform: Affine3A::IDENTITY, aspect: None }
    }
}

fn local_transform(node: &gltf_json::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn role(node: &gltf_json::Node) -> Option<Aspect> {
    let extras: Value = serde_json::from_str(node.extras.as_ref()?.get()).ok()?;
    [Aspect::Front, Aspect::Back].into_iter().find(|aspect| extras["role"] == aspect.to_string())
}
