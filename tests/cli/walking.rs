//! What every bake proves: a body can walk from open country to each room, or there is an error that says why not.

use glam::DQuat;
use housegen::runtime::{DVec3, Shape};
use serde_json::{Value, json};

use super::project::{Project, Run, items, numbers};

fn block(name: &str, [x, z]: [f64; 2], size: [i32; 2]) -> Value {
    json!({ "name": name, "position": [x, 0, z], "wings": [{ "size": size }] })
}

fn with_door(mut house: Value, square: [i32; 2], side: &str) -> Value {
    house["doors"] = json!([{ "square": square, "side": side }]);
    house
}

/// The plans of a house, `mid`, and four neighbours that wall it in, except for `gap` metres before the south one.
fn walled_in(gap: f64) -> Value {
    json!([
        block("mid", [0.0, 0.0], [2, 2]),
        with_door(block("n", [-8.0, -8.0], [10, 2]), [1, 0], "north"),
        block("s", [-8.0, 8.0 + gap], [10, 2]),
        with_door(block("w", [-8.0, -4.0], [2, 6]), [0, 1], "west"),
        with_door(block("e", [8.0, -4.0], [2, 6]), [1, 1], "east"),
    ])
}

fn ring(door_square: [i32; 2], side: &str) -> Value {
    let wings = [([0, 0], [5, 1]), ([0, 4], [5, 1]), ([0, 1], [1, 3]), ([4, 1], [1, 3])];
    let wings = wings.map(|(at, size)| json!({ "at": at, "size": size }));
    with_door(json!({ "name": "ring", "position": [0, 0, 0], "wings": wings }), door_square, side)
}

