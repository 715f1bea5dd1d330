//! `cell.json`.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::text::{self, number, numbers, point, rotation, with};
use super::{Counts, FORMAT, LEVEL_NAMES};
use crate::format::gltf::look::Look;
use crate::format::sidecar::{IndexRange, Sidecar};
use crate::input::kit::{Kit, Member};
use crate::input::options::Options;
use crate::stages::assemble::{Aperture, ApertureKind, Fixture, Point};
use crate::stages::bake::{BakedCell, BakedHouse};
use crate::stages::layout::RoomIndex;
use crate::support::digest::Digest;

pub fn json(cell: &BakedCell, totals: Counts, kit: &Kit, options: &Options) -> Vec<u8> {
    text::file(&json!({
        "format": FORMAT,
        "origin": numbers(cell.id.origin().to_array()),
        "counts": counts(totals),
        "members": kit_members(cell),
        "houses": cell.houses.iter().map(|baked| house(baked, &cell.sidecar, kit, options)).collect::<Value>(),
    }))
}

pub fn counts(counts: Counts) -> Value {
    let Counts { houses, rooms, doors, boxes, draws, .. } = counts;
    json!({ "houses": houses, "rooms": rooms, "doors": doors, "boxes": boxes, "draws": draws, "triangles": triangles(counts.triangles) })
}

fn triangles(by_level: [usize; 4]) -> Value {
    LEVEL_NAMES.into_iter().zip(by_level).collect()
}

pub fn look(look: Look) -> Value {
    json!({ "hue": number(look.hue), "value": number(look.value), "state": number(look.state), "seed": number(look.seed) })
}

fn house(baked: &BakedHouse, sidecar: &Sidecar, kit: &Kit, options: &Options) -> Value {
    let (plan, frame, assembly) = (&baked.site.plan, baked.site.frame, &baked.assembly);
    let in_plan = |corner: Vec3| numbers([frame.to_outer(corner).x, frame.to_outer(corner).z]);
    let footprint: Value = baked
        .footprint(kit.size.square)
        .into_iter()
        .map(|ring| ring.into_iter().map(in_plan).collect::<Value>())
        .collect();
    let ids = (0..baked.layout.rooms.len()).map(|index| baked.room_id(RoomIndex(index)));
    let rooms = ids.filter_map(|id| {
        let room = sidecar.room(id)?;
        let entry = json!({ "id": id.0, "key": room.key, "storey": room.storey, "kind": room.kind, "stand": point(frame.to_outer(room.stand)) });
        Some(with(entry, "ranges", sidecar.ranges.get(id.index()).map(|ranges| ranges.iter().map(range).collect::<Value>())))
    });
    let lit = baked.panes.iter().filter(|pane| pane.draw < plan.look.lit_share()).count();
    let house = json!({
        "name": plan.name,
        "position": point(frame.origin),
        "rotation": number(plan.rotation.rem_euclid(360.0)),
        "look": look(plan.look),
        "footprint": footprint,
        "entrance": point(frame.to_outer(assembly.entrance)),
        "rooms": rooms.collect::<Value>(),
        "doors": assembly.apertures.iter().filter_map(|aperture| door(baked, aperture)).collect::<Value>(),
        "passages": assembly.apertures.iter().filter(|way| way.kind == ApertureKind::Passage).map(|way| gate(baked, way)).collect::<Value>(),
        "lamps": assembly.fixtures.iter().filter_map(|fixture| lamp(baked, fixture)).collect::<Value>(),
        "sockets": assembly.fixtures.iter().filter(|fixture| fixture.is_socket).map(|fixture| socket(baked, fixture)).collect::<Value>(),
        "panes": { "count": baked.panes.len(), "lit": lit, "share": number(plan.look.lit_share()) },
        "members": members(baked),
        "arrangement": arrangement(baked),
        "triangles": triangles(baked.triangles()),
    });
    let error = json!({ "mean": number(baked.error.mean), "worst": number(baked.error.worst), "left_off": baked.error.left_off });
    let points = Some(&assembly.points).filter(|points| !points.is_empty());
    let house =
        with(house, "points", points.map(|points| points.iter().map(|own| game_point(baked, own)).collect::<Value>()));
    let house = with(house, "attribution", plan.attribution.as_deref());
    with(with(house, "error", options.budget.map(|_| error)), "extras", plan.extras.clone())
}

