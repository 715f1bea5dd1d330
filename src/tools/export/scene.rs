//! Gathers the levels of many cells and tiles into one glTF scene, which holds each texture once. Levels share their
//! materials too, unless each has its own lightmap.

use std::sync::Arc;

use gltf_json::{Index, Node};
use serde_json::Value;

use super::ExportError;
use crate::format::gltf::Material;
use crate::format::gltf::level::{BakedLevel, MeshRole};
use crate::input::kit::{Image, Texture};
use crate::runtime::CellId;
use crate::stages::encode::{GlbFile, LightmapSlot, UvSets};
use crate::support::mesh::Mesh;
use crate::support::sorted::SortedMap;
use crate::tools::preview::folder::OnDisk;
use crate::tools::preview::level_mesh::place;

/// The most bytes of meshes and images. It leaves room for the JSON within the 4 GiB of a binary glTF.
const MAX_BYTES: usize = 4000 << 20;
/// The most bytes that a vertex takes, and those that a triangle takes.
const VERTEX_BYTES: usize = 68;
const TRIANGLE_BYTES: usize = 12;

/// A material of the scene.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SceneMaterial {
    index: Index<gltf_json::Material>,
    uv_sets: UvSets,
}

pub struct Scene<'a> {
    town: &'a OnDisk<'a>,
    file: GlbFile,
    roots: Vec<Index<Node>>,
    /// The images, by the hashes of their files.
    images: SortedMap<String, Arc<Image>>,
    textures: Vec<Texture>,
    /// The materials, by their text and their lightmap.
    materials: SortedMap<(String, Option<usize>), SceneMaterial>,
    /// An upper bound on the bytes so far.
    bytes: usize,
}

impl<'a> Scene<'a> {
    pub fn new(town: &'a OnDisk<'a>) -> Self {
        Self {
            town,
            file: GlbFile::new(false).credited(&town.index.attribution),
            roots: Vec::new(),
            images: SortedMap::new(),
            textures: Vec::new(),
            materials: SortedMap::new(),
            bytes: 0,
        }
    }

    pub fn check_size(&self) -> Result<(), ExportError> {
        if self.bytes > MAX_BYTES { Err(ExportError::TooLarge) } else { Ok(()) }
    }

    /// Adds a level under a node at its cell's origin. That node has a child for each role.
    pub fn add(&mut self, name: String, id: CellId, level: &BakedLevel) -> Result<(), String> {
        let mut lightmap = None;
        if let Some(textures) = level.lightmap {
            let sky = self.texture(textures.sky, level)?;
            lightmap = Some(self.file.embedded_texture(&self.textures[sky]));
        }
        let materials: Vec<SceneMaterial> = level
            .materials
            .iter()
            .map(|material| self.material(material, level, lightmap))
            .collect::<Result<_, _>>()?;
        let mut parts = SortedMap::<String, SortedMap<SceneMaterial, Mesh>>::new();
        for node in level.mesh_nodes()? {
            let part = match &node.role {
                MeshRole::Shell => "shell",
                MeshRole::Rooms => "rooms",
                MeshRole::Instanced(instances) if instances.iter().any(|instance| instance.room.is_some()) => "rooms",
                MeshRole::Instanced(_) => "shell",
                MeshRole::Leaf(_) => "doors",
                MeshRole::Ground => "ground",
                MeshRole::Props => "props",
            };
            for primitive in level.primitives(node.mesh)? {
                let primitive = primitive?;
                let (mesh, _) = place(&primitive, &node.role, false)?;
                if !mesh.is_empty() {
                    parts
                        .entry(part.into())
                        .or_default()
                        .entry(materials[primitive.material])
                        .or_default()
                        .append(&mesh);
                }
            }
        }
        let mut children = Vec::new();
        for (part, meshes) in parts {
            let mut primitives = Vec::new();
            for (material, mesh) in meshes {
                self.bytes += VERTEX_BYTES * mesh.vertices.len() + TRIANGLE_BYTES * mesh.triangles.len();
                primitives.push(self.file.plain_primitive(&mesh, material.uv_sets, material.index));
            }
            let name = format!("{part} {id}");
            let mesh = Some(self.file.mesh(Some(&name), primitives));
            children.push(self.file.node(Node { name: Some(name), mesh, ..Node::default() }));
        }
        let translation = Some(id.origin().as_vec3().to_array());
        let children = Some(children).filter(|children| !children.is_empty());
        self.roots.push(self.file.node(Node { name: Some(name), translation, children, ..Node::default() }));
        Ok(())
    }

    /// Adds one of a level's materials, unless the scene has an equal one. `lightmap` is the index in the file of the sky's
    /// texture, if the level has light.
    fn material(
        &mut self,
        material: &Material,
        level: &BakedLevel,
        lightmap: Option<usize>,
    ) -> Result<SceneMaterial, String> {
        let mut textures = SortedMap::new();
        for slot in material.slots() {
            textures.insert(slot.texture, self.texture(slot.texture, level)?);
        }
        let material = material.clone().with_textures(&mut |index| textures.get(&index).copied());
        let of_kit = material.slots().iter().map(|slot| slot.mapping.uv_set + 1).max().unwrap_or(0);
        let uv_sets = UvSets { of_kit, has_lightmap: lightmap.is_some() };
        let slot = lightmap.map(|texture| LightmapSlot { texture, uv_set: of_kit });
        let known = self.materials.entry((material.to_text(&|index| index.to_string()), lightmap));
        Ok(*known.or_insert_with(|| SceneMaterial {
            index: self.file.embedded_material(material, &self.textures, slot),
            uv_sets,
        }))
    }

    /// The index in the scene of one of a level's textures.
    fn texture(&mut self, index: usize, level: &BakedLevel) -> Result<usize, String> {
        let (file, sampler) = level.texture(index)?;
        let sampler: Value = serde_json::to_value(sampler).map_err(|why| format!("a sampler is damaged: {why}"))?;
        let hash = self.town.image_hash(file)?;
        if !self.images.contains_key(&hash) {
            let image = Image::undecoded(self.town.image_bytes(file)?).ok_or("an image is neither PNG nor JPEG")?;
            self.bytes += image.bytes.len();
            self.images.insert(hash.clone(), image.into());
        }
        let image = self.images[&hash].clone();
        let known =
            self.textures.iter().position(|known| Arc::ptr_eq(&known.image, &image) && known.sampler == sampler);
        Ok(known.unwrap_or_else(|| {
            self.textures.push(Texture { image, sampler });
            self.textures.len() - 1
        }))
    }

    pub fn finish(self) -> Vec<u8> {
        self.file.finish(self.roots, None).0.to_vec()
    }
}
