//! The world: the set of loaded cells, and the terrain that they stand on.

use std::collections::BTreeMap;

use super::loaded::{DoorState, LoadedCell};
use super::space::Bounds;
use super::terrain::{BaseTerrain, Terrain};
use super::{CellId, Distances, HeightMap, LoadError};
use crate::format::sidecar::Sidecar;

/// The loaded cells, the state of every door, and the terrain.
///
/// Every query takes `&self`, so queries may run on many threads at once. The world holds no bodies: the game keeps
/// those.
#[derive(Default)]
pub struct World {
    /// The loaded cells, sorted by id.
    pub(super) cells: Vec<LoadedCell>,
    /// The state of each door that has changed since the bake and whose cell is not loaded, by the door's key.
    pub(super) unloaded_doors: BTreeMap<String, DoorState>,
    pub(super) terrain: Terrain,
    /// The draw distances to use for cells that are not loaded.
    pub(super) distances: Distances,
    /// A count of loads and unloads. A body that sees it change finds its location again.
    pub(super) revision: u64,
    /// The most triangle clusters that all the loaded cells can have together.
    pub(super) max_clusters: usize,
}

/// A cell's `rooms.bin`, parsed and checked, and ready for [`World::insert`].
///
/// Reading is the slow part of loading a cell. It needs no world, so it can run on any thread.
pub struct CellData(LoadedCell);

impl CellData {
    /// Parses and checks the bytes of a `rooms.bin`. The bytes need not be trusted: a damaged file gives an error.
    ///
    /// Unlike [`World::load`], this leaves no section for a later query to parse.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        let Self(mut cell) = Self::read_deferring(bytes)?;
        cell.on_demand.parse_all(&cell.data)?;
        Ok(Self(cell))
    }

    fn read_deferring(bytes: &[u8]) -> Result<Self, LoadError> {
        let (data, deferred) = Sidecar::from_bytes_deferring(bytes)?;
        Ok(Self(LoadedCell::new(data, deferred)))
    }
}

impl std::fmt::Debug for CellData {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("CellData").field(&self.0.id).finish()
    }
}

impl World {
    /// Makes a world with no cells, and with flat terrain at height 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads a cell from the bytes of its `rooms.bin`, and returns the cell's id.
    ///
    /// If that cell is loaded already, it is replaced. Each door keeps the state that was last recorded for its key.
    /// The bytes need not be trusted, and an error leaves the world unchanged.
    ///
    /// The checksum covers the whole file, but the sections for sight, paths and light are parsed only by the first query
    /// that needs each. If one then breaks a rule of the format, it is logged and left out. [`CellData::read`] refuses it.
    pub fn load(&mut self, bytes: &[u8]) -> Result<CellId, LoadError> {
        CellData::read_deferring(bytes).map(|cell| self.insert(cell))
    }

    /// Adds a cell that [`CellData::read`] has prepared, and returns the cell's id.
    ///
    /// This is the second half of [`load`](Self::load), and is quick enough to call in any frame.
    pub fn insert(&mut self, CellData(mut cell): CellData) -> CellId {
        let id = cell.id;
        self.unload(id);
        cell.take_door_states(&mut self.unloaded_doors);
        self.distances = cell.data.head.distances;
        self.cells.insert(self.cells.partition_point(|other| other.id < id), cell);
        self.cells_changed();
        id
    }

    /// Removes a cell, and returns whether it was loaded.
    ///
    /// The world remembers the state of the cell's doors. A body that is in or on one of the cell's houses does not
    /// move until the cell is loaded again.
    pub fn unload(&mut self, id: CellId) -> bool {
        let Some(index) = self.cell_index(id) else { return false };
        let cell = self.cells.remove(index);
        self.unloaded_doors.extend(cell.changed_doors().map(|(key, state)| (key.to_owned(), state)));
        self.cells_changed();
        true
    }

    /// Starts a new revision, and gives each loaded cell its own range of cluster numbers.
    fn cells_changed(&mut self) {
        self.revision += 1;
        self.max_clusters = 0;
        for cell in &mut self.cells {
            cell.first_cluster = self.max_clusters;
            self.max_clusters += cell.on_demand.max_clusters;
        }
    }

    /// The ids of the loaded cells, in ascending order.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.cells.iter().map(|cell| cell.id)
    }

    /// Sets the terrain to a function that gives the ground's height at an x and a z.
    ///
    /// The terrain has no effect indoors, or where a [ground tile](Self::load_ground) is loaded. Where the function
    /// returns NaN, there is no ground.
    pub fn set_terrain(&mut self, height: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) {
        self.terrain.base = BaseTerrain::Function(Box::new(height));
    }

    /// Sets the terrain to a horizontal plane at the given height.
    pub fn set_flat_terrain(&mut self, height: f64) {
        self.terrain.base = BaseTerrain::Flat(height);
    }

    /// Sets the terrain to a height map. [`HeightMap::read`] gives the map that the bake stood the houses on.
    pub fn set_height_map(&mut self, map: HeightMap) {
        self.terrain.base = BaseTerrain::Map(map);
    }

    /// The terrain's height map, or `None` if the terrain is flat or a function.
    pub fn height_map(&self) -> Option<&HeightMap> {
        if let BaseTerrain::Map(map) = &self.terrain.base { Some(map) } else { None }
    }

    pub(super) fn cell_index(&self, id: CellId) -> Option<usize> {
        self.cells.binary_search_by_key(&id, |cell| cell.id).ok()
    }

    pub(super) fn cell(&self, id: CellId) -> Option<&LoadedCell> {
        self.cell_index(id).map(|index| &self.cells[index])
    }

    /// The houses whose bounds overlap `region`, each as its cell and its index there. The search goes by bounds, and
    /// not by the grid of cells, because a house may extend past its cell.
    pub(super) fn houses_near(&self, region: Bounds) -> impl Iterator<Item = (&LoadedCell, usize)> {
        self.cells.iter().filter(move |cell| cell.bounds.overlaps(region)).flat_map(move |cell| {
            (0..cell.houses.len())
                .filter(move |&house| cell.houses[house].bounds.overlaps(region))
                .map(move |house| (cell, house))
        })
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("World").field("cells", &Vec::from_iter(self.cells())).finish_non_exhaustive()
    }
}
