//! A house's rooms as voxels. Each square of each storey is a **block** of them, so every wall and floor lies between two.
//!
//! Light passes only along the links between voxels. A wall has no link, and so nothing can leak through it.

use glam::{IVec3, UVec3, Vec3, Vec4};

use super::facing::Facing;
use super::irradiance::Irradiance;
use crate::input::kit::Dimensions;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly};
use crate::stages::layout::RoomIndex;
use crate::support::geometry::rounding;

/// The side of a voxel, in metres, as nearly as the grid allows.
const VOXEL_SIZE: f32 = 0.5;
/// The most cubic metres of rooms that get voxels of that size. A larger house gets voxels of twice the side.
const MAX_FINE_VOLUME: f32 = 20_000.0;
/// The share of light that a window lets through, past its bars and its glass.
const WINDOW_CLEARNESS: f32 = 0.5;
/// The share of light that a doorway lets through, past its jambs.
const DOORWAY_CLEARNESS: f32 = 0.85;
/// The largest area that a window is counted for, in square metres. A kit's window may declare its whole wall.
const MAX_WINDOW_AREA: f32 = 2.0;
/// Light is interpolated across a link that is at least this open.
const MIN_OPEN: f32 = 0.5;
/// Marks a square that has no block.
const NO_BLOCK: u32 = u32::MAX;

/// The way from a voxel through one of its faces.
#[derive(Clone, Copy)]
pub struct Link {
    /// The voxel beyond. Behind a wall it is the voxel itself. Beyond a window it is [`Lattice::outside`].
    pub to: u32,
    /// The share of the face that is open.
    pub open: f32,
    /// Whether the opening has a door. Daylight is baked with the inner doors open, and lamplight with them shut.
    pub has_door: bool,
}

pub struct Block {
    /// The block's square and storey, counted from the lattice's corner.
    pub at: IVec3,
    room: RoomIndex,
}

/// An opening to the outdoors.
pub struct Window {
    pub middle: Vec3,
    /// The middle, in metres from the lattice's corner and moved onto the wall's grid line.
    pub in_lattice: Vec3,
    pub size: Vec3,
    pub outward: Facing,
    /// The share of light that it lets through.
    pub clearness: f32,
    /// The voxels behind it, each with its place in the lattice.
    pub voxels: Vec<(usize, IVec3)>,
}

pub struct Lattice {
    /// The corner of the first square of the lowest storey.
    origin: Vec3,
    block_size: Vec3,
    pub voxel_size: Vec3,
    /// The number of voxels along each side of a block.
    pub per_block: UVec3,
    pub blocks: Vec<Block>,
    /// The number of squares and storeys round all the blocks.
    extent: IVec3,
    /// The index of the block on each of those squares.
    block_indices: Vec<u32>,
    /// Each voxel's link through each of its faces, by [`Facing::index`].
    pub links: Vec<[Link; 6]>,
    /// The share of light that furniture and stairs stop in each voxel, along each axis. It is empty until
    /// `obstacles` has measured them.
    pub densities: Vec<Vec3>,
    pub windows: Vec<Window>,
}

/// A point of the lattice.
#[derive(Clone, Copy)]
pub struct Place {
    pub voxel: usize,
    /// The way from the voxel's middle to the point, in voxels.
    pub offset: Vec3,
}

/// The light in each voxel, on a surface of each [`Facing`].
pub type Cubes = [[Irradiance; 6]];

/// Every point with whole coordinates from `first` to `last`, with x running fastest.
fn points(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> {
    (first.y..=last.y)
        .flat_map(move |y| (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| IVec3::new(x, y, z))))
}

#[inline]
fn floor(point: Vec3) -> IVec3 {
    IVec3::new(rounding::floor(point.x), rounding::floor(point.y), rounding::floor(point.z))
}

impl Lattice {
    /// Makes the lattice of a house's closed rooms. A porch, a balcony and a terrace are outdoors.
    pub fn new(assembly: &Assembly, size: Dimensions) -> Self {
        let squares = assembly.squares.iter().filter(|square| !assembly.rooms[square.room.0].is_open);
        let mut blocks = Vec::from_iter(
            squares
                .map(|space| Block { at: IVec3::new(space.square.x, space.storey, space.square.z), room: space.room }),
        );
        let first = blocks.iter().map(|block| block.at).reduce(IVec3::min).unwrap_or_default();
        let extent = blocks.iter().map(|block| block.at - first + 1).fold(IVec3::ZERO, IVec3::max);
        let block_size = Vec3::new(size.square, size.storey, size.square);
        let is_large = blocks.len() as f32 * block_size.element_product() > MAX_FINE_VOLUME;
        let per_block = (block_size / if is_large { 2.0 * VOXEL_SIZE } else { VOXEL_SIZE }).round().max(Vec3::ONE);
        for block in &mut blocks {
            block.at -= first;
        }
        let mut lattice = Self {
            origin: (first.as_vec3() * block_size).with_y(size.floor_height(first.y)),
            block_size,
            voxel_size: block_size / per_block,
            per_block: per_block.as_uvec3(),
            extent,
            block_indices: vec![NO_BLOCK; extent.element_product() as usize],
            links: Vec::new(),
            densities: Vec::new(),
            blocks,
            windows: Vec::new(),
        };
        for index in 0..lattice.blocks.len() {
            let slot = lattice.slot(lattice.blocks[index].at);
            lattice.block_indices[slot] = index as u32;
        }
        lattice.links = (0..lattice.blocks.len()).flat_map(|block| lattice.links_in(block)).collect();
        for aperture in &assembly.apertures {
            lattice.open(aperture);
        }
        lattice
    }

