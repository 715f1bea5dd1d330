//! Manifests, models and stand-ins.

use serde_json::{Value, json};

use super::models::data_uri;
use super::project::{Project, Run, items, numbers};

/// A project with one house: an L of two flat-roofed wings, and a low third wing.
fn flat_l() -> Project {
    let wings = json!([{ "size": [4, 3], "storeys": 2, "roof": "flat" }, { "at": [0, 3], "size": [2, 2], "storeys": 2, "roof": "flat" }, { "at": [4, 0], "size": [2, 2] }]);
    Project::of(&json!({ "name": "a", "position": [10, 0, 10], "wings": wings }))
}

fn bake_with_kit(project: &Project) -> Run {
    project.run(&["bake", "plan.json", "--kit", "kit/kit.json"])
}

fn copy_kit_without(project: &Project, unwanted: impl Fn(&Value) -> bool) {
    project.copy_kit(|manifest| manifest["members"].as_array_mut().unwrap().retain(|member| !unwanted(member)));
}

fn faults(project: &Project) -> Vec<Value> {
    items(&project.json("out/faults.json")["faults"]).map(|fault| json!([fault["severity"], fault["query"]])).collect()
}

/// A model with a unit cube, from 0 to 1, at each of two nodes.
fn cubes() -> Value {
    let corner = |i: u8| [i & 1, i >> 1 & 1, i >> 2].map(f32::from);
    let faces: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = faces.iter().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|i| corner(face[i])));
    let bytes: Vec<u8> = corners.flatten().flat_map(f32::to_le_bytes).collect();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "name": "near", "mesh": 0 }, { "name": "far", "mesh": 0, "translation": [50, 0, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "name": "clay" }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": data_uri(&bytes) }],
    })
}

#[test]
fn the_built_in_kit_is_read_like_any_other_and_by_query_alone() {
    let project = flat_l();
    project.run(&["bake", "plan.json", "--out", "built-in"]).exits(0);
    project.copy_kit(|manifest| {
        *manifest = serde_json::from_str(&manifest.to_string().replace("walls.glb", "sub\\\\../roof.glb")).unwrap()
    });
    project.write("kit/sub/keep", "");
    std::fs::rename(project.path("kit/walls.glb"), project.path("kit/roof.glb")).unwrap();
    bake_with_kit(&project).exits(0);
    assert_eq!(project.digest("out"), project.digest("built-in"));
}

#[test]
fn a_missing_member_gets_a_stand_in_and_one_warning_with_its_places() {
    let project = flat_l();
    copy_kit_without(&project, |member| {
        member["kind"] == "rail" || (member["kind"] == "wall" && member["height"] == "short")
    });
    bake_with_kit(&project).exits(0).complains(&["the nearest wall, stretched,", "plain geometry"]);
    assert_eq!(faults(&project), [json!(["warning", "wall, height short"]), json!(["warning", "rail"])]);
    let rails = &project.json("out/faults.json")["faults"][1];
    assert_eq!(rails["count"], project.uses("plain rail"));
    assert_eq!(rails["count"], items(&rails["places"]).len());
}

#[test]
fn a_missing_elbow_is_an_error_and_the_gap_is_plugged() {
    let project = flat_l();
    copy_kit_without(&project, |member| member["kind"] == "elbow" && member["bend"] == "inner");
    bake_with_kit(&project).exits(1).complains(&["missing-elbow"]);
    assert_eq!(faults(&project), [json!(["error", "elbow, bend inner"])]);
    assert_eq!(project.uses("plain elbow"), 1);
}

#[test]
fn a_new_variant_changes_only_the_places_that_it_wins() {
    let project =
        Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [12, 12], "storeys": 2 }] }));
    let sconces = |names: &[&str]| {
        project.copy_kit(|manifest| {
            let members = manifest["members"].as_array_mut().unwrap();
            let sconce = members.extract_if(.., |member| member["kind"] == "sconce").last().unwrap();
            // Each sconce's flame has a different colour, which identifies it in the list of lamps.
            let light =
                |name: &str| json!([{ "kind": "light", "color": [f64::from(name.as_bytes()[0]) / 100.0, 0, 0] }]);
            members.extend(names.iter().map(
                |name| json!({ "name": name, "kind": "sconce", "model": sconce["model"], "sockets": light(name) }),
            ));
        });
        bake_with_kit(&project).exits(0);
        items(&project.json("out/cells/0_0/cell.json")["houses"][0]["lamps"])
            .map(|lamp| numbers(&lamp["color"])[0])
            .collect::<Vec<_>>()
    };
    let before = sconces(&["A", "B"]);
    let after = sconces(&["C", "B", "A"]);
    assert!(before.iter().zip(&after).all(|(before, after)| before == after || *after == 0.67));
    let won = after.iter().filter(|&&red| red == 0.67).count() as f64 / after.len() as f64;
    assert!((0.23..0.43).contains(&won), "{won}");
}

