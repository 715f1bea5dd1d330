//! Finds the room that contains a point.

use glam::DVec3;

use super::{Location, Point, Room, World};

impl World {
    /// The location of a point: the room that contains it, or its outdoor square if no loaded room does.
    ///
    /// A point on a floor is in the room above that floor.
    pub fn locate(&self, point: impl Point) -> Location {
        let point = point.to_dvec3();
        self.room_at(point).map_or_else(|| Location::outdoors(point), Room::location)
    }

    /// The loaded room that contains a point, or `None` if there is none.
    pub fn room_at(&self, point: impl Point) -> Option<Room<'_>> {
        self.find_room(point.to_dvec3())
    }

    /// The body of `room_at`. This function is not generic, so it is compiled in this crate, where its calls can be
    /// inlined.
    fn find_room(&self, point: DVec3) -> Option<Room<'_>> {
        let mut near = self.cells.iter().filter(|cell| cell.bounds.contains(point));
        near.find_map(|cell| Some(Room { cell, index: cell.room_at(point)? }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slab_indexes_find_the_same_room_as_testing_every_volume() {
        let mut world = World::new();
        world.load(include_bytes!("../../tests/fixtures/yard.bin")).unwrap();
        for [min, max] in world.rooms().map(Room::bounds) {
            // The points form a lattice that lies inside the room's bounds, on them and just outside them.
            let lattice = (0..343).map(|i| DVec3::new(f64::from(i % 7), f64::from(i / 7 % 7), f64::from(i / 49)));
            for point in lattice.map(|steps| min + (max - min) * (steps - 1.0) / 4.0) {
                let expected = world.rooms().find(|room| room.data().contains(room.house().pose().to_local(point)));
                assert_eq!(world.room_at(point), expected, "{point}");
            }
        }
    }
}
