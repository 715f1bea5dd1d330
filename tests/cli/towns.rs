//! `plan` and `import`, and the map of what they make.

use serde_json::{Value, json};

use super::project::{Project, items};

const CREDIT: &str = "© <b>Mappers</b>, CC0";

fn with_map() -> Project {
    let ring = json!([[[9.0, 47.0], [9.00012, 47.0], [9.00012, 47.00007], [9.0, 47.00007], [9.0, 47.0]]]);
    let geometry = json!({ "type": "MultiPolygon", "coordinates": [ring] });
    let feature =
        json!({ "type": "Feature", "id": "way/7", "properties": { "building": "house" }, "geometry": geometry });
    let project = Project::new();
    project.write(
        "map.geojson",
        json!({ "type": "FeatureCollection", "attribution": CREDIT, "features": [feature] }).to_string(),
    );
    project
}

#[test]
fn a_grown_town_bakes_and_every_room_of_it_is_reached() {
    let project = Project::new();
    project.write("recipe.json", r#"{ "storeys": 2, "cellars": [1, 1], "flat": 0, "hipped": 1 }"#);
    project.run(&["plan", "--houses", "5", "--seed", "3", "--recipe", "recipe.json", "--out", "plan.json"]).exits(0);
    let plans = project.json("plan.json");
    let is_as_asked = |house: &Value| {
        house["cellar"] == true && house["wings"][0]["storeys"] == 2 && house["wings"][0]["roof"] == "hip"
    };
    assert_eq!(items(&plans["houses"]).filter(|house| is_as_asked(house) && house["layout"] == "programme").count(), 5);
    project.run(&["bake", "plan.json", "--verify"]).exits(0);

    project.write("recipe.json", r#"{ "storys": 2, "terraced": 7 }"#);
    let refused = project.run(&["plan", "--houses", "5", "--recipe", "recipe.json", "--out", "other.json"]).exits(2);
    refused.complains(&["storeys", "recipe.json:1:28"]);
    assert!(!project.path("other.json").exists());
}

#[test]
fn plans_that_someone_has_edited_are_not_replaced() {
    let project = Project::new();
    let plan = |more: &[&str]| project.run(&[&["plan", "--houses", "3", "--out", "plan.json"], more].concat());
    plan(&[]).exits(0);
    plan(&["--seed", "1"]).exits(0);
    let edited = project.text("plan.json").replacen("Market Square 1", "Town hall", 1);
    project.write("plan.json", &edited);
    plan(&[]).exits(2).complains(&["--force"]);
    assert_eq!(project.read("plan.json"), edited.as_bytes());
    plan(&["--force"]).exits(0);
}

#[test]
fn a_source_and_its_credit_reach_the_baked_files_and_the_pictures() {
    let project = with_map();
    project.run(&["import", "map.geojson", "--out", "plan.json"]).exits(0);
    project.bake().exits(0);
    let world = project.json("out/world.json");
    let cell = format!("out/cells/{}", world["cells"][0]["name"].as_str().unwrap());
    let house = &project.json(&format!("{cell}/cell.json"))["houses"][0];
    assert_eq!(
        [&house["extras"]["source"], &house["attribution"], &world["attribution"][0]],
        ["way/7", CREDIT, CREDIT]
    );
    for file in ["lod0", "lod1", "lod2", "far", "navmesh"] {
        assert_eq!(project.gltf(&format!("{cell}/{file}.glb"))["asset"]["copyright"], CREDIT);
    }
    assert!(project.text("out/report.html").contains("© &lt;b&gt;Mappers"));

    let map = || {
        project.run(&["preview", "out", "--view", "map", "--size", "400x300"]).exits(0);
        image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8()
    };
    let credited = map();
    assert_ne!(credited[(200, 150)], credited[(5, 150)], "the house is in the middle");
    let mut plans = project.json("plan.json");
    plans.as_object_mut().unwrap().remove("attribution");
    project.write("plan.json", plans.to_string());
    project.bake().exits(0);
    let differing: Vec<u32> =
        credited.enumerate_pixels().zip(map().pixels()).filter(|(a, b)| a.2 != *b).map(|(a, _)| a.1).collect();
    assert!(differing.len() > 100 && differing.iter().all(|&row| row > 270));
}

#[test]
fn a_file_that_is_no_map_is_refused_with_a_hint() {
    let project = with_map();
    project.write("overpass.json", r#"{ "elements": [] }"#);
    project.run(&["import", "overpass.json", "--out", "plan.json"]).exits(2).complains(&["osmtogeojson"]);
    project
        .run(&["import", "map.geojson", "--origin", "20,20", "--out", "plan.json"])
        .exits(2)
        .complains(&["they lie around 9.0001,47"]);
    assert!(!project.path("plan.json").exists());
}

#[test]
fn a_recipes_palette_paints_every_house() {
    let project = Project::new();
    project.write("recipe.json", r#"{ "palette": [{ "hue": 0.07, "value": 0.9 }, { "hue": 0.55 }] }"#);
    project.run(&["plan", "--houses", "12", "--recipe", "recipe.json", "--out", "town.json"]).exits(0);
    let town = project.json("town.json");
    let mut paints = Vec::from_iter(
        items(&town["houses"]).map(|house| format!("{} {}", house["look"]["hue"], house["look"]["value"])),
    );
    paints.sort();
    paints.dedup();
    assert_eq!(paints, ["0.07 0.9", "0.55 1"]);
}

#[test]
fn the_streets_cannot_take_the_plans_file_by_another_spelling() {
    let project = Project::new();
    project.write("maps/readme.txt", "");
    for streets in ["town.json", "./town.json", "maps/../town.json"] {
        let run = project.run(&["plan", "--houses", "1", "--out", "town.json", "--streets", streets]).exits(2);
        assert!(run.stderr.contains("name one file") && !project.path("town.json").exists(), "{streets}");
    }
}
