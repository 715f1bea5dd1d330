//! A cell in memory: its sidecar, and the tables in world coordinates that queries need.
//!
//! Everything here refers to houses, rooms and doors by their indices in the sidecar. Nothing here knows about the
//! world, or about the handles that a game uses.

mod fallback;
mod house;
mod leaf;
mod lists;
mod on_demand;
mod portal;
mod registry;
mod room_finder;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};

pub use house::PlacedHouse;
pub use leaf::{DoorState, Leaf, SwingEscape};
pub use portal::{Destination, PlacedPortal};

use super::space::Bounds;
use super::{CellId, DoorId, Location, RoomId};
use crate::format::sidecar::{DeferredSections, Sidecar};
use lists::Lists;
use on_demand::OnDemand;
use registry::Registry;
use room_finder::RoomFinder;

pub struct LoadedCell {
    pub id: CellId,
    /// The cell's `rooms.bin`, without the sections that `on_demand` has.
    pub data: Sidecar,
    /// A box round all the cell's houses.
    pub bounds: Bounds,
    /// The houses, in the sidecar's order.
    pub houses: Vec<PlacedHouse>,
    /// The portals of each room, in the sidecar's order.
    pub portals: Lists<PlacedPortal>,
    /// The leaf of each door, in the sidecar's order.
    pub leaves: Vec<Leaf>,
    /// For each room, the indices of the doors in its portals.
    room_doors: Lists<usize>,
    /// The indices of the doors that may be moving. The list has capacity for every door, so it never allocates.
    pub active_doors: Vec<usize>,
    room_finder: RoomFinder,
    pub registry: Registry,
    pub on_demand: OnDemand,
    /// The most triangle clusters that the world's earlier cells can have. Adding it makes a cluster's index unique.
    pub first_cluster: usize,
}

impl LoadedCell {
    /// Places a sidecar in the world. It must have been validated, since its indices are used without checks.
    pub fn new(data: Sidecar, deferred: DeferredSections) -> Self {
        let id = data.head.cell;
        let mut houses: Vec<PlacedHouse> = data.houses.iter().map(|house| PlacedHouse::new(id, house)).collect();
        let bounds = houses.iter().fold(Bounds::EMPTY, |bounds, house| bounds.union(house.bounds));

        let portal_count = data.rooms.iter().map(|room| room.portals.len()).sum();
        let mut portals = Lists::with_capacity(data.rooms.len(), portal_count);
        let mut room_doors = Lists::with_capacity(data.rooms.len(), 2 * data.doors.len());
        for (index, room) in data.rooms.iter().enumerate() {
            let house = &mut houses[usize::from(room.house)];
            house.rooms.push(index);
            portals.push(room.portals.iter().map(|portal| PlacedPortal::new(&data, room, portal, house.pose)));
            room_doors.push(portals[index].iter().filter_map(|portal| portal.door));
        }

        let locked = BTreeSet::from_iter(data.locks.iter().copied());
        let mut leaves = Vec::new();
        for (index, door) in data.doors.iter().enumerate() {
            let house = &mut houses[usize::from(door.house)];
            house.doors.push(index);
            leaves.push(Leaf::new(door, id, house.pose, locked.contains(&(index as u32))));
        }

        Self {
            id,
            active_doors: Vec::with_capacity(leaves.len()),
            room_finder: RoomFinder::new(&houses, &data.rooms),
            registry: Registry::new(&data, &portals),
            data,
            bounds,
            houses,
            portals,
            leaves,
            room_doors,
            on_demand: OnDemand::new(deferred),
            first_cluster: 0,
        }
    }

    pub fn location(&self, room: usize) -> Location {
        Location::of_room(self.id, RoomId::from_index(room))
    }

    pub fn house_of(&self, room: usize) -> usize {
        self.data.rooms[room].house.into()
    }

    /// A house's portals to the outdoors, each with the index of the room behind it.
    pub fn entries(&self, house: usize) -> impl Iterator<Item = (usize, &PlacedPortal)> {
        let entries = self.data.houses[house].entries.iter().filter(|entry| entry.room != RoomId::OUTDOORS);
        entries.map(|entry| (entry.room.index(), &self.portals[entry.room.index()][usize::from(entry.portal)]))
    }

    /// The name of the surface of one of a house's collision boxes.
    pub fn surface(&self, house: usize, solid: usize) -> &str {
        let house = &self.data.houses[house];
        &house.surfaces[usize::from(house.solids[solid].surface)]
    }

    /// The index of the room that contains a point.
    #[inline]
    pub fn room_at(&self, point: DVec3) -> Option<usize> {
        self.room_finder.houses.find_map(point.as_vec3(), |house| {
            let PlacedHouse { pose, rooms, .. } = &self.houses[house];
            let local = pose.to_local(point);
            self.room_finder.rooms[house].find_map(local, |index_in_house| {
                let room = rooms[index_in_house];
                self.room_contains_local(room, local).then_some(room)
            })
        })
    }

    pub fn room_contains(&self, room: usize, point: DVec3) -> bool {
        self.room_contains_local(room, self.houses[self.house_of(room)].pose.to_local(point))
    }

    /// Whether a room contains a point that is given in the frame of the room's house.
    #[inline]
    fn room_contains_local(&self, room: usize, point: Vec3) -> bool {
        self.room_finder.inner_boxes[room].contains(point) || self.data.rooms[room].contains(point)
    }

    pub fn door_id(&self, door: usize) -> DoorId {
        self.leaves[door].id
    }

    pub fn door_index(&self, id: DoorId) -> Option<usize> {
        self.leaves.iter().position(|leaf| leaf.id == id)
    }

    pub fn doors_of(&self, room: usize) -> &[usize] {
        &self.room_doors[room]
    }

    /// Gives each door the state that `states` has for its key, and removes that entry. A door with no entry goes back
    /// to its baked state.
    pub fn take_door_states(&mut self, states: &mut BTreeMap<String, DoorState>) {
        for (leaf, door) in self.leaves.iter_mut().zip(&self.data.doors) {
            leaf.set_state(door, states.remove(&door.key).unwrap_or(leaf.baked_state));
        }
        self.active_doors.clear();
        self.active_doors.extend(0..self.leaves.len());
    }

    /// The key and state of each door that is no longer as it was baked.
    pub fn changed_doors(&self) -> impl Iterator<Item = (&str, DoorState)> {
        let changed = self.data.doors.iter().zip(&self.leaves).filter(|(_, leaf)| leaf.state != leaf.baked_state);
        changed.map(|(door, leaf)| (door.key.as_str(), leaf.state))
    }
}
