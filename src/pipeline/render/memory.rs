//! Gives the report's pictures the same meshes as a baked folder would, from a bake that is not on disk.

use std::sync::{Arc, Mutex, OnceLock};

use glam::Affine3A;

use super::PreviewError;
use super::source::{TownSource, TracedMesh};
use super::town::light_leaf;
use crate::format::gltf::Material;
use crate::format::gltf::level::Trace;
use crate::input::kit::{self, Kit};
use crate::pipeline::Bake;
use crate::runtime::{CellId, HeightMap, Level, LoadError, World};
use crate::stages::bake::{BakedCell, BatchMesh, merged};
use crate::stages::ground::{BakedTile, TileLevel};
use crate::stages::light::{CellLight, Lightmap};
use crate::support::parallel::lock;
use crate::support::raster::{BakedLight, RasterMaterial};
use crate::support::sorted::SortedMap;

/// A town whose cells are baked when they are asked for.
pub struct InMemory<'a> {
    bake: &'a Bake,
    /// Each cell's `rooms.bin`. They are all kept, since finding a house by its name reads many.
    rooms: SortedMap<CellId, OnceLock<Vec<u8>>>,
    /// The meshes of the last cell that was asked for. Most of a report's pictures are of one cell, and a town's cells
    /// would not all fit in memory.
    last: Mutex<Option<CellMeshes>>,
    /// The last few ground tiles that were asked for, with the latest last.
    tiles: Mutex<Vec<Arc<TileMeshes>>>,
}

/// The most ground tiles that are kept.
const MAX_TILES: usize = 32;

struct TileMeshes {
    tile: CellId,
    /// The bytes of the tile's `ground.bin`.
    sidecar: Vec<u8>,
    /// The meshes of each level.
    levels: [Arc<[TracedMesh]>; 4],
}

#[derive(Clone)]
struct CellMeshes {
    cell: CellId,
    /// The meshes of each level.
    levels: [Arc<[TracedMesh]>; 4],
}

impl<'a> InMemory<'a> {
    pub fn new(bake: &'a Bake) -> Self {
        Self {
            bake,
            rooms: bake.cells.keys().map(|&cell| (cell, OnceLock::new())).collect(),
            last: Mutex::default(),
            tiles: Mutex::default(),
        }
    }

    fn tile(&self, tile: CellId) -> Result<Arc<TileMeshes>, PreviewError> {
        let kept = || lock(&self.tiles);
        if let Some(known) = kept().iter().find(|known| known.tile == tile) {
            return Ok(known.clone());
        }
        let kit = &self.bake.kit;
        let plan = self.bake.ground().ok_or(PreviewError::Empty)?.tile(tile);
        let mut baked = BakedTile::new(&plan, kit);
        let light = self.bake.light_tile(&mut baked);
        let lights = [0, 1, 2].map(|level| light.as_ref().map(|lightmaps| decoded(&lightmaps[level])));
        let BakedTile { lod0, lod1, far, sidecar, .. } = baked;
        let untraced = |mesh, material: RasterMaterial, level: usize, is_props| TracedMesh {
            mesh,
            material: material.with_light(lights[level].clone()).into(),
            traces: Vec::new(),
            is_props,
        };
        let [lod0, lod1]: [Arc<[TracedMesh]>; 2] =
            [(0, lod0), (1, lod1)].map(|(level, TileLevel { ground, props })| {
                let meshes =
                    ground.into_iter().map(|mesh| (mesh, false)).chain(props.into_iter().map(|mesh| (mesh, true)));
                meshes
                    .map(|((id, mesh), is_props)| untraced(mesh, kit.materials.for_raster(id), level, is_props))
                    .collect()
            });
        let far = [untraced(far, kit::raster_material(&Material::vertex_colored(), &[]), 2, false)].into();
        let baked = Arc::new(TileMeshes { tile, sidecar: sidecar.to_bytes(), levels: [lod0, lod1.clone(), lod1, far] });
        let mut kept = kept();
        if kept.len() == MAX_TILES {
            kept.remove(0);
        }
        kept.push(baked.clone());
        Ok(baked)
    }
}

