//! The names of the files in the folder of a cell, and in that of a ground tile.

use serde::{Deserialize, Serialize};

/// One of the files in a cell's folder. It displays as the file's name.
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

/// One of the files in a ground tile's folder. It displays as the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TileFile {
    Tile,
    Collision,
    Ground,
    Lod0,
    Lod1,
    Far,
    Navmesh,
}

words!(TileFile {
    Tile = "tile.json", Collision = "collision.json", Ground = "ground.bin",
    Lod0 = "lod0.glb", Lod1 = "lod1.glb", Far = "far.glb", Navmesh = "navmesh.glb",
});

impl TileFile {
    /// The file that draws a tile at each of a cell's four levels. `lod1.glb` also serves for `lod2`.
    pub const LEVELS: [Self; 4] = [Self::Lod0, Self::Lod1, Self::Lod1, Self::Far];
}