/// A project on ground that falls `fall` metres for each metre south.
fn on_slope(plans: &Value, fall: f64) -> Project {
    let project = Project::of(plans);
    let rows = [100.0, 0.0, -100.0].map(|north| [north * fall; 2]);
    project.write("hills.json", json!({ "spacing": 100, "rows": rows }).to_string());
    project.write("housegen.json", r#"{ "heightmap": "hills.json" }"#);
    project
}

/// A project whose kit has no members, and the given square size and storey height.
fn on_grid(plans: &Value, square: f64, storey: f64) -> Project {
    let project = Project::of(plans);
    project.write("kit.json", json!({ "square": square, "storey": storey, "members": [] }).to_string());
    project.write("housegen.json", r#"{ "kit": "kit.json" }"#);
    project
}

#[track_caller]
fn assert_walks(project: &Project, flags: &[&str], rooms: usize) -> Run {
    let run = project.run(&[&["bake", "plan.json", "--verify"], flags].concat()).exits(0);
    assert!(run.stdout.contains(&format!("Walked into {rooms} of {rooms} rooms")), "{}", run.stdout);
    run
}

fn has_door(project: &Project, key: &str) -> bool {
    project.world().door_by_key(key).is_some()
}

#[test]
fn a_house_that_its_neighbours_wall_in_is_an_error_and_no_path_leads_through_them() {
    let project = Project::of(&walled_in(0.0));
    let run = project.bake().exits(1).complains(&["error[no-way-in]", "of \"mid\"", "closed in by", "leave a gap of"]);
    assert_eq!(run.stderr.matches("error[").count(), 1);
    assert!(project.run(&["verify", "out"]).exits(1).complains(&["no-way-in"]).stdout.contains("32 of 34 rooms"));

    let world = project.world();
    let country = [30.0, 0.0, 30.0];
    let stand = |name| world.rooms().find(|room| room.house().name() == name).unwrap().stand();
    assert_eq!(world.find_path(country, stand("mid")), None);
    assert_eq!(world.route(country, stand("mid"), Shape::default()), None);
    assert_eq!(world.find_path([-2.0, 0.0, -2.0], country), None);
    assert!(world.find_path(country, stand("w")).is_some());
    assert!(world.route(country, stand("w"), Shape::default()).is_some());
}

#[test]
fn an_alley_is_judged_by_its_width_and_the_body() {
    Project::of(&walled_in(0.5)).bake().exits(1).complains(&["the widest way past", "the body needs 0.64 m"]);
    assert_walks(&Project::of(&walled_in(0.5)), &["--radius", "0.15"], 34);
    assert_walks(&Project::of(&walled_in(0.9)), &[], 34);
}

#[test]
fn a_doorstep_in_a_narrow_alley_has_no_side_that_stops_a_round_body() {
    let across = with_door(block("b", [0.0, 5.05], [4, 2]), [1, 1], "south");
    let project = Project::of(&json!([with_door(block("a", [0.0, 0.0], [4, 2]), [1, 1], "south"), across]));
    assert_walks(&project, &[], 8);
    let collision = project.json("out/cells/0_0/collision.json");
    let touches = |center: DVec3| {
        items(&collision["boxes"]).any(|solid| {
            let [middle, half] = ["center", "half"].map(|field| DVec3::from_slice(&numbers(&solid[field])));
            let local = DQuat::from_slice(&numbers(&solid["rotation"])).inverse() * (center - middle);
            local.distance(local.clamp(-half, half)) < 0.3
        })
    };
    // The millimetres by which a ball is lifted, at each 2 cm of its way down the alley.
    let lift = |x: f64| (0..300).find(|&lift| !touches(DVec3::new(x, 0.3 + f64::from(lift) / 1000.0, 4.55))).unwrap();
    let lifts: Vec<i32> = (50..250).map(|step| lift(f64::from(step) / 50.0)).collect();
    assert!(lifts[0] <= 1 && lifts[100] > 50, "{lifts:?}");
    assert!(lifts.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 11), "{lifts:?}");
}

#[test]
fn a_default_door_keeps_out_of_a_yard_that_a_neighbour_closes() {
    let wings = [([0, 0], [5, 1]), ([0, 1], [1, 3]), ([4, 1], [1, 3])];
    let wings = wings.map(|(at, size)| json!({ "at": at, "size": size }));
    let open = json!({ "name": "u", "position": [0, 0, 0], "wings": wings });
    let project = Project::of(&json!([open, block("lid", [0.0, 8.0], [5, 2])]));
    assert_walks(&project, &[], 15);
    assert!(has_door(&project, "u/door/0/4,2,east"));
}

#[test]
fn a_door_on_a_closed_courtyard_needs_another_on_the_street() {
    let project = Project::of(&ring([2, 0], "south"));
    project.bake().exits(1).complains(&["error[no-way-in]", "its own walls", "move the door", "plan.json:"]);
    project.run(&["verify", "out"]).exits(1).complains(&["error[no-way-in]"]);

    let mut plan = ring([2, 0], "south");
    plan["doors"].as_array_mut().unwrap().push(json!({ "square": [2, 4], "side": "south" }));
    assert_walks(&Project::of(&plan), &[], 12);
}

#[test]
fn a_body_that_is_too_broad_for_the_door_is_an_error_with_both_widths() {
    Project::of(&block("one", [0.0, 0.0], [3, 2]))
        .run(&["bake", "plan.json", "--radius", "0.5"])
        .exits(1)
        .complains(&["error[no-path]", "\"one/door/0/1,1,south\": it is 1.00 m wide", "the body is 1.00 x 1.80 m"]);
}

#[test]
fn ground_that_is_too_steep_is_an_error_with_its_slope() {
    for (fall, phrases) in
        [(-1.45, ["error[no-way-in]", "over 55 degrees"]), (1.45, ["error[no-room-for-steps]", "slopes 55 degrees"])]
    {
        let project = on_slope(&block("one", [0.0, 0.0], [3, 2]), fall);
        project.bake().exits(1).complains(&phrases);
        project.run(&["verify", "out"]).exits(1).complains(&["error[no-way-in]"]);
    }
}

#[test]
fn ground_that_only_the_runtimes_body_climbs_is_an_error() {
    let house = with_door(block("one", [0.0, 0.0], [3, 2]), [1, 1], "south");
    on_slope(&house, -1.07).bake().exits(1).complains(&["error[no-way-in]", "over 46 degrees", "44 is the most"]);
    assert_walks(&on_slope(&house, -0.95), &[], 4);
}

#[test]
fn a_steep_bank_beside_a_doorstep_is_an_error_though_the_street_is_level() {
    let project = Project::of(&with_door(block("one", [0.0, 0.0], [3, 2]), [1, 1], "south"));
    project.write("housegen.json", r#"{ "heightmap": "bank.json" }"#);
    // The door is at z = 4, and the ground falls from there to z = 4.5.
    for (fall, status) in [(0.1, 0), (-0.55, 1)] {
        let rows = Vec::from_iter((0..41).map(|row| [if row > 28 { -fall } else { 0.0 }; 41]).map(Vec::from));
        project.write("bank.json", json!({ "spacing": 0.5, "origin": [-10, -10], "rows": rows }).to_string());
        project.bake().exits(status);
    }
}

#[test]
fn a_ramp_ends_just_above_its_landing() {
    let plan = json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [4, 3], "storeys": 2 }] });
    let project = Project::of(&plan);
    project.bake().exits(0);
    let collision = project.json("out/cells/0_0/collision.json");
    let ramps =
        items(&collision["boxes"]).filter(|solid| solid["surface"] == "wood" && numbers(&solid["half"])[0] > 0.5);
    let crest = |solid: &Value| {
        let rotation = DQuat::from_slice(&numbers(&solid["rotation"]));
        let half = numbers(&solid["half"]);
        let height: f64 = DVec3::AXES.iter().zip(half).map(|(&axis, half)| (rotation * axis).y.abs() * half).sum();
        ((rotation * DVec3::Y).y < 0.9).then(|| numbers(&solid["center"])[1] + height)
    };
    // The landing is 3.2 m up. Godot's built-in physics sticks at its edge if the ramp is flush with it, or lower.
    let crests = Vec::from_iter(ramps.filter_map(crest).filter(|&crest| crest < 4.0));
    assert!(matches!(crests[..], [3.203..3.21]), "{crests:?}");
}

