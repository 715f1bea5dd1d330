//! Everything that the runtime relies on without checking again.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Bsp, Door, Flags, House, Portal, Room, RoomId, Sidecar};
use crate::format::shapes::Frame;

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn is_rigid(frame: Frame) -> bool {
    Vec2::new(frame.sin, frame.cos).is_normalized()
}

fn validate_solids(tree: &Bsp<Vec<u32>>, house: &House) -> Result<(), String> {
    tree.validate().map_err(|why| format!("its collision tree {why}"))?;
    require(
        tree.leaves.iter().flatten().all(|&solid| (solid as usize) < house.solids.len()),
        "it names a missing solid",
    )
}

impl Sidecar {
    /// The first broken rule, if any.
    pub fn validate(&self) -> Result<(), String> {
        require(self.rooms.len() <= RoomId::OUTDOORS.index(), "there are too many rooms")?;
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
        self.validate_play()?;
        self.validate_ranges().map_err(|why| format!("ranges: {why}"))?;
        self.vistas.iter().try_for_each(|vistas| vistas.validate(self)).map_err(|why| format!("vistas: {why}"))
    }

    /// The rooms share out each primitive between them, in order and with no gap.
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
        validate_solids(&house.shell, house)?;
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
        validate_solids(&room.collision, house)?;
        require(room.holds(room.stand), "its stand is outside it")?;
        require(room.visible.is_sorted(), "its visible set is out of order")?;
        require(room.polygons.iter().all(|polygon| polygon.plane.normal.is_normalized()), "a polygon has a bad plane")?;
        for (number, portal) in room.portals.iter().enumerate() {
            let polygon = room.polygons.get(usize::from(portal.polygon)).ok_or("a portal has no polygon")?;
            require(
                portal.door.is_none_or(|door| (door as usize) < self.doors.len()),
                "a portal names a missing door",
            )?;
            let other_portal = usize::from(portal.other_portal);
            let back = if portal.other_room == RoomId::OUTDOORS {
                house.entries.get(other_portal).map(|entry| (entry.flags, entry.room, entry.portal))
            } else if self.room(portal.other_room).is_none() {
                // A portal may lead to a room that is not in the file. Walks end there.
                continue;
            } else {
                require(room.visible.binary_search(&portal.other_room).is_ok(), "it does not see a neighbour")?;
                let other = self.room(portal.other_room);
                let twin = other.and_then(|other| {
                    let twin = other.portals.get(other_portal)?;
                    // Polygons in the frames of two houses cannot be compared.
                    let matches =
                        other.house != room.house || other.polygons.get(usize::from(twin.polygon)) == Some(polygon);
                    (twin.door == portal.door && (matches || !portal.flags.has(Flags::EXACT_MATCH))).then_some(twin)
                });
                twin.map(|twin| (twin.flags, twin.other_room, twin.other_portal))
            };
            let mirrored = Flags(portal.flags.0 ^ Flags::SIDE.0);
            let back = back.map(|(flags, room, portal)| (flags, room, usize::from(portal)));
            require(back == Some((mirrored, id, number)), "a portal does not pair with its other side")?;
        }
        Ok(())
    }

    fn validate_door(&self, door: &Door) -> Result<(), String> {
        require(usize::from(door.house) < self.houses.len(), "its house is missing")?;
        require(is_rigid(door.hinge) && door.swing.abs() <= 180.0, "its hinge is bad")?;
        require(door.leaf.size().min_element() > 0.0, "its leaf is misshapen")
    }
}
