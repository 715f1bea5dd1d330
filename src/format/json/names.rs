//! The names of the files in a cell's folder.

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
