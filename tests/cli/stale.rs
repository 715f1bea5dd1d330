//! A checkout changes a baked folder's text files, and leaves the binaries of the last bake.

use std::fs;

use serde_json::{Value, json};

use super::project::{Project, house, town};

const LEVEL_GROUND: &str = r#"{ "spacing": 600, "rows": [[0, 0], [0, 0]] }"#;

/// Imitates a git checkout in which only JSON files are tracked: those in `out` are replaced by those in `branch`.
fn check_out(project: &Project, branch: &str) {
    let texts = |folder| project.digest(folder).into_keys().filter(|path| path.extension() == Some("json".as_ref()));
    for path in texts("out") {
        fs::remove_file(project.path("out").join(path)).unwrap();
    }
    for path in texts(branch) {
        let text = fs::read_to_string(project.path(branch).join(&path)).unwrap();
        project.write(&format!("out/{}", path.display()), text.replace('\n', "\r\n"));
    }
}

/// A project with `first` baked into `out`, and `other` baked into the folder `other` and left in `plan.json`.
fn two_branches(first: &Value, flags: &[&str], other: &Value) -> Project {
    let project = Project::of(first);
    project.write("ground.json", LEVEL_GROUND);
    project.run(&[&["bake", "plan.json"], flags].concat()).exits(0);
    project.write("plan.json", other.to_string());
    project.run(&["bake", "plan.json", "--out", "other"]).exits(0);
    project
}

#[test]
fn no_reader_takes_a_file_of_another_bake() {
    let project = two_branches(&house("inn", 9, 2), &[], &house("inn", 9, 1));
    let small = ["--size", "64x64"];
    let map = ["preview", "out", "--view", "map", "--size", "400x300"];
    let readers: [(&str, &[&str]); 7] = [
        ("rooms.bin", &["verify", "out"]),
        ("rooms.bin", &["inspect", "out"]),
        ("rooms.bin", &["inspect", "out", "--at", "10,1,10"]),
        ("rooms.bin", &["preview", "out", small[0], small[1]]),
        ("lod0.glb", &["preview", "out", small[0], small[1]]),
        ("plans.json", &["inspect", "out", "--plan"]),
        ("cell.json", &map),
    ];
    for (file, command) in readers {
        let name = format!("out/cells/0_0/{file}");
        let original = project.read(&name);
        project.write(&name, project.read(&format!("other/cells/0_0/{file}")));
        project.run(command).exits(2).complains(&[file, "not the file that world.json lists", "bake again"]);
        project.write(&name, original);
    }
    check_out(&project, "other");
    project.run(&["verify", "out"]).exits(2).complains(&["rooms.bin"]);
    // A text file that differs only in its line ends still counts as the listed file.
    project.run(&["inspect", "out", "--plan"]).exits(0);
    project.run(&map).exits(0);
}

#[test]
fn a_reader_asks_for_a_bake_where_a_clone_has_no_binaries() {
    let project = Project::of(&house("inn", 9, 1));
    project.bake().exits(0);
    fs::remove_file(project.path("out/cells/0_0/rooms.bin")).unwrap();
    for command in ["verify", "inspect", "preview"] {
        project.run(&[command, "out"]).exits(2).complains(&["rooms.bin", "bake again"]);
    }
}

#[test]
fn a_preview_refuses_a_shared_file_of_another_bake() {
    let project = Project::of(&house("inn", 9, 1));
    project.run(&["bake", "plan.json", "--mode", "instanced"]).exits(0);
    let texture = project.digest("out/textures").into_keys().next().unwrap();
    image::RgbImage::new(4, 4).save(project.path("out/textures").join(texture)).unwrap();
    project.run(&["preview", "out"]).exits(2).complains(&["textures", "not the file that world.json lists"]);
}

#[test]
fn a_bake_removes_its_own_strays_and_no_file_of_the_users() {
    let flags = ["--heightmap", "ground.json", "--mode", "instanced", "--budget", "3000", "--allow", "budget-missed"];
    let project = two_branches(&town(), &flags, &house("inn", 9, 2));
    let atlas = project.digest("out/textures").into_keys().find(|name| name.to_string_lossy().starts_with("painted-"));
    let atlas = project.read(&format!("out/textures/{}", atlas.unwrap().display()));
    let users = [
        ("terrain-old.bin", project.read("out/terrain.bin")),
        ("textures/painted-lod1-mine.png", atlas),
        ("cells/1_0/lod0 copy.glb", project.read("out/cells/1_0/lod0.glb")),
        ("cells/7_7/rooms.bin", "mine".into()),
        ("shard.json", "{}".into()),
    ];
    check_out(&project, "other");
    for (name, bytes) in &users {
        for folder in ["out", "other"] {
            project.write(&format!("{folder}/{name}"), bytes);
        }
    }
    project.write("out/cells/0_0/.lod0.glb.housegen-77", "half a file");
    let stdout = project.run(&["bake", "plan.json", "--clean"]).exits(0).stdout;
    assert!(stdout.contains("Removed 2 houses (hut, mill) and 2 cells (1_0, 2_0)\n"), "{stdout}");
    assert_eq!(project.digest("out"), project.digest("other"));

    project.write("out/terrain.bin", "mine");
    project.bake().exits(0);
    assert_eq!(project.read("out/terrain.bin"), b"mine");
}

#[test]
fn an_exact_check_notices_each_file_that_is_not_as_listed() {
    let project = Project::of(&house("inn", 9, 1));
    project.write("ground.json", LEVEL_GROUND);
    let bake = ["bake", "plan.json", "--heightmap", "ground.json"];
    let check = |flags: &[&str]| project.run(&[&bake[..], &["--check"], flags].concat());
    project.run(&bake).exits(0);
    project.run(&[&bake[..], &["--out", "sound"]].concat()).exits(0);
    check(&["--exact"]).exits(0);
    for name in ["cells/0_0/lod0.glb", "cells/0_0/rooms.bin", "cells/0_0/plans.json", "terrain.bin"] {
        let name = format!("out/{name}");
        let sound = project.read(&name);
        project.write(&name, "");
        assert!(check(&["--exact"]).exits(1).stdout.contains(&name));
        assert!(project.run(&["diff", "sound", "out", "--exact"]).exits(1).stdout.contains(&name));
        project.run(&["diff", "sound", "out"]).exits(0);
        project.write(&name, sound);
    }
    project.write("out/cells/5_5/rooms.bin", project.read("out/cells/0_0/rooms.bin"));
    assert!(check(&["--exact"]).exits(1).stdout.contains("out/cells/5_5/rooms.bin"));
    check(&[]).exits(0);
}

#[test]
fn a_bake_names_the_houses_that_went_and_none_that_only_moved() {
    let project = Project::of(&town());
    let bake = |plans: Value| {
        project.write("plan.json", plans.to_string());
        project.run(&["bake", "plan.json", "--ground", "none"]).exits(0).stdout
    };
    assert!(!bake(town()).contains("Removed"));
    let [inn, shed, mill] = [0, 1, 2].map(|index| town()[index].clone());
    let stdout = bake(json!([inn, shed, mill]));
    assert!(stdout.contains("Removed 1 house (hut) and 1 cell (2_0)\nKept 2 cells up to date\n"), "{stdout}");
    let stdout = bake(json!([inn, mill]));
    assert!(stdout.contains("Removed 1 house (shed)\nRebaked 1 cell (0_0)"), "{stdout}");
    let stdout = bake(json!([inn, house("mill", 300, 3)]));
    assert!(stdout.contains("Removed 1 cell (1_0)\n"), "{stdout}");
}
