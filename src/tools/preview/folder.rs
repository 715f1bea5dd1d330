//! Reads the levels of a baked folder, as a game would.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::level_mesh::place;
use crate::format::gltf::level::{BakedLevel, ImageFile, LevelHeader, MeshRole};
use crate::format::json::TileFile;
use crate::format::json::world::{CellEntry, TileEntry, WorldJson};
use crate::pipeline::render::{PreviewError, TownSource, TracedMesh};
use crate::pipeline::store;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::stages::encode::{self, CellFile};
use crate::support::parallel::lock;
use crate::support::raster::{BakedLight, RasterMaterial, Texture};
use crate::support::sorted::SortedMap;

type LevelReader<'r, T> = &'r mut dyn FnMut(&BakedLevel) -> Result<T, String>;

/// A town that is read from its baked folder.
pub struct OnDisk<'a> {
    path: &'a Path,
    pub(crate) index: WorldJson,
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

    fn tile_entry(&self, tile: CellId) -> Result<&TileEntry, PreviewError> {
        let unlisted =
            || PreviewError::Damaged { path: self.path.into(), why: format!("it lists no ground tile {tile}") };
        self.index.tile(tile).ok_or_else(unlisted)
    }

    /// Opens one level of a cell, and gives it to `read`.
    pub(crate) fn with_cell<T>(&self, cell: CellId, level: Level, read: LevelReader<T>) -> Result<T, PreviewError> {
        let file = [CellFile::Lod0, CellFile::Lod1, CellFile::Lod2, CellFile::Far][level as usize];
        let bytes = store::read_cell_file(self.path, self.entry(cell)?, file)?;
        let damaged = |why| PreviewError::Damaged { path: store::cell_path(self.path, cell, file), why };
        self.open_level(&bytes).and_then(|level| read(&level)).map_err(damaged)
    }

    /// Opens one level of a ground tile, and gives it to `read`.
    pub(crate) fn with_tile<T>(&self, tile: CellId, level: Level, read: LevelReader<T>) -> Result<T, PreviewError> {
        let file = TileFile::LEVELS[level as usize];
        let bytes = store::read_tile_file(self.path, self.tile_entry(tile)?, file)?;
        let damaged = |why| PreviewError::Damaged { path: store::tile_path(self.path, tile, file), why };
        self.open_level(&bytes).and_then(|level| read(&level)).map_err(damaged)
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

    fn open_level(&self, bytes: &[u8]) -> Result<BakedLevel, String> {
        let header = LevelHeader::parse(bytes)?;
        let shared = header.shared_buffers().into_iter().map(|name| self.read_shared(name));
        let shared = shared.collect::<Result<_, _>>()?;
        header.open(shared)
    }

    /// The hash of an image's file.
    pub(crate) fn image_hash(&self, file: ImageFile) -> Result<String, String> {
        match file {
            ImageFile::Shared(name) => self.listed_hash(name).map(str::to_owned),
            ImageFile::Embedded(bytes) => Ok(encode::hash(bytes)),
        }
    }

    pub(crate) fn image_bytes(&self, file: ImageFile) -> Result<Vec<u8>, String> {
        match file {
            ImageFile::Shared(name) => self.read_shared(name),
            ImageFile::Embedded(bytes) => Ok(bytes.to_vec()),
        }
    }

    /// Turns a level into a mesh for each primitive of each node.
    fn meshes(&self, level: &BakedLevel) -> Result<Arc<[TracedMesh]>, String> {
        let image = |texture: usize| self.image_bytes(level.texture(texture)?.0);
        let lightmap = match level.lightmap {
            Some(textures) => Some(BakedLight::decode(&image(textures.sky)?, &image(textures.lamps)?)?),
            None => None,
        };
        let mut materials = Vec::new();
        for material in &level.materials {
            materials.push(RasterMaterial::from_gltf(material, |index| self.texture(level, index))?);
        }
        let mut meshes = Vec::new();
        for node in level.mesh_nodes()? {
            let has_own_light = match &node.role {
                MeshRole::Leaf(leaf) => leaf.light.is_some(),
                MeshRole::Instanced(instances) => instances.iter().any(|instance| instance.light.is_some()),
                _ => false,
            };
            for primitive in level.primitives(node.mesh)? {
                let primitive = primitive?;
                let (mesh, traces) = place(&primitive, &node.role, has_own_light)?;
                let light = if has_own_light { Some(BakedLight::InVertices) } else { lightmap.clone() };
                let material = materials[primitive.material].clone().with_light(light).into();
                meshes.push(TracedMesh { mesh, material, traces, is_props: matches!(node.role, MeshRole::Props) });
            }
        }
        Ok(meshes.into())
    }

    /// A texture of a level, decoded, and its sampler.
    fn texture(&self, level: &BakedLevel, index: usize) -> Result<(Arc<Texture>, serde_json::Value), String> {
        let (file, sampler) = level.texture(index)?;
        let sampler = serde_json::to_value(sampler).map_err(|why| format!("a sampler is damaged: {why}"))?;
        let hash = self.image_hash(file)?;
        let mut known = lock(&self.textures);
        if let Some(texture) = known.get(&hash) {
            return Ok((texture.clone(), sampler));
        }
        let image = image::load_from_memory(&self.image_bytes(file)?);
        let image = image.map_err(|why| format!("the image of texture {index} is damaged: {why}"))?;
        let texture = Arc::new(Texture::new(image.into_rgba8()));
        known.insert(hash, texture.clone());
        Ok((texture, sampler))
    }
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
        self.with_cell(cell, level, &mut |level| self.meshes(level))
    }

    fn tiles(&self) -> Vec<CellId> {
        self.index.ground.iter().map(|tile| tile.id).collect()
    }

    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError> {
        Ok(store::load_ground(world, self.path, self.tile_entry(tile)?)?)
    }

    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        self.with_tile(tile, level, &mut |level| self.meshes(level))
    }
}