#[test]
fn steps_are_for_the_body_of_the_project() {
    let project = on_slope(&with_door(block("hut", [0.0, 0.0], [3, 2]), [1, 1], "south"), 0.02);
    let boxes = |flags: &[&str]| {
        assert_walks(&project, flags, 4);
        items(&project.json("out/cells/0_0/collision.json")["boxes"]).count()
    };
    assert!(boxes(&["--step", "0.25"]) > boxes(&[]));
}

#[test]
fn a_default_door_with_no_room_for_steps_moves_uphill() {
    let below = with_door(block("b", [-2.0, 5.1], [4, 2]), [0, 0], "west");
    let project = on_slope(&json!([block("a", [0.0, 0.0], [2, 2]), below]), 0.25);
    assert_walks(&project, &[], 6);
    assert!(has_door(&project, "a/door/0/1,0,north") || has_door(&project, "a/door/0/0,0,north"));
}

#[test]
fn no_leaf_traps_the_body_on_a_fine_grid() {
    let plan = json!({ "name": "g1_1", "position": [0, 0, 0], "wings": [{ "size": [9, 7], "storeys": 2 }] });
    assert_walks(&on_grid(&plan, 1.0, 3.0), &[], 64);
}

#[test]
fn every_room_of_a_furnished_house_with_thin_wings_has_a_path() {
    let wings = json!([{ "size": [11, 5] }, { "at": [-1, 2], "size": [4, 3] }, { "at": [-6, 3], "size": [7, 1] }]);
    let plan = json!({
        "name": "g15_16", "position": [-22.64, 0, 47.4], "rotation": 132.783, "wings": wings, "furnished": true,
        "cellar": true, "look": { "condition": 1 },
    });
    assert!(!assert_walks(&on_grid(&plan, 1.5, 2.6), &[], 62).stderr.contains("no-path"));
}

