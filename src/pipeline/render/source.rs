//! Where the triangles and the rooms of a baked town are read from.

use std::sync::Arc;

use super::PreviewError;
use crate::format::gltf::level::Trace;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::support::mesh::Mesh;
use crate::support::raster::RasterMaterial;

/// The triangles of one material in a level's file, relative to the cell.
pub struct TracedMesh {
    pub mesh: Mesh,
    pub material: Arc<RasterMaterial>,
    /// Each triangle's house and pane. A ground tile's meshes have none.
    pub traces: Vec<Trace>,
    /// Whether the triangles are a ground tile's props.
    pub is_props: bool,
}

/// Where a baked town is read from: a folder, or a bake in memory.
pub trait TownSource: Sync {
    /// Each cell, with its number of houses.
    fn cells(&self) -> Vec<(CellId, usize)>;
    /// The cell to look in first for a house, if the source knows one.
    fn cell_of(&self, _name: &str) -> Option<CellId> {
        None
    }
    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError>;
    /// The attributions that pictures of the town must show.
    fn credits(&self) -> Vec<String>;
    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError>;
    /// All the triangles of one level of a cell.
    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError>;
    /// The ids of the ground tiles.
    fn tiles(&self) -> Vec<CellId>;
    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError>;
    /// All the triangles of one level of a ground tile.
    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError>;
}

impl TownSource for Box<dyn TownSource + '_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        (**self).cells()
    }

    fn cell_of(&self, name: &str) -> Option<CellId> {
        (**self).cell_of(name)
    }

    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError> {
        (**self).terrain()
    }

    fn credits(&self) -> Vec<String> {
        (**self).credits()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        (**self).load_rooms(world, cell)
    }

    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        (**self).level_meshes(cell, level)
    }

    fn tiles(&self) -> Vec<CellId> {
        (**self).tiles()
    }

    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError> {
        (**self).load_tile(world, tile)
    }

    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        (**self).tile_meshes(tile, level)
    }
}
