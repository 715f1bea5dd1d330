//! Finds how much of a lamp or a window each voxel sees.
//!
//! A flood goes out from the source along the open links, so it passes through no wall. A voxel sees as much of the source
//! as its neighbours toward the source do, which gives soft shadows without a ray.

use glam::{IVec3, Vec3};

use super::irradiance::Facing;
use super::lattice::{Lattice, Link};

/// The flood goes through a link that is at least this open.
const MIN_OPEN: f32 = 0.1;

/// How far a flood goes.
#[derive(Clone, Copy)]
pub struct Spread {
    pub passes_doors: bool,
    /// The length of the way at which it ends, in metres along the axes.
    pub max_way: f32,
    /// It ends at a voxel that sees less than this share of the source.
    pub min_seen: f32,
}

/// A voxel that a flood has come to.
#[derive(Clone, Copy)]
pub struct Reached {
    pub voxel: usize,
    /// The voxel's place, counted in voxels from wherever the caller counts the source's from.
    pub at: IVec3,
    /// The length of the way from the source, in metres along the axes.
    pub way: f32,
}

/// The memory that each flood reuses.
pub struct Flood<'l> {
    lattice: &'l Lattice,
    /// The share of the source's light that leaves each voxel along each axis. It is `None` where the flood has not been.
    passed: Vec<Option<Vec3>>,
    queue: Vec<Reached>,
}

impl<'l> Flood<'l> {
    pub fn new(lattice: &'l Lattice) -> Self {
        Self { lattice, passed: vec![None; lattice.links.len()], queue: Vec::new() }
    }

    /// Calls `visit` on each voxel that is reached from the `source`, with the share of it that is seen there. The source is a
    /// box of voxels, each with its place.
    pub fn run(&mut self, source: &[(usize, IVec3)], spread: Spread, mut visit: impl FnMut(Reached, f32)) {
        let lattice = self.lattice;
        let is_open = |link: Link| {
            link.open >= MIN_OPEN && (spread.passes_doors || !link.has_door) && link.to != lattice.outside()
        };
        let first = source.iter().map(|&(_, at)| at).fold(IVec3::MAX, IVec3::min);
        let last = source.iter().map(|&(_, at)| at).fold(IVec3::MIN, IVec3::max);
        for &(voxel, at) in source {
            self.passed[voxel] = Some(Vec3::ZERO);
            self.queue.push(Reached { voxel, at, way: 0.0 });
        }
        let mut next = 0;
        while let Some(&reached @ Reached { voxel, at, way }) = self.queue.get(next) {
            next += 1;
            let links = &lattice.links[voxel];
            let to_source: Vec3 = (at.clamp(first, last) - at).as_vec3();
            let through = |axis: usize| {
                let link = links[Facing::new(axis, to_source[axis] > 0.0).index()];
                let passed =
                    if is_open(link) { self.passed[link.to as usize].map_or(0.0, |passed| passed[axis]) } else { 0.0 };
                to_source[axis].abs() * link.open * passed
            };
            let is_source = to_source == Vec3::ZERO;
            let seen =
                if is_source { 1.0 } else { (through(0) + through(1) + through(2)) / to_source.abs().element_sum() };
            self.passed[voxel] = Some(if is_source { Vec3::ONE } else { seen * (1.0 - lattice.densities[voxel]) });
            visit(reached, seen);
            if way >= spread.max_way || seen < spread.min_seen {
                continue;
            }
            for facing in Facing::ALL {
                let link = links[facing.index()];
                if is_open(link) && self.passed[link.to as usize].is_none() {
                    self.passed[link.to as usize] = Some(Vec3::ZERO);
                    let at = at + facing.normal().as_ivec3();
                    self.queue.push(Reached {
                        voxel: link.to as usize,
                        at,
                        way: way + lattice.voxel_size[facing.axis],
                    });
                }
            }
        }
        for reached in self.queue.drain(..) {
            self.passed[reached.voxel] = None;
        }
    }
}
