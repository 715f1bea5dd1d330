//! Fills `placements.json`. Its fields are declared in `format/json/placements.rs`.

use glam::Vec3;

use super::text;
use crate::format::json::placements::{PlacementEntry, PlacementsJson};
use crate::format::json::{FORMAT, Rounded};
use crate::format::shapes::Frame;
use crate::input::kit::{Aspect, Kit, Member};
use crate::stages::assemble::{Door, Owner};
use crate::stages::bake::{BakedCell, BakedHouse, MeshRole, PlacedModel};
use crate::support::tolerance::PRESSED;

pub fn json(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let mut placements = Vec::new();
    for house in &cell.houses {
        placements.extend(house.placed_models[0].iter().map(|piece| piece_entry(house, piece, kit)));
        placements.extend(house.assembly.doors.iter().map(|door| leaf_entry(house, door, kit)));
    }
    text::file_of(&PlacementsJson { format: FORMAT, placements })
}

/// The fields that every entry has. `frame` places the member in its house.
fn entry<'a>(
    house: &'a BakedHouse,
    member: &'a Member,
    role: MeshRole,
    frame: Frame,
    scale: Vec3,
    kit: &Kit,
) -> PlacementEntry<'a> {
    let frame = house.site.frame.then(frame);
    PlacementEntry {
        member: &member.spec.name,
        kind: member.spec.kind.to_string(),
        house: &house.site.plan.name,
        room: None,
        role: role.to_string(),
        translation: Rounded::point(frame.origin),
        rotation: Rounded::rotation(frame.rotation()),
        scale: Rounded::point(scale),
        plain: kit.is_plain(member),
        room_below: None,
        incline: None,
        cuts: Vec::new(),
        key: None,
    }
}

fn piece_entry<'a>(house: &'a BakedHouse, piece: &'a PlacedModel, kit: &Kit) -> PlacementEntry<'a> {
    let placement = &piece.placement;
    let owners = [Aspect::Front, Aspect::Back].map(|aspect| placement.owner(aspect));
    let role = if owners[0] == Owner::Shell { MeshRole::Shell } else { MeshRole::Room };
    let [front_room, back_room] = owners.map(|owner| match owner {
        Owner::Room(room) => Some(house.room_id(room).0),
        _ => None,
    });
    let is_between_rooms = front_room.is_some() && front_room != back_room;
    // A cut that takes nothing off the full model is left out.
    let cuts = piece.cuts.iter().filter(|cut| {
        let mut vertices = placement.member.full.parts.iter().flat_map(|part| &part.mesh.vertices);
        vertices.any(|vertex| cut.distance(vertex.position) < -PRESSED)
    });
    PlacementEntry {
        room: front_room.or(back_room),
        room_below: back_room.filter(|_| is_between_rooms),
        incline: (placement.incline != 0.0).then(|| Rounded::new(placement.incline)),
        cuts: cuts.map(|cut| cut.normal.extend(cut.offset).to_array().map(Rounded::new)).collect(),
        ..entry(house, placement.member, role, placement.frame, placement.scale, kit)
    }
}

fn leaf_entry<'a>(house: &'a BakedHouse, door: &'a Door, kit: &Kit) -> PlacementEntry<'a> {
    let doorway = house.assembly.apertures.iter().find(|aperture| aperture.key == door.key);
    PlacementEntry {
        room: doorway.map(|doorway| house.room_id(doorway.from).0),
        key: Some(&door.key),
        ..entry(house, door.leaf, MeshRole::Door, door.hinge, door.scale, kit)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Mat3, Quat};
    use serde_json::{Value, json};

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
        for (entry, piece) in entries.iter().zip(&cell.houses[0].placed_models[0]) {
            let read = |value: &Value| serde_json::from_value::<Vec<f32>>(value.clone()).unwrap();
            let member = bake.kit.members().iter().find(|member| entry["member"] == member.spec.name).unwrap();
            let mut model = Mesh::default();
            for part in &member.full.parts {
                model.append(&part.mesh);
            }

            // Place the model as the manual tells a game to.
            let mut rebuilt = model.clone();
            for cut in entry["cuts"].as_array().into_iter().flatten().map(read) {
                rebuilt.clip(Plane { normal: Vec3::from_slice(&cut), offset: cut[3] });
            }
            let incline = Vec3::new(1.0, entry["incline"].as_f64().unwrap_or(0.0) as f32, 0.0);
            let [scale, place] = ["scale", "translation"].map(|key| Vec3::from_slice(&read(&entry[key])));
            rebuilt.transform(
                Affine3A::from_rotation_translation(Quat::from_slice(&read(&entry["rotation"])), place)
                    * Affine3A::from_mat3(Mat3::from_cols(incline, Vec3::Y, Vec3::Z) * Mat3::from_diagonal(scale)),
            );

            // Place the model as the bake does.
            let mut baked = model;
            baked.transform(piece.placement.transform());
            for &cut in &piece.placement.cuts {
                baked.clip(cut);
            }
            baked.transform(cell.houses[0].site.frame.affine());

            assert!(rebuilt.bounds().min.abs_diff_eq(baked.bounds().min, 0.003), "{entry}");
            assert!(rebuilt.bounds().max.abs_diff_eq(baked.bounds().max, 0.003), "{entry}");
        }
    }
}
