//! Which rooms make up each building, found at load by walking the portals from its entries.

use std::collections::VecDeque;

use super::lists::Lists;
use super::portals::{Beyond, PortalSpace};
use crate::format::sidecar::{RoomId, Sidecar};

/// Rooms that portals join. Each is walked once, however many buildings lead into it.
#[derive(Default)]
pub struct Interior {
    /// Breadth first from the first entry.
    pub rooms: Vec<usize>,
    /// Indices into the houses.
    pub buildings: Vec<usize>,
}

pub struct Registry {
    interiors: Vec<Interior>,
    of_room: Vec<Option<usize>>,
    of_house: Vec<Vec<usize>>,
}

impl Registry {
    pub fn new(data: &Sidecar, portals: &Lists<PortalSpace>) -> Self {
        let mut registry = Self { interiors: Vec::new(), of_room: vec![None; data.rooms.len()], of_house: Vec::new() };
        for (house, record) in data.houses.iter().enumerate() {
            let mut own = Vec::new();
            for entry in record.entries.iter().filter(|entry| entry.room != RoomId::OUTDOORS) {
                let seed = entry.room.index();
                let interior = registry.of_room[seed].unwrap_or_else(|| registry.walk(seed, portals));
                if registry.interiors[interior].buildings.last() != Some(&house) {
                    registry.interiors[interior].buildings.push(house);
                    own.push(interior);
                }
            }
            registry.of_house.push(own);
        }
        registry
    }

    fn walk(&mut self, seed: usize, portals: &Lists<PortalSpace>) -> usize {
        let (index, mut interior) = (self.interiors.len(), Interior::default());
        let mut pending = VecDeque::from([seed]);
        self.of_room[seed] = Some(index);
        while let Some(room) = pending.pop_front() {
            interior.rooms.push(room);
            for portal in &portals[room] {
                if let Beyond::Room(next) = portal.beyond
                    && self.of_room[next].replace(index).is_none()
                {
                    pending.push_back(next);
                }
            }
        }
        self.interiors.push(interior);
        index
    }

    pub fn rooms_of(&self, house: usize) -> impl Iterator<Item = usize> {
        self.of_house[house].iter().flat_map(|&interior| self.interiors[interior].rooms.iter().copied())
    }

    pub fn buildings_of(&self, room: usize) -> &[usize] {
        self.of_room[room].map_or(&[], |interior| &self.interiors[interior].buildings)
    }
}
