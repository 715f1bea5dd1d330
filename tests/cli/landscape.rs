//! The `areas` and the `props` of a plan file.

use serde_json::{Value, json};

use super::project::{Project, items, numbers};

/// Bakes and walks a house by a street, with more fields. Returns the `tile.json` round it, and the faults' codes.
fn baked(mut plans: Value) -> (Value, Vec<Value>) {
    plans["houses"] = json!([{ "name": "a", "position": [20, 0, 20], "wings": [{ "size": [4, 3] }] }]);
    plans["streets"] = json!([{ "width": 4, "surface": "asphalt", "points": [[2, 40], [60, 40]] }]);
    let project = Project::new();
    project.write("town.json", plans.to_string());
    project.run(&["bake", "town.json", "--verify"]).exits(0);
    let codes = items(&project.json("out/faults.json")["faults"]).map(|fault| fault["code"].clone()).collect();
    (project.json("out/ground/0_0/tile.json"), codes)
}

/// The x and z of each prop of one sort.
fn places(tile: &Value, sort: &str) -> Vec<[f64; 2]> {
    let positions = items(&tile["props"]).filter(|prop| prop["kind"] == sort).map(|prop| numbers(&prop["position"]));
    positions.map(|position| [position[0], position[2]]).collect()
}

#[test]
fn areas_cover_the_ground_and_only_their_own_props_grow_on_them() {
    let square = |low: f64, high: f64| json!([[low, low], [high, low], [high, high], [low, high]]);
    let (tile, _) = baked(json!({ "areas": [
        { "points": square(0.0, 64.0) },
        { "surface": "water", "points": square(44.0, 60.0), "holes": [square(50.0, 54.0)] },
        { "put": "fruit_tree", "every": 4, "points": square(1.0, 15.0) },
        { "surface": "earth", "width": 2, "points": [[40, 2], [60, 10]] },
    ] }));
    let surfaces = Vec::from_iter(items(&tile["surfaces"]).map(|run| run["surface"].as_str().unwrap()));
    assert!(["water", "earth", "asphalt", "kerb"].iter().all(|surface| surfaces.contains(surface)), "{surfaces:?}");
    assert_eq!(items(&tile["areas"][1]["rings"]).count(), 2);
    let orchard = places(&tile, "fruit_tree");
    assert!(orchard.len() > 3 && orchard.as_flattened().iter().all(|along| (1.0..15.0).contains(along)), "{orchard:?}");
    assert!(places(&tile, "tree").is_empty() && places(&tile, "fence").is_empty());
}

#[test]
fn a_fence_round_a_house_opens_at_its_path_and_a_prop_with_no_room_is_noted() {
    let (tile, codes) = baked(json!({ "props": [
        { "put": "garden_wall", "points": [[14, 14], [34, 14], [34, 34], [14, 34], [14, 14]] },
        { "put": "well", "points": [[50, 20]] },
        { "put": "stall", "name": "indoors", "points": [[24, 23]] },
        { "put": "trough", "every": 5, "points": [[5, 55], [25, 55]] },
        { "put": "dragon", "points": [[5, 5]] },
    ] }));
    assert_eq!((places(&tile, "well"), places(&tile, "trough").len()), (vec![[50.0, 20.0]], 4));
    let ring = places(&tile, "garden_wall").into_iter().filter(|place| place.contains(&14.0) || place.contains(&34.0));
    assert!((34..40).contains(&ring.count()));
    assert_eq!(codes, ["unknown-prop", "no-room-for-prop"]);
}