    /// The index that stands for the outdoors in a link. It is one past the last voxel.
    #[inline]
    pub fn outside(&self) -> u32 {
        self.links.len() as u32
    }

    #[inline]
    fn slot(&self, at: IVec3) -> usize {
        ((at.y * self.extent.z + at.z) * self.extent.x + at.x) as usize
    }

    #[inline]
    fn block_at(&self, at: IVec3) -> Option<usize> {
        let is_within = at.cmpge(IVec3::ZERO).all() && at.cmplt(self.extent).all();
        is_within
            .then(|| self.block_indices[self.slot(at)])
            .filter(|&index| index != NO_BLOCK)
            .map(|index| index as usize)
    }

    /// The index of a voxel, from its block and its place in that block.
    #[inline]
    pub fn voxel_in(&self, block: usize, within: UVec3) -> usize {
        let UVec3 { x: width, y: height, z: depth } = self.per_block;
        (((block as u32 * height + within.y) * depth + within.z) * width + within.x) as usize
    }

    /// The voxel at a place that is counted in voxels from the lattice's corner.
    fn voxel_at(&self, at: IVec3) -> Option<usize> {
        let per_block = self.per_block.as_ivec3();
        Some(self.voxel_in(self.block_at(at.div_euclid(per_block))?, at.rem_euclid(per_block).as_uvec3()))
    }

    /// The links of a block's voxels, with only those open that stay within the block's room.
    fn links_in(&self, block: usize) -> impl Iterator<Item = [Link; 6]> {
        let Block { at, room } = self.blocks[block];
        let beside = Facing::ALL.map(|facing| {
            self.block_at(at + facing.normal().as_ivec3()).filter(|&other| self.blocks[other].room == room)
        });
        let last = self.per_block.as_ivec3() - 1;
        let strides = [1, self.per_block.x * self.per_block.z, self.per_block.x];
        points(IVec3::ZERO, last).map(move |within| {
            let voxel = self.voxel_in(block, within.as_uvec3()) as u32;
            Facing::ALL.map(|facing @ Facing { axis, is_positive }| {
                let to = match (is_positive, within[axis]) {
                    (true, place) if place < last[axis] => Some(voxel + strides[axis]),
                    (false, place) if place > 0 => Some(voxel - strides[axis]),
                    (_, place) => beside[facing.index()].map(|other| {
                        let mut across = within;
                        across[axis] = last[axis] - place;
                        self.voxel_in(other, across.as_uvec3()) as u32
                    }),
                };
                Link { to: to.unwrap_or(voxel), open: f32::from(to.is_some()), has_door: false }
            })
        })
    }

    /// Opens the links that an aperture covers. A door to the outdoors stays shut.
    fn open(&mut self, aperture: &Aperture) {
        let axis = aperture.normal.abs().max_position();
        let forward = Facing::new(axis, true);
        let [min, max] =
            [aperture.bounds.min, aperture.bounds.max].map(|corner| (corner - self.origin) / self.voxel_size);
        let has_door = matches!(aperture.kind, ApertureKind::Doorway(_));
        let area: f32 = forward.tangents().map(|tangent| aperture.bounds.size()[tangent]).into_iter().product();
        let clearness = match aperture.kind {
            ApertureKind::Window => WINDOW_CLEARNESS * (MAX_WINDOW_AREA / area).min(1.0),
            _ if axis == 1 => 1.0,
            _ => DOORWAY_CLEARNESS,
        };
        // A jetty's wall or a dormer stands off its grid line, and its opening is moved back onto that.
        let per_block = self.per_block[axis] as i32;
        let plane = rounding::round(min[axis] / per_block as f32) * per_block;
        let [mut first, mut last] = [floor(min), floor(max)];
        first[axis] = plane;
        last[axis] = plane;
        let outside = self.outside();
        let mut outward = forward;
        let mut voxels = Vec::new();
        for at in points(first, last) {
            let shares = max.min(at.as_vec3() + 1.0) - min.max(at.as_vec3());
            let open = clearness * forward.tangents().map(|tangent| shares[tangent]).into_iter().product::<f32>();
            let [behind, ahead] = [at - forward.normal().as_ivec3(), at].map(|at| self.voxel_at(at));
            for (from, to, facing) in [(behind, ahead, forward), (ahead, behind, forward.opposite())] {
                let Some(from) = from.filter(|_| open > 0.0 && (to.is_some() || !has_door)) else { continue };
                let link = &mut self.links[from][facing.index()];
                *link = Link { to: to.map_or(outside, |to| to as u32), open: (link.open + open).min(1.0), has_door };
                if to.is_none() {
                    outward = facing;
                    voxels.push((from, at - facing.normal().as_ivec3().max(IVec3::ZERO)));
                }
            }
        }
        if !voxels.is_empty() {
            let middle = aperture.bounds.center();
            let mut in_lattice = middle - self.origin;
            in_lattice[axis] = plane as f32 * self.voxel_size[axis];
            self.windows.push(Window { middle, in_lattice, size: aperture.bounds.size(), outward, clearness, voxels });
        }
    }

