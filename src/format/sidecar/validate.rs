//! Checks a sidecar against every rule that the runtime relies on, so that the runtime need not check again.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Bsp, Door, Flags, House, Portal, ProbeGrid, Room, RoomId, Sidecar, SolidList};
use crate::format::shapes::Frame;

/// Fails with `message` unless `condition` is true.
#[inline]
pub(super) fn require(condition: bool, message: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(message.to_owned()) }
}

/// Whether a frame only rotates and translates, and does not scale.
fn is_rigid(frame: Frame) -> bool {
    Vec2::new(frame.sin, frame.cos).is_normalized()
}

fn validate_collision_tree(tree: &Bsp<SolidList>, house: &House) -> Result<(), String> {
    tree.validate().map_err(|why| format!("its collision tree {why}"))?;
    require(
        tree.leaves.iter().flatten().all(|&solid| (solid as usize) < house.solids.len()),
        "it names a missing solid",
    )
}

impl Sidecar {
    /// Checks the whole sidecar. The error describes the first rule that is broken.
    pub fn validate(&self) -> Result<(), String> {
        require(self.rooms.len() <= RoomId::MAX_COUNT, "there are too many rooms")?;
        require(self.houses.len() <= usize::from(u16::MAX), "there are too many houses")?;
        for (index, house) in self.houses.iter().enumerate() {
            self.validate_house(index, house).map_err(|why| format!("house {index}: {why}"))?;
        }
        for (id, room) in self.room_ids() {
            self.validate_room(id, room).map_err(|why| format!("room {}: {why}", id.0))?;
        }
        for (index, door) in self.doors.iter().enumerate() {
            self.validate_door(door).map_err(|why| format!("door {index}: {why}"))?;
        }
        require(self.locks.iter().all(|&door| self.has_door(door)), "a lock names a missing door")?;
        require(self.spots.iter().all(|spot| self.room(spot.room).is_some()), "a spot names a missing room")?;
        if let Some(navmesh) = &self.navmesh {
            navmesh.validate(self)?;
        }
        self.validate_probes(&self.probes)?;
        self.validate_ranges().map_err(|why| format!("ranges: {why}"))?;
        if let Some(visibility) = &self.visibility {
            visibility.validate(self)?;
        }
        Ok(())
    }

    /// Checks the probes of the rooms. A cell that has no light has none.
    pub(super) fn validate_probes(&self, grids: &[ProbeGrid]) -> Result<(), String> {
        require([0, self.rooms.len()].contains(&grids.len()), "the probes are not one grid for each room")?;
        grids.iter().try_for_each(ProbeGrid::validate)
    }

    /// Checks that the rooms' ranges divide each primitive between them, in order of room and with no gaps.
    fn validate_ranges(&self) -> Result<(), String> {
        require([0, self.rooms.len()].contains(&self.ranges.len()), "they are not one list for each room")?;
        let mut ends = BTreeMap::<u32, u32>::new();
        for ranges in &self.ranges {
            require(ranges.is_sorted_by(|a, b| a.primitive < b.primitive), "a room's are out of order")?;
            for range in ranges {
                let end = ends.entry(range.primitive).or_default();
                require(range.first == *end, "one does not start where the last ended")?;
                require(range.count > 0 && range.count % 3 == 0, "one is not whole triangles")?;
                *end = end.checked_add(range.count).ok_or("one is too long")?;
            }
        }
        require(ends.keys().copied().eq(0..ends.len() as u32), "a primitive has none")
    }

    fn validate_house(&self, index: usize, house: &House) -> Result<(), String> {
        require(is_rigid(house.frame) && !house.bounds.is_empty(), "its frame or bounds are bad")?;
        for solid in &house.solids {
            require(
                solid.shape.half.min_element() > 0.0 && solid.shape.rotation.is_normalized(),
                "a solid is misshapen",
            )?;
            require(usize::from(solid.surface) < house.surfaces.len(), "a solid names a missing surface")?;
        }
        validate_collision_tree(&house.shell, house)?;
        for (number, entry) in house.entries.iter().enumerate().filter(|(_, entry)| entry.room != RoomId::OUTDOORS) {
            let room = self.room(entry.room).filter(|room| usize::from(room.house) == index);
            let portal = room.and_then(|room| room.portals.get(usize::from(entry.portal)));
            let leads_back =
                |portal: &Portal| portal.other_room == RoomId::OUTDOORS && usize::from(portal.other_portal) == number;
            require(portal.is_some_and(leads_back), "an entry has no portal that leads back")?;
        }
        Ok(())
    }

    fn validate_room(&self, id: RoomId, room: &Room) -> Result<(), String> {
        let house = self.houses.get(usize::from(room.house)).ok_or("its house is missing")?;
        room.volume.validate().map_err(|why| format!("its volume tree {why}"))?;
        validate_collision_tree(&room.collision, house)?;
        require(room.contains(room.stand), "its stand is outside it")?;
        require(room.visible.is_sorted(), "its visible set is out of order")?;
        require(room.polygons.iter().all(|polygon| polygon.plane.normal.is_normalized()), "a polygon has a bad plane")?;
        for number in 0..room.portals.len() {
            self.validate_portal(house, id, room, number)?;
        }
        Ok(())
    }

    /// Checks the indices in the room's portal at index `number`, and that the portal's other side leads back to it.
    fn validate_portal(&self, house: &House, id: RoomId, room: &Room, number: usize) -> Result<(), String> {
        const UNPAIRED: &str = "a portal does not pair with its other side";
        let portal = &room.portals[number];
        let polygon = room.polygons.get(usize::from(portal.polygon)).ok_or("a portal has no polygon")?;
        require(portal.door.is_none_or(|door| self.has_door(door)), "a portal names a missing door")?;

        // The two sides of a portal have the same flags, except for `SIDE`.
        let mirrored_flags = Flags(portal.flags.0 ^ Flags::SIDE.0);
        let leads_back = |flags: Flags, to_room: RoomId, to_portal: u16| {
            flags == mirrored_flags && to_room == id && usize::from(to_portal) == number
        };
        let other_portal = usize::from(portal.other_portal);
        if portal.other_room == RoomId::OUTDOORS {
            let entry = house.entries.get(other_portal).ok_or(UNPAIRED)?;
            return require(leads_back(entry.flags, entry.room, entry.portal), UNPAIRED);
        }
        // A portal may lead to a room that is not in the file. Searches through the portals stop there.
        let Some(other_room) = self.room(portal.other_room) else { return Ok(()) };
        require(room.visible.binary_search(&portal.other_room).is_ok(), "it does not see a neighbour")?;
        let twin = other_room.portals.get(other_portal).ok_or(UNPAIRED)?;
        // The polygons of two different houses are in different frames, so they cannot be compared.
        if portal.flags.has(Flags::EXACT_MATCH) && other_room.house == room.house {
            require(other_room.polygons.get(usize::from(twin.polygon)) == Some(polygon), UNPAIRED)?;
        }
        require(twin.door == portal.door && leads_back(twin.flags, twin.other_room, twin.other_portal), UNPAIRED)
    }

    fn validate_door(&self, door: &Door) -> Result<(), String> {
        require(usize::from(door.house) < self.houses.len(), "its house is missing")?;
        require(is_rigid(door.hinge) && door.swing.abs() <= 180.0, "its hinge is bad")?;
        require(door.leaf.size().min_element() > 0.0, "its leaf is misshapen")
    }
}
