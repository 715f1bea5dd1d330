//! Attics, jetties, tall rooms, arches, porches and terraces, as a designer meets them.

use housegen::runtime::{Shape, World};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::project::{Project, items, numbers, repository};
use crate::common::buildings;

fn house(wings: Value) -> Value {
    json!({ "name": "house", "position": [10, 0, 10], "layout": "programme", "wings": wings })
}

/// Bakes and verifies one house, and returns its entry in `cell.json` with the world that it is in.
fn baked(plan: &Value) -> (Value, World) {
    let project = Project::of(plan);
    project.run(&["bake", "plan.json", "--verify", "--deny", "warnings"]).exits(0);
    let mut world = World::new();
    world.load(&project.read("out/cells/0_0/rooms.bin")).unwrap();
    (project.json("out/cells/0_0/cell.json")["houses"][0].take(), world)
}

/// The area inside rings of points, in square metres.
fn area(rings: &Value) -> f64 {
    let of_ring = |ring: &Value| {
        let points = Vec::from_iter(items(ring).map(numbers));
        points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
    };
    items(rings).map(of_ring).sum::<f64>().abs()
}

#[test]
fn the_six_buildings_are_walked_with_no_warning_and_have_what_makes_them_themselves() {
    let wanted = [
        ("coaching-inn", &["inn", "gallery", "balcony", "bedroom"][..]),
        ("town-house", &["living", "kitchen", "bedroom"]),
        ("tower", &["guardroom", "terrace"]),
        ("church", &["nave", "vestry", "porch"]),
        ("flats", &["living", "kitchen", "bedroom"]),
        ("shop", &["shop", "porch", "balcony"]),
    ];
    let project = Project::new();
    for (name, kinds) in wanted {
        project
            .run(&["bake", &repository(&format!("plans/{name}.json")), "--out", name, "--verify", "--deny", "warnings"])
            .exits(0);
        let plan = project.run(&["inspect", name, "--plan"]).exits(0).stdout;
        for kind in kinds {
            assert!(plan.contains(&format!("\"{kind}\"")), "{name} has no {kind}:\n{plan}");
        }
    }
}

#[test]
fn a_jetty_and_an_attic_are_floor_to_stand_on() {
    let (entry, world) =
        baked(&house(json!([{ "size": [4, 4], "storeys": 2, "jetty": true, "attic": true, "ridge": "x" }])));
    assert_eq!(
        [&entry["footprint"], &entry["cover"]].map(|outline| format!("{:.2}", area(outline))),
        ["64.00", "67.60"]
    );
    let storey_at = |point: [f64; 3]| world.room_at(point).map(|room| room.storey());
    assert_eq!([storey_at([14.0, 1.0, 18.2]), storey_at([14.0, 4.0, 18.2])], [None, Some(1)]);
    // The attic is high under its ridge, and low at its eaves.
    assert_eq!([storey_at([14.0, 8.8, 14.0]), storey_at([10.5, 8.8, 10.1])], [Some(2), None]);
}

#[test]
fn the_widest_house_can_have_a_jetty() {
    let project = Project::of(&house(json!([{ "size": [128, 2], "storeys": 2, "jetty": true }])));
    project.run(&["bake", "plan.json", "--ground", "none"]).exits(0);
    let cell = items(&project.json("out/world.json")["cells"]).next().unwrap()["name"].as_str().unwrap().to_owned();
    let entry = &project.json(&format!("out/cells/{cell}/cell.json"))["houses"][0];
    assert_eq!(format!("{:.1}", area(&entry["cover"])), "1139.2");
}

#[test]
fn a_tall_room_reaches_its_ridge_and_a_gallery_looks_into_it() {
    let mut plan = house(json!([{ "size": [6, 4], "storeys": 2, "tall": true }]));
    plan["floors"] = json!({ "storey": 1, "rooms": vec!["gg...."; 4], "kinds": { "g": "gallery" } });
    let (_, world) = baked(&plan);
    let hall = world.room_at([19.0, 1.0, 14.0]).unwrap();
    assert_eq!(world.room_at([19.0, 9.0, 14.0]), Some(hall));
    let gallery = world.room_at([12.0, 4.0, 14.0]).unwrap();
    assert!(gallery.kind() == "gallery" && !gallery.is_open());
    assert!(gallery.portals().any(|portal| portal.is_open_side && portal.to == hall.location()));
    let route = world.route(gallery.stand(), hall.stand(), Shape::default()).unwrap();
    assert!(route.legs.iter().all(|leg| leg.portal.is_way()), "{route:?}");
}

