//! Where furniture stands in a dwelling.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use housegen::internal::testing::TestBake;
use housegen::internal::testing::format::shapes::{Aabb, Frame};
use housegen::internal::testing::format::sidecar::SpotKind;
use housegen::internal::testing::input::kit::{Aspect, Kind};
use housegen::internal::testing::input::plan::RoomKind;
use housegen::internal::testing::pipeline::House;
use housegen::internal::testing::stages::assemble::{ApertureKind, Assembly, Owner, Placement, assemble};
use housegen::internal::testing::support::fault::{Code, Fault};
use housegen::internal::testing::support::geometry::Patch;
use housegen::internal::testing::support::grid::Square;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{dwellings, plans, prepare, prepare_random};

fn furnished<'b>(bake: &'b TestBake, house: &House) -> (Assembly<'b>, Vec<Fault>) {
    assemble(&house.site, &house.layout(), &bake.kit, Default::default())
}

/// The placed furniture that has this kind, name or `fits` word.
fn pieces<'a, 'k>(assembly: &'a Assembly<'k>, fits: &'a str) -> impl Iterator<Item = &'a Placement<'k>> {
    assembly
        .placements
        .iter()
        .filter(move |placement| placement.member.spec.kind == Kind::Furniture && placement.member.spec.is_called(fits))
}

fn bounds(piece: &Placement) -> Aabb {
    piece.member.bounds.transformed(piece.transform())
}

/// The street of dwellings, with every house in the given condition.
fn street_in(condition: f32) -> TestBake {
    let mut street = dwellings();
    for house in street["houses"].as_array_mut().unwrap() {
        house["look"]["condition"] = condition.into();
    }
    prepare(&street).ok().unwrap()
}

#[test]
fn each_room_has_what_it_is_for_and_each_thing_is_where_it_belongs() {
    let bake = street_in(1.0);
    for house in bake.houses() {
        let (assembly, faults) = furnished(&bake, house);
        assert_eq!(faults, []);
        let storey = |piece: &Placement| piece.at.storey;
        assert!(
            pieces(&assembly, "hearth")
                .any(|piece| storey(piece) == 0 && house.site.plan.chimneys.contains(&piece.at.square))
        );
        for (index, room) in house.layout().rooms.iter().enumerate() {
            let needed = match room.kind {
                RoomKind::Bedroom => "bed",
                RoomKind::Kitchen | RoomKind::Inn => "table",
                RoomKind::Shop => "counter",
                RoomKind::Workshop => "workbench",
                _ => continue,
            };
            let is_here =
                |piece: &Placement| matches!(piece.owner(Aspect::Front), Owner::Room(room) if room.0 == index);
            assert!(pieces(&assembly, needed).any(is_here), "{}: no {needed} at {}", house.site.plan.name, room.anchor);
        }
        for chair in pieces(&assembly, "chair") {
            let ahead = chair.frame.to_outer(Vec3::new(0.0, 0.5, 0.4));
            assert!(
                pieces(&assembly, "table").chain(pieces(&assembly, "desk")).any(|piece| bounds(piece).contains(ahead))
            );
        }
        for pot in pieces(&assembly, "pot") {
            let under = pot.frame.origin - Vec3::Y * 0.01;
            assert!(
                pieces(&assembly, "furniture").any(|piece| bounds(piece).contains(under)),
                "a pot floats at {under}"
            );
        }
    }
}

#[test]
fn a_decayed_house_is_sparser_and_untidier() {
    #[derive(Debug, Default)]
    struct Counts {
        furniture: usize,
        litter: usize,
        askew_beds: usize,
    }
    let [kept, decayed] = [1.0, 0.0].map(|condition| {
        let bake = street_in(condition);
        let mut counts = Counts::default();
        for (assembly, _) in bake.houses().map(|house| furnished(&bake, house)) {
            let litter = pieces(&assembly, "litter").count();
            counts.furniture += pieces(&assembly, "furniture").count() - litter;
            counts.litter += litter;
            counts.askew_beds += pieces(&assembly, "bed").filter(|bed| bed.frame.sin * bed.frame.cos != 0.0).count();
        }
        counts
    });
    assert!(kept.litter == 0 && kept.askew_beds == 0, "{kept:?}");
    assert!(decayed.furniture * 10 < kept.furniture * 6, "{kept:?} {decayed:?}");
    assert!(decayed.litter > 50 && decayed.askew_beds > 10, "{decayed:?}");
}

#[test]
fn a_change_upstairs_leaves_the_points_downstairs_as_they_are() {
    let points = |upstairs: Value| {
        let stairs = json!({ "foot": [0, 0], "climbs": "east", "hall": "south" });
        let wings = json!([{ "size": [5, 4], "storeys": 2 }]);
        let plan = json!({ "layout": "dwelling", "wings": wings, "stairs": stairs, "floors": upstairs });
        let bake = prepare(&plan).ok().unwrap();
        let points = furnished(&bake, bake.first_house()).0.points.into_iter().map(|point| (point.key, point.position));
        points.partition::<Vec<_>, _>(|(_, position)| position.y < 3.0)
    };
    let drawn = points(json!({ "storey": 1, "rooms": ["...aa", "...aa", "bbbbb", "bbbbb"] }));
    let free = points(json!([]));
    assert!(drawn.0.len() > 8 && drawn.0 == free.0 && drawn.1 != free.1);
}

