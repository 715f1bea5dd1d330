//! Any mesh under any entry gives faults that a report can show.

use glam::Vec3;
use housegen::runtime::Shape;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::copy::{KitCopy, Triangle};

/// A manifest entry of each kind, with the fields that the kind requires.
fn entries(span: u32) -> Vec<Value> {
    let plain = "wall window leaf plinth step slab ceiling trim stair rail slope ridge eave verge gable ornament deck \
                 parapet chimney lantern sconce";
    let mut entries: Vec<Value> = plain.split_whitespace().map(|kind| json!({ "kind": kind, "span": span })).collect();
    entries.extend([
        json!({ "kind": "wall", "height": "short" }),
        json!({ "kind": "doorway", "door": [0.4, 1.9], "span": span, "also": "short" }),
        json!({ "kind": "passage", "door": [0.05, 0.05], "height": "short" }),
        json!({ "kind": "corner", "bend": "outer" }),
        json!({ "kind": "elbow", "bend": "inner" }),
        json!({ "kind": "roof", "span": [span, 1] }),
        json!({ "kind": "gable_end", "span": span }),
        json!({ "kind": "prop", "fits": "sign" }),
        json!({ "kind": "decoration", "on": "wall" }),
    ]);
    entries
}

#[test]
fn no_mesh_breaks_the_checks() {
    // Corners take few values, so that triangles are often flat, empty, joined, or just where a member should end.
    let [x, y, z] =
        [vec![-1.0, 0.0, 1.0, 1e-6], vec![0.0, 0.0, 3.0, -0.1, 2.0], vec![0.0, -0.2, -2.0, 1.0, 900.0]].map(select);
    let corner = (x, y, z).prop_map(Vec3::from);
    let mesh = prop::collection::vec(prop::array::uniform3(corner), 1..12);
    let config =
        ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..<_>::default() };
    proptest!(config, |(mesh in mesh, span in select(vec![1, 1, 1, 128]), square in select(vec![2.0, 2.0, 0.5, 16.0]), radius in select(vec![0.3, 0.0, 99.0]))| {
        let mut kit = KitCopy::new();
        let triangles: Vec<Triangle> = mesh.into_iter().map(|corners| Triangle { corners, normal: None }).collect();
        kit.write_model("stair", &triangles, json!({}));
        let mut members = entries(span);
        for (index, member) in members.iter_mut().enumerate() {
            member["name"] = json!(index.to_string());
            member["model"] = json!("stair.gltf");
        }
        kit.manifest = json!({ "square": square, "storey": 3, "members": members });
        kit.limits.body = Shape::new(radius, 1.8, 0.35);
        let faults = kit.run().map_err(|faults| TestCaseError::reject(faults[0].to_string()))?.faults;
        prop_assert!(!faults.is_empty());
        for fault in faults {
            prop_assert!(!["NaN", "inf "].iter().any(|word| fault.to_string().contains(word)), "{fault}");
            for place in &fault.members {
                let [min, max] = [place.min, place.max].map(Vec3::from);
                prop_assert!(min.is_finite() && max.is_finite() && min.cmple(max).all(), "{place:?}: {fault}");
            }
        }
    });
}
