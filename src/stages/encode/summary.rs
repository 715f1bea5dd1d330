//! The names of a cell's files, and what is known of it once they are written.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::stages::bake::Deviation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CellFile {
    Cell,
    Collision,
    Rooms,
    Lod0,
    Lod1,
    Lod2,
    Far,
    Placements,
    Navmesh,
    Plans,
}

words!(CellFile {
    Cell = "cell.json", Collision = "collision.json", Rooms = "rooms.bin",
    Lod0 = "lod0.glb", Lod1 = "lod1.glb", Lod2 = "lod2.glb", Far = "far.glb", Placements = "placements.json",
    Navmesh = "navmesh.glb", Plans = "plans.json",
});

impl CellFile {
    pub const ALL: [Self; 10] = [
        Self::Cell,
        Self::Collision,
        Self::Rooms,
        Self::Lod0,
        Self::Lod1,
        Self::Lod2,
        Self::Far,
        Self::Placements,
        Self::Navmesh,
        Self::Plans,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub houses: usize,
    pub rooms: usize,
    pub doors: usize,
    pub boxes: usize,
    /// In the order of [`super::LEVEL_NAMES`].
    pub triangles: [usize; 4],
    /// At `lod0`: each primitive, the shell's again for shadows, and leaves that share a mesh once.
    pub draws: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseCost {
    pub triangles: [usize; 4],
    pub boxes: usize,
}

/// All that outlives a cell's bake.
#[derive(Clone, Debug)]
pub struct CellSummary {
    pub id: CellId,
    pub bounds: Aabb,
    pub counts: Counts,
    /// The largest of its houses'.
    pub error: Deviation,
    pub houses: Vec<HouseCost>,
    pub hashes: BTreeMap<CellFile, String>,
    /// The files outside its folder that it refers to.
    pub shared: BTreeSet<String>,
}