#[test]
fn a_stair_moves_if_the_body_cannot_pass_behind_it_and_a_drawn_one_is_an_error() {
    let wings = json!([{ "size": [4, 2], "storeys": 2 }, { "at": [1, -3], "size": [1, 3], "storeys": 2 }]);
    let project = on_grid(&json!({ "name": "a", "position": [0, 0, 0], "wings": wings }), 1.8, 3.0);
    let frozen = |flags: &[&str]| {
        project.run(&[&["bake", "plan.json", "--verify"], flags].concat()).exits(0);
        serde_json::from_str::<Value>(&project.run(&["inspect", "out", "--plan", "a"]).exits(0).stdout).unwrap()
    };
    let usual = frozen(&["--radius", "0.25"]);
    let broad = frozen(&["--radius", "0.4"]);
    assert_ne!(usual["stairs"], broad["stairs"]);
    let files = project.digest("out/cells");
    project.write("plan.json", broad.to_string());
    project.run(&["bake", "plan.json", "--radius", "0.4"]).exits(0);
    assert_eq!(project.digest("out/cells"), files, "the plan that was printed is the house that was built");

    project.write("plan.json", usual.to_string());
    project.run(&["bake", "plan.json", "--radius", "0.4"]).exits(1).complains(&["error[no-path]", "the passage"]);
}

#[test]
fn a_body_that_backs_out_of_a_small_room_to_open_its_door_comes_back() {
    let wings = json!([{ "size": [8, 8], "storeys": 3 }, { "at": [8, 0], "size": [4, 2] }]);
    let plan =
        json!({ "name": "a", "seed": 1_821_005_152, "position": [0, 0, 0], "wings": wings, "chimneys": [[6, 4]] });
    assert_walks(&on_grid(&plan, 1.25, 2.6), &[], 97);
}

#[test]
fn doors_in_a_row_stay_if_the_body_can_step_back_through_them() {
    let wings = json!([{ "size": [7, 6], "storeys": 2 }, { "at": [5, 6], "size": [1, 4], "storeys": 2 }]);
    let project = on_grid(&json!({ "name": "a", "seed": 6599, "position": [0, 0, 0], "wings": wings }), 1.5, 2.6);
    project.run(&["bake", "plan.json", "--verify"]).exits(0);
    assert!((6..=8).all(|row| has_door(&project, &format!("a/door/1/5,{row},south"))));
}

#[test]
fn no_body_falls_from_the_top_of_a_thick_wall_in_a_stair_well() {
    let wings = json!([{ "size": [4, 3], "storeys": 3 }]);
    let project = Project::of(&json!({ "name": "a", "position": [0, 0, 0], "cellar": true, "wings": wings }));
    project.copy_kit(|manifest| {
        let is_thick = |member: &&mut Value| member["kind"] == "wall" && member["base"] == json!(["cellar"]);
        for member in manifest["members"].as_array_mut().unwrap().iter_mut().filter(is_thick) {
            member["collision"][0]["min"][2] = json!(-0.5);
        }
    });
    project.run(&["bake", "plan.json", "--kit", "kit", "--verify"]).exits(0);
}

#[test]
fn a_path_up_a_flight_leaves_room_to_cut_the_corner_of_the_rail() {
    let project =
        Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [4, 3], "storeys": 2 }] }));
    project.bake().exits(0);
    let world = project.world();
    let top = world.rooms().find(|room| room.stand().y > 3.0).unwrap();
    let path = world.find_path(top.house().entrance(), top.stand()).unwrap().waypoints;
    let &[foot, head] = path.array_windows().find(|[from, to]| to.y - from.y > 2.0).unwrap();
    let along = (head - foot).abs();
    let aside = if along.x > along.z { DVec3::Z } else { DVec3::X };
    let waist = foot.lerp(head, 0.1) + DVec3::Y * 0.5;
    let beside = |reach| [aside, -aside].into_iter().filter_map(|side| world.cast_ray(waist, side, reach)).count();
    assert_eq!((beside(0.4), beside(2.0)), (0, 2));
}

