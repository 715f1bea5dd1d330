//! Proves that houses can be walked, with the body that games use and the files that they load.
//!
//! The body walks in from open country, and by each street door into every room and back out, opening doors on the way.
//! In each room it also walks the whole floor and pushes against every wall and rail. Then it follows the navigation
//! mesh to every room and gameplay point. If the bake has ground, it also walks the streets from door to door. Every
//! step is checked.

mod doors;
mod findings;
mod ground;
mod path_following;
mod search;
mod stepper;
mod streets;
mod tour;

use std::path::Path;

use glam::DVec3;

use crate::format::json::world::{CellEntry, WorldJson};
use crate::pipeline::store::{self, StoreError};
use crate::runtime::{CellId, HeightMap, House, Shape, World};
use crate::support::fault::{self, Fault};
use crate::support::geometry::Extent;
use crate::support::parallel;
use streets::{Approach, Exterior};
use tour::Tour;

/// The margin round each cell's bounds, in metres. A cell is loaded for a walk that comes within this distance of it.
const SURROUNDINGS: f64 = 4.0;

/// The result of a walk: how much was walked, and what went wrong.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// The number of houses that were walked.
    pub houses: usize,
    /// The number of rooms in those houses.
    pub rooms: usize,
    /// The number of rooms that the body reached from every street door that leads to them.
    pub reached: usize,
    /// The number of street doors that the body set out for over the baked ground. It is 0 if the bake has no ground.
    pub doors: usize,
    /// The number of those doors that the body reached.
    pub doors_reached: usize,
    /// The number of steps that the body took.
    pub steps: u64,
    /// The faults that were found. There are none if every walk succeeded.
    pub faults: Vec<Fault>,
}

impl Proof {
    fn merge(mut self, other: Self) -> Self {
        self.houses += other.houses;
        self.rooms += other.rooms;
        self.reached += other.reached;
        self.doors += other.doors;
        self.doors_reached += other.doors_reached;
        self.steps += other.steps;
        self.faults.extend(other.faults);
        self
    }
}

/// A baked folder, ready to be walked.
#[derive(Debug)]
pub struct Verifier<'a> {
    folder: &'a Path,
    index: WorldJson,
    terrain: Option<HeightMap>,
}

impl<'a> Verifier<'a> {
    /// Reads the folder's `world.json`, and its height map if it has one.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let index = store::read_world(folder)?;
        Ok(Self { folder, terrain: index.terrain(folder)?, index })
    }

    /// The number of cells, which is how many times [`walk`](Self::walk) calls `on_cell`.
    pub fn cell_count(&self) -> usize {
        self.index.cells.len()
    }

    /// Walks the cells in parallel on rayon's current pool, and calls `on_cell` after each.
    pub fn walk(&self, shape: Shape, on_cell: impl Fn() + Sync) -> Result<Proof, StoreError> {
        let approaches = self.plan_approaches(shape)?;
        let walk_cell = |(cell, approaches): (&CellEntry, Vec<Approach>)| {
            let mut world = self.load_surroundings(cell, &approaches)?;
            let proof = walk_houses(cell.id, &mut world, shape, approaches);
            on_cell();
            Ok(proof)
        };
        let proofs: Vec<Proof> = parallel::try_map(self.index.cells.iter().zip(approaches), walk_cell)?;
        let proof = proofs.into_iter().fold(ground::walk(self.folder, &self.index, shape)?, Proof::merge);
        Ok(Proof { faults: fault::gather(proof.faults), ..proof })
    }

    /// Plans the approach to every house in the town. The result has a list for each cell.
    fn plan_approaches(&self, shape: Shape) -> Result<Vec<Vec<Approach>>, StoreError> {
        let exteriors_in = |cell: &CellEntry| {
            let mut world = World::new();
            store::load_rooms(&mut world, self.folder, cell)?;
            Ok(Vec::from_iter(world.houses().map(|house| Exterior::of(house, self.terrain.as_ref(), shape))))
        };
        let exteriors: Vec<Vec<Exterior>> = parallel::try_map(self.index.cells.iter(), exteriors_in)?;
        let house_counts = Vec::from_iter(exteriors.iter().map(Vec::len));
        let exteriors = exteriors.into_iter().flatten().collect();
        let mut approaches = streets::plan(exteriors, self.terrain.clone(), shape).into_iter();
        Ok(house_counts.into_iter().map(|count| approaches.by_ref().take(count).collect()).collect())
    }

    /// Loads the terrain, a cell, and every other cell that is near that cell or near the approaches to its houses.
    fn load_surroundings(&self, cell: &CellEntry, approaches: &[Approach]) -> Result<World, StoreError> {
        let visited = Vec::from_iter(streets::extents(approaches).chain([Extent::of_bounds(&cell.bounds)]));
        let is_near = |other: &&CellEntry| {
            let surroundings = Extent::of_bounds(&other.bounds).grown(SURROUNDINGS);
            visited.iter().any(|visited| visited.overlaps(surroundings))
        };
        let mut world = World::new();
        if let Some(map) = &self.terrain {
            world.set_height_map(map.clone());
        }
        for near in self.index.cells.iter().filter(is_near) {
            store::load_rooms(&mut world, self.folder, near)?;
        }
        Ok(world)
    }
}

/// Whether a house's navigation mesh holds for a body: one that is no wider and no taller than the baked one, and steps as high.
fn has_navmesh_for(house: House, shape: Shape) -> bool {
    let sizes = |shape: Shape| DVec3::new(shape.radius(), shape.height(), -shape.step()).as_vec3();
    house.baked_shape().is_some_and(|baked| sizes(shape).cmple(sizes(baked)).all())
}

/// Walks the houses of one sidecar, on level ground.
#[cfg(feature = "testing")]
#[doc(hidden)]
pub fn walk_sidecar(sidecar: &[u8], shape: Shape) -> Proof {
    let mut world = World::new();
    let cell = world.load(sidecar).expect("the sidecar loads");
    let exteriors = world.houses().map(|house| Exterior::of(house, None, shape)).collect();
    walk_houses(cell, &mut world, shape, streets::plan(exteriors, None, shape))
}

/// Walks each house of a cell. `approaches` has an entry for each of those houses.
fn walk_houses(cell: CellId, world: &mut World, shape: Shape, approaches: Vec<Approach>) -> Proof {
    doors::unlock_all(world);
    let tours: Vec<Tour> =
        world.houses().filter(|house| house.cell() == cell).map(|house| Tour::new(world, house, shape)).collect();
    let proofs = tours.into_iter().zip(approaches).map(|(tour, approach)| tour.walk(world, approach));
    proofs.fold(Proof::default(), Proof::merge)
}
