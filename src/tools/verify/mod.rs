//! Proves that houses can be walked, with the body that games use and the files that they load.
//!
//! The body walks in from open country, and by each street door into every room and back out, opening doors on the way.
//! In each room it also walks the whole floor and pushes against every wall and rail. Then it follows the navigation mesh
//! to every room and gameplay point. Every step is checked.

mod doors;
mod errands;
mod findings;
mod search;
mod streets;
mod stride;
#[cfg(test)]
mod tests;
mod tour;

use std::path::Path;

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::format::json::world::{Bounds, CellEntry, Index};
use crate::pipeline::store::{self, StoreError};
use crate::runtime::{CellId, HeightMap, Shape, World};
use crate::support::fault::{self, Fault};
use crate::support::geometry::Extent;
use streets::{Exterior, Ways};
use tour::Tour;

/// Metres round a cell's bounds in which other cells can be in the body's way.
const SURROUNDINGS: f64 = 4.0;

/// What was walked.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// The houses that were walked.
    pub houses: usize,
    /// All of their rooms.
    pub rooms: usize,
    /// The rooms that the body reached from every street door.
    pub reached: usize,
    /// The steps that the body took.
    pub steps: u64,
    /// Empty if every walk succeeded.
    pub faults: Vec<Fault>,
}

impl Proof {
    fn and(mut self, other: Self) -> Self {
        self.faults.extend(other.faults);
        let Self { houses, rooms, reached, steps, faults } = self;
        Self {
            houses: houses + other.houses,
            rooms: rooms + other.rooms,
            reached: reached + other.reached,
            steps: steps + other.steps,
            faults,
        }
    }
}

/// A baked folder, ready to be walked.
#[derive(Debug)]
pub struct Verifier<'a> {
    folder: &'a Path,
    index: Index,
    terrain: Option<HeightMap>,
}

impl<'a> Verifier<'a> {
    /// Reads its `world.json` and its ground.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let index = store::read_index(folder)?;
        Ok(Self { folder, terrain: index.terrain(folder)?, index })
    }

    /// How often [`walk`](Self::walk) calls `on_cell`.
    pub fn cell_count(&self) -> usize {
        self.index.cells.len()
    }

    /// Walks the cells in parallel on rayon's current pool, and calls `on_cell` after each.
    pub fn walk(&self, shape: Shape, on_cell: impl Fn() + Sync) -> Result<Proof, StoreError> {
        let exteriors = |cell: &CellEntry| {
            let mut world = World::new();
            store::load_rooms(&mut world, self.folder, cell)?;
            Ok(Vec::from_iter(world.houses().map(|house| Exterior::of(house, self.terrain.as_ref(), shape))))
        };
        let exteriors: Vec<Vec<Exterior>> =
            self.index.cells.par_iter().map(exteriors).collect::<Result<_, StoreError>>()?;
        let counts = Vec::from_iter(exteriors.iter().map(Vec::len));
        let mut ways =
            streets::plan(exteriors.into_iter().flatten().collect(), self.terrain.clone(), shape).into_iter();
        let ways: Vec<Vec<Ways>> = counts.into_iter().map(|count| ways.by_ref().take(count).collect()).collect();

        let walk_cell = |(cell, ways): (&CellEntry, Vec<Ways>)| {
            let visited = Vec::from_iter(streets::extents(&ways).chain([extent(&cell.bounds)]));
            let is_near = |other: &&CellEntry| {
                let surroundings = extent(&other.bounds).grown(SURROUNDINGS);
                visited.iter().any(|visited| visited.overlaps(surroundings))
            };
            let mut world = World::new();
            self.terrain.iter().for_each(|map| world.set_height_map(map.clone()));
            for near in self.index.cells.iter().filter(is_near) {
                store::load_rooms(&mut world, self.folder, near)?;
            }
            let proof = houses_of(cell.id, &mut world, shape, ways);
            on_cell();
            Ok(proof)
        };
        let proofs: Vec<Proof> =
            self.index.cells.par_iter().zip(ways).map(walk_cell).collect::<Result<_, StoreError>>()?;
        let proof = proofs.into_iter().fold(Proof::default(), Proof::and);
        Ok(Proof { faults: fault::gather(proof.faults), ..proof })
    }
}

fn extent(bounds: &Bounds) -> Extent {
    Extent::around([bounds.min, bounds.max].map(|corner| DVec3::from(corner).xz()))
}

/// `ways` has an entry for each house of the cell.
fn houses_of(cell: CellId, world: &mut World, shape: Shape, ways: Vec<Ways>) -> Proof {
    // The walk proves the house, and a game has the keys.
    for door in Vec::from_iter(world.doors().map(|door| door.id())) {
        _ = world.lock_door(door, false);
    }
    let tours: Vec<Tour> =
        world.houses().filter(|house| house.cell() == cell).map(|house| Tour::new(world, house, shape)).collect();
    tours.into_iter().zip(ways).map(|(tour, ways)| tour.walk(world, ways)).fold(Proof::default(), Proof::and)
}
