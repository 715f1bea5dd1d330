//! `verify`, `bake --verify`, and the listing of `inspect`.

use serde_json::{Value, json};

use super::project::{Project, items, repository};

fn two_storeys() -> Project {
    Project::of(&json!({ "name": "a", "position": [60, 5, 0], "wings": [{ "size": [4, 3], "storeys": 2 }] }))
}

#[test]
fn the_examples_can_be_walked() {
    let run = Project::new().run(&["bake", &repository("plans"), "--verify"]).exits(0);
    assert!(run.stdout.contains("in 28 houses") && run.stdout.contains("0 faults"), "{}", run.stdout);
}

#[test]
fn a_kit_whose_doorway_is_solid_fails_the_walk() {
    let project = two_storeys();
    project.copy_kit(|manifest| {
        for member in
            manifest["members"].as_array_mut().unwrap().iter_mut().filter(|member| member["kind"] == "passage")
        {
            member["collision"] = json!([{ "min": [-1, 0, -0.06], "max": [1, 2.8, 0] }]);
        }
    });
    project.run(&["bake", "plan.json", "--kit", "kit", "--verify"]).exits(1).complains(&[
        "error[stuck]",
        "a/room/0/",
        "its path: [",
        "error[unreached]",
    ]);
    let proof: Value = serde_json::from_str(&project.run(&["verify", "out", "--json"]).exits(1).stdout).unwrap();
    assert!(proof["reached"].as_u64().unwrap() < proof["rooms"].as_u64().unwrap());
    assert!(
        items(&proof["faults"])
            .any(|fault| fault["code"] == "stuck" && fault["places"][0]["house"] == "a" && fault["path"].is_array())
    );
}

#[test]
fn a_game_can_try_its_own_body() {
    let project = two_storeys();
    project.bake().exits(0);
    project.run(&["verify", "out", "--radius", "0.4", "--height", "2"]).exits(0);
    project.run(&["verify", "out", "--radius", "0.55"]).exits(1).complains(&["too wide"]);
    project.run(&["verify", "out", "--radius", "2"]).exits(2).complains(&["--height"]);
    project.run(&["verify", "out", "--radius", "nan"]).exits(2);
}

#[test]
fn a_damaged_sidecar_is_refused() {
    let project = two_storeys();
    project.bake().exits(0);
    project.write("out/cells/1_0/rooms.bin", &project.read("out/cells/1_0/rooms.bin")[..999]);
    for command in ["verify", "inspect"] {
        project.run(&[command, "out"]).exits(2).complains(&["rooms.bin", "cut short"]);
    }
}

#[test]
fn inspect_lists_buildings_rooms_and_portals() {
    let project = Project::of(&json!({ "name": "a", "position": [70, 0, 0], "wings": [{ "size": [1, 1] }] }));
    project.bake().exits(0);
    let listing: Value = serde_json::from_str(&project.run(&["inspect", "out", "--json"]).exits(0).stdout).unwrap();
    let room = &listing["cells"][0]["buildings"][0]["rooms"][0];
    assert_eq!(
        (&room["bounds"], &room["volume_bsp"]),
        (&json!([[70.0, 0.15, 0.0], [72.0, 3.15, 2.0]]), &json!({ "splits": 6, "leaves": 7 }))
    );
    assert!(items(&room["portals"]).any(|portal| portal["kind"] == "door" && portal["to"].is_null()));
    assert!(
        project.run(&["inspect", "out"]).exits(0).stdout.contains("door to outdoors, 1 x 2.15 m at [71.0, 1.275, 2.0]")
    );
}
