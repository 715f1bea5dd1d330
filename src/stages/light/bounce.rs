//! Adds the daylight that walls, floors and furniture reflect, which carries it round corners and down stairs.
//!
//! This is the method of discrete ordinates. Light travels in 32 fixed directions, four in each octant. One sweep through the
//! voxels carries an octant's four across the whole house, since each voxel needs only its three neighbours upstream. The walls
//! give back what they received in the last round of sweeps, so each round adds a bounce.

use std::array::from_fn;

use glam::{BVec3, UVec3, Vec3};

use super::facing::Facing;
use super::lattice::Lattice;

/// The number of times that light is reflected.
const BOUNCES: usize = 3;
/// The directions of one octant: one near each axis, and the diagonal.
const ORDINATES: [Vec3; 4] =
    [Vec3::new(0.9, 0.308, 0.308), Vec3::new(0.308, 0.9, 0.308), Vec3::new(0.308, 0.308, 0.9), Vec3::splat(0.577)];
/// The share of light that a surface of each [`Facing`] reflects. Floors are dark, and walls pale.
const ALBEDOS: [f32; 6] = [0.72, 0.72, 0.35, 0.2, 0.72, 0.72];
/// The share of the light that furniture stops and then gives back.
const FURNITURE_ALBEDO: f32 = 0.3;

/// The radiance along each of an octant's [`ORDINATES`].
type Beams = [f32; 4];

/// Adds reflected light to the `direct` light in each voxel, which is on a surface of each [`Facing`]. `tints` has the
/// share of the usual albedo that each room has.
pub fn add(lattice: &Lattice, tints: &[f32], direct: Vec<[f32; 6]>) -> Vec<[f32; 6]> {
    let octant = |bits: u8| Octant::new(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), lattice);
    let octants = Vec::from_iter((0..8).map(octant));
    // The last beam is that of the outdoors. It stays dark, since its light is in `direct`.
    let mut beams = vec![[0.0; 4]; direct.len() + 1];
    let mut received = direct.clone();
    let mut sources = Vec::with_capacity(direct.len());
    for _ in 0..BOUNCES {
        sources.clear();
        let tinted = received.iter().zip(lattice.rooms()).map(|(cube, room)| cube.map(|light| light * tints[room.0]));
        sources.extend(tinted.enumerate().map(|(voxel, light)| Source::new(lattice, voxel, light)));
        received.copy_from_slice(&direct);
        for octant in &octants {
            octant.sweep(lattice, &sources, &mut beams, &mut received);
        }
    }
    received
}

/// The light that is given back in one voxel.
struct Source {
    /// The radiance of the closed part of each of its faces, by the [`Facing`] of the surface there.
    walls: [f32; 6],
    /// The radiance of its furniture.
    furniture: f32,
}

impl Source {
    fn new(lattice: &Lattice, voxel: usize, received: [f32; 6]) -> Self {
        let walls = Facing::ALL.map(|facing| {
            let closed = 1.0 - lattice.links[voxel][facing.opposite().index()].open;
            closed * ALBEDOS[facing.index()] * received[facing.index()]
        });
        Self { walls, furniture: FURNITURE_ALBEDO * received.iter().sum::<f32>() / 6.0 }
    }
}

/// The directions whose components have the same signs.
struct Octant {
    /// The way that the light travels along each axis.
    travel: [Facing; 3],
    /// The blocks, and the voxels within a block, each in an order that has all those upstream first.
    blocks: Vec<usize>,
    voxels: Vec<usize>,
}

impl Octant {
    fn new(is_positive: BVec3, lattice: &Lattice) -> Self {
        let signs = Vec3::select(is_positive, Vec3::ONE, Vec3::NEG_ONE);
        let mut blocks = Vec::from_iter(0..lattice.blocks.len());
        // Going by diagonals also keeps voxels that follow each other independent, so the processor can overlap them.
        blocks.sort_by_cached_key(|&block| lattice.blocks[block].at.dot(signs.as_ivec3()));
        let UVec3 { x: width, z: depth, .. } = lattice.per_block;
        let mut voxels = Vec::from_iter(0..lattice.per_block.element_product() as usize);
        voxels.sort_by_cached_key(|&voxel| {
            let voxel = voxel as u32;
            UVec3::new(voxel % width, voxel / (width * depth), voxel / width % depth).as_ivec3().dot(signs.as_ivec3())
        });
        Self { travel: [0, 1, 2].map(|axis| Facing::new(axis, is_positive.test(axis))), blocks, voxels }
    }

    /// Carries the octant's light through every voxel, and adds it to what each has `received`.
    fn sweep(&self, lattice: &Lattice, sources: &[Source], beams: &mut [Beams], received: &mut [[f32; 6]]) {
        // The share of a beam that enters a voxel through the face on each axis.
        let flows = ORDINATES.map(|ordinate| ordinate / lattice.voxel_size);
        let inflows: [Beams; 3] = from_fn(|axis| flows.map(|flow| flow[axis] / flow.element_sum()));
        // Four octants light each surface, and under a uniform radiance of 1 their sum must be 1.
        let total = 4.0 * ORDINATES.iter().map(|ordinate| ordinate.x).sum::<f32>();
        let cosines: [Beams; 3] = from_fn(|axis| ORDINATES.map(|ordinate| ordinate[axis] / total));
        let emitters = self.travel.map(Facing::index);
        let upstream = self.travel.map(|facing| facing.opposite().index());

        for &block in &self.blocks {
            let first = lattice.voxel_in(block, UVec3::ZERO);
            for voxel in self.voxels.iter().map(|within| first + within) {
                let links = &lattice.links[voxel];
                let source = &sources[voxel];
                let mut mixed = [0.0; 4];
                for axis in 0..3 {
                    let link = links[upstream[axis]];
                    let entering = beams[link.to as usize];
                    let reflected = source.walls[emitters[axis]];
                    mixed =
                        from_fn(|beam| mixed[beam] + inflows[axis][beam] * (link.open * entering[beam] + reflected));
                }
                let Vec3 { x, y, z } = lattice.densities[voxel];
                beams[voxel] = from_fn(|beam| {
                    let stopped = inflows[0][beam] * x + inflows[1][beam] * y + inflows[2][beam] * z;
                    mixed[beam] + stopped * (source.furniture - mixed[beam])
                });
                for axis in 0..3 {
                    let lit: Beams = from_fn(|beam| mixed[beam] * cosines[axis][beam]);
                    received[voxel][upstream[axis]] += (lit[0] + lit[2]) + (lit[1] + lit[3]);
                }
            }
        }
    }
}
