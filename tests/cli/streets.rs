//! Streets in plans, and the ground that a bake lays round them.

use housegen::runtime::{Body, DVec3, GroundData, HeightMap, Struck, World};
use serde_json::{Value, json};

use super::project::{Project, house, items, numbers};

/// Three houses north of a street that runs through four tiles.
fn village() -> Value {
    json!({
        "houses": [house("inn", 9, 2), house("mill", 80, 1), house("hut", 220, 1)],
        "streets": [
            { "name": "High Street", "points": [[0, 21], [240, 21]], "width": 6 },
            { "name": "Far Lane", "points": [[235, 21], [235, 50]], "width": 3, "surface": "earth" },
        ],
    })
}

fn tile_names(project: &Project) -> Vec<String> {
    items(&project.json("out/world.json")["ground"]).map(|tile| tile["name"].as_str().unwrap().into()).collect()
}

fn load(project: &Project) -> World {
    let mut world = project.world();
    for name in tile_names(project) {
        world.load_ground(&project.read(&format!("out/ground/{name}/ground.bin"))).unwrap();
    }
    world
}

fn room_in(world: &World, name: &str) -> DVec3 {
    world.houses().find(|house| house.name() == name).unwrap().rooms().last().unwrap().stand()
}

#[test]
fn a_path_leads_from_room_to_room_over_the_tiles_that_are_loaded() {
    let project = Project::of(&village());
    let summary = project.run(&["bake", "plan.json", "--verify"]).exits(0).stdout;
    assert!(summary.contains("over the ground to 3 of 3 doors"), "{summary}");
    let mut world = load(&project);
    let [from, to] = ["inn", "hut"].map(|name| room_in(&world, name));
    let path = world.find_path(from, to).unwrap();
    assert!(path.length() < 1.2 * from.distance(to) && path.doors.len() >= 2, "{path:?}");

    let between = Vec::from_iter(world.ground_tiles().filter(|tile| tile.i == 2));
    for &tile in &between {
        assert!(world.unload_ground(tile));
    }
    assert_eq!(world.find_path(from, to), None, "no ground joins the houses");
    for tile in between {
        world.load_ground(&project.read(&format!("out/ground/{tile}/ground.bin"))).unwrap();
    }
    assert_eq!(world.find_path(from, to), Some(path));
}

#[test]
fn props_stop_rays_and_bodies_and_give_lamps_and_points() {
    let project = Project::of(&village());
    project.bake().exits(0);
    let world = load(&project);
    let tile = project.json("out/ground/0_0/tile.json");
    let lamp = items(&tile["props"]).find(|prop| prop["kind"] == "lamp").unwrap();
    let [post, facing] = ["position", "facing"].map(|field| DVec3::from_slice(&numbers(&lamp[field])));
    let hit = world.cast_ray(post + facing * 2.0 + DVec3::Y, -facing, 5.0).unwrap();
    assert!(matches!(hit.struck, Struck::Prop { .. }) && (1.7..2.0).contains(&hit.distance), "{hit:?}");
    let mut body = Body::new(post + facing * 2.0);
    let nearest = (0..60).map(|_| body.step(&world, -facing * 2.0, 1.0 / 30.0).position.distance(post));
    assert!((0.3..0.6).contains(&nearest.fold(f64::MAX, f64::min)));
    assert!(
        items(&tile["lamps"]).any(|light| light["key"].as_str().unwrap().starts_with(lamp["key"].as_str().unwrap()))
    );
}

#[test]
fn a_damaged_tile_is_an_error_and_never_a_panic() {
    let project = Project::of(&village());
    project.bake().exits(0);
    let bytes = project.read("out/ground/0_0/ground.bin");
    for length in (0..bytes.len()).step_by(7) {
        assert!(GroundData::read(&bytes[..length]).is_err(), "cut to {length} bytes");
    }
    let mut loaded = 0;
    for index in (16..bytes.len()).step_by(bytes.len() / 500 + 1) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0xc1;
        assert!(GroundData::read(&damaged).is_err(), "changed at byte {index}");
        // With the checksum put right, the damage reaches the sections' own checks.
        let checksum = crc32fast::hash(&damaged[16..]);
        damaged[12..16].copy_from_slice(&checksum.to_le_bytes());
        let mut world = World::new();
        if world.load_ground(&damaged).is_ok() {
            world.find_path([2.0, 0.0, 21.0], [60.0, 0.0, 60.0]);
            world.cast_ray([2.0, 1.0, 21.0], [1.0, -0.01, 0.1], 100.0);
            loaded += 1;
        }
    }
    assert!(loaded > 0);
}