#[test]
fn a_porch_and_its_balcony_are_open_rooms_outside_the_footprint() {
    let porch = json!({ "at": [1, 4], "size": [2, 1], "sides": "open", "roof": "terrace" });
    let (entry, world) = baked(&house(json!([{ "size": [4, 4], "storeys": 2 }, porch])));
    assert_eq!([area(&entry["footprint"]), area(&entry["cover"])], [64.0, 72.0]);
    let listed = Vec::from_iter(items(&entry["rooms"]).filter(|room| room["open"] == true).map(|room| &room["kind"]));
    let loaded = Vec::from_iter(world.rooms().filter(|room| room.is_open()).map(|room| room.kind()));
    assert_eq!(listed, ["porch", "balcony"]);
    assert_eq!(loaded, ["porch", "balcony"]);
}

#[test]
fn a_street_passes_under_an_arch_and_each_side_has_a_door() {
    let wings =
        json!([{ "size": [3, 3] }, { "at": [6, 0], "size": [3, 3] }, { "size": [9, 3], "lowest": 1, "storeys": 2 }]);
    let street = json!({ "points": [[19, 0], [19, 30]], "width": 4 });
    let (entry, world) = baked(&json!({ "houses": [house(wings)], "streets": [street] }));
    assert_eq!(items(&entry["doors"]).filter(|door| door["kind"] == "street").count(), 2);
    assert!(world.room_at([19.0, 1.0, 13.0]).is_none() && world.room_at([19.0, 4.0, 13.0]).is_some());
    assert!(world.cast_sphere([19.0, 1.5, 5.0], [0.0, 0.0, 1.0], 20.0, 1.0).is_none());
}

#[test]
fn no_body_steps_from_a_turning_stair_onto_the_furniture_beside_it() {
    let mut plan = house(json!([{ "size": [4, 2], "storeys": 2 }]));
    plan["seed"] = 12308980.into();
    plan["doors"] = json!([{ "square": [0, 0], "side": "west" }]);
    plan["chimneys"] = json!([[3, 0]]);
    plan["look"] = json!({ "condition": 1 });
    let (entry, _) = baked(&plan);
    assert_eq!(items(&entry["rooms"]).count(), 3);
}

#[test]
fn a_spiral_rises_through_a_tall_tower_to_its_top() {
    let mut plan = house(json!([{ "size": [3, 3], "storeys": 3, "tall": true, "roof": "terrace" }]));
    plan["stair_shape"] = "spiral".into();
    let (entry, _) = baked(&plan);
    assert!(items(&entry["rooms"]).any(|room| room["kind"] == "terrace" && room["storey"] == 3));
}

#[test]
fn a_shop_has_a_shopfront_and_a_double_door_has_two_leaves() {
    let mut plan = house(json!([{ "size": [6, 4], "storeys": 2 }]));
    plan["use"] = "shop".into();
    plan["doors"] = json!({ "square": [2, 3], "side": "south", "double": true });
    let (entry, _) = baked(&plan);
    for part in ["shopfront", "awning", "gate"] {
        assert!(items(&entry["members"]).any(|member| member["name"].as_str().unwrap().contains(part)), "no {part}");
    }
    let leaves =
        Vec::from_iter(items(&entry["doors"]).filter(|door| door["kind"] == "street").map(|door| &door["key"]));
    assert_eq!(leaves, ["house/door/0/2,3,south", "house/door/0/3,3,south"]);
}

