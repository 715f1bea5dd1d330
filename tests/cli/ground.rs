//! Houses on a height map.

use housegen::runtime::{Body, DVec3, HeightMap, World};
use serde_json::{Value, json};

use super::project::{Project, items, numbers};

/// A height map that falls by 1 in 4 to the south and by 1 in 10 to the west.
const SLOPE: &str = r#"{ "origin": [0, 0], "spacing": 60, "rows": [[20, 26], [5, 11]] }"#;

fn height(x: f64, z: f64) -> f64 {
    20.0 + x / 10.0 - z / 4.0
}

fn house(name: &str, [x, z]: [i32; 2], rotation: f64) -> Value {
    let doors = [([1, 3], "south"), ([3, 1], "east"), ([2, 0], "north"), ([0, 2], "west")];
    json!({
        "name": name, "position": [x, 0, z], "rotation": rotation, "cellar": true, "wings": [{ "size": [4, 4] }],
        "doors": doors.map(|(square, side)| json!({ "square": square, "side": side })),
    })
}

fn on_slope(plans: Value) -> Project {
    let project = Project::of(&plans);
    project.write("hills.json", SLOPE);
    project.write("housegen.json", r#"{ "heightmap": "hills.json" }"#);
    project
}

#[test]
fn houses_stand_level_with_footings_and_a_body_walks_up_the_steps_to_every_door() {
    let project = on_slope(json!([house("square", [10, 10], 0.0), house("turned", [35, 30], 37.0)]));
    assert_eq!(project.run(&["bake", "plan.json", "--verify"]).exits(0).stderr, "");
    let cell = project.json("out/cells/0_0/cell.json");
    assert_eq!(numbers(&cell["houses"][0]["position"]), [10.0, 19.3, 10.0], "as high as its north-east corner");

    let mut world = World::new();
    world.set_height_map(HeightMap::read(&project.read("out/terrain.bin")).unwrap());
    world.load(&project.read("out/cells/0_0/rooms.bin")).unwrap();
    for house in items(&cell["houses"]) {
        let entrance = numbers(&house["entrance"]);
        assert!((entrance[1] - height(entrance[0], entrance[2])).abs() < 1e-3);
        assert!(numbers(&house["position"])[1] - entrance[1] > 1.0);
    }
    // Nothing gets under the house from downhill.
    let mut body = Body::new([16.5, height(16.5, 26.0), 26.0]);
    let mut body_at =
        |velocity: DVec3| (0..300).map(|_| body.step(&world, velocity, 1.0 / 30.0).position).last().unwrap();
    let stopped = body_at(DVec3::NEG_Z * 2.0);
    assert!(stopped.z > 18.0 && (stopped.y - height(stopped.x, stopped.z)).abs() < 0.05, "{stopped}");
    let lowest = project.json("out/world.json")["cells"][0]["bounds"]["min"][1].as_f64().unwrap();
    for file in ["lod1", "lod2", "far"] {
        let gltf = project.gltf(&format!("out/cells/0_0/{file}.glb"));
        let bottoms =
            items(&gltf["accessors"]).filter_map(|accessor| accessor["min"].get(2).and(accessor["min"][1].as_f64()));
        let bottom = bottoms.fold(f64::MAX, f64::min);
        assert!((lowest - 0.01..height(40.0, 36.0)).contains(&bottom), "{file} ends at {bottom}");
    }
}

#[test]
fn an_image_gives_the_same_ground_as_its_rows_and_a_change_rebakes_only_the_cells_on_it() {
    let project = on_slope(json!([house("near", [10, 10], 0.0), house("far", [100, 10], 0.0)]));
    project.bake().exits(0).complains(&["off-height-map"]);
    let greys = [20, 26, 5, 11].map(|metres: u16| metres * 257);
    let png = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(2, 2, greys.to_vec()).unwrap();
    png.save(project.path("hills.png")).unwrap();
    project.write("hills.r16", greys.map(u16::to_le_bytes).as_flattened());
    for image in ["hills.png", "hills.r16"] {
        project.write(
            "hills.json",
            json!({ "image": image, "heights": [0, 255], "spacing": 60, "origin": [0, 0] }).to_string(),
        );
        project.run(&["bake", "plan.json", "--check", "--exact"]).exits(0);
    }

    project.write("hills.json", SLOPE.replace("[20,", "[21,"));
    assert!(project.run(&["bake", "plan.json", "--check"]).exits(1).stdout.contains("terrain: "));
    assert!(project.bake().exits(0).stdout.contains("Rebaked 1 cell (0_0)"));
    project.run(&["bake", "plan.json", "--heightmap", "none"]).exits(0);
    assert!(!project.path("out/terrain.bin").exists());
}

#[test]
fn a_door_over_a_cliff_and_a_bad_map_are_told() {
    let project = on_slope(json!([house("eyrie", [10, 10], 0.0)]));
    project.write("hills.json", r#"{ "origin": [0, 14], "spacing": [60, 2], "rows": [[40, 40], [0, 0]] }"#);
    project.bake().exits(1).complains(&["no-room-for-steps", "40.0 m above the ground", "uphill"]);
    for (map, phrase) in [
        (r#"{ "spacing": 2, "rows": [[0, 1], [2]] }"#, "equally long"),
        (r#"{ "spacing": 2, "rows": [[0, 1]] }"#, "four corners"),
        (r#"{ "spacing": 2, "image": "gone.png", "heights": [0, 9] }"#, "gone.png"),
        (r#"{ "rows": [[0, 1], [2, 3]] }"#, "`spacing` is missing"),
    ] {
        project.write("hills.json", map);
        project.bake().exits(2).complains(&[phrase, "hills.json:1"]);
    }
    project.run(&["bake", "plan.json", "--heightmap", "hills.png"]).exits(2).complains(&["\"spacing\""]);
}
