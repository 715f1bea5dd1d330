//! `housegen.json`, and the project that `init` starts.

use serde_json::{Value, json};

use super::project::{Project, house};

#[test]
fn a_new_project_bakes_checks_and_commits_only_text_from_its_bake() {
    let project = Project::new();
    project.write(".gitignore", "/mine");
    project.run(&["init"]).exits(0);
    let baked = project.run(&["bake"]).exits(0);
    assert!(baked.stdout.contains("Walked into") && baked.stderr.is_empty(), "{}{}", baked.stdout, baked.stderr);
    project.run(&["bake", "--check"]).exits(0);
    project.run(&["pin", "--check"]).exits(0);
    project.write("mine", "");
    project.git(&["init"]);
    let listed = project.git(&["ls-files", "--others", "--exclude-standard"]);
    let in_out: Vec<&str> = listed.lines().filter(|name| name.starts_with("out/")).collect();
    assert!(
        in_out.contains(&"out/ground/0_0/tile.json") && in_out.iter().all(|name| name.ends_with(".json")),
        "{in_out:?}"
    );
    assert!(listed.contains(".github/workflows/") && listed.contains("kit/walls.glb") && !listed.contains("mine"));
    for (file, folder) in [("housegen.json", ""), ("plans/street.json", "plans/"), ("kit/kit.json", "kit/")] {
        assert!(project.json(&format!("{folder}{}", project.json(file)["$schema"].as_str().unwrap())).is_object());
    }

    std::fs::remove_file(project.path("plans/inn.json")).unwrap();
    let before = project.digest("");
    project.run(&["init"]).exits(2).complains(&["housegen.json is there already"]);
    assert_eq!(project.digest(""), before);
}

#[test]
fn init_writes_nothing_if_a_file_is_in_its_way() {
    for name in ["plans/inn.json", "kit", "housegen.json"] {
        let project = Project::new();
        project.write(name, "mine");
        project.run(&["init"]).exits(2).complains(&["is there already"]);
        assert_eq!(project.digest("").len(), 1);
    }
}

#[test]
fn a_project_holds_from_any_folder_under_it_and_flags_override_it() {
    let project = Project::new();
    project.write("a [b]/town/inn.json", house("inn", 9, 1).to_string());
    project.copy_kit(crate::common::pare);
    let settings = json!({
        "kit": "../kit",
        "plans": "town/*.json", "out": "baked", "mode": "Instanced", "compress": true, "budget": 9000,
        "max_boxes": 1, "allow": ["too-many-boxes", "no-path", "impassable"], "body": { "radius": 0.9 },
        "door_distances": [50, 20],
    });
    project.write("a [b]/housegen.json", settings.to_string());
    let run = |arguments: &[&str]| project.run(&[arguments, &["--project", "a [b]"]].concat());
    let world = || ["mode", "compressed", "budget"].map(|key| project.json("a [b]/baked/world.json")[key].clone());
    run(&["bake"]).exits(0).complains(&["warning[too-many-boxes]", "the project's `allow`"]);
    assert_eq!(world(), [json!("instanced"), json!(true), json!(9000)]);
    run(&["bake", "--deny", "too-many-boxes"]).exits(1);
    let plain = run(&[
        "bake",
        "--mode",
        "merged",
        "--no-compress",
        "--budget",
        "none",
        "--max-boxes",
        "none",
        "--radius",
        "0.3",
    ])
    .exits(0);
    assert_eq!((world(), plain.stderr), ([json!("merged"), json!(false), Value::Null], String::new()));
    run(&["verify"]).exits(1);
    run(&["verify", "--radius", "0.3"]).exits(0);

    let below =
        |arguments: &[&str]| project.command(arguments).current_dir(project.path("a [b]/town")).output().unwrap();
    assert!(below(&["inspect"]).status.success());
    assert_eq!(below(&["inspect", "--no-project"]).status.code(), Some(2));
}

#[test]
fn a_bad_project_is_refused_at_each_place() {
    let project = Project::new();
    project.run(&["bake"]).exits(2).complains(&["housegen init"]);
    project.write("housegen.json", "{ \"budgit\": 1,\n\"allow\": \"stand-inn\",\n\"body\": { \"radius\": 2 } }");
    let hints = ["did you mean `budget`", "housegen.json:2:", "did you mean `stand-in`", "raise `height`", "3 errors"];
    project.run(&["bake"]).exits(2).complains(&hints);
}

#[test]
fn the_distances_of_rooms_and_shadows_reach_the_index_and_the_runtime() {
    let project = Project::of(&json!({ "name": "hut", "position": [28, 0, 28], "wings": [{ "size": [2, 2] }] }));
    project.write("housegen.json", r#"{ "room_distance": 90, "shadow_distance": 100 }"#);
    project.run(&["bake", "plan.json", "--room-distance", "12"]).exits(0);
    let index = project.json("out/world.json");
    assert_eq!([&index["rooms"], &index["shadows"]], [12, 100]);
    let mut world = housegen::runtime::World::new();
    world.load(&project.read("out/cells/0_0/rooms.bin")).unwrap();
    assert_eq!([world.distances().rooms, world.distances().shadows], [12.0, 100.0]);
}