#[test]
fn with_no_ground_the_cells_are_the_same_but_for_their_light_and_the_tiles_are_removed() {
    let project = Project::of(&village());
    project.run(&["bake", "plan.json", "--light", "none"]).exits(0);
    let cells = project.digest("out/cells");
    project.run(&["bake", "plan.json", "--light", "none", "--ground", "none"]).exits(0);
    assert_eq!(project.digest("out/cells"), cells);
    assert!(!project.path("out/ground").exists() && project.json("out/world.json").get("ground").is_none());
}

#[test]
fn an_edit_to_one_street_rebakes_only_the_tiles_near_it_and_the_diff_names_it() {
    let mut plan = village();
    let project = Project::of(&plan);
    project.bake().exits(0);
    project.run(&["bake", "plan.json", "--out", "before"]).exits(0);
    plan["streets"][1]["width"] = 4.into();
    project.write("plan.json", plan.to_string());
    let summary = project.bake().exits(0).stdout;
    assert!(
        summary.contains("Every cell was up to date\nLaid 3 ground tiles (2_0, 3_0, 3_1), and kept 8"),
        "{summary}"
    );
    project.run(&["bake", "plan.json", "--out", "whole"]).exits(0);
    assert_eq!(project.digest("out"), project.digest("whole"));
    let diff = project.run(&["diff", "before", "out"]).exits(1).stdout;
    assert!(diff.contains("Far Lane") && diff.contains("width 3 to 4 m") && !diff.contains("High Street"), "{diff}");
}

#[test]
fn a_street_through_a_house_is_a_fault_with_its_place() {
    let mut plan = village();
    plan["streets"][1] = json!({ "name": "Cut", "points": [[84, 21], [84, 0]], "width": 2, "surface": "pavng" });
    let project = Project::of(&plan);
    let phrases =
        ["street-through-house", "\"Cut\" runs through \"mill\"", "[84.0, 15.0]", "unknown-surface", "paving"];
    project.bake().exits(1).complains(&phrases).complains(&["plan.json:"]);
}

#[test]
fn a_street_on_a_hillside_is_level_across_and_the_ground_meets_each_door() {
    let natural = |x: f64, z: f64| 40.0 + x / 10.0 - z * 0.3;
    let rows = [-100.0, 300.0].map(|z| [-100.0, 300.0].map(|x| natural(x, z)));
    let project = Project::of(&village());
    project.write("hills.json", json!({ "origin": [-100, -100], "spacing": 400, "rows": rows }).to_string());
    project.run(&["bake", "plan.json", "--heightmap", "hills.json", "--verify"]).exits(0);
    let graded = HeightMap::read(&project.read("out/terrain.bin")).unwrap();
    for x in (5..220).step_by(5).map(f64::from) {
        assert!((graded.height(x, 18.2) - graded.height(x, 23.8)).abs() < 0.02, "across the street at x = {x}");
        assert!((graded.height(x, 21.0) - natural(x, 21.0)).abs() < 0.1, "along the street at x = {x}");
        assert!((graded.height(x, 90.0) - natural(x, 90.0)).abs() < 1e-3, "far from the street at x = {x}");
    }
    for cell in ["0_0", "1_0", "3_0"] {
        let house = &project.json(&format!("out/cells/{cell}/cell.json"))["houses"][0];
        assert!((numbers(&house["position"])[1] - numbers(&house["entrance"])[1]).abs() < 0.3, "in cell {cell}");
    }

    // The exported image is a height map that gives the same ground.
    let map = project.run(&["export", "out", "--out", "graded.png"]).exits(0).stdout;
    project.write("graded.json", map);
    project.write("hut.json", house("hut", 220, 1).to_string());
    project.run(&["bake", "hut.json", "--heightmap", "graded.json", "--out", "again"]).exits(0);
    let again = HeightMap::read(&project.read("again/terrain.bin")).unwrap();
    assert!(
        [[12.0, 16.0], [100.0, 25.0]].iter().all(|&[x, z]| (again.height(x, z) - graded.height(x, z)).abs() < 0.01)
    );
}