#[test]
fn a_member_is_made_of_nodes_that_are_scaled_turned_and_moved() {
    let project = Project::of(
        &json!({ "name": "a", "position": [10, 0, 10], "chimneys": [[0, 0]], "wings": [{ "size": [1, 1], "roof": "flat" }] }),
    );
    let shaft =
        json!({ "file": "cubes.gltf", "node": "far", "scale": [0.6, 2, 0.2], "turn": 90, "offset": [-0.1, 0, 0.3] });
    project.copy_kit(|manifest| {
        let members = manifest["members"].as_array_mut().unwrap();
        members.retain(|member| member["kind"] != "chimney");
        let cap = json!({ "file": "cubes.gltf", "without": "far", "offset": [0, 2, 0] });
        members.push(json!({ "kind": "chimney", "surface": "clay", "model": [shaft, cap], "extras": { "soot": 1 } }));
    });
    project.write("kit/cubes.gltf", cubes().to_string());
    bake_with_kit(&project).exits(0);
    let collision = project.json("out/cells/0_0/collision.json");
    let chimney = items(&collision["boxes"]).find(|solid| solid["surface"] == "clay").unwrap();
    assert_eq!((&chimney["center"], &chimney["half"]), (&json!([11, 4.2, 11]), &json!([0.1, 1, 0.3])));
    let world = project.json("out/world.json");
    assert!(
        numbers(&world["cells"][0]["bounds"]["max"])[0] < 13.0 && world["cells"][0]["bounds"]["max"][1] == json!(6.2)
    );
    assert!(
        items(&project.json("out/cells/0_0/cell.json")["houses"][0]["members"])
            .any(|member| member["extras"]["soot"] == 1)
    );
}

/// Copies the built-in kit, with one whole roof of 2 x 3 squares in place of its slopes.
fn copy_kit_with_whole_roof(project: &Project) {
    project.copy_kit(|manifest| {
        let members = manifest["members"].as_array_mut().unwrap();
        members.retain(|member| member["kind"] != "slope");
        let model = json!({ "file": "cubes.gltf", "node": "near", "scale": [4, 2, 6], "offset": [-2, 0, -3] });
        members.push(json!({ "name": "lid", "kind": "roof", "span": [2, 3], "model": model }));
    });
    project.write("kit/cubes.gltf", cubes().to_string());
}

#[test]
fn whole_roofs_are_found_by_size_and_stretched_for_other_sizes() {
    let house = |x: i32, size: [i32; 2]| json!({ "name": format!("at {x}"), "position": [x, 0, 10], "wings": [{ "size": size }] });
    let project = Project::of(&json!([house(10, [3, 2]), house(30, [2, 3]), house(50, [2, 4])]));
    copy_kit_with_whole_roof(&project);
    bake_with_kit(&project).exits(0);
    assert_eq!(project.uses("lid"), 1);
    // The lid stands 2 m over its eaves, and the far block's roof rises to meet it.
    let far = project.gltf("out/cells/0_0/far.glb");
    assert!(numbers(&far["accessors"][0]["max"])[1] > 0.2 + 3.0 + 2.0 + 0.5, "{}", far["accessors"][0]);
    assert_eq!(faults(&project), [json!(["warning", "roof, span [2, 4], shape gable"])]);
}

#[test]
fn a_shed_roof_takes_only_one_slope_of_a_whole_roof() {
    let wings = json!([{ "size": [1, 3], "roof": "shed", "falls": "east" }]);
    let doors = json!([{ "square": [0, 2], "side": "south" }]);
    let project = Project::of(&json!({ "name": "a", "position": [10, 0, 10], "wings": wings, "doors": doors }));
    copy_kit_with_whole_roof(&project);
    bake_with_kit(&project).exits(0);
    assert_eq!(project.uses("lid"), 1);
    // The lid is 4 m wide, and the house with its shutters under 3 m.
    let lod0 = project.gltf("out/cells/0_0/lod0.glb");
    let along_x = |field: &str| {
        Vec::from_iter(
            items(&lod0["accessors"]).filter_map(|accessor| accessor[field][0].as_f64()).filter(|&x| x > 5.0),
        )
    };
    let width =
        along_x("max").into_iter().fold(f64::MIN, f64::max) - along_x("min").into_iter().fold(f64::MAX, f64::min);
    assert!((2.0..3.5).contains(&width), "{width}");
}

#[test]
fn a_kit_with_no_members_still_gives_whole_houses_on_any_grid() {
    for (square, run) in [(1.0, 5), (2.0, 3), (4.0, 2)] {
        let project =
            Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [run, 2], "storeys": 2 }] }));
        project.write("kit/kit.json", json!({ "square": square, "storey": 3, "members": [] }).to_string());
        bake_with_kit(&project).exits(0);
        assert_eq!(project.uses("plain stair"), 1);
        assert_eq!(items(&project.json("out/cells/0_0/cell.json")["houses"][0]["rooms"]).len(), 2);
    }
}

