//! `placements.json`: every placed member, for a game that spawns its own prefabs.

use glam::Vec3;
use serde_json::{Value, json};

use super::FORMAT;
use super::text::{self, number, numbers, point, rotation, with};
use crate::format::shapes::Frame;
use crate::input::kit::{Aspect, Kit, Member};
use crate::stages::assemble::{Door, Owner};
use crate::stages::bake::{BakedCell, BakedHouse, Piece, Role};
use crate::stages::layout::RoomIndex;
use crate::support::tolerance::PRESSED;

pub fn json(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let entries = cell.houses.iter().flat_map(|house| {
        let placed = house.pieces[0].iter().map(move |own| placement(house, own, kit));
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

fn placement(house: &BakedHouse, Piece { placement, cuts, .. }: &Piece, kit: &Kit) -> Value {
    let owners = [Aspect::Front, Aspect::Back].map(|aspect| placement.owner(aspect));
    let rooms = owners.map(|owner| if let Owner::Room(room) = owner { Some(room) } else { None });
    let role = if owners[0] == Owner::Shell { Role::Shell } else { Role::Room };
    let entry = entry(house, placement.member, (role, rooms[0].or(rooms[1])), placement.frame, placement.scale, kit);
    let below = rooms[0].and(rooms[1]).filter(|_| rooms[0] != rooms[1]).map(|room| house.room_id(room).0);
    // Only the cuts that take something away.
    let cuts = cuts.iter().filter(|cut| {
        let mut points = placement.member.full.parts.iter().flat_map(|part| &part.mesh.vertices);
        points.any(|vertex| cut.distance(vertex.position) < -PRESSED)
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

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Mat3, Quat};

    use super::*;
    use crate::format::shapes::Plane;
    use crate::support::mesh::Mesh;
    use crate::testing::prepare;

    #[test]
    fn the_documented_rule_puts_each_member_where_the_bake_did() {
        let wings = json!([{ "size": [4, 3], "storeys": 2, "roof": "hip" }, { "at": [4, 0], "size": [2, 2] }]);
        let bake = prepare(&json!({ "position": [20, 1, 20], "rotation": 25, "wings": wings })).unwrap();
        let cell = bake.first_cell();
        let list: Value = serde_json::from_slice(&json(&cell, &bake.kit)).unwrap();
        let entries = list["placements"].as_array().unwrap();
        assert!(["incline", "cuts"].iter().all(|key| entries.iter().any(|entry| !entry[key].is_null())));
        for (entry, piece) in entries.iter().zip(&cell.houses[0].pieces[0]) {
            let read = |value: &Value| serde_json::from_value::<Vec<f32>>(value.clone()).unwrap();
            let member = bake.kit.members().iter().find(|member| entry["member"] == member.spec.name).unwrap();
            let [mut rebuilt, mut baked] = [Mesh::default(), Mesh::default()];
            member.full.parts.iter().for_each(|part| rebuilt.append(&part.mesh));
            member.full.parts.iter().for_each(|part| baked.append(&part.mesh));
            for cut in entry["cuts"].as_array().into_iter().flatten().map(read) {
                rebuilt.clip(Plane { normal: Vec3::from_slice(&cut), offset: cut[3] });
            }
            let incline = Vec3::new(1.0, entry["incline"].as_f64().unwrap_or(0.0) as f32, 0.0);
            let [scale, place] = ["scale", "translation"].map(|key| Vec3::from_slice(&read(&entry[key])));
            rebuilt.transform(
                Affine3A::from_rotation_translation(Quat::from_slice(&read(&entry["rotation"])), place)
                    * Affine3A::from_mat3(Mat3::from_cols(incline, Vec3::Y, Vec3::Z) * Mat3::from_diagonal(scale)),
            );
            baked.transform(piece.placement.transform());
            piece.placement.cuts.iter().for_each(|&cut| baked.clip(cut));
            baked.transform(cell.houses[0].site.frame.affine());
            let [own, right] = [rebuilt.bounds(), baked.bounds()];
            assert!(own.min.abs_diff_eq(right.min, 0.003) && own.max.abs_diff_eq(right.max, 0.003), "{entry}");
        }
    }
}
