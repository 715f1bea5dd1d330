//! `ground.bin`: what the runtime needs of one ground tile. Positions are relative to the tile's origin.

use glam::Vec3;

use super::validate::require;
use super::{Fixture, HeightSamples, ProbeGrid, Solid, SpotKind};
use crate::format::cell::{CELL_SIZE, CellId};

/// The farthest that a tile's collision boxes may reach beyond its square, in metres.
pub const MAX_OVERHANG: f32 = 16.0;

/// The contents of one tile's `ground.bin`.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundSidecar {
    pub id: CellId,
    pub heights: HeightSamples,
    pub props: TileProps,
    pub navmesh: TileNavmesh,
    /// The probes over the ground, unless the bake has no light.
    pub probes: Option<ProbeGrid>,
}

record! {
    /// What stands on a tile.
    pub struct TileProps {
        /// The names of what the solids are made of.
        surfaces: Vec<String>,
        solids: Vec<Solid>,
        /// The lamps.
        fixtures: Vec<Fixture>,
        spots: Vec<TileSpot>,
    }
}

record! {
    /// A gameplay point outdoors.
    pub struct TileSpot {
        key: String,
        kind: SpotKind,
        position: Vec3,
        facing: Vec3,
        /// The nearest point on the ground that a body can walk to.
        stand: Vec3,
    }
}

record! {
    /// The surface on which the centre of the body's feet can move in one tile.
    pub struct TileNavmesh {
        /// The radius, height and step height of the body that the mesh was made for.
        body: [f32; 3],
        vertices: Vec<Vec3>,
        /// The corners of each triangle, counter-clockwise as seen from above.
        triangles: Vec<[u32; 3]>,
    }
}

impl GroundSidecar {
    pub(super) fn validate(&self) -> Result<(), String> {
        let TileNavmesh { vertices, triangles, .. } = &self.navmesh;
        let has_vertex = |&index: &u32| (index as usize) < vertices.len();
        require(triangles.as_flattened().iter().all(has_vertex), "a triangle names a missing vertex")?;
        let within_reach = -MAX_OVERHANG..=CELL_SIZE as f32 + MAX_OVERHANG;
        for Solid { shape, surface } in &self.props.solids {
            require(usize::from(*surface) < self.props.surfaces.len(), "a solid names a missing surface")?;
            require(shape.rotation.is_normalized() && shape.half.min_element() >= 0.0, "a solid is no box")?;
            let bounds = shape.bounds();
            let sides = [bounds.min.x, bounds.min.z, bounds.max.x, bounds.max.z];
            require(sides.iter().all(|side| within_reach.contains(side)), "a solid lies far outside its tile")?;
        }
        self.probes.iter().try_for_each(ProbeGrid::validate)
    }
}
