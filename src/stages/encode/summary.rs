//! What is remembered of a cell once its files are written.

use serde::{Deserialize, Serialize};

use crate::format::cell::CellId;
use crate::format::json::CellFile;
use crate::format::json::cell::{CellCounts, TriangleCounts};
use crate::format::shapes::Aabb;
use crate::stages::bake::Deviation;
use crate::support::sorted::{SortedMap, SortedSet};

/// A cell's totals, in the form that the baker, the cache and `shard.json` use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub houses: usize,
    pub rooms: usize,
    pub doors: usize,
    /// The number of collision boxes.
    pub boxes: usize,
    /// The number of triangles at each level, in the order of [`super::LEVEL_NAMES`].
    pub triangles: [usize; 4],
    /// The number of draw calls at `lod0`. Each primitive is one, the shell's primitives count again for shadows, and
    /// door leaves that share a mesh count once.
    pub draws: usize,
}

impl From<Counts> for CellCounts {
    fn from(Counts { houses, rooms, doors, boxes, triangles, draws }: Counts) -> Self {
        Self { houses, rooms, doors, boxes, draws, triangles: TriangleCounts::from_array(triangles) }
    }
}

/// One house's share of its cell's triangles and collision boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseCost {
    pub triangles: [usize; 4],
    pub boxes: usize,
}

/// All that stays in memory after a cell's bake. `world.json` and the report are made from these summaries.
#[derive(Clone, Debug)]
pub struct CellSummary {
    pub id: CellId,
    /// A box round the cell's houses, relative to the cell's origin.
    pub bounds: Aabb,
    pub counts: Counts,
    /// The largest error that the triangle budget caused in any of the cell's houses.
    pub error: Deviation,
    pub houses: Vec<HouseCost>,
    /// The hash of each file in the cell's folder.
    pub hashes: SortedMap<CellFile, String>,
    /// The CRC-32 of each binary file, by the file's name.
    pub checksums: SortedMap<String, u32>,
    /// The paths of the shared textures and meshes that the cell refers to.
    pub shared: SortedSet<String>,
}
