//! Past a limit, or with a damaged model, there is a clear refusal.

use serde_json::{Value, json};

use super::model_bakes::{add, add_floats, bake, cube, png, textured};
use super::models::{data_uri, encoded};
use super::project::{Project, Run};

/// A bake with a kit of these members alone, which is quicker to refuse than one that extends the built-in kit.
fn with_members(members: Value, model: &str) -> Run {
    let project = Project::of(&json!({ "wings": [{ "size": [1, 1] }] }));
    project.write("kit.json", json!({ "square": 2, "storey": 3, "members": members }).to_string());
    project.write("m.gltf", model);
    project.run(&["bake", "plan.json", "--kit", "kit.json"])
}

#[track_caller]
fn refuses(model: impl ToString, phrase: &str) {
    let run = with_members(json!([{ "kind": "wall", "model": "m.gltf" }]), &model.to_string());
    run.exits(2).complains(&["bad-model", "kit.json:1:", phrase, "help:"]);
}

fn changed_cube(change: impl FnOnce(&mut Value)) -> Value {
    let mut model = cube();
    change(&mut model);
    model
}

/// A model with `count` positions that take no room in the file, because their accessor has no buffer view.
fn without_data(count: u64) -> Value {
    changed_cube(|model| model["accessors"][0] = json!({ "componentType": 5126, "count": count, "type": "VEC3" }))
}

#[test]
fn a_plan_past_a_limit_is_refused() {
    let list = |item: &str, times| format!("[{}]", format!("{item},").repeat(times));
    let house = |field: &str, value: String| format!("{{\"wings\": [{{\"size\": [1, 1]}}], \"{field}\": {value}}}");
    let widest = format!("{{\"wings\": {}}}", list("{\"size\": [128, 128]}", 256));
    for (text, phrase) in [
        (list("0", 5_000_000), "over 5000000 values"),
        (list("0", 250_001), "may have 250000"),
        (list("{}", 100_000), "over 200 errors"),
        (list(&widest, 2), "over 5000000 squares"),
        ("[".repeat(101), "over 100 levels"),
        (house("extras", "[".repeat(65) + &"]".repeat(65)), "64 levels"),
        (house("sockets", list("{}", 1025)), "may have 1024"),
        (house("name", format!("\"{}\"", "a".repeat(1025))), "over 1024 bytes"),
    ] {
        let project = Project::new();
        project.write("plan.json", text);
        let run = project.bake().exits(2).complains(&["plan.json:1:", phrase]);
        assert!(run.stderr.matches("error[").count() <= 201);
    }
}

#[test]
fn a_kit_past_a_limit_is_refused() {
    let members = |times: usize, model: Value| {
        (0..times).map(|name| json!({ "kind": "wall", "name": name, "model": model })).collect()
    };
    with_members(members(4097, json!("m.gltf")), "").exits(2).complains(&["may have 4096", "1 error;"]);
    with_members(members(1, json!(vec!["m.gltf"; 1025])), "").exits(2).complains(&["may have 1024", "1 error;"]);
    let mut model = cube();
    let indices = json!({ "componentType": 5121, "count": 300_000, "type": "SCALAR" });
    let flat = json!({ "attributes": { "POSITION": 0 }, "indices": add(&mut model, &[0; 300_000], indices) });
    model["meshes"][0]["primitives"].as_array_mut().unwrap().push(flat);
    let run = with_members(members(4000, json!("m.gltf")), &model.to_string());
    run.exits(2).complains(&["the kit has over 5000000 triangles", "members[49]", "1 error;"]);
}

#[test]
fn manifests_that_multiply_each_other_are_refused() {
    let project = Project::of(&json!({ "wings": [{ "size": [1, 1] }] }));
    for level in 0..40 {
        let next = format!("{}.json", level + 1);
        project.write(&format!("{level}.json"), json!({ "extends": [next, next] }).to_string());
    }
    project.write("40.json", json!({ "square": 2, "storey": 3, "members": [] }).to_string());
    project.run(&["bake", "plan.json", "--kit", "0.json"]).exits(2).complains(&["over 64 manifests", "1 error;"]);
}

#[test]
fn a_small_model_that_would_unfold_into_a_huge_one_is_refused() {
    refuses(without_data(u64::MAX), "over 2000000 triangles");
    let mut repeated = without_data(3_000_000);
    repeated["meshes"][0]["primitives"] = json!(vec![json!({ "attributes": { "POSITION": 0 }, "mode": 0 }); 1000]);
    refuses(repeated, "over 24000000 vertices");
    let instanced = changed_cube(|model| {
        model["accessors"].as_array_mut().unwrap().push(without_data(1_000_000)["accessors"][0].take());
        model["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } });
    });
    refuses(instanced, "over 2000000 triangles");
    let doubling = (1..60).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]);
    refuses(changed_cube(|model| model["nodes"] = doubling.collect()), "two parents");
    let packed = json!({ "buffer": 0, "byteLength": 400, "byteStride": 256, "count": 1500, "mode": "ATTRIBUTES" });
    let view = json!({ "buffer": 0, "byteLength": 4, "extensions": { "EXT_meshopt_compression": packed } });
    refuses(changed_cube(|model| model["bufferViews"] = json!(vec![view; 3000])), "over 1 GiB");
    refuses(format!("{{\"nodes\": [{}]}}", "{},".repeat(500_001)), "over 500000 objects");
    refuses(format!("{{\"extras\": {}", "[".repeat(100_000)), "over 100 levels");
    refuses(
        changed_cube(|model| model["images"] = json!(vec![json!({ "uri": "a.png" }); 4097])),
        "over 4096 buffers or images",
    );
}