#[test]
fn a_glowing_leaf_is_baked_dark() {
    let project = flat_l();
    let mut model = cubes();
    model["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    project.copy_kit(|manifest| {
        for leaf in manifest["members"].as_array_mut().unwrap().iter_mut().filter(|member| member["kind"] == "leaf") {
            let scale = json!([leaf["door"][0], leaf["door"][1], 0.05]);
            leaf["model"] = json!({ "file": "cubes.gltf", "node": "near", "scale": scale, "offset": [0, 0, -0.025] });
        }
    });
    project.write("kit/cubes.gltf", model.to_string());
    bake_with_kit(&project).exits(0).complains(&["glowing-door"]);
    let gltf = project.gltf("out/cells/0_0/lod0.glb");
    assert_eq!(
        numbers(&items(&gltf["materials"]).find(|material| material["name"] == "clay").unwrap()["emissiveFactor"]),
        [0.0; 3]
    );
}

#[test]
fn a_bad_manifest_gets_all_its_errors_at_once() {
    let project = flat_l();
    project.write("kit/cubes.gltf", cubes().to_string());
    let members = json!([
        { "kind": "wal", "model": "cubes.gltf" },
        { "kind": "doorway", "model": "Cubes.gltf.bak" },
        { "kind": "slab", "bend": "inner", "model": { "file": "cubes.gltf", "node": "neer" } },
    ]);
    project.write("kit/kit.json", format!("{:#}", json!({ "square": 2, "members": members })));
    bake_with_kit(&project).exits(2).complains(&[
        "`storey` is missing",
        "did you mean `wall`?",
        "`door` is missing",
        "did you mean `cubes.gltf`?",
        "a slab has no `bend`",
        "did you mean `near`?",
        "members[2].model.file",
        "6 errors",
    ]);
}

#[test]
fn a_broken_model_is_an_error_and_never_a_panic() {
    for (pointer, value, phrase) in [
        ("/accessors/0/count", json!(37), "runs past"),
        ("/accessors/0/count", json!(u64::MAX), "triangles"),
        ("/accessors/0/componentType", json!(1), "its type"),
        ("/bufferViews/0/byteLength", json!(9999), "runs past"),
        ("/meshes/0/primitives/0/material", json!(4), "material 4 does not exist"),
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0", json!({ "mesh": 0, "scale": [1e38, 1e38, 1e38] }), "from its origin"),
        ("/materials/0", json!({ "alphaMode": "SHINY" }), "alphaMode"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/buffers/0/uri", json!("C:/art/cubes.bin"), "not a relative path"),
        ("/asset", json!(null), "not glTF"),
    ] {
        let project = flat_l();
        let mut model = cubes();
        *model.pointer_mut(pointer).unwrap() = value;
        project.write("kit/cubes.gltf", model.to_string());
        project.write(
            "kit/kit.json",
            json!({ "square": 2, "storey": 3, "members": [{ "kind": "wall", "model": "cubes.gltf" }] }).to_string(),
        );
        bake_with_kit(&project).exits(2).complains(&["bad-model", phrase]);
    }
}

/// Bakes with `impassable` allowed, because no body can climb the block that these tests use as a stair.
fn bake_with_block_for_stair(project: &Project) {
    project.write("housegen.json", r#"{ "allow": ["impassable"] }"#);
    bake_with_kit(project).exits(0);
}

#[test]
fn solid_stairs_and_slopes_are_hollowed_where_they_would_be_in_the_way() {
    let project = Project::of(
        &json!({ "name": "a", "position": [0, 0, 0], "cellar": true, "wings": [{ "size": [3, 2], "storeys": 2 }] }),
    );
    let with_block = |kind: &str, scale: [f64; 3]| {
        project.copy_kit(|manifest| {
            let members = manifest["members"].as_array_mut().unwrap();
            members.retain(|member| member["kind"] != kind);
            let model = json!({ "file": "cubes.gltf", "node": "near", "scale": scale, "offset": [-scale[0] / 2.0, 0, -scale[2]] });
            members.push(json!({ "kind": kind, "model": model }));
        });
        project.write("kit/cubes.gltf", cubes().to_string());
        bake_with_block_for_stair(&project);
        project.uses("plain soffit")
    };
    assert_eq!(with_block("stair", [1.8, 3.0, 3.6]), 1, "a soffit under the upper flight alone");
    assert_eq!(with_block("slope", [2.0, 2.0, 2.0]), 5 * 4 - 3 * 2, "a soffit under each square of the overhang");
}

#[test]
fn a_narrow_stair_keeps_its_width_on_a_wide_grid() {
    let project =
        Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [2, 2], "storeys": 2 }] }));
    let model = json!({ "file": "cubes.gltf", "node": "near", "scale": [1.5, 3, 4], "offset": [-0.75, 0, -4] });
    let stair = json!({ "kind": "stair", "surface": "ramp", "model": model });
    project.write("kit/kit.json", json!({ "square": 4, "storey": 3, "members": [stair] }).to_string());
    project.write("kit/cubes.gltf", cubes().to_string());
    bake_with_block_for_stair(&project);
    let collision = project.json("out/cells/0_0/collision.json");
    assert_eq!(items(&collision["boxes"]).find(|solid| solid["surface"] == "ramp").unwrap()["half"][0], json!(0.835));
}
