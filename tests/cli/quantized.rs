//! A kit that has been through a quantizer bakes as the original does, or says that it cannot.

use serde_json::{Value, json};

use super::model_bakes::{LOD0, add, bake, clay, cube, floats, png, textured};
use super::project::{Project, Run, numbers};

type Point = [f64; 3];

/// The size of each test piece, in metres. A piece stands on its origin.
const SIZE: Point = [0.6, 2.0, 0.6];

/// A model with one mesh, quantized as glTF-Transform does it: from -1 to 1 along its longest side.
fn quantized(nodes: Value, roots: &[usize]) -> Value {
    let mut model = cube();
    let half = SIZE.map(|side| (side / SIZE[1] * f64::from(i16::MAX)).round() as i16);
    let corner = |index: usize| [0, 1, 2].map(|axis| if index >> axis & 1 == 1 { half[axis] } else { -half[axis] });
    let faces = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner);
    let bytes: Vec<u8> = corners.flat_map(i16::to_le_bytes).collect();
    let accessor = json!({
        "componentType": 5122, "normalized": true, "count": 36, "type": "VEC3", "min": corner(0), "max": corner(7),
    });
    model["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = add(&mut model, &bytes, accessor).into();
    model["nodes"] = nodes;
    model["scenes"] = json!([{ "nodes": roots }]);
    model["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    model
}

/// A node that the artist put at `x`, with the mesh's offset folded in.
fn piece(name: &str, x: f64) -> Value {
    json!({ "name": name, "mesh": 0, "translation": [x, SIZE[1] / 2.0, 0] })
}

fn bake_member(model: Value, kind: &str, mut part: Value) -> (Project, Run) {
    part["file"] = "art/0.gltf".into();
    let kit = json!({ "extends": "built-in", "without": kind, "members": [{ "kind": kind, "model": part }] });
    bake(&[model], |project| project.write("kit.json", kit.to_string()))
}

/// The highest corner of the baked chimney, in centimetres.
fn corner(model: Value, part: Value) -> Vec<i64> {
    let (project, run) = bake_member(model, "chimney", part);
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let positions = &gltf["accessors"][clay(&gltf)[0]["attributes"]["POSITION"].as_u64().unwrap() as usize];
    numbers(&positions["max"]).into_iter().map(|metres| (metres * 100.0).round() as i64).collect()
}

#[test]
fn a_quantized_node_keeps_the_origin_that_its_artist_gave_it() {
    let original = corner(super::models::block("clay", [-0.3, 0.3], [0.0, 2.0], [-0.3, 0.3]).gltf(), json!({}));
    let moved = json!({ "name": "empty", "translation": [5, 0, 3], "children": [1] });
    let named_parent = json!({ "name": "a", "translation": [5, 0, 3], "children": [1] });
    let unnamed_child = json!({ "mesh": 0, "translation": [0, 1, 0] });
    for (shape, nodes, roots) in [
        ("alone", json!([piece("a", 0.0)]), &[0][..]),
        ("in a pile", json!([piece("b", 0.0), piece("a", 0.0), piece("c", 4.0)]), &[0, 1, 2]),
        ("under an empty", json!([moved, piece("a", 0.0)]), &[0]),
        ("as gltfpack leaves it", json!([named_parent, unnamed_child]), &[0]),
    ] {
        assert_eq!(corner(quantized(nodes, roots), json!({ "node": "a" })), original, "{shape}");
    }
    let row = quantized(json!([piece("b", 0.0), piece("a", 4.0)]), &[0, 1]);
    assert_eq!(corner(row.clone(), json!({ "node": "a", "origin": "file", "offset": [-4, 0, 0] })), original);
    assert_eq!(corner(row, json!({ "node": "a", "origin": "node", "offset": [0, 1, 0] })), original);
}

#[test]
fn an_origin_that_cannot_be_told_is_an_error() {
    let wall = json!({ "name": "wall", "children": [1, 2] });
    for (kind, nodes, roots) in [
        ("chimney", json!([piece("a", 3.0)]), &[0][..]),
        ("chimney", json!([piece("a", 0.0), piece("b", 1.0), piece("c", 2.0)]), &[0, 1, 2]),
        ("chimney", json!([piece("b", 0.0), piece("c", 0.0), piece("a", 1.0)]), &[0, 1, 2]),
        ("chimney", json!([wall, piece("a", 0.1), piece("", 0.0)]), &[0]),
        // A wall on the storey above another, and one that was moved aside.
        ("wall", json!([piece("b", 0.0), { "name": "a", "mesh": 0, "translation": [0, 3, 0] }]), &[0, 1]),
        ("wall", json!([piece("a", 0.2)]), &[0]),
        // A leaf in the middle of its doorway.
        ("leaf", json!([piece("doorway", 0.0), piece("a", 0.0)]), &[0, 1]),
    ] {
        let (_, run) = bake_member(quantized(nodes, roots), kind, json!({ "node": "a" }));
        run.exits(2).complains(&["the origin of node \"a\" cannot be told", "`origin`", "kit.json"]);
    }
    let (_, run) = bake_member(cube(), "chimney", json!({ "origin": "file" }));
    run.exits(2).complains(&["`origin` is for a part with a `node`"]);
}

#[test]
fn a_draft_names_the_origin_that_it_measured_from() {
    let project = Project::new();
    let nodes = json!([piece("chimney_a", 0.0), piece("chimney_b", 4.0)]);
    project.write("art/set.gltf", quantized(nodes, &[0, 1]).to_string());
    project
        .write("art/wall.gltf", super::models::block("clay", [-1.0, 1.0], [0.0, 3.0], [-0.2, 0.0]).gltf().to_string());
    project.run(&["kit", "init", "art"]).exits(0);
    assert!(project.text("kit.json").replace(' ', "").contains(r#""origin":"node""#));
}

#[test]
fn a_draft_takes_a_piece_with_children_for_one_piece() {
    let project = Project::new();
    let chimney = json!({ "name": "chimney", "children": [1, 2, 3, 4] });
    let nodes =
        json!([chimney, piece("shutter", 0.1), piece("door_frame", 0.2), piece("lantern", 0.3), piece("", 0.0)]);
    project.write("art/thing.gltf", quantized(nodes, &[0]).to_string());
    project
        .write("art/wall.gltf", super::models::block("clay", [-1.0, 1.0], [0.0, 3.0], [-0.2, 0.0]).gltf().to_string());
    project.run(&["kit", "init", "art"]).exits(0);
    let manifest = project.text("kit.json");
    assert!(manifest.contains("thing.gltf") && !manifest.contains("#shutter"), "{manifest}");
}

#[test]
fn a_material_is_still_one_after_gltfpack_has_scaled_it_for_each_file() {
    let packed = |scale: f32| {
        let mut model = textured("a.png");
        let top = (0.5 / scale * 255.0) as u8;
        let accessor = json!({ "componentType": 5121, "normalized": true, "count": 36, "type": "VEC2" });
        let uvs = add(&mut model, &[0, 0, top, 0, 0, top].repeat(12), accessor);
        model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs.into();
        model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({ "KHR_texture_transform": { "offset": [0.25, 0.25], "scale": [scale, scale] } });
        model["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
        model
    };
    let (project, run) = bake(&[packed(0.5), packed(2.5)], |project| project.write("art/a.png", png(4, 1)));
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let [primitive] = clay(&gltf)[..] else { panic!("the two materials were not merged") };
    assert_eq!(gltf["extensionsUsed"], Value::Null);
    let uvs = floats(&project, &primitive["attributes"]["TEXCOORD_0"]);
    assert!(uvs.iter().all(|along| ((along - 0.5).abs() - 0.25).abs() < 0.005), "{uvs:?}");
}
