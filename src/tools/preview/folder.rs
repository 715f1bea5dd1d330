//! Reads the levels of a baked folder, as a game would.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::format::gltf::level::{BakedLevel, Geometry, ImageFile, LevelHeader, MeshRole, Primitive, Trace};
use crate::format::json::world::{CellEntry, WorldJson};
use crate::pipeline::render::PreviewError;
use crate::pipeline::render::stage::{TownSource, TracedMesh};
use crate::pipeline::store;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::stages::encode::{self, CellFile};
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::raster::{RasterMaterial, Texture};
use crate::support::sorted::SortedMap;

/// A town that is read from its baked folder.
pub struct OnDisk<'a> {
    path: &'a Path,
    index: WorldJson,
    /// The decoded textures, by the hash of their files, since every cell has the same ones.
    textures: Mutex<SortedMap<String, Arc<Texture>>>,
}

impl<'a> OnDisk<'a> {
    /// Reads the folder's `world.json`, and checks the files that its cells share.
    pub fn open(path: &'a Path) -> Result<Self, PreviewError> {
        let index = store::read_world(path)?;
        index.check_common_files(path)?;
        Ok(Self { path, index, textures: Mutex::default() })
    }

    fn entry(&self, cell: CellId) -> Result<&CellEntry, PreviewError> {
        let unlisted = || PreviewError::Damaged { path: self.path.into(), why: format!("it lists no cell {cell}") };
        self.index.cell(cell).ok_or_else(unlisted)
    }

    /// The distances at which `lod0`, `lod1` and `lod2` end, in metres.
    pub fn distances(&self) -> [f32; 3] {
        self.index.distances().levels
    }

    /// The hash of a file that cells share. Only a name that `world.json` lists ever becomes a path.
    fn listed_hash(&self, name: &str) -> Result<&str, String> {
        let listed = self.index.common_files().find(|(listed, _)| *listed == name);
        listed.map(|(_, hash)| hash.as_str()).ok_or_else(|| format!("world.json does not list {name}"))
    }

    fn read_shared(&self, name: &str) -> Result<Vec<u8>, String> {
        store::read_listed(&self.path.join(name), self.listed_hash(name)?).map_err(|error| error.to_string())
    }

    /// Turns a level's file into a mesh for each primitive of each node.
    fn meshes(&self, bytes: &[u8]) -> Result<Vec<TracedMesh>, String> {
        let header = LevelHeader::parse(bytes)?;
        let shared = header.shared_buffers().into_iter().map(|name| self.read_shared(name));
        let shared = shared.collect::<Result<_, _>>()?;
        let level = header.open(shared)?;
        let mut materials = Vec::new();
        for material in &level.materials {
            materials.push(Arc::new(RasterMaterial::from_gltf(material, |index| self.texture(&level, index))?));
        }
        let mut meshes = Vec::new();
        for node in level.mesh_nodes()? {
            for primitive in level.primitives(node.mesh)? {
                let primitive = primitive?;
                meshes.push(place(&primitive, &node.role, materials[primitive.material].clone())?);
            }
        }
        Ok(meshes)
    }

    /// A texture of a level, decoded, and its sampler.
    fn texture(&self, level: &BakedLevel, index: usize) -> Result<(Arc<Texture>, serde_json::Value), String> {
        let (file, sampler) = level.texture(index)?;
        let sampler = serde_json::to_value(sampler).map_err(|why| format!("a sampler is damaged: {why}"))?;
        let hash = match file {
            ImageFile::Shared(name) => self.listed_hash(name)?.to_owned(),
            ImageFile::Embedded(bytes) => encode::hash(bytes),
        };
        let mut known = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(texture) = known.get(&hash) {
            return Ok((texture.clone(), sampler));
        }
        let image = match file {
            ImageFile::Shared(name) => image::load_from_memory(&self.read_shared(name)?),
            ImageFile::Embedded(bytes) => image::load_from_memory(bytes),
        };
        let image = image.map_err(|why| format!("the image of texture {index} is damaged: {why}"))?;
        let texture = Arc::new(Texture::new(image.into_rgba8()));
        known.insert(hash, texture.clone());
        Ok((texture, sampler))
    }
}

/// Puts a copy of a primitive wherever its node has one, and traces each triangle to its house.
fn place(primitive: &Primitive, role: &MeshRole, material: Arc<RasterMaterial>) -> Result<TracedMesh, String> {
    let whole = to_mesh(&primitive.geometry);
    // Vertices that no triangle uses are left out, since they would widen the mesh's bounds.
    let source = whole.subset(whole.triangles.iter().copied());
    let mut placed = TracedMesh { mesh: Mesh::default(), material, traces: Vec::new() };
    let mut add_copy = |transform: Affine3A, tint: Vec4| {
        let mut copy = source.clone();
        copy.transform(transform);
        for vertex in &mut copy.vertices {
            vertex.color *= tint;
        }
        placed.mesh.append(&copy);
    };
    match role {
        MeshRole::Shell | MeshRole::Rooms => {
            let traces = primitive.merged_traces()?;
            add_copy(Affine3A::IDENTITY, Vec4::ONE);
            placed.traces = whole.triangles.iter().map(|&[first, ..]| traces[first as usize]).collect();
        }
        MeshRole::Instanced(instances) => {
            for instance in instances {
                add_copy(instance.transform, instance.tint);
                placed.traces.extend(std::iter::repeat_n(instance.trace, source.triangles.len()));
            }
        }
        MeshRole::Leaf(leaf) => {
            add_copy(Affine3A::from_scale_rotation_translation(leaf.scale, leaf.rotation, leaf.translation), Vec4::ONE);
            placed.traces = vec![Trace { house: leaf.house, pane: None }; source.triangles.len()];
        }
    }
    Ok(placed)
}

/// A mesh of all the vertices in their order, and of the triangles that have any area. Pictures need no tangents.
fn to_mesh(geometry: &Geometry) -> Mesh {
    let vertex = |index: usize| Vertex {
        uv: geometry.uvs.each_ref().map(|set| set.get(index).map_or(Vec2::ZERO, |&uv| uv.into())),
        color: geometry.colors[index].into(),
        ..Vertex::new(geometry.positions[index].into(), Vec3::from(geometry.normals[index]).normalize_or_zero())
    };
    let mut mesh = Mesh { vertices: (0..geometry.positions.len()).map(vertex).collect(), triangles: Vec::new() };
    let triangles = geometry.indices.as_chunks().0.iter().copied();
    mesh.triangles = triangles.filter(|&triangle| area_vector(mesh.corners(triangle)) != Vec3::ZERO).collect();
    mesh
}

impl TownSource for OnDisk<'_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        self.index.cells.iter().map(|cell| (cell.id, cell.counts.houses)).collect()
    }

    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError> {
        Ok(self.index.terrain(self.path)?)
    }

    fn credits(&self) -> Vec<String> {
        self.index.attribution.clone()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        Ok(store::load_rooms(world, self.path, self.entry(cell)?)?)
    }

    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        let file = match level {
            Level::Lod0 => CellFile::Lod0,
            Level::Lod1 => CellFile::Lod1,
            Level::Lod2 => CellFile::Lod2,
            Level::Far => CellFile::Far,
        };
        let bytes = store::read_cell_file(self.path, self.entry(cell)?, file)?;
        let damaged = |why| PreviewError::Damaged { path: store::cell_path(self.path, cell, file), why };
        self.meshes(&bytes).map(Arc::from).map_err(damaged)
    }
}