#[test]
fn with_no_height_map_the_ground_meets_each_house_at_its_own_height() {
    let heights = [0.0, 3.0, -2.0];
    let at = |(index, y): (usize, &f64)| json!({ "name": format!("h{index}"), "position": [index * 25, y, 9], "wings": [{ "size": [4, 3] }] });
    let project = Project::of(&heights.iter().enumerate().map(at).collect());
    let summary = project.run(&["bake", "plan.json", "--verify"]).exits(0).stdout;
    assert!(summary.contains("over the ground to 3 of 3 doors"), "{summary}");
    let world = load(&project);
    for (index, height) in heights.into_iter().enumerate() {
        for [x, z] in [[-0.3, 8.7], [8.3, 15.3], [4.0, 16.0]] {
            assert!((world.ground_height([index as f64 * 25.0 + x, 0.0, z]) - height).abs() < 0.02);
        }
    }
}

#[test]
fn an_export_is_one_file_with_its_textures_and_can_be_a_part_of_the_town() {
    let project = Project::of(&village());
    project.bake().exits(0);
    let whole = project.run(&["export", "out", "--out", "town.glb"]).exits(0).stdout;
    assert!(whole.contains(&format!("3 houses and {} ground tiles", tile_names(&project).len())), "{whole}");
    let gltf = project.gltf("town.glb");
    assert!(items(&gltf["images"]).len() > 3);
    assert!(items(&gltf["images"]).chain(items(&gltf["buffers"])).all(|part| part.get("uri").is_none()));

    let part = project.run(&["export", "out", "--out", "hut.glb", "--house", "hut", "--radius", "5"]).exits(0).stdout;
    assert!(part.contains("1 house and 1 ground tile"), "{part}");
    project.run(&["export", "out", "--out", "far.glb", "--level", "far"]).exits(0);
    assert!(project.read("far.glb").len() * 5 < project.read("town.glb").len());
    project.run(&["export", "out", "--out", "x.glb", "--house", "hutt"]).exits(2).complains(&["hutt", "hut"]);
    project.run(&["export", "out", "--out", "town.fbx"]).exits(2).complains(&[".glb"]);
}

#[test]
fn a_house_with_no_position_gets_a_lot_off_the_streets() {
    let houses = ["a", "b", "c"].map(|name| json!({ "name": name, "wings": [{ "size": [4, 3] }] }));
    let streets = json!([{ "points": [[-20, 6], [60, 6], [60, 40]], "width": 5 }]);
    let project = Project::of(&json!({ "houses": houses, "streets": streets }));
    let faults = project.run(&["bake", "plan.json", "--verify"]).exits(0).stderr;
    assert!(faults.contains("default-position") && !faults.contains("street-through-house"), "{faults}");
}

#[test]
fn a_kits_surfaces_and_props_replace_the_built_in_ones_of_their_sort_and_leave_the_rest() {
    let project = Project::of(&village());
    project.copy_kit(|_| ());
    let model = |node: &str| json!({ "file": "kit/outdoors.glb", "node": node });
    let bake_with = |manifest: Value| {
        project.write("own.json", manifest.to_string());
        project.run(&["bake", "plan.json", "--kit", "own.json"]).exits(0)
    };
    let members =
        || Vec::from_iter(items(&project.json("out/ground/0_0/tile.json")["props"]).map(|prop| prop["member"].clone()));

    bake_with(
        json!({ "members": [{ "name": "post", "kind": "outdoor", "fits": "lamp", "model": model("outdoor_lamp") }] }),
    );
    assert!(members().contains(&json!("post")) && !members().contains(&json!("outdoor_lamp")));
    assert!(members().iter().any(|member| member != "post"), "the other sorts stay");

    let ground = project.read("out/ground/0_0/far.glb");
    let sand = json!({ "name": "sand", "kind": "ground", "fits": "grass", "model": model("ground_earth") });
    bake_with(json!({ "extends": "built-in", "members": [sand] }));
    assert_ne!(project.read("out/ground/0_0/far.glb"), ground);

    assert_eq!(bake_with(json!({ "extends": "built-in", "without": ["outdoor", "ground_grass"] })).stderr, "");
    assert!(members().is_empty());

    let misspelt = json!({ "extends": "built-in", "outdoors": [{ "put": "wel", "place": "middle" }] });
    bake_with(misspelt).complains(&["unknown-prop", "own.json:", "well"]);
}
