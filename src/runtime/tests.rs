//! Tests of the loader, on files that no bake would write.

use super::*;
use crate::format::sidecar::{Child, Flags, Sidecar};

const YARD: &[u8] = include_bytes!("../../tests/fixtures/yard.bin");

fn load(bytes: &[u8]) -> Result<World, LoadError> {
    let mut world = World::new();
    world.load(bytes).map(|_| world)
}

/// Loads the test cell after `change` has altered it. The ranges and the visibility data are dropped first, so that
/// `change` need not keep them consistent.
fn altered(change: impl FnOnce(&mut Sidecar)) -> Result<World, LoadError> {
    let mut sidecar = Sidecar { ranges: Vec::new(), visibility: None, ..Sidecar::from_bytes(YARD).unwrap() };
    change(&mut sidecar);
    load(&sidecar.to_bytes())
}

/// Corrects the length and the checksum in a file's header, after its body has been altered.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let header = [bytes.len() as u32 - 16, crc32fast::hash(&bytes[16..])].map(u32::to_le_bytes);
    bytes[8..16].copy_from_slice(header.as_flattened());
    bytes
}

#[test]
fn every_truncation_is_refused_also_with_a_right_checksum() {
    for length in 0..YARD.len() {
        assert_eq!(load(&YARD[..length]).unwrap_err(), LoadError::Truncated);
    }
    // The last sections are optional, so a file that is cut just before one of them is still valid.
    let is_between_sections =
        |length: &usize| [b"DRAW", b"VIST", b"NAVM"].iter().any(|tag| YARD[*length..].starts_with(*tag));
    for length in (16..YARD.len()).step_by(17).filter(|length| !is_between_sections(length)) {
        assert!(matches!(load(&resealed(YARD[..length].to_vec())), Err(LoadError::Malformed(_))));
    }
}

#[test]
fn altered_newer_and_foreign_files_each_have_their_error() {
    let with_byte = |index: usize, byte| [&YARD[..index], &[byte], &YARD[index + 1..]].concat();
    assert_eq!(load(&with_byte(500, !YARD[500])).unwrap_err(), LoadError::Checksum);
    assert_eq!(load(&with_byte(4, 2)).unwrap_err(), LoadError::Newer { found: 2, newest: 1 });
    assert_eq!(load(b"glTF").unwrap_err(), LoadError::WrongKind);
}

#[test]
fn an_unknown_section_is_skipped() {
    let bytes = resealed([&YARD[..16], b"XTRA\x03\0\0\0abc", &YARD[16..]].concat());
    assert_eq!(load(&bytes).unwrap().rooms().count(), 22);
}

#[test]
fn whatever_loads_after_a_change_of_one_byte_can_be_used() {
    let mut loaded = 0;
    for (index, byte) in (16..YARD.len()).step_by(13).zip([0x00, 0xff, 0x7f, 0x01, 0x48].into_iter().cycle()) {
        let mut bytes = YARD.to_vec();
        bytes[index] = byte;
        let Ok(world) = load(&resealed(bytes)) else { continue };
        loaded += 1;
        let mut body = Body::new([13.0, 0.2, 15.0]);
        assert!(body.step(&world, [3.0, 0.0, 0.1], 1.0).position.is_finite());
        let mut sight = Sight::default();
        world.look(&View::all_round([13.0, 1.5, 15.0]), &mut sight);
        world.list_draws(&sight, &mut Vec::new());
        world.cast_sphere([13.0, 1.5, 30.0], DVec3::NEG_Z, 50.0, 0.2);
        world.route([13.0, 0.0, 30.0], [11.0, 6.2, 11.0], Shape::default());
    }
    assert!(loaded > 1000, "most bytes are coordinates, and any coordinate is valid");
}

#[test]
fn what_would_hang_or_index_out_of_range_is_malformed() {
    let changes: [fn(&mut Sidecar); 8] = [
        |cell| cell.rooms[0].volume.splits[1].front = Child::Split(0),
        |cell| cell.rooms[0].collision.leaves[0].push(9999),
        |cell| cell.rooms[0].house = 7,
        |cell| cell.rooms[0].portals[0].other_portal = 99,
        |cell| cell.rooms[0].portals[0].door = Some(99),
        |cell| cell.houses[0].entries[0].room = RoomId(3),
        |cell| cell.houses[0].solids[0].shape.center.x = f32::NAN,
        |cell| cell.doors[0].hinge.sin = 5.0,
    ];
    for change in changes {
        assert!(matches!(altered(change), Err(LoadError::Malformed(_))));
    }
}

#[test]
fn a_portal_to_a_missing_room_ends_the_walk_there() {
    // The shed's rooms are the last two. Removing the last leaves the other with a passage to a missing room.
    let world = altered(|cell| {
        cell.rooms.pop();
        cell.probes.pop();
        for entry in cell.houses[1].entries.iter_mut().filter(|entry| entry.room == RoomId(277)) {
            entry.room = RoomId::OUTDOORS;
        }
    });
    let world = world.unwrap();
    let rooms: Vec<Room> = world.house("shed").unwrap().rooms().collect();
    assert!(rooms.len() == 1 && rooms[0].portals().all(|portal| portal.is_window));
}

#[test]
fn a_house_with_no_portals_is_no_building_and_its_rooms_have_none() {
    let world = altered(|cell| {
        cell.houses[1].entries.clear();
        for room in &mut cell.rooms[20..] {
            room.portals.clear();
        }
    });
    let world = world.unwrap();
    assert_eq!(world.buildings().map(House::name).collect::<Vec<_>>(), ["inn"]);
    assert_eq!(world.rooms().last().unwrap().buildings().count(), 0);
}

#[test]
fn rooms_that_join_two_houses_belong_to_both() {
    let world = altered(|cell| {
        for (room, other) in [(0, 20), (20, 0)] {
            let mut portal = cell.rooms[room].portals[0].clone();
            portal.other_room = RoomId::from_index(other);
            portal.other_portal = (cell.rooms[other].portals.len() - usize::from(other == 0)) as u16;
            portal.flags = Flags::default().with(Flags::SIDE, room == 0);
            cell.rooms[room].visible.push(portal.other_room);
            cell.rooms[room].visible.sort();
            cell.rooms[room].portals.push(portal);
        }
    });
    assert!(world.unwrap().rooms().all(|room| room.buildings().map(House::name).eq(["inn", "shed"])));
}

#[test]
fn a_body_in_a_passage_meets_what_stands_wholly_in_the_next_room() {
    let next_room = load(YARD).unwrap().room_at([17.0, 0.2, 13.0]).unwrap().index;
    let world = altered(|cell| {
        let crate_by_the_passage = crate::format::shapes::Aabb::new([6.0, 0.2, 3.0], [8.0, 1.5, 3.85]);
        let solid = cell.houses[0].solids.len() as u32;
        cell.houses[0].solids.push(crate::format::sidecar::Solid { shape: crate_by_the_passage.into(), surface: 0 });
        for leaf in &mut cell.rooms[next_room].collision.leaves {
            leaf.push(solid);
        }
    });
    let world = world.unwrap();
    let mut body = Body::new([17.0, 0.2, 15.0]);
    for _ in 0..60 {
        assert!(body.step(&world, [0.0, 0.0, -2.0], 1.0 / 60.0).position.z > 13.85 + 0.3);
    }
    assert!(body.position().z < 14.16);
}
