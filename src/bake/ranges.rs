//! Where each room's triangles lie in the primitives of `lod0`'s `rooms`.

use std::collections::{BTreeMap, BTreeSet};

use super::BakedHouse;
use crate::kit::MaterialId;
use crate::sidecar::IndexRange;

/// For each room of a cell. There is a primitive for each material, and it holds the rooms in order of id.
pub fn of_rooms(houses: &[BakedHouse]) -> Vec<Vec<IndexRange>> {
    let rooms: Vec<BTreeMap<MaterialId, u32>> = houses.iter().flat_map(index_counts).collect();
    let materials: BTreeSet<MaterialId> = rooms.iter().flat_map(BTreeMap::keys).copied().collect();
    let mut ranges = vec![Vec::new(); rooms.len()];
    for (primitive, material) in (0..).zip(&materials) {
        let mut first = 0;
        for (room, ranges) in rooms.iter().zip(&mut ranges) {
            if let Some(&count) = room.get(material) {
                ranges.push(IndexRange { primitive, first, count });
                first += count;
            }
        }
    }
    ranges
}

fn index_counts(house: &BakedHouse) -> Vec<BTreeMap<MaterialId, u32>> {
    let mut rooms = vec![BTreeMap::new(); house.layout.rooms.len()];
    for surface in &house.levels[0] {
        if let Some(room) = surface.room {
            *rooms[room.0].entry(surface.material).or_default() += 3 * surface.mesh.triangles.len() as u32;
        }
    }
    rooms
}