/// The error for the sidecar of a cell or a tile that the runtime refuses.
fn damaged(id: CellId, cause: LoadError) -> PreviewError {
    PreviewError::Damaged { path: id.to_string().into(), why: cause.to_string() }
}

fn decoded(Lightmap { sky, lamps }: &Lightmap) -> BakedLight {
    BakedLight::decode(&sky.image.bytes, &lamps.image.bytes).expect("the bake has just encoded it")
}

/// The meshes of a cell at one level.
fn level_meshes(cell: &BakedCell, light: Option<&CellLight>, level: Level, kit: &Kit) -> Vec<TracedMesh> {
    let kit_level = kit::Level::ALL.get(level as usize).copied();
    let baked = light.and_then(|light| light.lightmap(kit_level)).map(decoded);
    let Some(kit_level) = kit_level else {
        let material = kit::raster_material(&cell.far.material, &cell.far.textures);
        return vec![merge(&cell.far.batch(), material.with_light(baked))];
    };
    let batches = cell.batches(kit_level).into_iter();
    let mut meshes = Vec::from_iter(
        batches.map(|((_, id), batch)| merge(&batch, kit.materials.for_raster(id).with_light(baked.clone()))),
    );
    for (house, baked) in cell.houses.iter().enumerate().filter(|_| level == Level::Lod0) {
        for (number, (door, leaf)) in baked.assembly.doors.iter().zip(&baked.leaves).enumerate() {
            for part in &leaf.parts {
                let mut mesh = part.mesh.clone();
                if let Some(light) = light {
                    light_leaf(&mut mesh, light.leaves[house][number]);
                }
                mesh.transform(baked.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                let traces = vec![Trace { house, pane: None }; mesh.triangles.len()];
                let material =
                    kit.materials.for_raster(part.material).with_light(light.map(|_| BakedLight::InVertices));
                meshes.push(TracedMesh { mesh, material: material.into(), traces, is_props: false });
            }
        }
    }
    meshes
}

fn merge(batch: &[BatchMesh], material: RasterMaterial) -> TracedMesh {
    let traces = |&BatchMesh { mesh, tag, .. }: &BatchMesh| {
        vec![Trace { house: tag.house, pane: tag.pane }; mesh.triangles.len()]
    };
    TracedMesh {
        traces: batch.iter().flat_map(traces).collect(),
        mesh: merged(batch),
        material: material.into(),
        is_props: false,
    }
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
        self.bake.credits.clone()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        // The cell is baked outside `get_or_init`. A rayon thread takes up other work while it waits, and would deadlock
        // if that work asked for the same cell.
        let known = &self.rooms[&cell];
        let fresh = known.get().is_none().then(|| self.bake.cell(cell).sidecar.to_bytes());
        let loaded = world.load(known.get_or_init(|| fresh.unwrap_or_default()));
        loaded.map(drop).map_err(|cause| damaged(cell, cause))
    }

    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        let last = || lock(&self.last);
        let known = last().clone().filter(|known| known.cell == cell);
        let baked = known.unwrap_or_else(|| {
            let mut baked = self.bake.cell(cell);
            let light = self.bake.light_cell(&mut baked);
            let levels = Level::ALL.map(|level| level_meshes(&baked, light.as_ref(), level, &self.bake.kit).into());
            CellMeshes { cell, levels }
        });
        Ok(last().insert(baked).levels[level as usize].clone())
    }

    fn tiles(&self) -> Vec<CellId> {
        self.bake.ground().into_iter().flat_map(|ground| ground.tiles()).collect()
    }

    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError> {
        let loaded = world.load_ground(&self.tile(tile)?.sidecar);
        loaded.map(drop).map_err(|cause| damaged(tile, cause))
    }

    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        Ok(self.tile(tile)?.levels[level as usize].clone())
    }
}
