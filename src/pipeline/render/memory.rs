//! The same pieces as a baked folder gives, from a bake that is not on disk: for the report.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Affine3A;

use super::PreviewError;
use super::stage::{Piece, Source, Trace};
use crate::input::kit::{self, Kit};
use crate::pipeline::Bake;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::stages::bake::{BakedCell, Placed, merged};
use crate::support::raster::Material;

pub struct InMemory<'a> {
    bake: &'a Bake,
    /// The sidecars, since finding a house by name reads many.
    rooms: BTreeMap<CellId, OnceLock<Vec<u8>>>,
    /// Most of a report's pictures are of one cell, and a town's cells would not all fit in memory.
    last: Mutex<Option<Baked>>,
}

#[derive(Clone)]
struct Baked {
    cell: CellId,
    /// By level.
    pieces: [Arc<[Piece]>; 4],
}

impl<'a> InMemory<'a> {
    pub fn new(bake: &'a Bake) -> Self {
        Self { bake, rooms: bake.cells.keys().map(|&cell| (cell, OnceLock::new())).collect(), last: Mutex::default() }
    }
}

/// Of a cell at one level.
fn pieces(cell: &BakedCell, level: Level, kit: &Kit) -> Vec<Piece> {
    let Some(&detail) = kit::Level::ALL.get(level as usize) else {
        return vec![piece(&cell.far.batch(), kit::shaded(&cell.far.material, &cell.far.textures))];
    };
    let batches = cell.batches(detail).into_iter();
    let mut pieces: Vec<_> = batches.map(|((_, id), batch)| piece(&batch, kit.materials.shaded(id))).collect();
    for (house, baked) in cell.houses.iter().enumerate().filter(|_| level == Level::Lod0) {
        for (door, leaf) in baked.assembly.doors.iter().zip(&baked.leaves) {
            for part in &leaf.parts {
                let mut mesh = part.mesh.clone();
                mesh.transform(baked.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                let traces = vec![Trace { house, pane: None }; mesh.triangles.len()];
                pieces.push(Piece { mesh, material: kit.materials.shaded(part.material).into(), traces });
            }
        }
    }
    pieces
}

fn piece(batch: &[Placed], material: Material) -> Piece {
    let traces =
        |&Placed { mesh, tag, .. }: &Placed| vec![Trace { house: tag.house, pane: tag.pane }; mesh.triangles.len()];
    Piece { traces: batch.iter().flat_map(traces).collect(), mesh: merged(batch), material: material.into() }
}

impl Source for InMemory<'_> {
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
        // Not `get_or_init`: baking runs on rayon, whose threads take up other work while they wait.
        let known = &self.rooms[&cell];
        let fresh = known.get().is_none().then(|| self.bake.cell(cell).sidecar.to_bytes());
        let loaded = world.load(known.get_or_init(|| fresh.unwrap_or_default()));
        loaded
            .map(drop)
            .map_err(|cause| PreviewError::Damaged { path: cell.to_string().into(), why: cause.to_string() })
    }

    fn pieces(&self, cell: CellId, level: Level) -> Result<Arc<[Piece]>, PreviewError> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().clone().filter(|known| known.cell == cell);
        let baked = known.unwrap_or_else(|| {
            let (baked, levels) = (self.bake.cell(cell), [Level::Lod0, Level::Lod1, Level::Lod2, Level::Far]);
            Baked { cell, pieces: levels.map(|level| pieces(&baked, level, &self.bake.kit).into()) }
        });
        Ok(last().insert(baked).pieces[level as usize].clone())
    }
}