#[test]
fn wings_that_cannot_be_built_are_told_why() {
    let main = json!({ "size": [4, 4], "storeys": 2 });
    let cases = [
        (json!([{ "size": [4, 4], "roof": "flat", "attic": true }]), "no space under it for an attic"),
        (json!([{ "size": [4, 4], "tall": true, "attic": true }]), "a tall room is open to its roof"),
        (json!([{ "size": [4, 4], "jetty": true }]), "no upper storey to overhang"),
        (json!([{ "size": [4, 4], "roof": "terrace", "pitch": 30 }]), "a terrace roof has no pitch"),
        (json!([{ "size": [4, 4], "lowest": 1, "storeys": 2 }]), "no wing stands on the ground"),
        (
            json!([main, { "at": [4, 0], "size": [2, 2], "lowest": 2, "storeys": 2 }]),
            "starts at storey 2, and ends under it",
        ),
        (
            json!([{ "size": [4, 4] }, { "size": [4, 4], "lowest": 2, "storeys": 3 }]),
            "with storey 1 empty between them",
        ),
        (
            json!([{ "size": [4, 4], "storeys": 2, "jetty": "east" }, { "at": [4, 0], "size": [2, 2], "storeys": 2 }]),
            "runs into another wing",
        ),
        (
            json!([main, { "at": [4, 0], "size": [2, 2], "lowest": 2, "storeys": 3 }]),
            "they must have a floor under them",
        ),
    ];
    for (wings, why) in cases {
        Project::of(&house(wings)).bake().exits(2).complains(&[why]);
    }
}

#[test]
fn drawings_and_doors_that_cannot_be_built_are_told_why() {
    let cases = [
        (
            "floors",
            json!([{ "storey": 1, "rooms": [".....", ".....", "bb...", "bb..."], "kinds": { "b": "balcony" } }]),
            "the balcony on square [0, 2] is indoors",
        ),
        ("doors", json!([{ "square": [4, 3], "side": "south", "double": true }]), "the second leaf of this door"),
    ];
    for (field, value, why) in cases {
        let mut plan = house(json!([{ "size": [5, 4], "storeys": 2 }]));
        plan[field] = value;
        Project::of(&plan).bake().exits(2).complains(&[why]);
    }
}

#[test]
fn a_dormer_beside_the_roof_of_another_wing_keeps_its_window_and_freezes() {
    let project = Project::of(&house(
        json!([{ "size": [5, 4], "attic": true }, { "at": [0, -3], "size": [3, 3], "attic": true }]),
    ));
    project.run(&["bake", "plan.json", "--out", "first"]).exits(0);
    project.write("plan.json", project.run(&["inspect", "first", "--plan"]).exits(0).stdout);
    project.run(&["bake", "plan.json", "--deny", "warnings"]).exits(0);
    assert_eq!(project.digest("out/cells"), project.digest("first/cells"));
}

#[test]
fn a_diff_names_the_forms_that_came_and_went() {
    let project = Project::of(&house(json!([{ "size": [4, 4], "storeys": 2, "jetty": true }])));
    project.run(&["bake", "plan.json", "--out", "before"]).exits(0);
    let mut changed = house(json!([{ "size": [4, 4], "storeys": 2, "attic": true, "pitch": 50 }]));
    changed["stair_shape"] = "spiral".into();
    project.write("plan.json", changed.to_string());
    project.bake().exits(0);
    let diff = project.run(&["diff", "before", "out"]).exits(1).stdout;
    for phrase in ["1 attic added", "1 spiral stair added", "1 jetty removed", "has another pitch"] {
        assert!(diff.contains(phrase), "no {phrase:?} in\n{diff}");
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(3))]

    #[test]
    fn random_buildings_verify_and_freeze(mut plans in prop::collection::vec(buildings::building(), 8)) {
        for (index, plan) in plans.iter_mut().enumerate() {
            plan["position"] = json!([44 * index, 0, 0]);
        }
        let project = Project::of(&plans.into());
        let run = project.run(&["bake", "plan.json", "--out", "first", "--verify"]);
        prop_assume!(!run.stderr.contains("error[no-room-for-stair]"));
        prop_assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
        project.write("plan.json", project.run(&["inspect", "first", "--plan"]).exits(0).stdout);
        project.bake().exits(0);
        prop_assert_eq!(project.digest("out/cells"), project.digest("first/cells"));
    }
}

#[test]
fn a_house_whose_first_layout_cannot_be_walked_is_lit_as_its_frozen_plan_is() {
    let mut plan = house(json!([
        { "size": [6, 3], "storeys": 3, "roof": "flat" },
        { "at": [2, 3], "size": [4, 1], "sides": "open", "roof": "shed", "pitch": 20 },
        { "at": [4, -3], "size": [2, 3], "roof": "terrace" },
    ]));
    let fields = json!({ "seed": 153021571, "layout": "programme", "use": "workshop", "chimneys": [] });
    plan.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    for doors in [Value::Null, json!([{ "square": [3, 3], "side": "south" }])] {
        plan["doors"] = doors;
        assert_freezes(&plan);
    }
}

