//! The same pieces as a baked folder gives, from a bake that is not on disk: for the report.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine3A, Vec3};

use super::stage::{Piece, Source, Trace};
use super::{PreviewError, Studio};
use crate::bake::{BakedCell, Batch};
use crate::driver::Bake;
use crate::kit;
use crate::raster::Material;
use crate::runtime::{CellId, Level, World};

pub struct InMemory<'a> {
    bake: &'a Bake,
    studio: &'a Studio<'a>,
    /// The sidecars, since finding a house by name reads many.
    rooms: BTreeMap<CellId, OnceLock<Vec<u8>>>,
    /// Most of a report's pictures are of one cell, and a town's cells would not all fit in memory.
    last: Mutex<Option<Baked>>,
}

#[derive(Clone)]
struct Baked {
    cell: CellId,
    level: Level,
    pieces: Arc<[Piece]>,
}

impl<'a> InMemory<'a> {
    pub fn new(bake: &'a Bake, studio: &'a Studio<'a>) -> Self {
        Self {
            bake,
            studio,
            rooms: bake.cells.keys().map(|&cell| (cell, OnceLock::new())).collect(),
            last: Mutex::default(),
        }
    }

    fn bake_pieces(&self, cell: CellId, level: Level) -> Vec<Piece> {
        let mut baked = self.bake.cell(cell);
        let Some(batches) = baked.levels.get_mut(level as usize).map(std::mem::take) else {
            let mut paint = Material::plain(Vec3::ONE);
            paint.is_double_sided = true;
            return vec![piece(baked.far, paint.into())];
        };
        let merged = batches.into_iter().map(|((_, material), batch)| piece(batch, self.studio.material(material)));
        merged.chain(if level == Level::Lod0 { self.leaves(&baked) } else { Vec::new() }).collect()
    }

    fn leaves(&self, cell: &BakedCell) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (house, baked) in cell.houses.iter().enumerate() {
            for door in &baked.assembly.doors {
                for part in &door.leaf.model(kit::Level::Lod0).parts {
                    let mut mesh = part.mesh.clone();
                    mesh.transform(baked.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                    let traces = vec![Trace { house, pane: None }; mesh.triangles.len()];
                    pieces.push(Piece { mesh, material: self.studio.material(part.material), traces });
                }
            }
        }
        pieces
    }
}

fn piece(Batch { mesh, tags }: Batch, material: Arc<Material>) -> Piece {
    let tags = mesh.triangles.iter().map(|&[corner, ..]| tags[corner as usize]);
    Piece { traces: tags.map(|tag| Trace { house: tag.house, pane: tag.pane }).collect(), mesh, material }
}

impl Source for InMemory<'_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        self.bake.cells.iter().map(|(&cell, houses)| (cell, houses.len())).collect()
    }

    fn cell_of(&self, name: &str) -> Option<CellId> {
        self.bake.houses().find(|house| house.site.plan.name == name).map(|house| house.site.cell)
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
        let known = last().clone().filter(|known| (known.cell, known.level) == (cell, level));
        let baked = known.unwrap_or_else(|| Baked { cell, level, pieces: self.bake_pieces(cell, level).into() });
        *last() = Some(baked.clone());
        Ok(baked.pieces)
    }
}
