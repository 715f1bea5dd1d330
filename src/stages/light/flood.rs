//! Finds how much of a lamp or a window each voxel sees.
//!
//! A flood goes out from the source along the open links, so it passes through no wall. A voxel sees as much of the source
//! as its neighbours toward the source do, which gives soft shadows without a ray.

use glam::{IVec3, Vec3};

use super::facing::Facing;
use super::lattice::{Lattice, Link};

/// The flood goes through a link that is at least this open.
const MIN_OPEN: f32 = 0.1;
/// The step to the next voxel, for each [`Facing`].
const STEPS: [IVec3; 6] = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// How far a flood goes.
#[derive(Clone, Copy)]
pub struct Spread {
    pub passes_doors: bool,
    /// The path length at which the flood ends, in metres along the axes.
    pub max_way: f32,
    /// The flood also ends at a voxel that sees less than this share of the source.
    pub min_seen: f32,
}

/// A voxel that a flood has come to.
#[derive(Clone, Copy)]
pub struct Reached {
    pub voxel: usize,
    /// The voxel's place, counted in voxels from wherever the caller counts the source's from.
    pub at: IVec3,
    /// The path length from the source, in metres along the axes.
    pub way: f32,
}

/// The memory that each flood reuses.
pub struct Flood<'l> {
    lattice: &'l Lattice,
    /// The share of the source's light that leaves each voxel along each axis. It is zero where the flood has not been.
    passed: Vec<Vec3>,
    /// Whether each voxel has been queued. The outdoors, which comes last, always counts as queued.
    is_queued: Vec<bool>,
    /// The voxels in the order that they are reached. It has a spare place, since each neighbour is written before it is tested.
    queue: Vec<Reached>,
}

impl<'l> Flood<'l> {
    pub fn new(lattice: &'l Lattice) -> Self {
        let places = lattice.links.len() + 1;
        let is_queued = (0..places).map(|voxel| voxel == lattice.outside() as usize).collect();
        let queue = vec![Reached { voxel: 0, at: IVec3::ZERO, way: 0.0 }; places];
        Self { lattice, passed: vec![Vec3::ZERO; places], is_queued, queue }
    }

    /// Calls `visit` on each voxel that is reached from the `source`, with the share of it that is seen there. The source is a
    /// box of voxels, each with its place.
    pub fn run(&mut self, source: &[(usize, IVec3)], spread: Spread, mut visit: impl FnMut(Reached, f32)) {
        let Self { lattice, passed, is_queued, queue } = self;
        // The tests use `&` and not `&&`, since a processor cannot predict branches on walls.
        let is_open = |link: Link| (link.open >= MIN_OPEN) & (spread.passes_doors | !link.has_door);
        let first = source.iter().map(|&(_, at)| at).fold(IVec3::MAX, IVec3::min);
        let last = source.iter().map(|&(_, at)| at).fold(IVec3::MIN, IVec3::max);
        let mut count = 0;
        for &(voxel, at) in source {
            queue[count] = Reached { voxel, at, way: 0.0 };
            count += usize::from(!std::mem::replace(&mut is_queued[voxel], true));
        }
        let mut next = 0;
        while next < count {
            let reached @ Reached { voxel, at, way } = queue[next];
            next += 1;
            let links = &lattice.links[voxel];
            let to_source: Vec3 = (at.clamp(first, last) - at).as_vec3();
            let through = |axis: usize| {
                let link = links[Facing::new(axis, to_source[axis] > 0.0).index()];
                to_source[axis].abs() * link.open * passed[link.to as usize][axis] * f32::from(is_open(link))
            };
            let is_source = to_source == Vec3::ZERO;
            let seen =
                if is_source { 1.0 } else { (through(0) + through(1) + through(2)) / to_source.abs().element_sum() };
            passed[voxel] = if is_source { Vec3::ONE } else { seen * (1.0 - lattice.densities[voxel]) };
            visit(reached, seen);
            if way >= spread.max_way || seen < spread.min_seen {
                continue;
            }
            for facing in Facing::ALL {
                let link = links[facing.index()];
                let voxel = link.to as usize;
                let is_new = is_open(link) & !is_queued[voxel];
                is_queued[voxel] |= is_new;
                queue[count] =
                    Reached { voxel, at: at + STEPS[facing.index()], way: way + lattice.voxel_size[facing.axis] };
                count += usize::from(is_new);
            }
        }
        for &Reached { voxel, .. } in &queue[..count] {
            passed[voxel] = Vec3::ZERO;
            is_queued[voxel] = false;
        }
    }
}
