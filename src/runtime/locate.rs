//! Which room holds a point: a sieve for the house, a sieve for the room, and then the room's own volume.

use glam::{DVec3, Vec3};

use super::loaded::{HouseSpace, Loaded};
use super::space::Sieve;
use super::{Location, Point, Room, World};
use crate::format::shapes::Aabb;
use crate::format::sidecar;

/// Metres. More than `f32` rounds by, anywhere in the world.
const ROUNDING: f32 = 0.002;

pub struct RoomFinder {
    /// In the world.
    houses: Sieve,
    /// For each house, in its frame.
    rooms: Vec<Sieve>,
    /// Each room's [`core`].
    cores: Vec<Aabb>,
}

/// A box that is all in the room, which spares most points its tree. It is empty unless the room is a box itself.
fn core(room: &sidecar::Room) -> Aabb {
    let (core, mut is_inside) = (room.bounds.grown(-ROUNDING), true);
    room.volume.touching(core.center(), (core.size() + ROUNDING) / 2.0, &mut |&leaf| is_inside &= leaf);
    if is_inside { core } else { Aabb::EMPTY }
}

impl RoomFinder {
    pub fn new(houses: &[HouseSpace], rooms: &[sidecar::Room]) -> Self {
        let extent = |house: &HouseSpace| {
            let local = house.rooms.iter().map(|&room| rooms[room].bounds).reduce(Aabb::union);
            let placed = local.map(|local| house.pose.bounds(local.grown(ROUNDING)));
            placed.map_or(Aabb::EMPTY, |placed| Aabb::new(placed.min.as_vec3(), placed.max.as_vec3()))
        };
        let sieve = |house: &HouseSpace| Sieve::new(house.rooms.iter().map(|&room| rooms[room].bounds));
        Self {
            houses: Sieve::new(houses.iter().map(extent)),
            rooms: houses.iter().map(sieve).collect(),
            cores: rooms.iter().map(core).collect(),
        }
    }
}

impl Loaded {
    pub(super) fn holds(&self, room: usize, point: DVec3) -> bool {
        self.holds_local(room, self.houses[self.house_of(room)].pose.to_local(point))
    }

    #[inline]
    fn holds_local(&self, room: usize, point: Vec3) -> bool {
        self.finder.cores[room].contains(point) || self.data.rooms[room].holds(point)
    }

    #[inline]
    fn room_at(&self, point: DVec3) -> Option<usize> {
        self.finder.houses.find_map(point.as_vec3(), |house| {
            let HouseSpace { pose, rooms, .. } = &self.houses[house];
            let local = pose.to_local(point);
            self.finder.rooms[house]
                .find_map(local, |own| Some(rooms[own]).filter(|&room| self.holds_local(room, local)))
        })
    }
}

impl World {
    /// The room that holds a point, or else its outdoor square. A point on a floor is in that floor's room.
    pub fn locate(&self, point: impl Point) -> Location {
        let point = point.to_dvec3();
        self.room_at(point).map_or_else(|| Location::outdoors(point), Room::location)
    }

    /// The room that holds a point.
    pub fn room_at(&self, point: impl Point) -> Option<Room<'_>> {
        self.find_room(point.to_dvec3())
    }

    /// It is not generic, so that it is compiled here with all that it calls.
    fn find_room(&self, point: DVec3) -> Option<Room<'_>> {
        let mut near = self.cells.iter().filter(|cell| cell.bounds.contains(point));
        near.find_map(|cell| Some(Room { cell, index: cell.room_at(point)? }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieves_give_the_room_that_asking_every_volume_gives() {
        let mut world = World::new();
        world.load(include_bytes!("../../tests/fixtures/yard.bin")).unwrap();
        for [min, max] in world.rooms().map(Room::bounds) {
            // On its sides, beyond them and between.
            let shares = (0..343).map(|i| DVec3::new(f64::from(i % 7), f64::from(i / 7 % 7), f64::from(i / 49)));
            for point in shares.map(|share| min + (max - min) * (share - 1.0) / 4.0) {
                let plain = world.rooms().find(|room| room.data().holds(room.house().pose().to_local(point)));
                assert_eq!(world.room_at(point), plain, "{point}");
            }
        }
    }
}
