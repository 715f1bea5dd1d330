//! The result of baking all the cells. A whole bake, a shard and a merge all finish their folders from it in one way.

use crate::format::cell::CellId;
use crate::format::json::world::WorldJson;
use crate::pipeline::store::{Cache, Committed, FAULTS, REPORT, StoreError, Transaction};
use crate::stages::bake::Deviation;
use crate::stages::encode::{self, CellSummary, TileSummary};
use crate::support::fault::{self, Code, Fault};
use crate::support::memo::StoredResults;
use crate::support::sorted::SortedSet;

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The number of cells in the folder.
    pub cells: usize,
    /// The cells that had to be baked. The others were up to date, or came from shards.
    pub baked: Vec<CellId>,
    /// The number of ground tiles in the folder.
    pub tiles: usize,
    /// The ground tiles that had to be baked.
    pub baked_tiles: Vec<CellId>,
    /// The cells that the folder held before, and holds no longer.
    pub removed_cells: Vec<CellId>,
    /// The names of the houses that the folder held before, and holds no longer.
    pub removed_houses: Vec<String>,
    /// The size in bytes of the files that were new or had changed, apart from the cache.
    pub bytes_written: u64,
    /// The size in bytes of the folder's cache, which only the next bake reads.
    pub cache_bytes: u64,
    /// The number of houses in all the cells.
    pub houses: usize,
    /// The number of rooms in all the houses.
    pub rooms: usize,
    /// The number of triangles at `lod0`, in all the cells.
    pub triangles: usize,
    /// The most draw calls that any one cell needs, at `lod0` with one shadow pass.
    pub draws: usize,
    /// The largest error that the triangle budget caused in any house.
    pub deviation: Deviation,
    /// Every fault of the bake, with the gravest first. An error among them means that the houses need an artist's
    /// attention.
    pub faults: Vec<Fault>,
}

/// The summary of every cell and ground tile of a bake, and all of the bake's faults.
pub struct Outcome {
    pub cells: Vec<CellSummary>,
    pub tiles: Vec<TileSummary>,
    pub faults: Vec<Fault>,
}

impl Outcome {
    /// Joins the faults of the input with those of the cells and the tiles. `cells` and `tiles` must be sorted by id.
    pub fn new(input_faults: &[Fault], cells: Vec<(CellSummary, Vec<Fault>)>, tiles: Vec<TileSummary>) -> Self {
        let (cells, cell_faults): (_, Vec<_>) = cells.into_iter().unzip();
        let mut faults = Vec::from_iter(input_faults.iter().cloned().chain(cell_faults.into_iter().flatten()));
        // A door that no body can reach has its error already.
        let unreachable = faults.iter().filter(|fault| matches!(fault.code, Code::NoWayIn | Code::NoRoomForSteps));
        let reported: SortedSet<String> =
            unreachable.flat_map(|fault| &fault.places).map(|place| place.house.clone()).collect();
        let of_tiles = tiles.iter().flat_map(TileSummary::faults);
        faults.extend(of_tiles.filter(|fault| !reported.contains(&fault.places[0].house)));
        Self { cells, tiles, faults: fault::gather(faults) }
    }

    /// Writes `faults.json`, the report and `world.json`, and commits the bake to its folder.
    pub fn finish_folder(
        self,
        transaction: Transaction,
        header: WorldJson,
        report: &[u8],
        cache: &Cache,
        kit_results: &StoredResults,
    ) -> Result<Summary, StoreError> {
        let Self { cells, tiles, faults } = self;
        transaction.write_once(FAULTS, &encode::faults(&faults))?;
        transaction.write_once(REPORT, report)?;
        let Committed { removed, bytes_written, cache_bytes } =
            transaction.commit(&cells, cache, kit_results, |files| encode::world(header, &cells, &tiles, files))?;
        let counts = || cells.iter().map(|cell| cell.counts);
        Ok(Summary {
            cells: cells.len(),
            baked: Vec::new(),
            tiles: tiles.len(),
            baked_tiles: Vec::new(),
            removed_cells: removed.cells,
            removed_houses: removed.houses,
            bytes_written,
            cache_bytes,
            houses: counts().map(|counts| counts.houses).sum(),
            rooms: counts().map(|counts| counts.rooms).sum(),
            triangles: counts().map(|counts| counts.triangles[0]).sum(),
            draws: counts().map(|counts| counts.draws).max().unwrap_or(0),
            deviation: cells.iter().map(|cell| cell.error).fold(Deviation::default(), Deviation::max),
            faults,
        })
    }
}
