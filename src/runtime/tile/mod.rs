//! A ground tile in memory: its heights, the collision boxes that stand on it, and its navigation mesh.

mod navmesh;

use glam::{DVec3, UVec2, Vec3Swizzles};

pub use navmesh::{Across, Border, GroundMesh};

use super::space::{Bounds, Obstacle, Pose};
use crate::format::cell::{CELL_SIZE, CellId};
use crate::format::sidecar::{GroundSidecar, HeightMap, LoadError, ProbeGrid, TileProps};

/// The number of buckets along each side of a tile.
const BUCKETS: u32 = 16;

pub struct LoadedTile {
    pub id: CellId,
    /// The ground's heights, with x and z relative to the tile's origin.
    heights: HeightMap,
    pub props: TileProps,
    /// The solids of `props`, in the world.
    pub solids: Vec<Obstacle>,
    /// A box round `solids`.
    pub solid_bounds: Bounds,
    /// For each square bucket, row by row, the indices of the solids that reach into it. The outer buckets also hold
    /// whatever lies beyond them.
    buckets: Vec<Vec<u32>>,
    pub navmesh: GroundMesh,
    pub probes: Option<ProbeGrid>,
}

impl LoadedTile {
    pub fn new(GroundSidecar { id, heights, props, navmesh, probes }: GroundSidecar) -> Result<Self, LoadError> {
        let pose = Pose::at(id.origin());
        let solids: Vec<Obstacle> = props.solids.iter().map(|solid| pose.obstacle(solid.shape)).collect();
        let mut buckets = vec![Vec::new(); (BUCKETS * BUCKETS) as usize];
        for (solid, index) in solids.iter().zip(0..) {
            for bucket in buckets_under(id, solid.bounds) {
                buckets[bucket].push(index);
            }
        }
        Ok(Self {
            id,
            heights: HeightMap::new(heights)?,
            solid_bounds: Bounds::around(solids.iter().flat_map(|solid| [solid.bounds.min, solid.bounds.max])),
            props,
            solids,
            buckets,
            navmesh: GroundMesh::new(navmesh),
            probes,
        })
    }

    /// The height of the ground under a point of the world.
    pub fn height(&self, point: DVec3) -> f64 {
        let local = point - self.id.origin();
        self.heights.height(local.x, local.z)
    }

    /// The indices of the solids that may overlap `region`. A solid may be listed more than once.
    pub fn solids_near(&self, region: Bounds) -> impl Iterator<Item = usize> {
        buckets_under(self.id, region).flat_map(|bucket| &self.buckets[bucket]).map(|&solid| solid as usize)
    }

    /// The name of what a solid is made of.
    pub fn surface(&self, solid: usize) -> &str {
        &self.props.surfaces[usize::from(self.props.solids[solid].surface)]
    }
}

fn buckets_under(tile: CellId, region: Bounds) -> impl Iterator<Item = usize> {
    let bucket_at = |point: DVec3| {
        ((point - tile.origin()).xz() * (f64::from(BUCKETS) / CELL_SIZE)).as_uvec2().min(UVec2::splat(BUCKETS - 1))
    };
    let min = bucket_at(region.min);
    let max = bucket_at(region.max);
    (min.y..=max.y).flat_map(move |row| (min.x..=max.x).map(move |column| (row * BUCKETS + column) as usize))
}
