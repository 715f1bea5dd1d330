//! The options of a bake, and the limits that a kit is checked against.

use std::path::PathBuf;

use crate::format::cell::{CellId, Distances};
use crate::runtime::Shape;

/// How a cell's members are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Members are merged into one mesh for each material and role. This needs the fewest draws, and any engine reads
    /// it.
    #[default]
    Merged,
    /// Each member is stored once for the world, and placed by `EXT_mesh_gpu_instancing`. This takes the least disk
    /// space.
    Instanced,
}

words!(Mode { Merged = "merged", Instanced = "instanced" });

/// Whether a bake makes the ground between the houses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// The bake has tiles of ground, with streets, props and a navigation mesh.
    #[default]
    Tiles,
    /// The bake has no ground, since the game has its own. The cells and `terrain.bin` are the same as with tiles, but for the
    /// light of the street lamps.
    None,
}

words!(Ground { Tiles = "tiles", None = "none" });

/// Whether a bake works out the light of the sky and of the lamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lighting {
    /// Each level has a lightmap, and each room and tile has probes.
    #[default]
    Baked,
    /// The bake has no light, since the game has its own.
    None,
}

words!(Lighting { Baked = "baked", None = "none" });

/// The options of a bake.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The kit's manifest, or the folder that holds its `kit.json`. `None` is the built-in kit.
    pub kit: Option<PathBuf>,
    /// Files of programmes, which are laid over those of the kit. Each programme lists the rooms of one kind of building.
    pub programmes: Vec<PathBuf>,
    /// The JSON file that describes the ground. With `None`, each house stands at the height in its plan.
    pub heightmap: Option<PathBuf>,
    /// Whether to bake the ground.
    pub ground: Ground,
    /// Whether to bake light.
    pub light: Lighting,
    /// Bake only this share of the cells, for [`Shards`](crate::Shards) to join.
    pub shard: Option<Shard>,
    /// The distances within which each level, the doors, the rooms and the shadows are drawn.
    pub distances: Distances,
    /// How members are stored.
    pub mode: Mode,
    /// The number of triangles that each house is fitted into at `lod0`, with its rooms and doors.
    pub budget: Option<usize>,
    /// Quantize the meshes, and pack them with `EXT_meshopt_compression`.
    pub compress: bool,
    /// Also write each cell's `placements.json`.
    pub placements: bool,
    /// The body that the navigation mesh is built for, and that furniture leaves room for.
    pub body: Shape,
    /// What a cell may cost.
    pub ceilings: Ceilings,
    /// Bake every cell, even those that are up to date in the folder. The result is the same. The cache knows a build
    /// by its executable, so set this if housegen is in a shared library that is rebuilt without its host.
    pub clean: bool,
    /// The folder of an earlier bake, whose cached layouts and work on the kit are reused to save time. It is usually the
    /// folder that will be written. The result is the same without it.
    pub earlier: Option<PathBuf>,
}

impl Options {
    /// The name by which a flag, a project or a manifest refers to the built-in kit.
    #[doc(hidden)]
    pub const BUILT_IN_KIT: &str = crate::input::kit::BUILT_IN_NAME;
    /// The greatest value of any of the `distances`, in metres.
    #[doc(hidden)]
    pub const FARTHEST: f64 = 100_000.0;
}

/// The costs above which a cell gets a fault. Ceilings change no mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ceilings {
    /// The most draws that a cell may need at `lod0`, with one shadow pass.
    pub draws: Option<usize>,
    /// The most triangles that a cell's mean house may have, at `lod0`, `lod1` and `lod2`.
    pub triangles: [Option<usize>; 3],
    /// The most collision boxes that a cell may have.
    pub boxes: Option<usize>,
}

/// One of several shares of the world's cells. A cell's share depends only on where it is, so it stays in its shard as
/// the town changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    /// Which shard this is, counted from 1.
    pub(crate) number: u16,
    /// The number of shards in all.
    pub(crate) of: u16,
}

impl Shard {
    /// Shard `number` out of `of`. Some job runners count from 1 and others from 0, so shard 0 is the same as shard
    /// `of`. Returns `None` if `number` is greater than `of`, or if `of` is 0.
    pub fn new(number: u16, of: u16) -> Option<Self> {
        (number <= of && of > 0).then_some(Self { number: if number == 0 { of } else { number }, of })
    }

    /// Whether the cell is in this shard. Neighbouring cells go to the shards in turn, so the shards are even in any
    /// town.
    pub fn has(self, cell: CellId) -> bool {
        // The stride is a prime, so that no common number of shards gives a whole column of cells to one shard.
        const ROW_STRIDE: i32 = 65_537;
        let index = i32::from(cell.j) * ROW_STRIDE + i32::from(cell.i);
        index.rem_euclid(self.of.max(1).into()) + 1 == i32::from(self.number)
    }
}

/// A shard displays as its number and the number of shards, such as `2/8`.
impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// The limits that `kit check` holds a kit to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The body that must pass every doorway and stair.
    pub body: Shape,
    /// The most pixels along a texture's longer side.
    pub texture_side: u32,
    /// The most triangles in one square of wall. Every other kind of member may have a fixed multiple of this.
    pub triangles: usize,
}

impl Limits {
    /// The range of each of a body's sizes, in metres, in a project or on the command line.
    #[doc(hidden)]
    pub const BODY_SIZES: std::ops::RangeInclusive<f64> = 0.01..=10.0;
}

impl Default for Limits {
    fn default() -> Self {
        Self { body: Shape::default(), texture_side: 2048, triangles: 2000 }
    }
}
