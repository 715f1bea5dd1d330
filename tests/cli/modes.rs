//! `--mode instanced`, `--compress` and `--placements`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::project::{Project, items, numbers};

fn house(name: &str, x: f64) -> Value {
    let wings = json!([{ "size": [4, 3], "storeys": 2 }, { "at": [4, 0], "size": [2, 2], "roof": "hip" }]);
    json!({ "name": name, "seed": 5, "position": [x, 0, 20], "rotation": 25, "wings": wings })
}

fn size(project: &Project, path: &str) -> usize {
    project.read(path).len()
}

#[test]
fn every_mode_looks_the_same_by_night_and_cut_open() {
    let project = Project::of(&house("inn", 20.0));
    let pictures = |flags: &[&str]| {
        // An instance has one light for all its surface, so the modes are alike only without light.
        project.run(&[&["bake", "plan.json", "--light", "none"], flags].concat()).exits(0);
        let views = [&["--night"][..], &["--storey", "1"], &["--level", "lod2", "--night"]];
        let pictures = views.map(|view| {
            project.run(&[&["preview", "--house", "inn", "--size", "120x90"], view].concat()).exits(0);
            image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8()
        });
        (pictures, size(&project, "out/cells/0_0/lod0.glb") - size_of_textures(&project))
    };
    let (merged, plain_size) = pictures(&[]);
    assert!(project.gltf("out/cells/0_0/lod0.glb")["extensionsRequired"].is_null());
    for flags in [&["--compress"][..], &["--mode", "instanced"], &["--mode", "instanced", "--compress"]] {
        let (others, size) = pictures(flags);
        assert!(size < plain_size / 2, "{flags:?}: {size} of {plain_size} bytes");
        for (one, other) in merged.iter().zip(&others) {
            let differing = one.iter().zip(other.iter()).filter(|(one, other)| one.abs_diff(**other) > 12).count();
            assert!(differing < one.len() / 100, "{flags:?}: {differing} bytes");
        }
    }
}

fn size_of_textures(project: &Project) -> usize {
    let gltf = project.gltf("out/cells/0_0/lod0.glb");
    let views = items(&gltf["images"]).filter_map(|image| image["bufferView"].as_u64());
    views.map(|view| gltf["bufferViews"][view as usize]["byteLength"].as_u64().unwrap() as usize).sum()
}

#[test]
fn instanced_cells_share_their_members_and_leave_none_behind() {
    let project = Project::of(&house("a", 20.0));
    let bake = |jobs| project.run(&["bake", "plan.json", "--mode", "instanced", "--jobs", jobs]).exits(0);
    bake("1");
    let of_one = project.digest("out/members");
    project.write("plan.json", json!([house("a", 20.0), house("b", 84.0), house("c", 148.0)]).to_string());
    bake("1");
    assert_eq!(project.digest("out/members"), of_one);
    let all = project.digest("out");
    bake("3");
    assert_eq!(project.digest("out"), all);

    let gltf = project.gltf("out/cells/1_0/lod0.glb");
    assert_eq!(gltf["extensionsRequired"], json!(["EXT_mesh_gpu_instancing"]));
    let root = &gltf["nodes"][gltf["scenes"][0]["nodes"][0].as_u64().unwrap() as usize];
    let low = numbers(&project.json("out/world.json")["cells"][1]["bounds"]["min"]);
    assert!((numbers(&root["extras"]["bounds"]["min"])[0] + 64.0 - low[0]).abs() < 1e-3);
    let positions = items(&gltf["meshes"]).map(|mesh| &mesh["primitives"][0]["attributes"]["POSITION"]);
    let views = positions.map(|index| &gltf["accessors"][index.as_u64().unwrap() as usize]["bufferView"]);
    assert!(views.into_iter().all(|view| gltf["bufferViews"][view.as_u64().unwrap() as usize]["buffer"] != 0));

    project.run(&["bake", "plan.json", "--ground", "none"]).exits(0);
    assert!(!project.path("out/members").exists());
    assert_eq!(project.digest("out/textures").len(), 1, "only the kit's atlas is left");
}

#[test]
fn placements_list_every_member_with_its_room() {
    let project = Project::of(&house("inn", 20.0));
    project.run(&["bake", "plan.json", "--placements"]).exits(0);
    let house = &project.json("out/cells/0_0/cell.json")["houses"][0];
    let list = project.json("out/cells/0_0/placements.json");
    let mut counts = BTreeMap::<_, u64>::new();
    for placement in items(&list["placements"]) {
        *counts.entry(placement["member"].as_str().unwrap()).or_default() += 1;
        assert!(placement["house"] == "inn" && numbers(&placement["scale"]).iter().all(|&scale| scale > 0.0));
        let is_in_a_room = items(&house["rooms"]).any(|room| room["id"] == placement["room"]);
        assert!(is_in_a_room || placement["role"] == "shell", "{placement}");
    }
    let listed =
        items(&house["members"]).map(|member| (member["name"].as_str().unwrap(), member["count"].as_u64().unwrap()));
    assert_eq!(counts, listed.collect());
    for door in items(&house["doors"]) {
        let leaf = items(&list["placements"]).find(|placement| placement["key"] == door["key"]).unwrap();
        assert_eq!((&leaf["translation"], &leaf["rotation"]), (&door["hinge"], &door["rotation"]));
    }
    assert!(items(&list["placements"]).any(|placement| placement["kind"] == "slope" && placement["cuts"].is_array()));

    project.bake().exits(0);
    assert!(!project.path("out/cells/0_0/placements.json").exists());
}
