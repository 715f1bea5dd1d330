//! Stairs that turn: where they fit, that they are walked, and that they can be frozen.

use serde_json::{Value, json};

use super::project::{Project, items};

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
