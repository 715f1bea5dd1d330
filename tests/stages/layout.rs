//! The `rows` layout, and the places of stairs and doors.

use housegen::internal::testing::input::plan::StairShape;
use housegen::internal::testing::stages::layout::*;
use housegen::internal::testing::support::fault::Code;
use housegen::internal::testing::support::grid::Edge;
use housegen::internal::testing::support::grid::{Side, StairSize};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{plans, prepare, prepare_random};

fn layout(plan: Value) -> Layout {
    prepare(&plan).unwrap_or_else(|faults| panic!("{}", faults[0])).first_house().layout()
}

/// The fault of a plan that must be refused for lack of room for its stair.
fn refusal(plan: Value) -> housegen::Fault {
    let fault = prepare(&plan).expect_err("the plan was accepted").remove(0);
    assert_eq!(fault.code, Code::NoRoomForStair);
    fault
}

#[test]
fn a_two_storey_house_has_a_hall_a_landing_and_paired_rooms() {
    let map = layout(json!({ "seed": 1, "wings": [{ "size": [4, 3], "storeys": 2 }] })).to_string();
    let expected = "\
storey 0
#o#o#o###
ob b.c c#
#######.#
#< < <#do
#     #.#
oa a a.eo
#o#D#o#o#
storey 1
#o#o#o###
ob bDc c#
#######D#
#< < <#do
#     #D#
#a a aDeo
#o#o#o#o#
";
    assert_eq!(map, expected);
}

#[test]
fn three_by_two_squares_are_enough_for_a_stair_either_way() {
    for size in [[3, 2], [2, 3]] {
        let layout = layout(json!({ "cellar": true, "wings": [{ "size": size, "storeys": 3 }] }));
        assert_eq!(layout.stairs.iter().map(|stair| (stair.lowest, stair.highest)).collect::<Vec<_>>(), [(-1, 2)]);
        assert_eq!(layout.street_doors[0].side, Side::South);
    }
}

#[test]
fn upper_floors_that_do_not_meet_each_get_a_stair() {
    let tower = |x: i32, storeys: i32| json!({ "at": [x, 0], "size": [3, 3], "storeys": storeys });
    let layout = layout(json!({ "wings": [tower(0, 2), tower(3, 1), tower(6, 3)] }));
    assert_eq!(
        layout.stairs.iter().map(|stair| (stair.foot.x / 3, stair.highest)).collect::<Vec<_>>(),
        [(2, 2), (0, 1)]
    );
}

#[test]
fn a_wing_behind_the_run_is_reached_from_a_landing() {
    let wing = |z: i32, storeys: i32| json!({ "at": [0, z], "size": [3, 2], "storeys": storeys });
    let bake = prepare(&json!({ "wings": [wing(0, 1), wing(2, 2), wing(4, 1)] })).ok().unwrap();
    let house = bake.first_house();
    assert_eq!(house.layout().validate(&house.site.plan.massing), Ok(()));
    let cell = bake.first_cell();
    let narrowest =
        cell.houses[0].assembly.apertures.iter().filter(|way| way.key.contains("passage")).map(|way| way.gate.x);
    assert!((0.8..0.9).contains(&narrowest.fold(f32::INFINITY, f32::min)));
}

#[test]
fn too_small_a_wing_is_told_what_a_stair_needs() {
    let fault = refusal(json!({ "wings": [{ "size": [4, 4] }, { "at": [4, 0], "size": [1, 2], "storeys": 2 }] }));
    assert!(fault.hint.contains("needs 2 x 2"), "{fault}");
    assert_eq!(fault.source.unwrap().field, "wings[1]");
    assert!(refusal(json!({ "cellar": true, "wings": [{ "size": [9, 1] }] })).hint.contains("remove `cellar`"));
}

#[test]
fn doors_that_block_every_run_are_named() {
    let doors = json!([{ "square": [0, 0], "side": "north" }, { "square": [2, 1], "side": "south" }]);
    let fault =
        refusal(json!({ "wings": [{ "size": [3, 2], "storeys": 2 }], "doors": doors, "stair_shape": "straight" }));
    assert_eq!(fault.source.unwrap().field, "doors[0]");
}

#[test]
fn the_run_can_be_longer_for_a_small_grid() {
    let bake = prepare(&json!({ "wings": [{ "size": [7, 3], "storeys": 2 }] })).ok().unwrap();
    let plan = &bake.first_house().site.plan;
    let turning_stair = StairSize { length: 4, run_depth: 3, row_depth: 2 };
    let with_run = |stair_run| {
        let scale = Scale { square: 1.0, stair_run, turning_stair, spiral_stair: turning_stair };
        arrange(LayoutInput::new(plan, &Default::default(), scale), &mut Vec::new())
    };
    assert_eq!(with_run(6).unwrap().rooms[0].squares.len(), 12);
    assert!(with_run(8).is_none());
}

