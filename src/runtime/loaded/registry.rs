//! Which rooms make up each building. They are found at load, by following the portals in from the building's entries.

use std::collections::VecDeque;

use super::lists::Lists;
use super::portal::{Destination, PlacedPortal};
use crate::format::sidecar::{RoomId, Sidecar};

/// A set of rooms that portals connect. Each set is searched only once, however many buildings lead into it.
#[derive(Default)]
struct Interior {
    /// The indices of the rooms, in breadth-first order from the first entry.
    rooms: Vec<usize>,
    /// The indices of the houses whose entries lead into these rooms.
    buildings: Vec<usize>,
}

/// Maps each house of a cell to the rooms that its entries lead to, and each room back to those houses.
pub struct Registry {
    interiors: Vec<Interior>,
    /// For each room, the index of its interior, or `None` if no entry leads to the room.
    interior_of_room: Vec<Option<usize>>,
    /// For each house, the indices of the interiors that its entries lead into.
    interiors_of_house: Vec<Vec<usize>>,
}

impl Registry {
    pub fn new(data: &Sidecar, portals: &Lists<PlacedPortal>) -> Self {
        let interior_of_room = vec![None; data.rooms.len()];
        let mut registry = Self { interiors: Vec::new(), interior_of_room, interiors_of_house: Vec::new() };
        for (house, record) in data.houses.iter().enumerate() {
            let mut entered = Vec::new();
            for entry in record.entries.iter().filter(|entry| entry.room != RoomId::OUTDOORS) {
                let room = entry.room.index();
                let interior = registry.interior_of_room[room].unwrap_or_else(|| registry.add_interior(room, portals));
                if registry.interiors[interior].buildings.last() != Some(&house) {
                    registry.interiors[interior].buildings.push(house);
                    entered.push(interior);
                }
            }
            registry.interiors_of_house.push(entered);
        }
        registry
    }

    /// Collects all the rooms that portals connect to `first_room` as a new interior, and returns the interior's index.
    fn add_interior(&mut self, first_room: usize, portals: &Lists<PlacedPortal>) -> usize {
        let index = self.interiors.len();
        let mut interior = Interior::default();
        let mut pending = VecDeque::from([first_room]);
        self.interior_of_room[first_room] = Some(index);
        while let Some(room) = pending.pop_front() {
            interior.rooms.push(room);
            for portal in &portals[room] {
                if let Destination::Room(next) = portal.destination
                    && self.interior_of_room[next].replace(index).is_none()
                {
                    pending.push_back(next);
                }
            }
        }
        self.interiors.push(interior);
        index
    }

    pub fn rooms_of(&self, house: usize) -> impl Iterator<Item = usize> {
        self.interiors_of_house[house].iter().flat_map(|&interior| self.interiors[interior].rooms.iter().copied())
    }

    pub fn buildings_of(&self, room: usize) -> &[usize] {
        self.interior_of_room[room].map_or(&[], |interior| &self.interiors[interior].buildings)
    }
}
