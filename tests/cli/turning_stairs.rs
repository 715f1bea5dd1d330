//! Stairs that turn: where they fit, that they are walked, and that they can be frozen.

use serde_json::{Value, json};

use super::models::{Shape, block, flight};
use super::project::{Project, items, numbers};
use super::sample_kits::bare_files;

fn tower(size: [i32; 2]) -> Value {
    json!({ "name": "tower", "position": [9, 0, 9], "cellar": true, "wings": [{ "size": size, "storeys": 3 }] })
}

#[test]
fn a_house_of_two_by_two_squares_has_storeys_and_a_cellar() {
    let project = Project::of(&tower([2, 2]));
    let run = project.run(&["bake", "plan.json", "--verify"]).exits(0);
    assert!(run.stdout.contains("Walked into 4 of 4 rooms"), "{}", run.stdout);
}

#[test]
fn stand_ins_make_one_on_any_grid() {
    for (square, storey, side) in [(1.0, 3.0, 5), (1.5, 2.6, 3), (3.0, 3.5, 2), (4.0, 5.0, 2)] {
        let mut plan = tower([side, side]);
        plan["stair_shape"] = "turning".into();
        let project = Project::of(&plan);
        project.write("kit.json", json!({ "square": square, "storey": storey, "members": [] }).to_string());
        project.run(&["bake", "plan.json", "--kit", "kit.json", "--ground", "none", "--verify"]).exits(0);
        let cell = project.json("out/cells/0_0/cell.json");
        let stair = items(&cell["houses"][0]["members"]).find(|member| member["name"].to_string().contains("stair"));
        assert!(stair.unwrap()["count"].as_u64().unwrap() >= 6, "each of three storeys has two flights or more");
    }
}

#[test]
fn a_frozen_house_keeps_its_turning_stair() {
    let mut plan = tower([4, 4]);
    plan["layout"] = "dwelling".into();
    plan["stair_shape"] = "turning".into();
    let project = Project::of(&plan);
    project.run(&["bake", "plan.json", "--out", "first"]).exits(0);
    project.write("plan.json", project.run(&["inspect", "first", "--plan"]).exits(0).stdout);
    project.bake().exits(0);
    assert_eq!(project.digest("out/cells"), project.digest("first/cells"));
}

/// A solid stair, 3 m high, whose top flight climbs toward -Z from a landing at the origin. `lower` is the flight under that.
fn turning_model(lower: Shape) -> Shape {
    let landing = block("stone", [-0.6, 0.6], [0.0, 1.5], [0.0, 1.2]);
    let under_top = block("stone", [-0.6, 0.6], [0.0, 1.5], [-1.8, 0.0]);
    lower.and(landing).and(under_top).and(flight("stone", [1.2, 1.5, 1.8], 8).moved([0.0, 1.5, 0.0]))
}

#[test]
fn a_kits_own_l_or_u_is_drafted_and_gives_every_flight_and_landing() {
    let half = || flight("stone", [1.2, 1.5, 1.8], 8);
    let beside = block("stone", [0.6, 1.8], [0.0, 1.5], [0.0, 1.2]);
    let lower_flights = [
        half().turned(1).moved([2.4, 0.0, 0.6]),
        half().turned(3).moved([-2.4, 0.0, 0.6]),
        half().turned(2).moved([1.2, 0.0, -1.8]).and(beside),
    ];
    for (quarters, lower) in (0..).zip(lower_flights) {
        let mut files = bare_files(2.0, 3.0);
        files.push(("stairs_b".into(), turning_model(lower).moved([3.0, 0.0, 1.0]).turned(quarters).gltf()));
        let project = Project::with_models(&files);
        project.init(&[]).exits(0);
        let draft = project.json("kits/kit.json");
        let drafted = items(&draft["members"]).find(|member| member["kind"] == "turning_stair").unwrap();
        let error = numbers(&drafted["flight"]).into_iter().zip([1.2, 1.5, 1.8]).map(|(has, is)| (has - is).abs());
        assert!(error.fold(0.0, f64::max) < 0.06, "{drafted}");

        // A spiral has four flights and three landings, and the tower climbs three storeys.
        let mut plan = tower([2, 2]);
        plan["stair_shape"] = "spiral".into();
        project.write("plan.json", plan.to_string());
        project.run(&["bake", "plan.json", "--kit", "kits/kit.json", "--ground", "none", "--verify"]).exits(0);
        let cell = project.json("out/cells/0_0/cell.json");
        let stairs = items(&cell["houses"][0]["members"]).filter(|member| member["name"].to_string().contains("stair"));
        let uses = Vec::from_iter(stairs.map(|member| json!([member["name"], member["count"]])));
        assert_eq!(uses, [json!(["stairs_b", 21])]);
    }
}

#[test]
fn a_turning_stair_is_measured_if_its_origin_is_on_its_landing_and_refused_if_not() {
    let project = Project::new();
    let lower = flight("stone", [1.2, 1.5, 1.8], 8).turned(1).moved([2.4, 0.0, 0.6]);
    project.write("l.gltf", turning_model(lower).gltf().to_string());
    let check = |drop: f32| {
        let member = json!({ "kind": "turning_stair", "model": { "file": "l.gltf", "offset": [0, -drop, 0] } });
        project.write("kit.json", json!({ "extends": "built-in", "members": [member] }).to_string());
        project.run(&["kit", "check", "kit.json", "--deny", "warnings"])
    };
    check(1.5).exits(0);
    check(0.7).exits(1).complains(&["has no landing at its origin"]);
}
