//! How to bake.

use std::path::PathBuf;

use crate::format::cell::{CellId, Distances};
use crate::runtime::Shape;

/// How a cell's members are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// One mesh for each material and role: the fewest draws, and any engine reads it.
    #[default]
    Merged,
    /// Each member once for the world, placed by `EXT_mesh_gpu_instancing`: the least disk for a town.
    Instanced,
}

words!(Mode { Merged = "merged", Instanced = "instanced" });

/// How to bake.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A manifest, or the folder that holds `kit.json`. `None` is the built-in kit.
    pub kit: Option<PathBuf>,
    /// The JSON file that describes the ground. With `None`, each house stands at the height in its plan.
    pub heightmap: Option<PathBuf>,
    /// Bake only this share of the cells, for [`Shards`](crate::Shards) to join.
    pub shard: Option<Shard>,
    /// How far each level, the doors, the rooms and the shadows show.
    pub distances: Distances,
    /// How members are stored.
    pub mode: Mode,
    /// Triangles that each house is fitted into at `lod0`, with its rooms and doors.
    pub budget: Option<usize>,
    /// Quantize the meshes, and pack them with `EXT_meshopt_compression`.
    pub compress: bool,
    /// Also write each cell's `placements.json`.
    pub placements: bool,
    /// The navigation mesh is for this body, and furniture leaves it room.
    pub body: Shape,
    /// What a cell may cost.
    pub ceilings: Ceilings,
    /// Bake every cell, even those that are up to date in the folder. The result is the same. The cache knows a build by
    /// its executable, so set this if housegen is in a shared library that is rebuilt without its host.
    pub clean: bool,
    /// A folder of an earlier bake, whose layouts save making them again: as a rule, the one that will be written. The
    /// result is the same.
    pub earlier: Option<PathBuf>,
}

impl Options {
    /// What a flag, a project or a manifest calls the built-in kit.
    #[doc(hidden)]
    pub const BUILT_IN_KIT: &str = crate::input::kit::BUILT_IN_NAME;
    /// Metres, for each of the distances.
    #[doc(hidden)]
    pub const FARTHEST: f64 = 100_000.0;
}

/// What a cell may cost before it is a fault. They change no mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ceilings {
    /// At `lod0`, with one shadow pass.
    pub draws: Option<usize>,
    /// For the mean house of a cell, at `lod0`, `lod1` and `lod2`.
    pub triangles: [Option<usize>; 3],
    /// Of collision.
    pub boxes: Option<usize>,
}

/// One of so many shares of the world's cells. A cell's share depends only on where it is, so it stays in its shard as
/// the town changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub(crate) number: u16,
    pub(crate) of: u16,
}

impl Shard {
    /// They count from 1 or from 0, as job runners differ: 0 is the same as `of`. `None` for a number past that.
    pub fn new(number: u16, of: u16) -> Option<Self> {
        (number <= of && of > 0).then_some(Self { number: if number == 0 { of } else { number }, of })
    }

    /// Whether the cell is in this share. Neighbours take turns, so the shares are even in any town.
    pub fn has(self, cell: CellId) -> bool {
        // A prime, so that no common count of shards gets whole columns.
        const ROW: i32 = 65_537;
        (i32::from(cell.j) * ROW + i32::from(cell.i)).rem_euclid(self.of.max(1).into()) + 1 == i32::from(self.number)
    }
}

/// Such as `2/8`.
impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// What a kit is held to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The body that must pass every doorway and stair.
    pub body: Shape,
    /// Pixels along a texture's longer side.
    pub texture_side: u32,
    /// Triangles in one square of wall. Every other kind has a fixed multiple of this.
    pub triangles: usize,
}

impl Limits {
    /// Metres, for each of a body's sizes in a project or on the command line.
    #[doc(hidden)]
    pub const BODY_SIZES: std::ops::RangeInclusive<f64> = 0.01..=10.0;
}

impl Default for Limits {
    fn default() -> Self {
        Self { body: Shape::default(), texture_side: 2048, triangles: 2000 }
    }
}
