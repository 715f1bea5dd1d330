//! Loading and unloading the baked ground, tile by tile.

use super::space::Bounds;
use super::tile::LoadedTile;
use super::{CELL_SIZE, CellId, LoadError, Point, Solid, World};
use crate::format::sidecar::{GroundSidecar, MAX_OVERHANG};

/// A ground tile's `ground.bin`, parsed and checked, and ready for [`World::insert_ground`].
///
/// Reading is the slow part of loading a tile. It needs no world, so it can run on any thread.
pub struct GroundData(LoadedTile);

impl GroundData {
    /// Parses and checks the bytes of a `ground.bin`. The bytes need not be trusted: a damaged file gives an error.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        LoadedTile::new(GroundSidecar::from_bytes(bytes)?).map(Self)
    }
}

impl std::fmt::Debug for GroundData {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("GroundData").field(&self.0.id).finish()
    }
}

impl World {
    /// Loads a ground tile from the bytes of its `ground.bin`, and returns the tile's id. A tile covers the same square
    /// as the cell with that id.
    ///
    /// Within the tile, its heights take the place of the terrain, its props collide, and paths follow its navigation
    /// mesh. If the tile is loaded already, it is replaced. An error leaves the world unchanged.
    pub fn load_ground(&mut self, bytes: &[u8]) -> Result<CellId, LoadError> {
        GroundData::read(bytes).map(|tile| self.insert_ground(tile))
    }

    /// Adds a tile that [`GroundData::read`] has prepared, and returns the tile's id.
    ///
    /// This is the second half of [`load_ground`](Self::load_ground), and is quick enough to call in any frame.
    pub fn insert_ground(&mut self, GroundData(tile): GroundData) -> CellId {
        let id = tile.id;
        self.unload_ground(id);
        let tiles = &mut self.terrain.tiles;
        tiles.insert(tiles.partition_point(|other| other.id < id), tile);
        id
    }

    /// Removes a ground tile, and returns whether it was loaded.
    pub fn unload_ground(&mut self, id: CellId) -> bool {
        self.terrain.tile_index(id).map(|index| self.terrain.tiles.remove(index)).is_some()
    }

    /// The ids of the loaded ground tiles, in ascending order.
    pub fn ground_tiles(&self) -> impl Iterator<Item = CellId> {
        self.terrain.tiles.iter().map(|tile| tile.id)
    }

    /// The height of the ground outdoors, under or over a point: that of the loaded tile there, or else the terrain's.
    /// It is not finite where the terrain has no ground.
    pub fn ground_height(&self, point: impl Point) -> f64 {
        self.terrain.height(point.to_dvec3())
    }

    /// The collision boxes of the props on the loaded ground tiles, for a game that uses another physics engine.
    pub fn ground_solids(&self) -> impl Iterator<Item = Solid<'_>> {
        self.terrain.tiles.iter().flat_map(|tile| {
            tile.solids.iter().enumerate().map(|(index, solid)| Solid::new(solid, tile.surface(index)))
        })
    }

    /// The loaded tiles that may have a solid in `region`.
    pub(super) fn tiles_near(&self, region: Bounds) -> impl Iterator<Item = &LoadedTile> {
        // The tiles are sorted along x first, so those that can reach the region are one run of the list.
        let overhang = f64::from(MAX_OVERHANG);
        let tiles = &self.terrain.tiles;
        let first = tiles.partition_point(|tile| tile.id.origin().x + CELL_SIZE + overhang < region.min.x);
        let run = tiles[first..].iter().take_while(move |tile| tile.id.origin().x - overhang <= region.max.x);
        run.filter(move |tile| tile.solid_bounds.overlaps(region))
    }
}
