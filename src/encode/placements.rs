//! `placements.json`: every placed member, for a game that spawns its own prefabs.

use glam::Vec3;
use serde_json::{Value, json};

use super::FORMAT;
use super::text::{self, number, numbers, point, rotation, with};
use crate::assemble::{Door, Owner, Placement};
use crate::bake::{BakedCell, BakedHouse, Role};
use crate::geometry::Frame;
use crate::kit::{Aspect, Kit, Member};
use crate::layout::RoomIndex;

pub fn json(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let entries = cell.houses.iter().flat_map(|house| {
        let placed = house.assembly.placements.iter().map(move |own| placement(house, own, kit));
        placed.chain(house.assembly.doors.iter().map(move |door| leaf(house, door, kit)))
    });
    text::file(&json!({ "format": FORMAT, "placements": entries.collect::<Value>() }))
}

fn entry(
    house: &BakedHouse,
    member: &Member,
    (role, room): (Role, Option<RoomIndex>),
    frame: Frame,
    scale: Vec3,
    kit: &Kit,
) -> Value {
    let frame = house.site.frame.then(frame);
    let entry = json!({
        "member": member.spec.name,
        "kind": member.spec.kind.to_string(),
        "house": house.site.plan.name,
        "room": room.map(|room| house.room_id(room).0),
        "role": role.to_string(),
        "translation": point(frame.origin),
        "rotation": rotation(frame.rotation()),
        "scale": point(scale),
    });
    with(entry, "plain", kit.is_plain(member).then_some(true))
}

fn placement(house: &BakedHouse, placement: &Placement, kit: &Kit) -> Value {
    let owners = [Aspect::Front, Aspect::Back].map(|aspect| placement.owner(aspect));
    let rooms = owners.map(|owner| if let Owner::Room(room) = owner { Some(room) } else { None });
    let role = if owners[0] == Owner::Shell { Role::Shell } else { Role::Room };
    let entry = entry(house, placement.member, (role, rooms[0].or(rooms[1])), placement.frame, placement.scale, kit);
    let below = rooms[0].and(rooms[1]).filter(|_| rooms[0] != rooms[1]).map(|room| house.room_id(room).0);
    // Only the cuts that take something away.
    let cuts = placement.cuts.iter().map(|cut| cut.before(placement.transform())).filter(|cut| {
        let mut points = placement.member.full.parts.iter().flat_map(|part| &part.mesh.vertices);
        points.any(|vertex| cut.distance(vertex.position) < -crate::tolerance::PRESSED)
    });
    let cuts: Vec<Value> = cuts.map(|cut| numbers(cut.normal.extend(cut.offset).to_array())).collect();
    let entry = with(
        with(entry, "room_below", below),
        "incline",
        (placement.incline != 0.0).then(|| number(placement.incline)),
    );
    with(entry, "cuts", (!cuts.is_empty()).then_some(cuts))
}

fn leaf(house: &BakedHouse, door: &Door, kit: &Kit) -> Value {
    let room = house.assembly.apertures.iter().find(|way| way.key == door.key).map(|way| way.from);
    with(entry(house, door.leaf, (Role::Door, room), door.hinge, door.scale, kit), "key", Some(door.key.as_str()))
}
