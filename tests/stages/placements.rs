//! `placements.json` against the meshes that are baked.

use glam::Vec3;
use glam::{Affine3A, Mat3, Quat};
use housegen::internal::testing::format::shapes::Plane;
use housegen::internal::testing::support::mesh::Mesh;
use serde_json::{Value, json};

use crate::common::prepare_with;

#[test]
fn the_documented_rule_puts_each_member_where_the_bake_did() {
    let wings = json!([{ "size": [4, 3], "storeys": 2, "roof": "hip" }, { "at": [4, 0], "size": [2, 2] }]);
    let mut options = housegen::Options::default();
    options.placements = true;
    let bake = prepare_with(&json!({ "position": [20, 1, 20], "rotation": 25, "wings": wings }), options).unwrap();
    let out = tempfile::tempdir().unwrap();
    bake.write(out.path(), || ()).unwrap();
    let cell = bake.first_cell();
    let list: Value =
        serde_json::from_slice(&std::fs::read(out.path().join("cells/0_0/placements.json")).unwrap()).unwrap();
    let entries = list["placements"].as_array().unwrap();
    assert!(["incline", "cuts"].iter().all(|key| entries.iter().any(|entry| !entry[key].is_null())));
    assert!(entries.len() >= cell.houses[0].placed_models[0].len());
    for (entry, piece) in entries.iter().zip(&cell.houses[0].placed_models[0]) {
        let read = |value: &Value| serde_json::from_value::<Vec<f32>>(value.clone()).unwrap();
        let member = bake.kit.members().iter().find(|member| entry["member"] == member.spec.name).unwrap();
        let mut model = Mesh::default();
        for part in &member.full.parts {
            model.append(&part.mesh);
        }

        // Place the model as the manual tells a game to.
        let mut rebuilt = model.clone();
        for cut in entry["cuts"].as_array().into_iter().flatten().map(read) {
            rebuilt.clip(Plane { normal: Vec3::from_slice(&cut), offset: cut[3] });
        }
        let incline = Vec3::new(1.0, entry["incline"].as_f64().unwrap_or(0.0) as f32, 0.0);
        let [scale, place] = ["scale", "translation"].map(|key| Vec3::from_slice(&read(&entry[key])));
        rebuilt.transform(
            Affine3A::from_rotation_translation(Quat::from_slice(&read(&entry["rotation"])), place)
                * Affine3A::from_mat3(Mat3::from_cols(incline, Vec3::Y, Vec3::Z) * Mat3::from_diagonal(scale)),
        );

        // Place the model as the bake does.
        let mut baked = model;
        baked.transform(piece.placement.transform());
        for &cut in &piece.placement.cuts {
            baked.clip(cut);
        }
        baked.transform(cell.houses[0].site.frame.affine());

        assert!(rebuilt.bounds().min.abs_diff_eq(baked.bounds().min, 0.003), "{entry}");
        assert!(rebuilt.bounds().max.abs_diff_eq(baked.bounds().max, 0.003), "{entry}");
    }
}