    /// The room of each voxel.
    pub fn rooms(&self) -> impl Iterator<Item = RoomIndex> {
        self.blocks.iter().flat_map(|block| std::iter::repeat_n(block.room, self.per_block.element_product() as usize))
    }

    pub fn room_at(&self, point: Vec3) -> Option<RoomIndex> {
        Some(self.blocks[self.block_at(floor((point - self.origin) / self.block_size))?].room)
    }

    /// The place of a point, if it is inside a room.
    #[inline]
    pub fn place(&self, point: Vec3) -> Option<Place> {
        let in_blocks = (point - self.origin) / self.block_size;
        Some(self.place_in(self.block_at(floor(in_blocks))?, in_blocks))
    }

    /// The place in a room that is nearest to a point. It is `None` unless the point is in the room, beside it or under its roof.
    #[inline]
    pub fn place_in_room(&self, point: Vec3, room: RoomIndex) -> Option<Place> {
        let in_blocks = (point - self.origin) / self.block_size;
        let at = floor(in_blocks);
        let block = self.block_in_room(at, room).or_else(|| self.nearest_block(in_blocks, room))?;
        Some(self.place_in(block, in_blocks))
    }

    #[inline]
    fn block_in_room(&self, at: IVec3, room: RoomIndex) -> Option<usize> {
        self.block_at(at).filter(|&block| self.blocks[block].room == room)
    }

    /// The block of a room that is nearest to a point outside it, or else the first that is under the point.
    fn nearest_block(&self, in_blocks: Vec3, room: RoomIndex) -> Option<usize> {
        // Only the eight blocks round the nearest corner can be the nearest.
        let first = floor(in_blocks * 2.0) - floor(in_blocks) - 1;
        let round_corner = |index: i32| first + IVec3::new(index & 1, index >> 2, index >> 1 & 1);
        let mut nearest = None;
        let mut least = f32::INFINITY;
        for at in (0..8).map(round_corner) {
            let Some(block) = self.block_in_room(at, room) else { continue };
            let squared = in_blocks.distance_squared(in_blocks.clamp(at.as_vec3(), at.as_vec3() + 1.0));
            if squared < least {
                nearest = Some(block);
                least = squared;
            }
        }
        nearest.or_else(|| {
            let mut storeys_below = (0..rounding::floor(in_blocks.y).min(self.extent.y)).rev();
            storeys_below.find_map(|storey| {
                (0..4).find_map(|index| self.block_in_room(round_corner(index).with_y(storey), room))
            })
        })
    }

    #[inline]
    fn place_in(&self, block: usize, in_blocks: Vec3) -> Place {
        let per_block = self.per_block.as_vec3();
        let in_voxels = ((in_blocks - self.blocks[block].at.as_vec3()) * per_block).clamp(Vec3::ZERO, per_block);
        let within = floor(in_voxels).min(self.per_block.as_ivec3() - 1);
        Place { voxel: self.voxel_in(block, within.as_uvec3()), offset: in_voxels - within.as_vec3() - 0.5 }
    }

    /// The light at a place on a surface that has some facings, each with its weight. It is interpolated along open links only.
    #[inline]
    pub fn light_on(&self, cubes: &Cubes, Place { voxel, offset }: Place, facings: &[(Facing, f32)]) -> Irradiance {
        let mut corners = [(voxel, 1.0); 8];
        for axis in 0..3 {
            let face = Facing::new(axis, offset[axis] > 0.0).index();
            let share = offset[axis].abs();
            for corner in 0..1 << axis {
                let (from, weight) = corners[corner];
                let link = self.links[from][face];
                let is_open = (link.open >= MIN_OPEN) & (link.to != self.outside());
                corners[corner] = (from, weight * (1.0 - share));
                corners[corner + (1 << axis)] = (if is_open { link.to as usize } else { from }, weight * share);
            }
        }
        let mut sum = Vec4::ZERO;
        for &(facing, share) in facings.iter().filter(|&&(_, share)| share > 0.0) {
            for (voxel, weight) in corners {
                let Irradiance { sky, lamps } = cubes[voxel][facing.index()];
                sum += lamps.extend(sky) * (weight * share);
            }
        }
        Irradiance { sky: sum.w, lamps: sum.truncate() }
    }
}
