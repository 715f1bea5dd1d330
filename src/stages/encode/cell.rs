//! Fills `cell.json`. Its fields are declared in `format/json/cell.rs`.

use glam::{Vec2, Vec3};
use serde_json::Value;

use super::summary::Counts;
use super::text;
use crate::format::gltf::look::Look;
use crate::format::json::cell::{
    BudgetError, CellJson, DoorEntry, HouseEntry, LampEntry, LookEntry, MemberEntry, MemberUses, PaneCounts,
    PassageEntry, PointEntry, RangeEntry, RoomEntry, SocketEntry, TriangleCounts,
};
use crate::format::json::{FORMAT, Rounded, Verbatim};
use crate::format::light::LampStrength;
use crate::format::sidecar::{IndexRange, Sidecar};
use crate::input::json::Extras;
use crate::input::kit::{Kit, Member};
use crate::input::options::Options;
use crate::stages::assemble::{Aperture, ApertureKind, Fixture, GameplayPoint};
use crate::stages::bake::{BakedCell, BakedHouse, cover, outline};
use crate::stages::layout::RoomIndex;
use crate::support::digest::Digest;
use crate::support::grid::Square;
use crate::support::sorted::SortedMap;

pub fn json(cell: &BakedCell, counts: Counts, kit: &Kit, options: &Options) -> Vec<u8> {
    text::file_of(&CellJson {
        format: FORMAT,
        origin: cell.id.origin().to_array().map(Rounded::new),
        counts: counts.into(),
        members: kit_members(cell),
        houses: cell.houses.iter().map(|baked| house(baked, &cell.sidecar, kit, options)).collect(),
    })
}

fn kit_members(cell: &BakedCell) -> Vec<MemberEntry> {
    let used = cell.houses.iter().flat_map(|house| house.assembly.members());
    let by_name: SortedMap<&str, &Member> = used.map(|member| (&*member.spec.name, member)).collect();
    let entry = |member: &Member| MemberEntry {
        name: member.spec.name.clone(),
        digest: member.digest.clone(),
        triangles: member.full.triangles(),
        materials: member.materials.clone().into_iter().collect(),
    };
    by_name.into_values().map(entry).collect()
}

fn house(baked: &BakedHouse, sidecar: &Sidecar, kit: &Kit, options: &Options) -> HouseEntry {
    let plan = &baked.site.plan;
    let assembly = &baked.assembly;
    let rooms = (0..baked.layout.rooms.len()).map(RoomIndex);
    let passages = assembly.apertures.iter().filter(|aperture| aperture.kind == ApertureKind::Passage);
    let sockets = assembly.fixtures.iter().filter(|fixture| fixture.is_socket);
    let massing = baked.layout.massing(&plan.massing);
    let is_walled = |&square: &Square| massing.is_indoors(0, square);
    let overhangs =
        massing.cover().any(|square| !is_walled(&square)) || plan.wings.iter().any(|wing| wing.jetty.is_some());
    HouseEntry {
        name: plan.name.clone(),
        position: Rounded::point(baked.site.frame.origin),
        rotation: Rounded::new(plan.rotation.rem_euclid(360.0)),
        look: look_entry(plan.look),
        footprint: rings(baked, outline(massing.cover().filter(is_walled), kit.size.square)),
        cover: overhangs.then(|| rings(baked, cover(&massing, kit.size))),
        entrance: in_cell(baked, assembly.entrance),
        rooms: rooms.filter_map(|index| room(baked, sidecar, index)).collect(),
        doors: assembly.apertures.iter().filter_map(|aperture| door(baked, aperture)).collect(),
        passages: passages.map(|aperture| passage(baked, aperture)).collect(),
        lamps: assembly.fixtures.iter().filter_map(|fixture| lamp(baked, fixture)).collect(),
        sockets: sockets.map(|fixture| socket(baked, fixture)).collect(),
        panes: PaneCounts {
            count: baked.panes.len(),
            lit: baked.panes.iter().filter(|pane| pane.draw < plan.look.lit_share()).count(),
            share: Rounded::new(plan.look.lit_share()),
        },
        members: member_uses(baked),
        arrangement: arrangement(baked),
        triangles: TriangleCounts::from_array(baked.triangles()),
        points: assembly.points.iter().map(|point| gameplay_point(baked, point)).collect(),
        attribution: plan.attribution.clone(),
        error: options.budget.map(|_| BudgetError {
            mean: Rounded::new(baked.error.mean),
            worst: Rounded::new(baked.error.worst),
            left_off: baked.error.left_off,
        }),
        extras: verbatim(&plan.extras),
    }
}

/// Takes a point from the house's frame to the cell's.
fn in_cell(baked: &BakedHouse, point: Vec3) -> [Rounded; 3] {
    Rounded::point(baked.site.frame.to_outer(point))
}

pub fn verbatim(extras: &Option<Extras>) -> Option<Verbatim> {
    extras.as_ref().map(|extras| Verbatim(extras.0.clone()))
}

fn look_entry(look: Look) -> LookEntry {
    let [hue, value, state, seed] = look.to_array().map(Rounded::new);
    LookEntry { hue, value, state, seed }
}

