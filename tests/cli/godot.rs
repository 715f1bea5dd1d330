//! `housegen godot`. `engines/godot/tests/run` plays what it writes.

use std::fs;

use serde_json::json;

use super::project::{Project, items, town};

const TOWN_SCRIPT: &str = "game/addons/housegen/town.gd";
const RECORD: &str = "game/addons/housegen/.installed.json";
const SETTINGS: &str = "; Mine\r\nconfig_version=5\r\n";

/// A Godot project of the user's own, with the addon installed.
fn installed() -> Project {
    let project = Project::of(&town());
    project.write("game/project.godot", SETTINGS);
    project.run(&["godot", "game"]).exits(0);
    project
}

/// Makes a file of the addon look as if an older version had installed it with this text.
fn install_older(project: &Project, name: &str, contents: &str) {
    let mut record = project.json(RECORD);
    record[name] = json!(blake3::hash(contents.as_bytes()).to_string());
    project.write(RECORD, record.to_string());
    project.write(&format!("game/addons/housegen/{name}"), contents);
}

#[test]
fn a_new_folder_gets_a_baked_town_that_its_own_project_bakes_again_the_same() {
    let project = Project::new();
    project.run(&["godot", "game"]).exits(0);
    assert!(project.path("game/town/.gdignore").exists() && project.path("game/.gitignore").exists());
    assert!(project.text("game/main.tscn").contains("folder = \"res://town\""));
    project.run(&["bake", "--project", "game", "--check", "--exact"]).exits(0);
    let before = project.digest("game");
    assert!(project.run(&["godot", "game/project.godot"]).exits(0).stdout.contains("up to date"));
    assert_eq!(project.digest("game"), before);
}

#[test]
fn a_folder_with_a_bake_or_a_project_plays_that_and_no_file_of_the_user_is_replaced() {
    let project = Project::of(&town());
    project.write("housegen.json", r#"{ "plans": ["plan.json"], "out": "my 'town" }"#);
    project.write(".gitignore", "mine");
    project.write("player.gd", "mine");
    let before = project.digest("");
    project.run(&["godot"]).exits(2).complains(&["player.gd", "nothing was written"]);
    assert_eq!(project.digest(""), before);

    fs::remove_file(project.path("player.gd")).unwrap();
    assert!(project.run(&["godot"]).exits(0).stdout.contains("Baked 4 houses"));
    assert!(project.text("main.tscn").contains("folder = \"res://my 'town\""));
    assert!(project.read(".gitignore") == b"mine" && !project.path("plans").exists());

    project.run(&["bake", "--out", "other/baked"]).exits(0);
    assert!(!project.run(&["godot", "other"]).exits(0).stdout.contains("Baked"));
    assert!(project.text("other/main.tscn").contains("folder = \"res://baked\""));
}

#[test]
fn an_existing_project_gets_only_the_addon_and_its_bakes_are_kept_from_the_editor() {
    let project = installed();
    let settings = project.text("game/project.godot");
    assert!(settings.starts_with(SETTINGS) && settings.contains("addons/housegen/plugin.cfg"), "{settings}");
    assert!(project.digest("game").keys().all(|path| path.starts_with("addons") || path.ends_with("project.godot")));

    // A user who turns the plugin off is not overruled.
    project.write("game/project.godot", SETTINGS);
    project.run(&["godot", "game"]).exits(0);
    assert_eq!(project.text("game/project.godot"), SETTINGS);

    for (out, is_in_game) in [("game/maps/town", true), ("out", false)] {
        project.run(&["bake", "plan.json", "--out", out]).exits(0);
        assert_eq!(project.path(out).join(".gdignore").exists(), is_in_game);
    }
    fs::rename(project.path("out"), project.path("game/maps/older")).unwrap();
    project.run(&["godot", "game"]).exits(0);
    assert!(project.path("game/maps/older/.gdignore").exists());
}

#[test]
fn an_update_replaces_what_was_installed_and_never_an_edit() {
    let project = installed();
    let fresh = project.digest("game");
    install_older(&project, "town.gd", "old\n");
    install_older(&project, "gone.gd", "old\n");
    project.write("game/addons/housegen/gone.gd.uid", "uid://b");

    project.write(TOWN_SCRIPT, "old\nmine\n");
    let before = project.digest("game");
    project.run(&["godot", "game"]).exits(2).complains(&["town.gd", "nothing was written"]);
    assert_eq!(project.digest("game"), before);

    // Git on Windows changes the line ends, and that is no edit.
    project.write(TOWN_SCRIPT, "old\r\n");
    assert!(project.run(&["godot", "game"]).exits(0).stdout.contains("Updated 2 files"));
    assert_eq!(project.digest("game"), fresh);

    project.write(TOWN_SCRIPT, "mine");
    assert!(project.run(&["godot", "game"]).exits(0).stdout.contains("Kept your edits to addons/housegen/town.gd"));
    assert_eq!(project.read(TOWN_SCRIPT), b"mine");
}

#[test]
fn a_bake_tells_an_engine_its_lights_its_surfaces_and_its_checksums() {
    let project = Project::of(&town());
    project.bake().exits(0);
    let world = project.json("out/world.json");
    assert_eq!(world["lit_pane"], json!([4.6, 1.75, 0.3]));
    for folder in ["cells", "ground"] {
        let entry = &world[folder][0];
        let file = project.read(&format!("out/{folder}/{}/lod0.glb", entry["name"].as_str().unwrap()));
        assert_eq!(entry["crc32"]["lod0.glb"], crc32fast::hash(&file));
    }
    let cell = project.json("out/cells/0_0/cell.json");
    for lamp in items(&cell["houses"][0]["lamps"]) {
        let expected = if lamp["room"].is_null() { json!([8, 1.5]) } else { json!([4, 1.7]) };
        assert_eq!(json!([lamp["range"], lamp["power"]]), expected);
    }

    // In the built-in kit, grass and earth each have a material of their own.
    let gltf = project.gltf("out/ground/0_0/lod0.glb");
    let index = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
    let runs = items(&gltf["meshes"][0]["primitives"]).map(|primitive| {
        let triangles = index(&gltf["accessors"][index(&primitive["indices"])]["count"]) / 3;
        json!({ "surface": gltf["materials"][index(&primitive["material"])]["name"], "triangles": triangles })
    });
    assert_eq!(project.json("out/ground/0_0/tile.json")["surfaces"], json!(Vec::from_iter(runs)));
}

#[test]
fn a_project_whose_plans_are_bad_is_started_and_is_told_to_bake() {
    let project = Project::new();
    project.write("game/housegen.json", r#"{ "plans": ["plan.json"] }"#);
    project.write("game/plan.json", r#"{ "wings": 3 }"#);
    let stderr = project.run(&["godot", "game"]).exits(1).stderr;
    assert!(stderr.contains("run `housegen bake`") && !stderr.contains("nothing was written"), "{stderr}");
    assert!(project.path("game/project.godot").exists());
}