#[test]
fn an_attic_door_that_is_built_as_a_passage_moves_no_stand() {
    let mut plan = house(json!([
        { "size": [6, 6], "storeys": 4, "roof": "hip", "attic": true },
        { "at": [0, 6], "size": [6, 2], "lowest": 1, "storeys": 4 },
        { "at": [0, 8], "size": [6, 2], "storeys": 4 },
        { "at": [0, -1], "size": [5, 1], "sides": "open" },
        { "at": [0, -1], "size": [5, 1], "lowest": 1, "storeys": 4 },
        { "at": [-3, 3], "size": [3, 3], "storeys": 2, "roof": "terrace" },
    ]));
    let fields = json!({ "seed": 521004035, "layout": "rows", "stair_shape": "turning", "chimneys": [] });
    plan.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    assert_freezes(&plan);
}

/// Asserts that a plan and its frozen plan bake to the same cells.
fn assert_freezes(plan: &Value) {
    let project = Project::of(plan);
    project.run(&["bake", "plan.json", "--out", "first"]).exits(0);
    project.write("plan.json", project.run(&["inspect", "first", "--plan"]).exits(0).stdout);
    project.bake().exits(0);
    assert_eq!(project.digest("out/cells"), project.digest("first/cells"));
}

#[test]
fn a_form_that_is_written_as_a_field_is_told_how_to_write_it() {
    let mut plan = house(json!([{ "size": [4, 4], "balcony": true }]));
    plan["attic"] = true.into();
    Project::of(&plan).bake().exits(2).complains(&["move it into an item of `wings`", "add a wing with \"lowest\": 1"]);
}

#[test]
fn a_long_raised_wing_has_piers_along_it_and_a_bridge_has_none() {
    let posts = |wings: Value| {
        let (entry, _) = baked(&house(wings));
        let posts = items(&entry["members"]).filter(|member| member["name"].as_str().unwrap().starts_with("post"));
        posts.map(|member| member["count"].as_u64().unwrap()).sum::<u64>()
    };
    let main = json!({ "size": [4, 4], "storeys": 2 });
    let raised = json!({ "at": [4, 0], "size": [9, 3], "lowest": 1, "storeys": 2 });
    assert_eq!(posts(json!([main, raised])), 4);
    assert_eq!(posts(json!([main, raised, { "at": [13, 0], "size": [4, 4], "storeys": 2 }])), 0);
}

#[test]
fn roofs_that_touch_end_at_the_wall_between_them() {
    for (roof, ridge) in [("hip", "z"), ("gable", "z"), ("gable", "x")] {
        roofs_end_at_the_wall(json!({ "size": [3, 5], "storeys": 2, "roof": roof, "ridge": ridge }));
    }
}

fn roofs_end_at_the_wall(wing: Value) {
    let house = |name, x| json!({ "name": name, "position": [x, 0, 9], "wings": [wing] });
    // The wall is on the line between two cells, so the two houses are in separate files.
    let project = Project::of(&json!([house("left", 58), house("right", 64)]));
    project.bake().exits(0);
    for level in ["lod0", "lod1", "lod2", "far"] {
        let xs = |cell: &str, end: &str| {
            let gltf = project.gltf(&format!("out/cells/{cell}/{level}.glb"));
            let shell = items(&gltf["nodes"]).find(|node| node["extras"]["role"] == "shell").unwrap();
            let primitives = items(&gltf["meshes"][shell["mesh"].as_u64().unwrap() as usize]["primitives"]);
            let positions = primitives.map(|primitive| primitive["attributes"]["POSITION"].as_u64().unwrap() as usize);
            Vec::from_iter(positions.map(|accessor| numbers(&gltf["accessors"][accessor][end])[0]))
        };
        let left = xs("0_0", "max");
        let right = xs("1_0", "min");
        // Only a wall's timbers pass the line, by 0.14 m, and they end inside the other wall.
        assert!(left.iter().all(|&x| x < 64.15) && right.iter().all(|&x| x > -0.15), "{level}: {left:?} {right:?}");
    }
}
