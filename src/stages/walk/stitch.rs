//! Joins rectangles of floor into a mesh whose neighbours share whole edges.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::format::sidecar::{Corner, RoomId, Tile, Walkway};
use crate::support::geometry::{Patch, metres};
use crate::support::grid::Storey;

/// A rectangle of floor, which may slope along one axis.
pub struct Slab {
    pub patch: Patch,
    /// The storey at each corner. Only slabs that agree on it meet there. A doorstep counts as the ground floor.
    pub storeys: [Storey; 4],
    pub heights: [f32; 4],
    pub room: RoomId,
    pub door: Option<u32>,
}

/// Gives each slab the corners of others that lie on its edges.
pub fn stitch(slabs: &[Slab], exits: Vec<Vec3>) -> Walkway {
    let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::<(Storey, [i32; 2]), u32>::new());
    for slab in slabs {
        for ((corner, storey), height) in slab.patch.corners().into_iter().zip(slab.storeys).zip(slab.heights) {
            numbers.entry((storey, corner.into())).or_insert_with(|| {
                vertices.push(metres(corner).extend(height).xzy());
                vertices.len() as u32 - 1
            });
        }
    }
    let by_z: BTreeMap<_, _> = numbers.iter().map(|(&(storey, [x, z]), &number)| ((storey, [z, x]), number)).collect();
    let ring = |slab: &Slab| {
        let (corners, mut ring) = (slab.patch.corners(), Vec::new());
        for (this, next) in (0..4).map(|index| (index, (index + 1) % 4)) {
            let (from, to, storey) = (corners[this], corners[next], slab.storeys[this]);
            let (line, key): (_, fn(IVec2) -> IVec2) =
                if from.x == to.x { (&numbers, |own| own) } else { (&by_z, |own| IVec2::new(own.y, own.x)) };
            // Nothing meets the side of a flight.
            let to = if slab.storeys[next] == storey { to } else { from };
            let mut on_edge: Vec<u32> = line
                .range((storey, key(from.min(to)).into())..=(storey, key(from.max(to)).into()))
                .map(|(_, &own)| own)
                .collect();
            if from.cmpgt(to).any() {
                on_edge.reverse();
            }
            on_edge.truncate((on_edge.len() - 1).max(1));
            ring.extend(on_edge);
        }
        ring
    };
    let rings: Vec<Vec<u32>> = slabs.iter().map(ring).collect();
    let edges = |ring: &Vec<u32>| Vec::from_iter(ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)));
    let owners: BTreeMap<(u32, u32), u32> =
        rings.iter().zip(0..).flat_map(|(ring, tile)| edges(ring).into_iter().map(move |edge| (edge, tile))).collect();
    let tile = |(slab, ring): (&Slab, &Vec<u32>)| {
        let corners = edges(ring)
            .into_iter()
            .map(|(vertex, next)| Corner { vertex, beyond: owners.get(&(next, vertex)).copied() });
        Tile { room: slab.room, door: slab.door, corners: corners.collect() }
    };
    Walkway { vertices, tiles: slabs.iter().zip(&rings).map(tile).collect(), exits }
}

/// `walkway` is of the slabs. It loses those that no way leads to from the street, such as pockets behind furniture.
pub fn without_pockets(slabs: Vec<Slab>, walkway: Walkway) -> Walkway {
    let mut pending: Vec<usize> =
        (0..walkway.tiles.len()).filter(|&tile| walkway.tiles[tile].room == RoomId::OUTDOORS).collect();
    let mut reached: BTreeSet<usize> = pending.iter().copied().collect();
    while let Some(tile) = pending.pop() {
        pending.extend(walkway.edges(tile).filter_map(|(_, beyond)| beyond).filter(|&next| reached.insert(next)));
    }
    if reached.len() == slabs.len() {
        return walkway;
    }
    let kept = slabs.into_iter().enumerate().filter_map(|(tile, slab)| reached.contains(&tile).then_some(slab));
    stitch(&Vec::from_iter(kept), walkway.exits)
}