fn range(range: &IndexRange) -> Value {
    json!({ "primitive": range.primitive, "first": range.first, "count": range.count })
}

fn gate(baked: &BakedHouse, way: &Aperture) -> Value {
    let rooms = [Some(way.from), way.to].map(|room| room.map(|room| baked.room_id(room).0));
    let threshold = baked.site.frame.to_outer(way.bounds.center().with_y(way.bounds.min.y));
    json!({ "key": way.key, "rooms": rooms, "position": point(threshold), "width": number(way.gate.x), "height": number(way.gate.y) })
}

fn door(baked: &BakedHouse, way: &Aperture) -> Option<Value> {
    let ApertureKind::Doorway(index) = way.kind else { return None };
    let door = &baked.assembly.doors[index];
    let hinge = baked.site.frame.then(door.hinge);
    let mut entry = gate(baked, way);
    entry["kind"] = if door.is_street { "street" } else { "inner" }.into();
    entry["hinge"] = point(hinge.origin);
    entry["rotation"] = rotation(hinge.rotation());
    entry["swing"] = number(door.swing);
    Some(with(entry, "locked", door.is_locked.then_some(true)))
}

fn game_point(baked: &BakedHouse, own: &Point) -> Value {
    let (frame, room) = (baked.site.frame, baked.room_id(own.room).0);
    let [position, stand] = [own.position, own.stand].map(|own| point(frame.to_outer(own)));
    let facing = point(frame.turn(own.facing));
    json!({ "key": own.key, "kind": own.kind.to_string(), "room": room, "position": position, "facing": facing, "stand": stand })
}

fn fixture(baked: &BakedHouse, fixture: &Fixture) -> Value {
    let room = fixture.room.map(|room| baked.room_id(room).0);
    json!({ "key": fixture.key, "kind": fixture.kind, "room": room, "position": point(baked.site.frame.to_outer(fixture.position)) })
}

fn lamp(baked: &BakedHouse, lamp: &Fixture) -> Option<Value> {
    Some(with(with(fixture(baked, lamp), "color", Some(point(lamp.light?))), "extras", lamp.extras.clone()))
}

fn socket(baked: &BakedHouse, socket: &Fixture) -> Value {
    let facing = point(baked.site.frame.turn(socket.facing));
    with(with(fixture(baked, socket), "facing", Some(facing)), "extras", socket.extras.clone())
}

fn kit_members(cell: &BakedCell) -> Value {
    let used: BTreeMap<&str, &Member> =
        cell.houses.iter().flat_map(|house| house.assembly.members()).map(|own| (&*own.spec.name, own)).collect();
    let entry = |own: &Member| json!({ "name": own.spec.name, "digest": own.digest, "triangles": own.full.triangles(), "materials": own.materials });
    used.into_values().map(entry).collect()
}

/// Of which member stands where, in the house's own frame.
fn arrangement(baked: &BakedHouse) -> String {
    let mut digest = Digest::default();
    for placement in &baked.assembly.placements {
        let cuts = placement.cuts.iter().flat_map(|cut| cut.normal.extend(cut.offset).to_array());
        digest
            .bytes(&placement.member.spec.name)
            .numbers(placement.transform().to_cols_array().into_iter().chain(cuts));
    }
    baked.assembly.doors.iter().for_each(|door| _ = digest.bytes(&door.leaf.spec.name));
    digest.finish()
}

fn members(baked: &BakedHouse) -> Value {
    let mut uses = BTreeMap::<&str, (&Member, usize)>::new();
    for member in baked.assembly.members() {
        uses.entry(&member.spec.name).or_insert((member, 0)).1 += 1;
    }
    let entry = |(name, (member, count)): (&str, (&Member, usize))| {
        with(json!({ "name": name, "count": count }), "extras", member.spec.extras.clone())
    };
    uses.into_iter().map(entry).collect()
}
