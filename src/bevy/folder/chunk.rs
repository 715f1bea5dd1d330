//! The two things that are streamed with levels of detail: cells and ground tiles, and the paths of their files.

use crate::format::json::TileFile;
use crate::runtime::{CellId, Level};

/// The path in the baked folder of one of a cell's files.
pub fn cell_file(cell: CellId, file: &str) -> String {
    format!("cells/{cell}/{file}")
}

/// The path in the baked folder of one of a ground tile's files.
pub fn tile_file(tile: CellId, file: TileFile) -> String {
    format!("ground/{tile}/{file}")
}

/// A cell's houses, or the ground tile of the same square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chunk {
    Cell(CellId),
    Tile(CellId),
}

impl Chunk {
    pub fn id(self) -> CellId {
        let (Self::Cell(id) | Self::Tile(id)) = self;
        id
    }

    /// The level that is drawn at the distance of `level`. A tile has no `lod2`, and keeps `lod1` there.
    pub fn drawn_level(self, level: Level) -> Level {
        match (self, level) {
            (Self::Tile(_), Level::Lod2) => Level::Lod1,
            _ => level,
        }
    }

    /// The path in the baked folder of the file that draws a level.
    pub fn level_file(self, level: Level) -> String {
        match self {
            Self::Cell(id) => cell_file(id, ["lod0.glb", "lod1.glb", "lod2.glb", "far.glb"][level as usize]),
            Self::Tile(id) => tile_file(id, TileFile::LEVELS[level as usize]),
        }
    }
}

impl std::fmt::Display for Chunk {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Cell(id) => write!(f, "cell {id}"),
            Self::Tile(id) => write!(f, "ground {id}"),
        }
    }
}
