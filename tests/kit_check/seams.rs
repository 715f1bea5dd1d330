//! Seams between members that should meet.

use glam::Vec3;
use housegen::Code;
use serde_json::json;

use super::copy::{KitCopy, WALL, assert_place, assert_says};

#[test]
fn a_gap_from_wall_to_wall() {
    let fault = KitCopy::warped(WALL, |at| at.with_x(at.x.min(0.98))).only_on(Code::SeamGap, WALL);
    assert_says(&fault, "a gap of 0.02 m at its +X edge");
    assert_place(&fault, [0.98, 0.0, -0.2], [1.0, 3.0, 0.06]);
    for name in ["wall_short_cellar", "doorway_tar_stone_slate", "parapet", "plinth", "ridge_clay"] {
        KitCopy::moved(name, "scale", json!([0.99, 1, 1])).only_on(Code::SeamGap, name);
    }
}

#[test]
fn a_gap_from_storey_to_storey() {
    let fault = KitCopy::warped(WALL, |at| at.with_y(at.y.min(2.97))).only_on(Code::SeamGap, WALL);
    assert_says(&fault, "a gap of 0.03 m at its top");
    assert_place(&fault, [-1.0, 2.97, -0.2], [1.0, 3.0, 0.06]);
}

#[test]
fn a_gap_from_slab_to_slab() {
    let fault = KitCopy::warped("slab_upper", |at| at.with_z(at.z.max(-0.97))).only_on(Code::SeamGap, "slab_upper");
    assert_says(&fault, "at its -Z edge");
    assert_place(&fault, [-1.0, -0.3, -1.0], [1.0, 0.0, -0.97]);
}

#[test]
fn a_gap_from_slope_to_slope() {
    KitCopy::moved("slope_clay_2", "scale", json!([0.98, 1, 1])).only_on(Code::SeamGap, "slope_clay_2");
    let fault = KitCopy::moved("slope_clay_2", "scale", json!([1, 0.93, 1])).only_on(Code::SeamGap, "slope_clay_2");
    assert_says(&fault, "where the next slope starts");
}

#[test]
fn a_gap_from_leaf_to_doorway() {
    const LEAF: &str = "leaf_street_walnut";
    let fault = KitCopy::warped(LEAF, |at| at.with_y(at.y.min(2.11))).only_on(Code::SeamGap, LEAF);
    assert_says(&fault, "a gap of 0.04 m against the doorway");
    assert_place(&fault, [0.19, 2.11, -0.08], [0.81, 2.15, 0.08]);
    assert!(fault.members[1].member.starts_with("doorway"));

    const DOORWAY: &str = "doorway_short_upper";
    let wide = KitCopy::warped(DOORWAY, |at| if at.x.abs() < 0.5 { at * Vec3::new(1.08, 1.0, 1.0) } else { at });
    wide.only_on(Code::SeamGap, DOORWAY);
}

#[test]
fn a_wall_that_is_thicker_than_its_neighbours() {
    let fault =
        KitCopy::warped(WALL, |at| if at.z < -0.1 { at.with_z(-0.26) } else { at }).only_on(Code::SeamStep, WALL);
    assert_says(&fault, "0.06 m out of line");
    assert!(fault.members[0].min[2] < -0.25 && fault.members[0].max[2] < -0.19, "{:?}", fault.members);
    assert_ne!(fault.members[1].member, WALL);
}

#[test]
fn a_thick_wall_is_not_also_outside_its_collision() {
    KitCopy::moved(WALL, "scale", json!([1, 1, 2])).only_on(Code::SeamStep, WALL);
}

#[test]
fn a_beam_that_does_not_meet_the_next() {
    let lowered = |at: Vec3| if at.x > 0.99 && (2.5..2.99).contains(&at.y) { at - Vec3::Y * 0.4 } else { at };
    let fault = KitCopy::warped("wall_stone_plain", lowered).only_on(Code::SeamStep, "wall_stone_plain");
    assert_says(&fault, "at its +X edge");
    assert_place(&fault, [1.0, 2.4, 0.025], [1.0, 2.8, 0.06]);
}

#[test]
fn a_storey_that_does_not_sit_on_the_one_below() {
    let jutting = |at: Vec3| if at.y < 0.3 && at.z > 0.05 && at.x.abs() > 0.99 { at.with_z(0.11) } else { at };
    let mut kit = KitCopy::new();
    // Every upper wall is warped alike, so that they still meet each other.
    let is_upper_wall = |name: &&str| {
        (name.starts_with("wall") || name.starts_with("window"))
            && name.contains("_oak_upper")
            && !name.contains("_wide")
    };
    let names: Vec<String> = kit
        .members()
        .iter()
        .filter_map(|member| member["name"].as_str().filter(is_upper_wall).map(str::to_owned))
        .collect();
    for name in &names {
        let mut triangles = kit.triangles(name);
        for triangle in &mut triangles {
            triangle.corners = triangle.corners.map(jutting);
        }
        kit.write_model(name, &triangles, json!({ "doubleSided": true }));
    }
    let fault = kit.only(Code::SeamStep);
    assert_says(&fault, "0.05 m out of line at its foot");
    assert_eq!(
        fault.members.iter().filter(|place| names.contains(&place.member) && place.max[1] < 0.1).count(),
        names.len()
    );
}

#[test]
fn a_floor_or_a_slope_that_is_out_of_line() {
    let tilted = |at: Vec3| if at.x > 0.0 && at.y > -0.01 { at + Vec3::Y * 0.03 } else { at };
    for name in ["slab_ground_boards", "slope_slate_3"] {
        assert_says(&KitCopy::warped(name, tilted).only_on(Code::SeamStep, name), "0.03 m out of line");
    }
}

#[test]
fn members_of_different_styles_need_not_meet() {
    let mut kit = KitCopy::new();
    kit.twin(WALL)["style"] = json!({ "frame": "log", "ground": "log" });
    kit.remodel("twin", |triangle| {
        triangle.corners = triangle.corners.map(|at| at.with_z(if at.z < -0.1 { -0.26 } else { at.z }))
    });
    kit.assert_clean();
}