#[test]
fn a_cramped_home_still_has_its_hearth_and_a_bed() {
    let door = |square: [i32; 2], side: &str| json!({ "square": square, "side": side });
    for (wings, chimney, doors) in [
        (json!([{ "size": [2, 5] }]), [1, 0], Value::Null),
        (json!([{ "size": [3, 2] }]), [2, 0], door([1, 0], "north")),
        (json!([{ "size": [2, 4] }]), [1, 1], door([1, 1], "east")),
        (json!([{ "size": [6, 2] }, { "at": [4, 1], "size": [1, 2] }]), [4, 2], Value::Null),
        (json!([{ "size": [4, 2] }, { "at": [-4, 1], "size": [5, 1] }]), [-2, 1], door([0, 0], "west")),
    ] {
        let plan = json!({ "layout": "dwelling", "wings": wings, "chimneys": [chimney], "doors": doors });
        let bake = prepare(&plan).ok().unwrap();
        let assembly = furnished(&bake, bake.first_house()).0;
        assert!(["hearth", "bed"].iter().all(|thing| pieces(&assembly, thing).next().is_some()), "{plan}");
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(60))]

    #[test]
    fn furniture_keeps_to_its_room_and_out_of_the_way(plan in plans::dwelling()) {
        let bake = prepare_random(&plan)?;
        let house = bake.first_house();
        let size = bake.kit.size;
        let site = &house.site;
        let layout = house.layout();
        let (assembly, faults) = furnished(&bake, house);
        for piece in pieces(&assembly, "furniture") {
            let inner_bounds = bounds(piece).grown(-0.005);
            let storey = piece.at.storey;
            for corner in bounds(piece).corners().map(|corner| Square::under(corner.xz() / size.square)) {
                let room = Owner::from(layout.room_at(storey, corner));
                prop_assert_eq!(room, piece.owner(Aspect::Front), "{:?}", piece.member);
                prop_assert!(layout.stair_at(storey, corner).is_none(), "{:?} is on a stair", piece.member);
            }
            for (door, step) in assembly.doors.iter().flat_map(|door| (0..=9).map(move |step| (door, step))) {
                let leaf = door.hinge.then(Frame::new(Vec3::ZERO, f64::from(door.swing) * f64::from(step) / 9.0));
                let leaf_bounds = door.panel().transformed(leaf.affine());
                let is_hit = inner_bounds.size().y > 0.03 && leaf_bounds.overlaps(inner_bounds);
                prop_assert!(!is_hit, "{} hits {:?}", door.key, piece.member);
            }
            for window in assembly.apertures.iter().filter(|aperture| aperture.kind == ApertureKind::Window) {
                let clear_depth = if piece.member.spec.is_called("hearth") { 0.21 } else { 0.4 };
                let in_front = Patch::from(window.bounds).grown(window.normal.xz().abs() * clear_depth);
                let covers = in_front.overlaps(inner_bounds.into());
                let is_on_storey = layout.rooms[window.from.0].storey == storey;
                let is_over_sill = is_on_storey && inner_bounds.max.y > window.bounds.min.y + 0.15;
                prop_assert!(!(covers && is_over_sill), "{:?} covers {}", piece.member, window.key);
            }
        }
        let point_keys = assembly.points.iter().map(|point| &point.key);
        let keys: Vec<&String> = point_keys.chain(assembly.fixtures.iter().map(|fixture| &fixture.key)).collect();
        prop_assert_eq!(keys.len(), BTreeSet::from_iter(&keys).len());
        let spawns = assembly.points.iter().filter(|point| point.kind == SpotKind::Spawn);
        prop_assert_eq!(spawns.count(), layout.rooms.len());

        // Only a stair or a door can take a hearth's place.
        let chimney = site.plan.chimneys[0];
        let lacks_hearth = faults.iter().any(|fault| fault.code == Code::NoHearth);
        let is_taken = |storey| {
            let mut boundaries = chimney.edges().into_iter().filter_map(|edge| layout.floors[&storey].boundary(edge));
            let has_way = boundaries.any(|boundary| boundary.is_way());
            has_way || layout.stairs.iter().any(|stair| stair.hall_squares().any(|square| square == chimney))
        };
        let is_under = pieces(&assembly, "hearth").any(|hearth| hearth.at.square == chimney);
        prop_assert_eq!(lacks_hearth, pieces(&assembly, "hearth").next().is_none());
        prop_assert!(is_under || (0..site.plan.massing.storeys(chimney)).all(is_taken), "\n{layout}");

        for (index, room) in layout.rooms.iter().enumerate().filter(|(_, room)| room.kind == RoomKind::Bedroom) {
            let mut windows = assembly.apertures.iter().filter(|aperture| aperture.kind == ApertureKind::Window);
            let has_window = windows.any(|window| window.from.0 == index);
            prop_assert!(has_window, "the bedroom at {} on storey {} is dark\n{layout}", room.anchor, room.storey);
        }
    }
}
