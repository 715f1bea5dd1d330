//! What a cell holds for a game's characters: spots to use, and a mesh to find their way on.

use glam::Vec3;

use super::validate::require;
use super::wire::Wire;
use super::{RoomId, Sidecar};

/// What a [`Spot`](crate::runtime::Spot) is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SpotKind {
    /// Clear floor for a character to start on.
    Spawn,
    /// A chest, a cupboard or the like.
    Loot,
    /// The middle of a mattress.
    Bed,
    /// The middle of a place to sit.
    Seat,
}

words!(SpotKind { Spawn = "spawn", Loot = "loot", Bed = "bed", Seat = "seat" });

impl Wire for SpotKind {
    fn write(&self, out: &mut Vec<u8>) {
        (*self as u8).write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        [Self::Spawn, Self::Loot, Self::Bed, Self::Seat].get(usize::from(u8::read(bytes)?)).copied()
    }
}

record! {
    /// In its house's frame.
    pub struct Spot {
        key: String,
        kind: SpotKind,
        room: RoomId,
        position: Vec3,
        facing: Vec3,
        /// The nearest floor that a body can walk to.
        stand: Vec3,
    }
}

record! {
    pub struct Navmesh {
        /// The radius, height and step of the body that it is for.
        body: [f32; 3],
        houses: Vec<Walkway>,
    }
}

record! {
    /// Where the middle of the body can go in one house, in that house's frame.
    pub struct Walkway {
        vertices: Vec<Vec3>,
        tiles: Vec<Tile>,
        /// On the ground outside each street door.
        exits: Vec<Vec3>,
    }
}

record! {
    /// Flat and convex. Some of its corners may be straight.
    pub struct Tile {
        /// The outdoors, for a doorstep.
        room: RoomId,
        /// An index into the doors: it lies in that doorway.
        door: Option<u32>,
        /// Counter-clockwise from above.
        corners: Vec<Corner>,
    }
}

record! {
    pub struct Corner {
        vertex: u32,
        /// The tile across the edge from this corner to the next.
        beyond: Option<u32>,
    }
}

impl Sidecar {
    pub(super) fn validate_play(&self) -> Result<(), String> {
        let is_door = |door: u32| (door as usize) < self.doors.len();
        require(self.locks.iter().copied().all(is_door), "a lock names a missing door")?;
        require(self.spots.iter().all(|spot| self.room(spot.room).is_some()), "a spot names a missing room")?;
        let Some(navmesh) = &self.navmesh else { return Ok(()) };
        require(navmesh.houses.len() == self.houses.len(), "the navigation mesh is not one for each house")?;
        for (Walkway { vertices, tiles, .. }, tile) in
            navmesh.houses.iter().flat_map(|house| house.tiles.iter().map(move |tile| (house, tile)))
        {
            let is_sound = |corner: &Corner| {
                (corner.vertex as usize) < vertices.len()
                    && corner.beyond.is_none_or(|own| (own as usize) < tiles.len())
            };
            require(tile.corners.len() >= 3 && tile.corners.iter().all(is_sound), "a tile has bad corners")?;
            require(tile.door.is_none_or(is_door), "a tile names a missing door")?;
        }
        Ok(())
    }
}

impl Walkway {
    /// Each of a tile's edges, with the tile beyond it.
    pub fn edges(&self, tile: usize) -> impl Iterator<Item = ([Vec3; 2], Option<usize>)> + Clone {
        let corners = &self.tiles[tile].corners;
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        ends.map(|(from, to)| {
            ([from, to].map(|own| self.vertices[own.vertex as usize]), from.beyond.map(|own| own as usize))
        })
    }
}
