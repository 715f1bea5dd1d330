//! The spatial indexes that narrow down which room contains a point: first the house, then the room.

use super::house::PlacedHouse;
use crate::format::shapes::Aabb;
use crate::format::sidecar;
use crate::runtime::space::SlabIndex;

/// A margin, in metres, that is larger than the rounding error of `f32` anywhere in the world.
const ROUNDING: f32 = 0.002;

pub struct RoomFinder {
    /// An index of the cell's houses, in world coordinates.
    pub houses: SlabIndex,
    /// For each house, an index of its rooms, in the house's frame.
    pub rooms: Vec<SlabIndex>,
    /// For each room, a box that lies wholly inside it. A point in that box needs no search of the room's BSP tree.
    pub inner_boxes: Vec<Aabb>,
}

impl RoomFinder {
    pub fn new(houses: &[PlacedHouse], rooms: &[sidecar::Room]) -> Self {
        let world_bounds = |house: &PlacedHouse| {
            let local = house.rooms.iter().map(|&room| rooms[room].bounds).reduce(Aabb::union);
            let placed = local.map(|local| house.pose.bounds(local.grown(ROUNDING)));
            placed.map_or(Aabb::EMPTY, |placed| Aabb::new(placed.min.as_vec3(), placed.max.as_vec3()))
        };
        let index_rooms = |house: &PlacedHouse| SlabIndex::new(house.rooms.iter().map(|&room| rooms[room].bounds));
        Self {
            houses: SlabIndex::new(houses.iter().map(world_bounds)),
            rooms: houses.iter().map(index_rooms).collect(),
            inner_boxes: rooms.iter().map(inner_box).collect(),
        }
    }
}

/// A box that lies wholly inside a room. It is empty unless the room is itself a box.
fn inner_box(room: &sidecar::Room) -> Aabb {
    let inner = room.bounds.grown(-ROUNDING);
    let mut is_inside = true;
    room.volume.touching(inner.center(), (inner.size() + ROUNDING) / 2.0, &mut |&leaf| is_inside &= leaf);
    if is_inside { inner } else { Aabb::EMPTY }
}