/// A house's look as `cell.json` has it, for the `extras` of a glTF file.
pub fn look(look: Look) -> Value {
    text::value(&look_entry(look))
}

/// Takes rings of x and z from the house's frame to the cell's.
fn rings(baked: &BakedHouse, rings: Vec<Vec<Vec2>>) -> Vec<Vec<[Rounded; 2]>> {
    let from_above = |corner: Vec2| {
        let [x, _, z] = in_cell(baked, Vec3::new(corner.x, 0.0, corner.y));
        [x, z]
    };
    rings.into_iter().map(|ring| ring.into_iter().map(from_above).collect()).collect()
}

fn room(baked: &BakedHouse, sidecar: &Sidecar, index: RoomIndex) -> Option<RoomEntry> {
    let id = baked.room_id(index);
    let room = sidecar.room(id)?;
    let range = |&IndexRange { primitive, first, count }: &IndexRange| RangeEntry { primitive, first, count };
    Some(RoomEntry {
        id: id.0,
        key: room.key.clone(),
        storey: room.storey,
        kind: room.kind.clone(),
        open: baked.assembly.rooms[index.0].is_open,
        stand: in_cell(baked, room.stand),
        ranges: sidecar.ranges.get(id.index()).map(|ranges| ranges.iter().map(range).collect()),
    })
}

fn passage(baked: &BakedHouse, aperture: &Aperture) -> PassageEntry {
    PassageEntry {
        key: aperture.key.clone(),
        rooms: [Some(aperture.from), aperture.to].map(|room| room.map(|room| baked.room_id(room).0)),
        position: in_cell(baked, aperture.bounds.center().with_y(aperture.bounds.min.y)),
        width: Rounded::new(aperture.gate.x),
        height: Rounded::new(aperture.gate.y),
    }
}

/// The entry of an aperture's door, or `None` if the aperture is not a doorway.
fn door(baked: &BakedHouse, aperture: &Aperture) -> Option<DoorEntry> {
    let ApertureKind::Doorway(index) = aperture.kind else { return None };
    let door = &baked.assembly.doors[index];
    let hinge = baked.site.frame.then(door.hinge);
    let PassageEntry { key, rooms, position, width, height } = passage(baked, aperture);
    Some(DoorEntry {
        key,
        rooms,
        position,
        width,
        height,
        kind: if door.is_street { DoorEntry::STREET } else { DoorEntry::INNER }.into(),
        hinge: Rounded::point(hinge.origin),
        rotation: Rounded::rotation(hinge.rotation()),
        swing: Rounded::new(door.swing),
        locked: door.is_locked,
    })
}

/// The entry of a fixture's lamp, or `None` if the fixture gives no light.
fn lamp(baked: &BakedHouse, fixture: &Fixture) -> Option<LampEntry> {
    let color = Rounded::point(fixture.light?);
    let strength = if fixture.room.is_some() { LampStrength::INDOOR } else { LampStrength::LANTERN };
    Some(LampEntry {
        key: fixture.key.clone(),
        kind: fixture.kind.clone(),
        room: fixture.room.map(|room| baked.room_id(room).0),
        position: in_cell(baked, fixture.position),
        color,
        range: Rounded::new(strength.range),
        power: Rounded::new(strength.power),
        extras: verbatim(&fixture.extras),
    })
}

fn socket(baked: &BakedHouse, fixture: &Fixture) -> SocketEntry {
    SocketEntry {
        key: fixture.key.clone(),
        kind: fixture.kind.clone(),
        room: fixture.room.map(|room| baked.room_id(room).0),
        position: in_cell(baked, fixture.position),
        facing: Rounded::point(baked.site.frame.turn(fixture.facing)),
        extras: verbatim(&fixture.extras),
    }
}

fn gameplay_point(baked: &BakedHouse, point: &GameplayPoint) -> PointEntry {
    PointEntry {
        key: point.key.clone(),
        kind: point.kind.to_string(),
        room: baked.room_id(point.room).0,
        position: in_cell(baked, point.position),
        facing: Rounded::point(baked.site.frame.turn(point.facing)),
        stand: in_cell(baked, point.stand),
    }
}

fn member_uses(baked: &BakedHouse) -> Vec<MemberUses> {
    let mut by_name = SortedMap::<&str, MemberUses>::new();
    for Member { spec, .. } in baked.assembly.members() {
        let unused = || MemberUses { name: spec.name.clone(), count: 0, extras: verbatim(&spec.extras) };
        by_name.entry(&spec.name).or_insert_with(unused).count += 1;
    }
    by_name.into_values().collect()
}

/// A digest of which member stands where. It is taken in the house's frame, so moving the house does not change it.
fn arrangement(baked: &BakedHouse) -> String {
    let mut digest = Digest::default();
    for placement in &baked.assembly.placements {
        let cuts = placement.cuts.iter().flat_map(|cut| cut.normal.extend(cut.offset).to_array());
        digest.bytes(&placement.member.spec.name);
        digest.numbers(placement.transform().to_cols_array().into_iter().chain(cuts));
    }
    for door in &baked.assembly.doors {
        digest.bytes(&door.leaf.spec.name);
    }
    digest.finish()
}
