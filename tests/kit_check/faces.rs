//! Flipped faces.

use glam::Vec3;
use housegen::Code;
use serde_json::json;

use super::copy::{KitCopy, Triangle, WALL, assert_place, assert_says};

#[test]
fn faces_wound_against_their_normals() {
    let mut kit = KitCopy::new();
    kit.remodel(WALL, |triangle| {
        if triangle.facing().z < -0.9 {
            triangle.normal = Some(triangle.facing());
            triangle.flip();
        }
    });
    let fault = kit.only_on(Code::FlippedFaces, WALL);
    assert_says(&fault, "2 of 26 triangles (6.000 m²) wound against their own normals");
    assert_place(&fault, [-1.0, 0.0, -0.2], [1.0, 3.0, -0.2]);
}

#[test]
fn a_face_wound_against_its_neighbours() {
    let mut kit = KitCopy::new();
    // The flipped face is the foot of a leaf, which no view sees.
    kit.remodel("leaf_inner_sage", |triangle| {
        if triangle.corners.iter().all(|corner| corner.y < 0.01) {
            triangle.flip();
        }
    });
    assert_place(&kit.only_on(Code::FlippedFaces, "leaf_inner_sage"), [0.0, 0.0, -0.025], [0.9, 0.0, 0.025]);

    let mut kit = KitCopy::new();
    kit.remodel("stair", |triangle| {
        if triangle.facing() == Vec3::Y && (triangle.corners[0].y - 1.0).abs() < 0.01 {
            triangle.flip();
        }
    });
    assert_place(&kit.only_on(Code::FlippedFaces, "stair"), [-0.82, 1.0, -1.2], [0.82, 1.0, -0.96]);
}

#[test]
fn a_whole_mesh_that_is_inside_out() {
    let names = [
        WALL,
        "wall_short_ground",
        "doorway_short_upper",
        "leaf_street_honey",
        "slab_upper",
        "slab_cellar",
        "ceiling",
        "slope_clay_1",
        "ridge_slate",
        "stair",
        "rail_post_post",
        "corner_outer_stone",
        "plinth",
        "chimney_stone",
        "lantern",
    ];
    for name in names {
        let mut kit = KitCopy::new();
        kit.remodel(name, Triangle::flip);
        assert_says(&kit.pared().only_on(Code::FlippedFaces, name), "face inward");
    }
}

#[test]
fn a_floor_that_is_one_sheet_cannot_be_seen_from_below() {
    let mut kit = KitCopy::new();
    kit.member("slab_upper")["model"] = kit.member("slab_cellar")["model"].clone();
    assert_says(&kit.only_on(Code::FlippedFaces, "slab_upper"), "seen from both sides");
}

#[test]
fn two_sided_faces_are_no_fault() {
    let mut kit = KitCopy::new();
    let mut flipped = kit.triangles(WALL);
    flipped.iter_mut().for_each(Triangle::flip);
    kit.write_model(WALL, &flipped, json!({ "doubleSided": true }));

    let front = kit.triangles("wall_stone_plain");
    let mut back = front.clone();
    back.iter_mut().for_each(Triangle::flip);
    kit.write_model("wall_stone_plain", &[front, back].concat(), json!({}));

    kit.member("wall_tar_upper_plain")["model"]["scale"] = json!([-1, 1, 1]);
    kit.assert_clean();
}
