//! Files, materials and their costs.

use std::fs;

use housegen::Code;
use serde_json::{Value, json};

use super::copy::{KitCopy, assert_points_at, assert_says};

#[test]
fn a_missing_texture() {
    let kit = KitCopy::new();
    fs::remove_file(kit.path("atlas.png")).unwrap();
    assert_says(&kit.only(Code::MissingTexture), "atlas.png");
}

#[test]
fn a_path_in_the_wrong_case() {
    let kit = KitCopy::moved("stair", "file", json!("Interior.glb"));
    assert_says(&kit.only(Code::WrongCase), "interior.glb");
}

#[test]
fn a_model_that_is_broken() {
    let kit = KitCopy::moved("stair", "file", json!("cut.glb"));
    fs::write(kit.path("cut.glb"), &fs::read(kit.path("interior.glb")).unwrap()[..100]).unwrap();
    assert!(kit.run().is_err());
    assert_says(&kit.only(Code::BadModel), "cut.glb");
}

#[test]
fn a_glowing_door() {
    let mut kit = KitCopy::new();
    let triangles = kit.triangles("leaf_inner_blue");
    kit.write_model("leaf_inner_blue", &triangles, json!({ "emissiveFactor": [1, 0.5, 0] }));
    assert_points_at(&kit.only(Code::GlowingDoor), "leaf_inner_blue");
}

#[test]
fn an_oversized_texture_is_one_fault_for_all_that_wear_it() {
    let mut kit = KitCopy::new();
    image::RgbImage::new(4096, 16).save(kit.path("atlas.png")).unwrap();
    let fault = kit.only(Code::OversizedTexture);
    assert_says(&fault, "atlas.png\" of 4096 x 16 pixels");
    assert_eq!(fault.members.len(), kit.members().len());
    kit.limits.texture_side = 4096;
    kit.assert_clean();
}

#[test]
fn a_member_over_its_triangle_budget() {
    let repeated = |name: &str, times: usize| {
        let mut kit = KitCopy::new();
        kit.member(name)["model"] = Value::Array(vec![kit.member(name)["model"].clone(); times]);
        kit
    };
    let mut kit = repeated("chimney_brick", 40);
    assert_says(&kit.only_on(Code::OverBudget, "chimney_brick"), "has 2240 triangles, and its budget is 2000");
    kit.limits.triangles = 2240;
    kit.assert_clean();
    // A stair may have twice as many triangles as other members.
    repeated("stair", 30).assert_clean();
}