#[test]
fn a_sloping_rail_starts_well_inside_its_newel() {
    let project =
        Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [4, 3], "storeys": 2 }] }));
    project.bake().exits(0);
    let collision = project.json("out/cells/0_0/collision.json");
    let vector = |list: &Value| DVec3::from_slice(&numbers(list));
    let rotation = |solid: &Value| DQuat::from_slice(&numbers(&solid["rotation"]));
    let corners = |solid: &Value| {
        let signs = (0..8).map(|bits| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
        Vec::from_iter(signs.map(|sign| vector(&solid["center"]) + rotation(solid) * (sign * vector(&solid["half"]))))
    };
    let is_tilted = |solid: &Value| (rotation(solid) * DVec3::Y).y < 0.99;
    let thin =
        || items(&collision["boxes"]).filter(|solid| solid["surface"] == "wood" && vector(&solid["half"]).x < 0.05);
    let rail = thin().find(|solid| is_tilted(solid)).unwrap();
    let newel = thin().find(|solid| !is_tilted(solid) && vector(&solid["center"]).y < 1.0).unwrap();
    // Godot's built-in physics sticks at the newel's edge if a corner of the rail is within about 0.2 m of it.
    let nearest = |edge: DVec3| corners(rail).into_iter().map(move |corner| (corner - edge).with_y(0.0).length());
    let from_rail = |edge: &DVec3| edge.distance(vector(&rail["center"]));
    let foot = corners(newel).into_iter().max_by(|a, b| from_rail(a).total_cmp(&from_rail(b))).unwrap();
    let clearance = nearest(foot).fold(f64::MAX, f64::min);
    assert!(clearance > 0.25, "{clearance}");
}

#[test]
fn a_town_that_is_planned_on_steep_hills_can_be_walked() {
    let project = Project::new();
    let height = |x: i32, z: i32| 9.0 * libm::sin(f64::from(x) / 3.0) + 5.0 * libm::cos(f64::from(z) / 2.3);
    let rows = Vec::from_iter((0..60).map(|z| Vec::from_iter((0..60).map(|x| height(x, z)))));
    project.write("hills.json", json!({ "spacing": 4, "rows": rows }).to_string());
    project.write("housegen.json", r#"{ "heightmap": "hills.json" }"#);
    project.run(&["plan", "--houses", "20", "--layout", "rows", "--out", "plan.json"]).exits(0);
    assert!(project.run(&["bake", "plan.json", "--verify"]).exits(0).stdout.contains("in 20 houses"));
}

#[test]
fn no_way_has_a_ledge() {
    let mut plan = with_door(block("hut", [0.0, 0.0], [4, 3]), [1, 2], "south");
    plan["wings"][0]["storeys"] = 2.into();
    plan["cellar"] = true.into();
    plan["doors"].as_array_mut().unwrap().push(json!({ "square": [3, 0], "side": "north" }));
    for project in [Project::of(&plan), on_slope(&plan, 0.02), on_slope(&plan, 0.3)] {
        project.bake().exits(0);
        project.run(&["verify", "out", "--step", "0.02"]).exits(0);
    }
}

#[test]
fn a_bake_raises_the_walking_errors_of_the_members_that_it_uses() {
    let project = Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [4, 3] }] }));
    project.copy_kit(|manifest| {
        let mut members = manifest["members"].as_array_mut().unwrap().iter_mut();
        members.find(|member| member["kind"] == "stair").unwrap()["model"]["turn"] = 180.into();
    });
    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(0);
    project
        .write("plan.json", r#"{ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [4, 3], "storeys": 2 }] }"#);
    // The second bake finds its cell up to date.
    for _ in 0..2 {
        project.run(&["bake", "plan.json", "--kit", "kit"]).exits(1).complains(&["error[wrong-facing]", "\"stair\""]);
    }
}
