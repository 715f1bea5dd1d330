//! What a bake writes, and what `inspect` reads back.

use serde_json::{Value, json};

use super::project::{Project, items, numbers, repository};

fn house(name: &str, x: f64) -> Value {
    json!({ "name": name, "position": [x, 0, 10], "wings": [{ "size": [4, 3], "storeys": 2 }] })
}

#[test]
fn the_examples_bake_together_with_no_fault_and_true_hashes() {
    let project = Project::new();
    let run = project.run(&["bake", &repository("plans")]).exits(0);
    assert!(run.stdout.contains("28 houses") && run.stderr.is_empty(), "{}{}", run.stdout, run.stderr);
    assert_eq!(project.json("out/faults.json"), json!({ "format": 1, "faults": [] }));
    let world = project.json("out/world.json");
    let digest = project.digest("out");
    assert_eq!(world["levels"], json!({ "lod0": 64, "lod1": 180, "lod2": 320 }));
    // The six other files are the index, the faults, the report, the cache's two and its `.gitignore`.
    let textures = project.digest("out/textures").len();
    assert_eq!(digest.len(), 6 + textures + 9 * items(&world["cells"]).len() + 7 * items(&world["ground"]).len());
    for list in ["cells", "ground"] {
        for entry in items(&world[list]) {
            for (file, hash) in entry["files"].as_object().unwrap() {
                let path = format!("{list}/{}/{file}", entry["name"].as_str().unwrap());
                assert_eq!(digest[std::path::Path::new(&path)], *hash);
            }
        }
    }
}

#[test]
fn bakes_are_identical_whatever_the_jobs_and_the_order_of_files() {
    let project = Project::new();
    project.write(
        "plans/a.json",
        json!([house("zed", 10.0), house("far", 100.0), { "wings": [{ "size": [2, 2] }] }]).to_string(),
    );
    project.write(
        "plans/more/b.json",
        json!({ "houses": [house("amy", 18.0), { "wings": [{ "size": [3, 2] }] }] }).to_string(),
    );
    project.run(&["bake", "plans/a.json", "plans/more/b.json", "--jobs", "1", "--out", "one"]).exits(0);
    project
        .run(&["bake", "plans/more/b.json", "./plans/a.json", "plans/a.json", "--jobs", "5", "--out", "two"])
        .exits(0);
    project.run(&["bake", "plans", "--out", "folder"]).exits(0);
    project.run(&["bake", "plans/**/*.json", "--out", "glob"]).exits(0);
    for other in ["two", "folder", "glob"] {
        assert_eq!(project.digest("one"), project.digest(other), "{other}");
    }
}

#[test]
fn editing_one_plan_changes_no_other_house() {
    let project = Project::of(&json!([house("a", 10.0), house("b", 30.0)]));
    project.bake().exits(0);
    let before = project.json("out/cells/0_0/cell.json");
    let mut edited = house("b", 30.0);
    edited["wings"][0]["size"] = json!([5, 6]);
    project.write("plan.json", json!([edited, house("a", 10.0)]).to_string());
    project.bake().exits(0);
    let after = project.json("out/cells/0_0/cell.json");
    assert_eq!(before["houses"][0], after["houses"][0]);
    assert_ne!(before["houses"][1], after["houses"][1]);
}

#[test]
fn inspect_finds_each_room_of_a_turned_house_that_overhangs_its_cell() {
    let wings = json!([{ "size": [6, 2], "storeys": 2 }]);
    let project = Project::of(
        &json!({ "name": "a", "position": [-68, 7.5, -3], "rotation": -27.5, "cellar": true, "wings": wings }),
    );
    project.bake().exits(0);
    let cell = project.json("out/cells/-1_0/cell.json");
    let at = |point: &[f64]| {
        let run = project
            .run(&["inspect", "out", &format!("--at={},{},{}", point[0], point[1], point[2]), "--json"])
            .exits(0);
        serde_json::from_str::<Value>(&run.stdout).unwrap()
    };
    let in_world = |point: &Value| -> Vec<f64> {
        numbers(point).iter().zip(numbers(&cell["origin"])).map(|(a, b)| a + b).collect()
    };
    for room in items(&cell["houses"][0]["rooms"]) {
        assert_eq!(at(&in_world(&room["stand"])), json!({ "house": "a", "room": room["id"] }));
    }
    assert_eq!(at(&in_world(&cell["houses"][0]["entrance"])), json!({ "house": null, "room": null }));
    assert!(project.run(&["inspect", "out"]).exits(0).stdout.contains("\"a\""));
    project.run(&["inspect", "nowhere"]).exits(2).complains(&["not a baked folder"]);
}

