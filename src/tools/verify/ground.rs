//! Walks the streets to every door, on the baked ground and by its navigation mesh.
//!
//! The body goes from door to door through each cell, and comes to the cell from the nearest cell before it. So the walks
//! join the whole town.

use std::path::Path;

use glam::{DVec3, Vec3Swizzles};

use super::findings::Findings;
use super::path_following;
use super::stepper::Stepper;
use super::{Proof, has_navmesh_for};
use crate::format::json::world::{CellEntry, WorldJson};
use crate::pipeline::store::{self, StoreError};
use crate::runtime::{Body, CELL_SIZE, Shape, World};
use crate::support::geometry::Extent;
use crate::support::parallel;

/// How far round a walk the town is loaded, in metres. The next margin is tried if the mesh has no path.
const MARGINS: [f64; 4] = [8.0, 2.0 * CELL_SIZE, 8.0 * CELL_SIZE, f64::INFINITY];

/// The ground outside one street door.
struct Stop {
    house: String,
    at: DVec3,
}

/// A part of a baked town that grows as the walk needs it.
struct LoadedTown<'a> {
    folder: &'a Path,
    index: &'a WorldJson,
    world: World,
}

/// Walks to every street door. It does nothing if the bake has no ground, or was made for a smaller body. Nor does it in a
/// shard, which has only some of the tiles.
pub fn walk(folder: &Path, index: &WorldJson, shape: Shape) -> Result<Proof, StoreError> {
    let cells = if index.ground.is_empty() || index.files.contains_key(store::SHARD) { &[][..] } else { &index.cells };
    let stops: Vec<Vec<Stop>> = parallel::try_map(cells, |cell| stops_in(folder, cell, shape))?;
    let proofs = parallel::try_map(0..stops.len(), |cell| {
        let Some(first) = stops[cell].first() else { return Ok(Proof::default()) };
        let earlier = stops[..cell].iter().filter_map(|stops| stops.first());
        let start = earlier.min_by(|a, b| a.at.distance(first.at).total_cmp(&b.at.distance(first.at)));
        LoadedTown { folder, index, world: World::new() }.walk(start.unwrap_or(first), &stops[cell], shape)
    })?;
    Ok(proofs.into_iter().fold(Proof::default(), Proof::merge))
}

fn stops_in(folder: &Path, cell: &CellEntry, shape: Shape) -> Result<Vec<Stop>, StoreError> {
    let mut world = World::new();
    store::load_rooms(&mut world, folder, cell)?;
    let mut stops = Vec::new();
    for house in world.houses().filter(|house| has_navmesh_for(*house, shape)) {
        let exits = house.doorsteps().filter_map(|(.., way)| way.last().copied());
        stops.extend(exits.map(|at| Stop { house: house.name().into(), at }));
    }
    Ok(stops)
}

impl LoadedTown<'_> {
    /// Loads the cells and the tiles that reach into an extent, and unlocks their doors.
    fn load(&mut self, wanted: Extent) -> Result<(), StoreError> {
        for tile in self.index.ground.iter().filter(|tile| Extent::of_bounds(&tile.bounds).overlaps(wanted)) {
            if !self.world.ground_tiles().any(|id| id == tile.id) {
                store::load_ground(&mut self.world, self.folder, tile)?;
            }
        }
        // A path may run anywhere on those tiles, so every house that stands on them is needed.
        let cells = wanted.grown(CELL_SIZE);
        for cell in self.index.cells.iter().filter(|cell| Extent::of_bounds(&cell.bounds).overlaps(cells)) {
            if !self.world.cells().any(|id| id == cell.id) {
                store::load_rooms(&mut self.world, self.folder, cell)?;
            }
        }
        super::doors::unlock_all(&mut self.world);
        Ok(())
    }

    fn walk(mut self, start: &Stop, stops: &[Stop], shape: Shape) -> Result<Proof, StoreError> {
        let visited = Extent::around(stops.iter().chain([start]).map(|stop| stop.at.xz()));
        let mut margins = MARGINS.into_iter();
        let mut stepper = Stepper::default();
        let mut proof = Proof { doors: stops.len(), ..Proof::default() };
        let mut from = start;
        for stop in stops {
            while self.world.ground_tiles().next().is_none() || self.world.find_path(from.at, stop.at).is_none() {
                let Some(margin) = margins.next() else { break };
                self.load(visited.grown(margin))?;
            }
            let mut findings = Findings::new(&stop.house);
            let mut body = Body::new(from.at).with_shape(shape);
            match path_following::go_to(&mut self.world, &mut stepper, &mut body, stop.at) {
                Ok(true) => {
                    proof.doors_reached += 1;
                    from = stop;
                }
                Ok(false) => findings.no_street_path(&from.house, stop.at),
                Err(failure) => findings.failure(&self.world, failure, &[]),
            }
            proof.faults.extend(findings.faults);
        }
        Ok(Proof { steps: stepper.steps, ..proof })
    }
}
