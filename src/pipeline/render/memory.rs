//! Gives the report's pictures the same meshes as a baked folder would, from a bake that is not on disk.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Affine3A;

use super::PreviewError;
use super::stage::{TownSource, TracedMesh};
use crate::format::gltf::level::Trace;
use crate::input::kit::{self, Kit};
use crate::pipeline::Bake;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::stages::bake::{BakedCell, BatchMesh, merged};
use crate::support::raster::RasterMaterial;
use crate::support::sorted::SortedMap;

/// A town whose cells are baked when they are asked for.
pub struct InMemory<'a> {
    bake: &'a Bake,
    /// Each cell's `rooms.bin`. They are all kept, since finding a house by its name reads many.
    rooms: SortedMap<CellId, OnceLock<Vec<u8>>>,
    /// The meshes of the last cell that was asked for. Most of a report's pictures are of one cell, and a town's cells
    /// would not all fit in memory.
    last: Mutex<Option<CellMeshes>>,
}

#[derive(Clone)]
struct CellMeshes {
    cell: CellId,
    /// The meshes of each level.
    levels: [Arc<[TracedMesh]>; 4],
}

impl<'a> InMemory<'a> {
    pub fn new(bake: &'a Bake) -> Self {
        Self { bake, rooms: bake.cells.keys().map(|&cell| (cell, OnceLock::new())).collect(), last: Mutex::default() }
    }
}

/// The meshes of a cell at one level.
fn level_meshes(cell: &BakedCell, level: Level, kit: &Kit) -> Vec<TracedMesh> {
    let Some(&kit_level) = kit::Level::ALL.get(level as usize) else {
        return vec![merge(&cell.far.batch(), kit::raster_material(&cell.far.material, &cell.far.textures))];
    };
    let batches = cell.batches(kit_level).into_iter();
    let mut meshes: Vec<_> = batches.map(|((_, id), batch)| merge(&batch, kit.materials.for_raster(id))).collect();
    for (house, baked) in cell.houses.iter().enumerate().filter(|_| level == Level::Lod0) {
        for (door, leaf) in baked.assembly.doors.iter().zip(&baked.leaves) {
            for part in &leaf.parts {
                let mut mesh = part.mesh.clone();
                mesh.transform(baked.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                let traces = vec![Trace { house, pane: None }; mesh.triangles.len()];
                meshes.push(TracedMesh { mesh, material: kit.materials.for_raster(part.material).into(), traces });
            }
        }
    }
    meshes
}

fn merge(batch: &[BatchMesh], material: RasterMaterial) -> TracedMesh {
    let traces = |&BatchMesh { mesh, tag, .. }: &BatchMesh| {
        vec![Trace { house: tag.house, pane: tag.pane }; mesh.triangles.len()]
    };
    TracedMesh { traces: batch.iter().flat_map(traces).collect(), mesh: merged(batch), material: material.into() }
}

impl TownSource for InMemory<'_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        self.bake.cells.iter().map(|(&cell, houses)| (cell, houses.len())).collect()
    }

    fn cell_of(&self, name: &str) -> Option<CellId> {
        self.bake.houses().find(|house| house.site.plan.name == name).map(|house| house.site.cell)
    }

    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError> {
        Ok(self.bake.terrain.clone())
    }

    fn credits(&self) -> Vec<String> {
        self.bake.credits()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        // The cell is baked outside `get_or_init`. A rayon thread takes up other work while it waits, and would deadlock
        // if that work asked for the same cell.
        let known = &self.rooms[&cell];
        let fresh = known.get().is_none().then(|| self.bake.cell(cell).sidecar.to_bytes());
        let loaded = world.load(known.get_or_init(|| fresh.unwrap_or_default()));
        loaded
            .map(drop)
            .map_err(|cause| PreviewError::Damaged { path: cell.to_string().into(), why: cause.to_string() })
    }

    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().clone().filter(|known| known.cell == cell);
        let baked = known.unwrap_or_else(|| {
            let baked = self.bake.cell(cell);
            CellMeshes { cell, levels: Level::ALL.map(|level| level_meshes(&baked, level, &self.bake.kit).into()) }
        });
        Ok(last().insert(baked).levels[level as usize].clone())
    }
}
