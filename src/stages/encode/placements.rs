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
        placements.extend(house.placed_models[0].iter().map(|placed| model_entry(house, placed, kit)));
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

fn model_entry<'a>(house: &'a BakedHouse, placed: &'a PlacedModel, kit: &Kit) -> PlacementEntry<'a> {
    let placement = &placed.placement;
    let owners = [Aspect::Front, Aspect::Back].map(|aspect| placement.owner(aspect));
    let role = if owners[0] == Owner::Shell { MeshRole::Shell } else { MeshRole::Room };
    let [front_room, back_room] = owners.map(|owner| match owner {
        Owner::Room(room) => Some(house.room_id(room).0),
        _ => None,
    });
    let is_between_rooms = front_room.is_some() && front_room != back_room;
    // A cut that takes nothing off the full model is left out.
    let cuts = placed.cuts.iter().filter(|cut| {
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