#[test]
fn rings_nans_and_indices_out_of_range_are_errors() {
    refuses(changed_cube(|model| model["nodes"][0]["children"] = json!([0])), "its own ancestor");
    for (pointer, phrase) in [
        ("/scenes/0/nodes/0", "node 9 does not exist"),
        ("/nodes/0/mesh", "mesh 9 does not exist"),
        ("/meshes/0/primitives/0/material", "material 9 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", "accessor 9 does not exist"),
        ("/accessors/0/bufferView", "buffer view 9 does not exist"),
        ("/accessors/0/byteOffset", "runs past its buffer view"),
        ("/bufferViews/0/buffer", "runs past its buffer"),
    ] {
        refuses(changed_cube(|model| *model.pointer_mut(pointer).unwrap() = 9.into()), phrase);
    }
    refuses(changed_cube(|model| model["scene"] = 9.into()), "scene 9 does not exist");
    for (component, phrase) in [(5121, "uses vertex 255"), (5120, "-1, which is no index")] {
        let indices = json!({ "componentType": component, "count": 3, "type": "SCALAR" });
        refuses(
            changed_cube(|model| {
                model["meshes"][0]["primitives"][0]["indices"] = add(model, &[0, 1, 255], indices).into()
            }),
            phrase,
        );
    }
    for (name, width) in [("POSITION", 3), ("NORMAL", 3), ("TANGENT", 4), ("TEXCOORD_0", 2), ("COLOR_0", 4)] {
        let mut model = cube();
        model["meshes"][0]["primitives"][0]["attributes"][name] =
            add_floats(&mut model, width, &vec![f32::NAN; 36 * width]).into();
        refuses(model, "holds NaN or infinity");
    }
    refuses(cube().to_string().replace("\"translation\":[0.0", "\"translation\":[NaN"), "holds NaN or infinity");
    let huge = json!([1e30, 1e30, 1e30]);
    let nodes = json!([{ "scale": huge, "children": [1] }, { "scale": huge, "mesh": 0 }]);
    refuses(changed_cube(|model| model["nodes"] = nodes), "node 1 comes to NaN or infinity");
}

#[test]
fn a_uri_is_only_ever_a_relative_path() {
    for uri in [
        "https://example.invalid/a.bin",
        "file:///a.bin",
        "//example.invalid/a.bin",
        "\\\\example.invalid\\a.bin",
        "%2F%2Fexample.invalid/a.bin",
        "C:\\a.bin",
        "/a.bin",
    ] {
        refuses(changed_cube(|model| model["buffers"][0]["uri"] = uri.into()), "not a relative path");
    }
    refuses(changed_cube(|model| model["buffers"][0]["uri"] = "a/".repeat(100_000).into()), "too long for a path");
}

#[cfg(unix)]
#[test]
fn a_pipe_that_nobody_writes_to_is_not_waited_for() {
    let project = Project::of(&json!({ "wings": [{ "size": [1, 1] }] }));
    assert!(std::process::Command::new("mkfifo").arg(project.path("pipe.json")).status().unwrap().success());
    project.run(&["bake", "pipe.json"]).exits(2).complains(&["not a plain file"]);
    let with_pipe_model = json!({ "square": 2, "storey": 3, "members": [{ "kind": "wall", "model": "pipe.json" }] });
    for (kit, phrase) in [(json!({ "extends": "pipe.json" }), "not a plain file"), (with_pipe_model, "not a file")] {
        project.write("kit.json", kit.to_string());
        project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(2).complains(&[phrase]);
    }
}

#[test]
fn only_the_image_in_a_texture_file_reaches_the_output() {
    const SECRET: &[u8] = b"no part of the picture";
    let plain = png(4, 1);
    let named = [b"prVt", SECRET].concat();
    let private = [&(SECRET.len() as u32).to_be_bytes()[..], &named, &crc32fast::hash(&named).to_be_bytes()].concat();
    let jpeg = encoded(&image::RgbImage::from_pixel(8, 8, image::Rgb([9, 99, 199])), image::ImageFormat::Jpeg);
    let (header, rest) = plain.split_at(33);
    let files = [[header, &private, rest, SECRET].concat(), [&jpeg, SECRET].concat(), SECRET.to_vec()];
    let (project, run) = bake(&files.map(|bytes| textured(&data_uri(&bytes))), |_| ());
    run.exits(0).complains(&["neither PNG nor JPEG"]);
    let has = |file: &str, part: &[u8]| project.read(file).windows(part.len()).any(|window| window == part);
    assert!([plain, jpeg].iter().all(|image| has("out/cells/0_0/lod0.glb", image)));
    assert!(project.digest("out").keys().all(|file| !has(&format!("out/{}", file.display()), SECRET)));
}

#[test]
fn a_crowded_cell_is_refused_once_and_before_its_houses_are_compared() {
    let house =
        |index: usize| json!({ "name": index.to_string(), "position": [9, 0, 9], "wings": [{ "size": [1, 1] }] });
    Project::of(&(0..5000).map(house).collect())
        .bake()
        .exits(2)
        .complains(&["cell 0_0 has over 1024 houses", "1 error;"]);
}

#[test]
fn a_texture_that_is_too_wide_is_refused_by_its_header() {
    let project = Project::of(&json!({ "wings": [{ "size": [2, 2] }] }));
    project.copy_kit(|_| ());
    let mut png = project.read("kit/atlas.png");
    png[16..20].copy_from_slice(&20_000u32.to_be_bytes());
    let check = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&check.to_be_bytes());
    project.write("kit/atlas.png", png);
    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(2).complains(&["20000 x", "may be 16384 a side"]);
}