#[test]
fn names_and_extras_reach_the_output_as_they_were_written() {
    let name = "<script>\"木\" & ../x-col";
    let extras = json!({ "z": [1.5, null, { "a": 18_446_744_073_709_551_615u64 }], "a": "<b>" });
    let socket = json!({ "kind": "sign", "square": [0, 0], "side": "west", "extras": [7] });
    let project =
        Project::of(&json!({ "name": name, "extras": extras, "sockets": [socket], "wings": [{ "size": [2, 2] }] }));
    project.bake().exits(0);
    let house = &project.json("out/cells/0_0/cell.json")["houses"][0];
    assert_eq!((&house["name"], house["extras"].to_string()), (&json!(name), extras.to_string()));
    assert!(items(&house["sockets"]).any(|socket| socket["extras"] == json!([7])));
    let report = project.text("out/report.html");
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script"));
}

#[test]
fn each_leaf_is_a_node_on_its_hinge_and_shares_its_mesh() {
    let project = Project::of(&json!([house("a", 10.0), house("b", 30.0), house("c", 50.0)]));
    project.bake().exits(0);
    let cell = project.json("out/cells/0_0/cell.json");
    let gltf = project.gltf("out/cells/0_0/lod0.glb");
    let doors: Vec<&Value> = items(&cell["houses"]).flat_map(|house| items(&house["doors"])).collect();
    for door in &doors {
        let node = items(&gltf["nodes"]).find(|node| node["name"] == door["key"]).unwrap();
        assert!(numbers(&node["translation"]).iter().zip(numbers(&door["hinge"])).all(|(a, b)| (a - b).abs() < 1e-3));
        assert!(door["width"].as_f64() >= Some(0.9) && door["swing"].as_f64().unwrap().abs() == 90.0);
        for primitive in items(&gltf["meshes"][node["mesh"].as_u64().unwrap() as usize]["primitives"]) {
            let glow = &gltf["materials"][primitive["material"].as_u64().unwrap() as usize]["emissiveFactor"];
            assert_eq!(numbers(glow), [0.0; 3]);
        }
    }
    assert!(items(&gltf["meshes"]).len() < doors.len() && gltf.get("extensionsRequired").is_none());
    assert_eq!(items(&project.json("out/cells/0_0/collision.json")["doors"]).len(), doors.len());
}

#[test]
fn houses_without_a_position_get_free_lots_and_a_note() {
    let mut plans: Vec<Value> =
        (0..30).map(|i| json!({ "rotation": i * 20, "wings": [{ "size": [2 + i % 3, 2] }] })).collect();
    plans.push(house("placed", 6.0));
    let project = Project::of(&plans.into());
    project.bake().exits(0);
    let notes = project.json("out/faults.json");
    let counts: Vec<_> =
        items(&notes["faults"]).map(|note| json!([note["code"], note["severity"], note["count"]])).collect();
    assert_eq!(counts, [json!(["default-name", "note", 30]), json!(["default-position", "note", 30])]);
}

#[test]
fn positions_scale_with_the_grid_that_they_were_spaced_for() {
    let project = Project::of(
        &json!({ "square": 4, "houses": [{ "name": "a", "position": [20, 3, 40], "wings": [{ "size": [1, 1] }] }] }),
    );
    project.bake().exits(0).complains(&["scaled-positions"]);
    assert_eq!(project.json("out/cells/0_0/cell.json")["houses"][0]["position"], json!([10, 3, 20]));
}

#[test]
fn a_rebake_removes_its_own_stale_cells_and_nothing_else() {
    let project = Project::of(&json!([house("a", 10.0), house("b", 100.0), house("c", 150.0)]));
    project.bake().exits(0);
    project.write("out/cells/2_0/notes.txt", "mine");
    project.write("plan.json", house("a", 10.0).to_string());
    project.bake().exits(0);
    assert!(!project.path("out/cells/1_0").exists());
    assert_eq!(project.digest("out/cells/2_0").len(), 1);

    project.write("game/world.json", "{ \"gravity\": 9.8 }");
    project.run(&["bake", "plan.json", "--out", "game"]).exits(2).complains(&["not written by this housegen"]);
    assert_eq!(project.digest("game").len(), 1);
}

#[test]
fn baking_into_the_plans_folder_works_twice_and_spares_the_users_files() {
    let project = Project::of(&house("a", 10.0));
    project.write("report.html", "mine");
    project.run(&["bake", ".", "--out", "."]).exits(2).complains(&["report.html"]);
    assert_eq!(project.digest(".").len(), 2);
    std::fs::remove_file(project.path("report.html")).unwrap();
    project.run(&["bake", ".", "--out", "."]).exits(0);
    project.run(&["bake", ".", "--out", "."]).exits(0);
}

#[test]
fn a_socket_under_a_lower_roof_is_left_empty_with_a_warning() {
    let wings = json!([{ "size": [3, 5], "storeys": 2 }, { "at": [3, 0], "size": [6, 5] }]);
    let sockets = json!([{ "kind": "lamp", "square": [2, 2], "side": "east", "storey": 1 }]);
    let project = Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": wings, "sockets": sockets }));
    project.bake().exits(0).complains(&["blind-socket"]);
    assert!(items(&project.json("out/cells/0_0/cell.json")["houses"][0]["lamps"]).all(|lamp| lamp["kind"] != "lamp"));
}
