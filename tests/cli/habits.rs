//! `housegen.json`, `init`, `pin`, and how the commands behave in a shell.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::project::{Project, house, items};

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
        |arguments: &[&str]| housegen(&project, arguments).current_dir(project.path("a [b]/town")).output().unwrap();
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
fn pinned_plans_bake_the_same_town_and_hold_it_when_others_are_added() {
    let project = Project::new();
    let wings = r#""wings": [{ "size": [3, 2] }]"#;
    let text = format!(
        "// mine\r\n{{ \"square\": 2.5, \"houses\": [{{ {wings} }}, {{ \"rotation\": 33, \"name\": null, {wings} }}] }}"
    );
    project.write("plans/m.json", &text);
    project.run(&["bake", "plans"]).exits(0);
    let houses = || items(&project.json("out/cells/0_0/cell.json")["houses"]).cloned().collect::<Vec<_>>();
    let cells = project.digest("out/cells");
    let before = houses();

    project.run(&["pin", "plans", "--check"]).exits(1);
    assert_eq!(project.read("plans/m.json"), text.as_bytes());
    assert!(project.run(&["pin", "plans"]).exits(0).stdout.contains("6 fields of 2 houses"));
    assert!(
        project
            .read("plans/m.json")
            .starts_with(b"// mine\r\n{ \"square\": 2.5, \"houses\": [{ \"name\": \"m-0\", \"seed\": ")
    );
    project.run(&["pin", "plans", "--check"]).exits(0);
    assert!(!project.run(&["bake", "plans"]).exits(0).stderr.contains("default-"));
    assert_eq!(project.digest("out/cells"), cells);

    project.write("plans/a.json", format!("{{ {wings} }}"));
    project.run(&["bake", "plans"]).exits(0);
    let pinned_fields = |house: &Value| ["name", "position", "look"].map(|key| house[key].clone());
    assert!(before.iter().all(|old| houses().iter().any(|new| pinned_fields(new) == pinned_fields(old))));
}

#[test]
fn pinning_one_of_a_projects_plans_moves_no_other() {
    let project = Project::new();
    project.write("housegen.json", r#"{ "plans": "plans" }"#);
    for name in ["a", "b"] {
        project.write(&format!("plans/{name}.json"), r#"{ "wings": [{ "size": [2, 2] }] }"#);
    }
    project.run(&["bake"]).exits(0);
    let cells = project.digest("out/cells");
    project.run(&["pin", "plans/b.json"]).exits(0);
    project.run(&["bake"]).exits(0);
    assert_eq!(project.digest("out/cells"), cells);
}

fn housegen(project: &Project, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_housegen"));
    command.args(arguments).current_dir(project.path(""));
    command
}

#[test]
fn quiet_leaves_only_errors_and_no_color_leaves_no_escapes() {
    let project = Project::of(&json!({ "wings": [{ "size": [2, 2] }] }));
    let loud = project.bake().exits(0).complains(&["note["]);
    assert!(!loud.stderr.contains(['\r', '\u{1b}']), "a pipe gets no colour and no progress bar");
    let quiet = project.run(&["bake", "plan.json", "--verify", "--quiet"]).exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
    project.run(&["-q", "bake", "plan.json", "--deny", "default-name"]).exits(1).complains(&["error[default-name]"]);

    let is_colored = |no_color: &str| {
        let run =
            housegen(&project, &["bake", "plan.json"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        run.unwrap().stderr.contains(&0x1b)
    };
    assert_eq!([is_colored(""), is_colored("1")], [true, false]);
}

#[test]
fn a_closed_pipe_is_no_error_and_shells_get_their_completions() {
    let project = Project::of(&json!({ "wings": [{ "size": [2, 2] }] }));
    let commands: [&[&str]; 6] = [
        &["bake", "plan.json"],
        &["inspect"],
        &["diff", "out", "out"],
        &["schema"],
        &["completions", "zsh"],
        &["--help"],
    ];
    for arguments in commands {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert_eq!(
            housegen(&project, arguments).stdout(closed()).stderr(closed()).status().unwrap().code(),
            Some(0),
            "{arguments:?}"
        );
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(project.run(&["completions", shell]).exits(0).stdout.contains("level-distances"));
    }
}

#[cfg(not(feature = "bevy"))]
#[test]
fn without_its_feature_the_viewer_says_how_to_get_it() {
    Project::new().run(&["view", "out"]).exits(2).complains(&["--features bevy", "housegen preview"]);
}

#[test]
fn the_distances_of_rooms_and_shadows_reach_the_index_and_the_runtime() {
    let project =
        Project::of(&serde_json::json!({ "name": "hut", "position": [28, 0, 28], "wings": [{ "size": [2, 2] }] }));
    project.write("housegen.json", r#"{ "room_distance": 90, "shadow_distance": 100 }"#);
    project.run(&["bake", "plan.json", "--room-distance", "12"]).exits(0);
    let index = project.json("out/world.json");
    assert_eq!([&index["rooms"], &index["shadows"]], [12, 100]);
    let mut world = housegen::runtime::World::new();
    world.load(&project.read("out/cells/0_0/rooms.bin")).unwrap();
    assert_eq!([world.distances().rooms, world.distances().shadows], [12.0, 100.0]);
}
