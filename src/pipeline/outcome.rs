//! All that outlives the cells, folded in the same way for a whole bake, a shard and a merge.

use serde_json::Value;

use crate::format::cell::CellId;
use crate::pipeline::store::{Baking, Cache, FAULTS, REPORT, StoreError};
use crate::stages::bake::Deviation;
use crate::stages::encode::{self, CellSummary};
use crate::support::fault::{self, Fault};

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// In the folder.
    pub cells: usize,
    /// The cells that had to be baked. The others were up to date, or came from shards.
    pub baked: Vec<CellId>,
    /// The cells that the folder held before, and holds no longer.
    pub removed_cells: Vec<CellId>,
    /// The names of the houses that the folder held before, and holds no longer.
    pub removed_houses: Vec<String>,
    /// In all the cells.
    pub houses: usize,
    /// In all the houses.
    pub rooms: usize,
    /// At `lod0`, in all.
    pub triangles: usize,
    /// At `lod0` with one shadow pass, in the cell that needs most.
    pub draws: usize,
    /// What the budget cost, in the houses that it cost most.
    pub deviation: Deviation,
    /// The gravest first. An error among them means that the houses need an artist's attention.
    pub faults: Vec<Fault>,
}

pub struct Outcome {
    pub cells: Vec<CellSummary>,
    pub faults: Vec<Fault>,
}

impl Outcome {
    /// From the faults of the input, and from each cell in order with its own.
    pub fn new(of_input: &[Fault], cells: Vec<(CellSummary, Vec<Fault>)>) -> Self {
        let (cells, found): (_, Vec<_>) = cells.into_iter().unzip();
        Self { cells, faults: fault::gather(of_input.iter().cloned().chain(found.into_iter().flatten())) }
    }

    /// Writes the files that tell of all the cells, which makes the folder whole.
    pub fn finish_folder(self, store: Baking, head: Value, page: &[u8], cache: &Cache) -> Result<Summary, StoreError> {
        let Self { cells, faults } = self;
        store.write_once(FAULTS, &encode::faults(&faults))?;
        store.write_once(REPORT, page)?;
        let removed = store.finish(&cells, cache, |files| encode::world(head, &cells, files))?;
        let counts = || cells.iter().map(|cell| cell.counts);
        Ok(Summary {
            cells: cells.len(),
            baked: Vec::new(),
            removed_cells: removed.cells,
            removed_houses: removed.houses,
            houses: counts().map(|counts| counts.houses).sum(),
            rooms: counts().map(|counts| counts.rooms).sum(),
            triangles: counts().map(|counts| counts.triangles[0]).sum(),
            draws: counts().map(|counts| counts.draws).max().unwrap_or(0),
            deviation: cells.iter().map(|cell| cell.error).fold(Deviation::default(), Deviation::max),
            faults,
        })
    }
}