#[test]
fn a_stair_turns_only_if_it_must_or_is_asked_to() {
    let shape = |plan: Value| layout(plan).stairs[0].shape;
    let wings = |size: [i32; 2]| json!([{ "size": size, "storeys": 2 }]);
    assert_eq!(shape(json!({ "wings": wings([3, 2]) })), StairShape::Straight);
    assert_eq!(shape(json!({ "wings": wings([2, 2]) })), StairShape::Turning);
    assert_eq!(shape(json!({ "wings": wings([4, 4]), "stair_shape": "turning" })), StairShape::Turning);
    let pin = json!({ "foot": [0, 0], "shape": "turning" });
    assert_eq!(shape(json!({ "wings": wings([4, 4]), "stairs": [pin] })), StairShape::Turning);
    let fault = refusal(json!({ "wings": wings([2, 2]), "stair_shape": "straight" }));
    assert!(fault.hint.contains("straight stair needs 3 x 2"), "{fault}");
}

#[test]
fn inner_doors_swing_toward_the_middle_unless_that_square_is_taken() {
    let layout = layout(json!({ "seed": 3, "wings": [{ "size": [9, 9], "storeys": 3 }] }));
    let mut turned_back = 0;
    for (&storey, floor) in layout.floors.iter().filter(|&(&storey, _)| storey >= 1) {
        for (edge, boundary) in floor.openings() {
            let Boundary::Door(Swing { into, .. }) = boundary else { continue };
            let other = if into == edge.square { edge.beyond() } else { edge.square };
            if other.middle().distance(glam::Vec2::splat(4.5)) < into.middle().distance(glam::Vec2::splat(4.5)) {
                assert!(floor.is_swept(other) || layout.stair_at(storey, other).is_some(), "{edge}\n{layout}");
                turned_back += 1;
            }
        }
    }
    assert!(turned_back > 0, "the house should have a door that had to swing the other way");
}

#[test]
fn six_in_ten_links_upstairs_are_doors_and_none_downstairs() {
    let house = |seed: i32| json!({ "seed": seed, "cellar": true, "wings": [{ "size": [6, 5], "storeys": 4 }] });
    let bake = prepare(&(0..100).map(house).collect()).ok().unwrap();
    let mut doors = 0.0;
    let mut links = 0.0;
    for (storey, floor) in bake.houses().flat_map(|house| house.layout().floors) {
        let is_inner = |edge: &Edge| floor.room(edge.square).and(floor.room(edge.beyond())).is_some();
        for (_, boundary) in floor.openings().filter(|(edge, _)| is_inner(edge)) {
            assert!(storey > 0 || boundary == Boundary::Passage);
            links += f64::from(storey > 0);
            doors += f64::from(matches!(boundary, Boundary::Door(_)));
        }
    }
    assert!(links > 3000.0 && (doors / links - 0.6).abs() < 0.025, "{doors} of {links}");
}

#[test]
fn validation_notices_a_room_with_no_way_in() {
    let bake = prepare(&json!({ "wings": [{ "size": [4, 2] }] })).ok().unwrap();
    let mut layout = bake.first_house().layout();
    let floor = &layout.floors[&0];
    for (edge, _) in Vec::from_iter(floor.openings().filter(|&(_, boundary)| boundary == Boundary::Passage)) {
        layout.set(0, edge, Boundary::Wall);
    }
    assert!(layout.validate(&bake.first_house().site.plan.massing).unwrap_err().contains("no way leads"));
}

proptest! {
    #![proptest_config(crate::common::seeded::config(150))]

    #[test]
    fn rooms_tile_each_storey_and_a_tree_links_them_all(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let layout = &bake.first_house().layout();
        let massing = &bake.first_house().site.plan.massing;
        prop_assert_eq!(layout.validate(massing), Ok(()));
        for (&storey, floor) in &layout.floors {
            let is_inner = |edge: &Edge| massing.has(storey, edge.square) && massing.has(storey, edge.beyond());
            let links = floor.openings().filter(|(edge, _)| is_inner(edge));
            let rooms = layout.rooms.iter().filter(|room| room.storey == storey).count();
            prop_assert_eq!(links.count(), rooms - housegen::internal::testing::support::grid::islands(&massing.floor(storey)).len());
        }
    }
}
