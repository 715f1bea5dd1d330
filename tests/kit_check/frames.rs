//! Meshes that disagree with their entries.

use glam::Vec3;
use housegen::Code;
use serde_json::json;

use super::copy::{DOORWAY, KitCopy, WALL, assert_place, assert_says};

/// Pieces that run along X, one of each kind.
const RUNS: [&str; 14] = [
    WALL,
    DOORWAY,
    "window_oak_ground_flowers",
    "wall_short_upper",
    "passage_short_ground",
    "wall_cellar",
    "gable_oak_plain",
    "plinth",
    "trim",
    "rail_post_open",
    "parapet",
    "ridge_clay",
    "eave_clay_oak",
    "verge_oak",
];
const TILES: [&str; 4] = ["slab_upper", "ceiling", "deck", "slope_clay_1"];

#[test]
fn a_mesh_of_another_width_than_its_span() {
    let fault = KitCopy::moved(WALL, "scale", json!([0.8, 1, 1])).only_on(Code::WrongSpan, WALL);
    assert_says(&fault, "measures 1.6 m along X, and its span of 1 is 2 m");
    assert_says(&fault, "by 1.25 along X");
    assert_place(&fault, [-0.8, 0.0, -0.2], [0.8, 3.0, 0.06]);
    for name in RUNS.into_iter().chain(TILES) {
        KitCopy::moved(name, "scale", json!([1.5, 1, 1])).pared().only_on(Code::WrongSpan, name);
    }
    KitCopy::with("stair", "flight", json!([1.8, 3, 5])).only_on(Code::WrongSpan, "stair");
}

#[test]
fn a_wrong_span_is_not_also_an_unreachable_and_a_missing_member() {
    for name in [WALL, "wall_cellar", "plinth"] {
        KitCopy::with(name, "span", json!(2)).pared().only_on(Code::WrongSpan, name);
    }
}

#[test]
fn a_mesh_of_another_height() {
    let fault = KitCopy::moved(WALL, "scale", json!([1, 0.9, 1])).only_on(Code::WrongHeight, WALL);
    assert_says(&fault, "is 2.7 m high, and a full wall is 3 m");
    assert_place(&fault, [-1.0, 0.0, -0.2], [1.0, 2.7, 0.06]);
    // The extra height is no more than trim may add, but here the wall itself is too high.
    KitCopy::moved(WALL, "scale", json!([1, 1.03, 1])).only_on(Code::WrongHeight, WALL);
    KitCopy::with("wall_cellar", "height", json!("short")).only_on(Code::WrongHeight, "wall_cellar");
    for name in [DOORWAY, "wall_short_ground", "corner_outer_stone", "slab_ground_flags", "slope_slate_2", "stair"] {
        KitCopy::moved(name, "scale", json!([1, 0.7, 1])).pared().only_on(Code::WrongHeight, name);
    }
}

#[test]
fn a_shifted_pivot_is_not_also_a_seam_and_a_collision_miss() {
    let fault = KitCopy::moved(WALL, "offset", json!([1, 0.25, 0])).only_on(Code::WrongPivot, WALL);
    assert_says(&fault, "add [-1.0, -0.25, 0.0] to its model's `offset`");
    assert_place(&fault, [0.0; 3], [1.0, 0.25, 0.0]);
    let others = ["stair", "leaf_inner_sage", "corner_inner_stone", "elbow_outer", "chimney_brick", "lantern", "step"];
    for name in RUNS.into_iter().chain(TILES).chain(others) {
        for offset in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]] {
            KitCopy::moved(name, "offset", json!(offset)).pared().only_on(Code::WrongPivot, name);
        }
    }
}

#[test]
fn a_pivot_that_is_a_little_out() {
    for offset in [[0.03, 0.0, 0.0], [0.0, -0.03, 0.0], [0.0, 0.0, 0.03], [0.0, 0.0, -0.03], [0.0, 0.0, 0.2]] {
        let fault = KitCopy::moved(WALL, "offset", json!(offset)).only_on(Code::WrongPivot, WALL);
        assert_says(&fault, &format!("{:?}", offset.map(|by: f32| 0.0 - by)));
    }
}

#[test]
fn a_pivot_that_only_the_neighbours_give_away() {
    for (name, offset) in
        [("wall_short_upper", [0.0, 0.0, -0.3]), ("slope_clay_1", [0.0, 0.1, 0.0]), (DOORWAY, [0.0, 0.0, -0.3])]
    {
        let fault = KitCopy::moved(name, "offset", json!(offset)).only_on(Code::WrongPivot, name);
        assert_says(&fault, &format!("{:?}", offset.map(|by: f32| 0.0 - by)));
    }
}

#[test]
fn a_mesh_that_faces_the_wrong_way() {
    for name in RUNS.into_iter().chain(["slope_clay_1", "stair", "leaf_street_honey"]) {
        KitCopy::moved(name, "turn", json!(90)).pared().only_on(Code::WrongFacing, name);
    }
    let backward = ["wall_short_upper", "doorway_short_upper", "wall_cellar", "gable_oak_plain", "plinth", "step"];
    for name in backward.into_iter().chain([WALL, DOORWAY, "slope_clay_1", "stair", "leaf_street_honey", "sconce"]) {
        assert_says(&KitCopy::moved(name, "turn", json!(180)).pared().only_on(Code::WrongFacing, name), "add 180");
    }
    assert_says(&KitCopy::moved("stair", "turn", json!(90)).only(Code::WrongFacing), "add -90");
    for name in [WALL, "slab_upper"] {
        let z_up = KitCopy::warped(name, |at| Vec3::new(at.x, -at.z, at.y));
        assert_says(&z_up.pared().only_on(Code::WrongFacing, name), "+Y up");
    }
}

#[test]
fn a_door_that_is_not_the_opening_is_not_also_a_missing_leaf() {
    let fault = KitCopy::with(DOORWAY, "door", json!([1.3, 2.15])).only_on(Code::WrongOpening, DOORWAY);
    assert_says(&fault, "give it the `door` [1.0, 2.15]");
    assert_place(&fault, [-0.5, 0.0, -0.2], [0.5, 2.15, 0.0]);
    KitCopy::with("doorway_short_cellar", "door", json!([0.9, 2.4]))
        .only_on(Code::WrongOpening, "doorway_short_cellar");
    KitCopy::with("leaf_inner_blue", "door", json!([1.2, 2.05])).only_on(Code::WrongOpening, "leaf_inner_blue");
}

#[test]
fn one_wrong_number_for_the_kit_is_one_fault() {
    let mut kit = KitCopy::new();
    kit.manifest["storey"] = json!(3.4);
    let fault = kit.only(Code::WrongHeight);
    assert!(fault.members.len() > 100, "{fault}");
    assert_says(&fault, "`storey`");

    let mut kit = KitCopy::new();
    kit.manifest["pitch"] = json!(30);
    assert!(kit.only(Code::WrongHeight).members.iter().all(|place| place.member.starts_with("slope")));
}

#[test]
fn trim_sills_and_sunk_feet_are_by_design() {
    let mut kit = KitCopy::new();
    kit.add_block(WALL, [-1.0, 2.9, -0.3], [1.0, 3.12, 0.1]);
    kit.add_block("wall_stone_plain", [-1.0, -0.5, -0.2], [1.0, 0.0, 0.0]);
    kit.add_block("wall_oak_upper_fancy", [-1.25, 1.0, 0.1], [1.25, 2.4, 0.16]);
    kit.add_block("wall_tar_upper_fancy", [0.8, 0.0, -0.25], [1.0, 3.0, 0.12]);
    kit.assert_clean();
}
