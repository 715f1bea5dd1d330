//! Whatever happens to a bake, nothing is lost.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::project::Project;

type Digest = BTreeMap<PathBuf, String>;

fn town(cells: std::ops::Range<i32>, width: i32) -> Value {
    let house = |cell: i32| json!({ "name": cell.to_string(), "position": [64 * cell + 9, 0, 9], "wings": [{ "size": [width, 3] }] });
    cells.map(house).collect()
}

/// A project with two towns, `a.json` and `b.json`, and the digest that each bakes to beside a file of the user's.
/// `out` holds the first town.
fn two_towns() -> (Project, [Digest; 2]) {
    let project = Project::new();
    let digests = [("a", town(0..3, 3)), ("b", town(1..4, 4))].map(|(name, plans)| {
        project.write(&format!("{name}.json"), plans.to_string());
        project.write(&format!("{name}/cells/0_0/notes.txt"), "mine");
        project.run(&["bake", &format!("{name}.json"), "--out", name]).exits(0);
        project.digest(name)
    });
    project.write("out/cells/0_0/notes.txt", "mine");
    project.run(&["bake", "a.json"]).exits(0);
    (project, digests)
}

/// A digest without the `.housegen-` working folders.
fn without_working_folders(digest: &Digest) -> Digest {
    digest.clone().into_iter().filter(|(path, _)| !path.to_string_lossy().starts_with(".housegen-")).collect()
}

fn start(project: &Project, plans: &str) -> Child {
    project.command(&["bake", plans]).stdout(Stdio::null()).spawn().unwrap()
}

/// The number of files in a folder and under it. A bake may be changing them.
fn count_files(folder: &Path) -> usize {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.map(|path| if path.is_dir() { count_files(&path) } else { 1 }).sum()
}

#[test]
fn a_bake_that_is_killed_leaves_the_old_town_or_the_new_or_says_that_it_is_unfinished() {
    const KILLS: usize = 10;
    let (project, towns) = two_towns();
    let staged = project.path("out/.housegen-baking/staged");
    let world = project.path("out/world.json");
    let mut landed_mid_write = 0;
    for kill in 0..KILLS {
        let town = (kill + 1) % 2;
        let plans = ["a.json", "b.json"][town];
        let mut bake = start(&project, plans);
        // Each kill waits for more files to be written. The last ones wait for the renames, which start with
        // world.json.
        while count_files(&staged) <= 4 * kill && world.exists() && bake.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        bake.kill().and_then(|()| bake.wait()).unwrap();
        landed_mid_write += usize::from(count_files(&staged) > 0);
        let left = without_working_folders(&project.digest("out"));
        if !towns.iter().any(|town| without_working_folders(town) == left) {
            assert!(left.iter().all(|(path, hash)| towns.iter().any(|town| town.get(path) == Some(hash))));
            project.run(&["inspect", "out"]).exits(2).complains(&["bake again"]);
        }
        project.run(&["bake", plans]).exits(0);
        assert_eq!(project.digest("out"), towns[town]);
    }
    assert!(landed_mid_write > 0, "every bake had ended before its kill");
}

#[cfg(unix)]
#[test]
fn a_bake_that_cannot_write_leaves_the_old_town_as_it_was() {
    let (project, [old, _]) = two_towns();
    // The text files fit under this limit, and the meshes do not.
    let script = r#"trap '' XFSZ; ulimit -f 400; exec "$0" bake b.json --out "$1""#;
    for out in ["out", "fresh"] {
        let run = std::process::Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_housegen"), out])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert!(
            run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains("cannot write"),
            "{run:?}"
        );
    }
    assert_eq!(project.digest("out"), old);
    assert!(!project.path("fresh").exists());
}

#[test]
fn bakes_into_one_folder_take_turns() {
    let (project, towns) = two_towns();
    let bakes = ["b.json", "a.json", "b.json", "a.json"].map(|plans| start(&project, plans));
    assert!(bakes.map(|mut bake| bake.wait().unwrap().success()).iter().all(|&done| done));
    assert!(towns.contains(&project.digest("out")));
}

#[test]
fn other_peoples_files_are_never_replaced_and_a_refusal_changes_nothing() {
    for name in ["cells/0_0/lod0.glb", "cells/2_0/cell.json", "cells/1_0/rooms.bin/inner", "cells/1_0", "report.html"] {
        let project = Project::of(&town(0..3, 3));
        project.write(name, "mine");
        let before = project.digest("");
        project.run(&["bake", "plan.json", "--out", "."]).exits(2).complains(&["not written by this housegen"]);
        assert_eq!(project.digest(""), before, "{name}");
    }
}

#[test]
fn damaged_and_unlisted_files_of_its_own_are_mended_and_sound_ones_are_left_alone() {
    let (project, [right, _]) = two_towns();
    let modified = |name: &str| fs::metadata(project.path(name)).unwrap().modified().unwrap();
    let untouched = modified("out/cells/0_0/lod0.glb");
    project.write("out/cells/1_0/lod0.glb", "noise");
    fs::remove_file(project.path("out/cells/2_0/rooms.bin")).unwrap();
    project.run(&["bake", "a.json"]).exits(0);
    assert_eq!((project.digest("out"), modified("out/cells/0_0/lod0.glb")), (right.clone(), untouched));

    // These bakes leave another town's files, and a truncated world.json that lists none of them.
    project.copy_kit(crate::common::pare);
    project
        .run(&["bake", "a.json", "--kit", "kit", "--budget", "1000", "--allow", "budget-missed", "--compress"])
        .exits(0);
    project.write("out/world.json", &project.read("out/world.json")[..90]);
    project.run(&["bake", "a.json", "--kit", "kit", "--budget", "900", "--allow", "budget-missed"]).exits(0);
    project.write("out/world.json", "");
    project.run(&["bake", "a.json"]).exits(0);
    assert_eq!(project.digest("out"), right);
}

#[test]
fn the_binaries_of_a_cell_that_a_checkout_took_away_go_and_the_users_files_stay() {
    let (project, [_, right]) = two_towns();
    project.run(&["bake", "a.json", "--mode", "instanced", "--placements"]).exits(0);
    project.write("out/world.json", project.read("b/world.json"));
    project.write("out/textures/0123456789abcdef.png", "mine");
    project.run(&["bake", "b.json"]).exits(0);
    fs::remove_file(project.path("out/textures/0123456789abcdef.png")).unwrap();
    assert_eq!(project.digest("out"), right);
}
