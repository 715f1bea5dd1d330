//! A model is baked in the shape that the glTF specification gives it.

use serde_json::{Value, json};

use super::model_bakes::{LOD0, add, add_floats, bake, clay, cube, measure};
use super::project::{items, numbers};

/// The number of vertices in [`cube`].
const CORNERS: usize = 36;

fn add_matrices(model: &mut Value, matrices: &[glam::Mat4]) -> usize {
    let bytes: Vec<u8> = matrices.iter().flat_map(|matrix| matrix.to_cols_array()).flat_map(f32::to_le_bytes).collect();
    add(model, &bytes, json!({ "componentType": 5126, "count": matrices.len(), "type": "MAT4" }))
}

/// A cube whose every vertex follows these joints by these weights.
fn skinned(joints: [u8; 4], weights: [f32; 4]) -> Value {
    let mut model = cube();
    let joints =
        add(&mut model, &joints.repeat(CORNERS), json!({ "componentType": 5121, "count": CORNERS, "type": "VEC4" }));
    let weights = add_floats(&mut model, 4, &weights.repeat(CORNERS));
    model["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"] = joints.into();
    model["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"] = weights.into();
    model
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut model = skinned([0; 4], [1.0, 0.0, 0.0, 0.0]);
    let inverse_binds = add_matrices(&mut model, &[glam::Mat4::from_scale(glam::Vec3::splat(100.0))]);
    model["nodes"] = json!([{ "scale": [0.01, 0.01, 0.01], "children": [1, 2] }, { "mesh": 0, "skin": 0 }, {}]);
    model["skins"] = json!([{ "joints": [2], "inverseBindMatrices": inverse_binds }]);
    assert_eq!(measure(model), (12, vec![1.0, 1.0, 1.0]));

    let mut blended = skinned([0, 1, 0, 0], [0.5, 0.5, 0.0, 0.0]);
    blended["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "children": [2] }, { "scale": [1, 3, 1] }]);
    blended["skins"] = json!([{ "joints": [1, 2] }]);
    assert_eq!(measure(blended), (12, vec![1.0, 2.0, 1.0]));
}

#[test]
fn a_broken_skin_is_refused() {
    for (nodes, joints, complaint) in [
        (json!([{}]), json!([1]), "uses joint 1, but its skin has 1"),
        (json!([{}]), json!([1, 7]), "node 7 does not exist"),
        (json!([{ "children": [2] }, { "children": [1] }]), json!([1, 2]), "is its own ancestor"),
    ] {
        let mut model = skinned([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
        model["nodes"] = [json!({ "mesh": 0, "skin": 0 })].into_iter().chain(items(&nodes).cloned()).collect();
        model["skins"] = json!([{ "joints": joints }]);
        bake(&[model], |_| ()).1.exits(2).complains(&[complaint]);
    }
}

#[test]
fn morph_targets_have_the_weights_of_their_node_or_else_of_their_mesh() {
    let mut model = cube();
    // The targets use the mesh's positions as their offsets, so each unit of weight adds the mesh's size again.
    model["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    model["meshes"][0]["weights"] = json!([0.25, 0.25]);
    assert_eq!(measure(model.clone()), (12, vec![1.5, 1.5, 1.5]));
    model["nodes"][0]["weights"] = json!([1.5, -0.5]);
    assert_eq!(measure(model.clone()), (12, vec![2.0, 2.0, 2.0]));
    model["meshes"][0]["primitives"][0]["targets"][1]["POSITION"] = add_floats(&mut model, 3, &[0.0; 3]).into();
    bake(&[model], |_| ()).1.exits(2).complains(&["has 36 positions, but its accessor 1 has 1"]);
}

#[test]
fn a_hidden_node_is_left_out_with_its_children_unless_it_is_named() {
    let mut model = cube();
    let visible = |is_visible: bool| json!({ "KHR_node_visibility": { "visible": is_visible } });
    model["nodes"] = json!([
        { "mesh": 0, "children": [1] },
        { "mesh": 0, "children": [2], "name": "spare", "translation": [2, 0, 0], "extensions": visible(false) },
        { "mesh": 0, "translation": [0, 1.5, 0], "extensions": visible(true) },
    ]);
    model["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert_eq!(measure(model.clone()), (12, vec![1.0, 1.0, 1.0]));

    let member = json!({ "kind": "chimney", "model": { "file": "art/0.gltf", "node": "spare" } });
    let kit = json!({ "extends": "built-in", "without": "chimney", "members": [member] });
    let (project, run) = bake(&[model], |project| project.write("kit.json", kit.to_string()));
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let positions = &gltf["accessors"][clay(&gltf)[0]["attributes"]["POSITION"].as_u64().unwrap() as usize];
    assert!((numbers(&positions["max"])[1] - numbers(&positions["min"])[1] - 2.5).abs() < 0.01);
}

#[test]
fn what_the_specification_allows_is_read() {
    let mut model = cube();
    let target =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/nodes/0/scale" } } });
    model["animations"] =
        json!([{ "channels": [{ "sampler": 0, "target": target }], "samplers": [{ "input": 0, "output": 0 }] }]);
    model["extensionsRequired"] = json!(["KHR_animation_pointer"]);
    model["scenes"] = json!([{ "name": "empty" }, { "nodes": [0.0] }]);
    model["asset"] = json!({ "version": "2.1", "minVersion": "2.0" });
    model["accessors"][0]["count"] = json!(36.0);
    model["accessors"][0]["componentType"] = json!(5126.0);
    let places = add_floats(&mut model, 3, &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]) as f64;
    let instances = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    model["nodes"][0] = json!({ "mesh": 0.0, "extensions": instances });
    assert_eq!(measure(model), (24, vec![1.0, 3.0, 1.0]));
}

#[test]
fn other_versions_of_gltf_and_fractional_indices_are_refused() {
    for (field, value, complaint) in [
        ("asset", json!({ "version": "3.0" }), "it is glTF 3.0"),
        ("asset", json!({ "version": "1.0" }), "it is glTF 1.0"),
        ("asset", json!({ "version": "2.1", "minVersion": "2.1" }), "needs a reader of glTF 2.1"),
        ("nodes", json!([{ "mesh": 0.5 }]), "nodes[0].mesh"),
    ] {
        let mut model = cube();
        model[field] = value;
        bake(&[model], |_| ()).1.exits(2).complains(&[complaint]);
    }
    let old_container =
        |project: &super::project::Project| project.write("art/0.gltf", b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0");
    bake(&[cube()], old_container).1.exits(2).complains(&["a GLB of version 1"]);
}
