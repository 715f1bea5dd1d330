//! The cells that are loaded.

use std::collections::BTreeMap;

use super::doors::DoorState;
use super::loaded::Loaded;
use super::space::Bounds;
use super::terrain::Terrain;
use super::{CellId, Distances, LoadError};
use crate::format::sidecar::Sidecar;

/// The loaded cells, the state of every door, and the terrain.
#[derive(Default)]
pub struct World {
    /// In order of id.
    pub(super) cells: Vec<Loaded>,
    /// The doors, by key, that are in no loaded cell and have been touched.
    pub(super) absent_doors: BTreeMap<String, DoorState>,
    pub(super) terrain: Terrain,
    /// For cells that are not loaded.
    pub(super) distances: Distances,
    /// Counts loads and unloads, after which a body's location must be found again.
    pub(super) revision: u64,
    /// How many there are in all the cells.
    pub(super) pieces: usize,
}

/// A cell's `rooms.bin`, read and checked on any thread, for [`World::insert`].
pub struct CellData(Loaded);

impl CellData {
    /// The bytes are not trusted.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Self(Loaded::new(Sidecar::from_bytes(bytes)?)))
    }
}

impl std::fmt::Debug for CellData {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("CellData").field(&self.0.id).finish()
    }
}

impl World {
    /// No cells, and flat terrain at height 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads a cell's `rooms.bin`, in place of any that was loaded for that cell. Doors keep their state, by key.
    /// The bytes are not trusted, and after an error the world is as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<CellId, LoadError> {
        CellData::read(bytes).map(|cell| self.insert(cell))
    }

    /// The second half of [`load`](Self::load), which is quick enough for any frame.
    pub fn insert(&mut self, CellData(mut cell): CellData) -> CellId {
        let id = cell.id;
        self.unload(id);
        cell.take_doors(&mut self.absent_doors);
        self.distances = cell.data.head.distances;
        self.cells.insert(self.cells.partition_point(|other| other.id < id), cell);
        self.note_change();
        id
    }

    /// Whether the cell was loaded. A body in or on one of its houses waits, unmoved, until it is loaded again.
    pub fn unload(&mut self, id: CellId) -> bool {
        let Some(cell) = self.cell_index(id).map(|index| self.cells.remove(index)) else { return false };
        self.absent_doors.extend(cell.touched_doors().map(|(key, state)| (key.to_owned(), state)));
        self.note_change();
        true
    }

    fn note_change(&mut self) {
        (self.revision, self.pieces) = (self.revision + 1, 0);
        for cell in &mut self.cells {
            cell.first_piece = self.pieces;
            self.pieces += cell.vistas.pieces.len();
        }
    }

    /// The cells that are loaded, in order.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.cells.iter().map(|cell| cell.id)
    }

    pub(super) fn cell_index(&self, id: CellId) -> Option<usize> {
        self.cells.binary_search_by_key(&id, |cell| cell.id).ok()
    }

    pub(super) fn cell(&self, id: CellId) -> Option<&Loaded> {
        self.cell_index(id).map(|index| &self.cells[index])
    }

    /// By their bounds and not by their cells, since a house may overhang its cell.
    pub(super) fn houses_near(&self, region: Bounds) -> impl Iterator<Item = (&Loaded, usize)> {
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
