//! What the body passes, and what stops it.

use glam::Vec3;
use housegen::Code;
use housegen::runtime::Shape;
use serde_json::json;

use super::copy::{DOORWAY, KitCopy, WALL, assert_place, assert_says};

const PASSAGE: &str = "passage_short_upper";

#[test]
fn an_opening_that_is_too_narrow_or_too_low() {
    let narrow = KitCopy::warped(PASSAGE, |at| if at.x.abs() < 0.9 { at * Vec3::new(0.4, 1.0, 1.0) } else { at });
    let fault = narrow.only_on(Code::Impassable, PASSAGE);
    assert_says(&fault, "its mesh leaves an opening of 0.56 x 2.3 m");
    assert_place(&fault, [-0.28, 0.0, -0.06], [0.28, 2.3, -0.06]);

    let mut low = KitCopy::new();
    low.add_block(DOORWAY, [-0.5, 1.7, -0.1], [0.5, 1.8, 0.0]);
    assert_says(&low.only_on(Code::Impassable, DOORWAY), "1 x 1.7 m");

    let mut sill = KitCopy::new();
    sill.add_block(DOORWAY, [-0.5, 0.0, -0.1], [0.5, 0.4, 0.0]);
    assert_says(&sill.only_on(Code::Impassable, DOORWAY), "a threshold of 0.4 m");
}

#[test]
fn a_leaf_that_is_left_in_its_doorway() {
    let mut kit = KitCopy::new();
    kit.add_block(DOORWAY, [-0.495, 0.005, -0.2], [0.495, 2.145, -0.15]);
    assert_says(&kit.only_on(Code::Impassable, DOORWAY), "`without`");
}

#[test]
fn the_corners_of_a_wide_arch_need_no_collision() {
    let mut kit = KitCopy::new();
    // The block fills one corner of 0.4 m², and leaves the middle of the opening as it is declared.
    kit.add_block(PASSAGE, [0.05, 1.65, -0.06], [0.7, 2.3, 0.0]);
    let codes = Vec::from_iter(kit.faults().into_iter().map(|fault| fault.code));
    let errors = [Code::MissingCollision, Code::Impassable, Code::WrongOpening];
    assert!(!codes.iter().any(|code| errors.contains(code)), "{codes:?}");
}

#[test]
fn collision_that_fills_a_doorway() {
    let kit = KitCopy::with(DOORWAY, "collision", json!([{ "min": [-1, 0, -0.2], "max": [1, 3, 0] }]));
    let fault = kit.only_on(Code::Impassable, DOORWAY);
    assert_says(&fault, "its collision leaves no opening");
    assert_place(&fault, [-0.5, 0.0, -0.2], [0.5, 2.15, 0.0]);
}

#[test]
fn a_stair_with_steps_too_high() {
    // Every three steps become one.
    let steep =
        KitCopy::warped(
            "stair",
            |at| if at.x.abs() < 0.85 { at.with_y(((at.y - 0.01) / 0.6).ceil() * 0.6) } else { at },
        );
    let fault = steep.only_on(Code::Impassable, "stair");
    assert_says(&fault, "a step of 0.6 m");
    assert_place(&fault, [-0.9, 0.0, 0.0], [0.9, 0.6, 0.0]);
}

#[test]
fn a_stair_with_steps_a_little_too_high() {
    let doubled = |y: f32| (((y - 0.01) / 0.4).ceil() * 0.4).min(3.0);
    let steep = KitCopy::warped("stair", |at| if at.x.abs() < 0.85 { at.with_y(doubled(at.y)) } else { at });
    assert_says(&steep.only_on(Code::HighSteps, "stair"), "a step of 0.4 m");
}

#[test]
fn a_stair_with_something_in_the_way() {
    let mut beam = KitCopy::new();
    beam.add_block("stair", [-0.9, 2.1, -0.7], [0.9, 2.3, -0.5]);
    assert_says(&beam.only_on(Code::Impassable, "stair"), "1.5 m of headroom");

    let mut post = KitCopy::new();
    post.add_block("stair", [-0.45, 0.5, -1.2], [0.45, 2.0, -1.0]);
    assert_says(&post.only_on(Code::Impassable, "stair"), "clear for a width of 0.5");
}

#[test]
fn the_body_is_a_setting() {
    let mut kit = KitCopy::new();
    kit.limits.body = Shape::new(0.47, 1.8, 0.35);
    let fault = kit.only(Code::Impassable);
    assert!(fault.members.len() == 3 && fault.members.iter().all(|place| place.member.starts_with("doorway_short")));

    kit.limits.body = Shape::new(0.3, 1.8, 0.15);
    kit.only_on(Code::Impassable, "stair");

    kit.limits.body = Shape::new(0.3, 2.78, 0.35);
    let faults = kit.faults();
    assert_says(faults.iter().find(|fault| fault.members[0].member == "stair").unwrap(), "the floor above leave");
}

#[test]
fn collision_that_misses_the_mesh() {
    let solid = |min: [f32; 3], max: [f32; 3]| json!([{ "min": min, "max": max }]);
    let fault =
        KitCopy::with(WALL, "collision", solid([-1.0, 0.0, -0.2], [1.0, 3.0, 0.5])).only_on(Code::StrayCollision, WALL);
    assert_says(&fault, "passes the mesh by 0.44 m toward +Z");
    assert_place(&fault, [-1.0, 0.0, 0.06], [1.0, 3.0, 0.5]);

    let apart = KitCopy::with(WALL, "collision", solid([-1.0, 0.0, 1.0], [1.0, 3.0, 1.2]));
    assert_says(&apart.only_on(Code::StrayCollision, WALL), "with no mesh in it");
    KitCopy::with("slab_cellar", "collision", solid([-1.0, 0.0, -1.0], [1.0, 0.2, 1.0]))
        .only_on(Code::StrayCollision, "slab_cellar");
    KitCopy::with("chimney_stone", "collision", solid([0.0, 0.0, 0.0], [1.0, 2.5, 1.0]))
        .only_on(Code::StrayCollision, "chimney_stone");
}

#[test]
fn a_deep_box_on_one_wall_is_not_also_a_fault_of_every_door() {
    let deep = json!([{ "min": [-1, 0, -1.2], "max": [1, 3, -1] }]);
    KitCopy::with(WALL, "collision", deep).only_on(Code::StrayCollision, WALL);
}

#[test]
fn mesh_that_lacks_collision() {
    let half = KitCopy::with(WALL, "collision", json!([{ "min": [-1, 0, -0.2], "max": [0, 3, 0] }]));
    assert_place(&half.only_on(Code::MissingCollision, WALL), [0.0, 0.0, -0.2], [1.0, 3.0, 0.06]);

    let sunk = KitCopy::with("slab_upper", "collision", json!([{ "min": [-1, -0.2, -1], "max": [1, -0.15, 1] }]));
    assert_says(&sunk.only_on(Code::MissingCollision, "slab_upper"), "sink 0.15 m");
    for name in [WALL, DOORWAY, "window_oak_upper_plain", "wall_short_ground", "deck", "rail_open_post", "parapet"] {
        KitCopy::with(name, "collision", json!([])).pared().only_on(Code::MissingCollision, name);
    }
}

#[test]
fn drafted_collision_is_no_fault() {
    let mut kit = KitCopy::new();
    for member in kit.members() {
        member.as_object_mut().unwrap().remove("collision");
    }
    kit.assert_clean();
}
