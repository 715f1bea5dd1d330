//! `import`: coordinate systems, text sequences and credits.

use serde_json::{Value, json};

use super::project::{Project, Run, items, numbers};

/// Three corners of a house: its south-west one, one 12 m east of that, and one 8 m north, as PROJ gives them.
type Corners = [[f64; 2]; 3];

const NEW_YORK_FEET: Corners = [[998_114.041, 194_309.296], [998_153.411, 194_309.318], [998_114.026, 194_335.542]];
const WEB_MERCATOR: Corners =
    [[1_113_194.908, 8_399_737.89], [1_113_218.848, 8_399_737.89], [1_113_194.908, 8_399_753.877]];
const WORLD_MERCATOR: Corners =
    [[1_113_194.908, 8_362_698.549], [1_113_218.848, 8_362_698.548], [1_113_194.908, 8_362_714.508]];
/// A house at 16.4 degrees east and 48.2 north, in UTM zone 33.
const UTM_33: Corners = [[604_028.276, 5_339_477.331], [604_040.271, 5_339_477.55], [604_028.13, 5_339_485.328]];
const UTM_18_ON_NAD27: Corners =
    [[584_448.212, 4_505_724.06], [584_460.208, 4_505_724.196], [584_448.121, 4_505_732.057]];
const WEST_AND_SOUTH: Corners = [[80_095.785, 2_877_079.709], [80_083.785, 2_877_079.635], [80_095.834, 2_877_071.708]];
const KROVAK: Corners = [[-744_125.863, -1_041_424.275], [-744_113.976, -1_041_425.914], [-744_124.77, -1_041_416.351]];
const DEGREES: Corners = [[10.0, 60.0], [10.000_215, 60.0], [10.0, 60.000_071_8]];

fn building([start, east, north]: Corners) -> Value {
    let far = [0, 1].map(|axis| east[axis] + north[axis] - start[axis]);
    let geometry = json!({ "type": "Polygon", "coordinates": [[start, east, far, north, start]] });
    json!({ "type": "Feature", "properties": { "building": "house" }, "geometry": geometry })
}

fn named(name: &str) -> Value {
    json!({ "type": "name", "properties": { "name": name } })
}

fn collection(crs: Value, features: &[Value]) -> Value {
    json!({ "type": "FeatureCollection", "crs": crs, "features": features })
}

fn import(project: &Project, map: impl ToString, flags: &[&str]) -> Run {
    project.write("map.geojson", map.to_string());
    project.run(&[&["import", "map.geojson", "--out", "plan.json", "--layout", "rows"], flags].concat())
}

#[track_caller]
fn assert_is_6_by_4(map: &Value, flags: &[&str]) {
    let project = Project::new();
    import(&project, map, flags).exits(0);
    assert_eq!(project.json("plan.json")["houses"][0]["wings"][0]["size"], json!([6, 4]), "{map}");
}

#[test]
fn a_house_has_its_true_size_in_any_declared_system() {
    for (name, corners) in [
        ("urn:ogc:def:crs:EPSG::2263", NEW_YORK_FEET),
        ("urn:ogc:def:crs:ESRI::102100", WEB_MERCATOR),
        ("http://www.opengis.net/def/crs/EPSG/0/3857", WEB_MERCATOR),
        ("EPSG:3395", WORLD_MERCATOR),
        ("EPSG:32633", UTM_33),
        ("EPSG:26718", UTM_18_ON_NAD27),
        ("EPSG:5514", KROVAK),
        ("EPSG:2053", WEST_AND_SOUTH),
        ("urn:ogc:def:crs:OGC:1.3:CRS84", DEGREES),
        ("EPSG:3857", DEGREES),
    ] {
        assert_is_6_by_4(&collection(named(name), &[building(corners)]), &[]);
    }
}

#[test]
fn a_system_counts_wherever_it_is_declared() {
    let mut on_feature = building(NEW_YORK_FEET);
    on_feature["crs"] = json!({ "type": "EPSG", "properties": { "code": 2263 } });
    let mut on_geometry = building(NEW_YORK_FEET);
    on_geometry["geometry"]["crs"] = "EPSG:2263".into();
    assert_is_6_by_4(&collection(Value::Null, &[on_feature]), &[]);
    assert_is_6_by_4(&collection(named("EPSG:4326"), &[on_geometry]), &[]);
}

#[test]
fn units_that_cannot_be_known_are_asked_for() {
    let project = Project::new();
    let undeclared = collection(Value::Null, &[building(WEB_MERCATOR)]);
    import(&project, &undeclared, &[]).exits(2).complains(&["no `crs`", "--units web-mercator"]);
    for crs in
        [named("ESRI:102718"), json!({ "type": "link", "properties": { "href": "map.prj" } }), named("EPSG:4326")]
    {
        let map = collection(crs, &[building(NEW_YORK_FEET)]);
        import(&project, map, &[]).exits(2).complains(&["map.geojson:1:", "`crs`", "--units"]);
    }
    assert!(!project.path("plan.json").exists());
    assert_is_6_by_4(&undeclared, &["--units", "web-mercator"]);
    assert_is_6_by_4(&collection(named("site grid"), &[building(UTM_33)]), &["--units", "metres"]);
}

#[test]
fn a_grid_that_could_come_out_mirrored_is_refused() {
    let south_and_west = building(KROVAK.map(|[east, north]| [-north, -east]));
    let map = collection(named("EPSG:5513"), &[south_and_west]);
    import(&Project::new(), map, &[]).exits(2).complains(&["EPSG:5513", "ogr2ogr"]);
}

#[test]
fn a_grid_of_true_metres_is_kept_and_its_origin_may_be_in_either_unit() {
    let project = Project::new();
    let map = collection(named("EPSG:32633"), &[building(UTM_33)]);
    let houses = |flags: &[&str]| {
        import(&project, &map, flags).exits(0);
        project.json("plan.json")["houses"].clone()
    };
    assert_eq!(houses(&[]), houses(&["--units", "metres"]));
    let origin = "--origin=604000,5339400";
    assert_eq!(houses(&[origin]), houses(&[origin, "--units", "metres"]));
    // A plan's position is its north-west corner.
    let position = numbers(&houses(&["--origin=16.4,48.2"])[0]["position"]);
    assert!(position[0].abs() < 0.2 && (position[2] + 8.0).abs() < 0.2, "{position:?}");
}

#[test]
fn roads_in_another_system_than_the_buildings_are_faced() {
    let project = Project::new();
    let map = collection(named("EPSG:32633"), &[building(UTM_33)]);
    let road = |line: [[f64; 2]; 2]| json!({ "geometry": { "type": "LineString", "coordinates": line } });
    for (crs, line, side) in [
        (Value::Null, [[16.399, 48.200_15], [16.401, 48.200_15]], "north"),
        (named("EPSG:4326"), [[16.399, 48.199_9], [16.401, 48.199_9]], "south"),
        (Value::Null, [[604_050.0, 5_339_400.0], [604_050.0, 5_339_600.0]], "east"),
    ] {
        project.write("roads.geojson", collection(crs, &[road(line)]).to_string());
        import(&project, &map, &["--roads", "roads.geojson"]).exits(0);
        assert_eq!(project.json("plan.json")["houses"][0]["doors"][0]["side"], side);
    }
    let unknown_datum = collection(named("EPSG:26718"), &[building(UTM_18_ON_NAD27)]);
    project.write("roads.geojson", road([[-74.0, 40.7], [-74.001, 40.7]]).to_string());
    import(&project, unknown_datum, &["--roads", "roads.geojson"]).exits(2).complains(&["datums", "ogr2ogr"]);
}

#[test]
fn a_text_sequence_loads() {
    let project = Project::new();
    let records =
        [DEGREES, DEGREES.map(|[x, y]| [x + 0.001, y])].map(|corners| format!("\u{1e}{}\n", building(corners)));
    import(&project, records.concat(), &[]).exits(0);
    assert_eq!(items(&project.json("plan.json")["houses"]).count(), 2);
}

#[test]
fn only_what_goes_into_the_plans_is_credited() {
    let project = Project::new();
    let credited = |mut feature: Value, credit: &str| {
        feature["properties"]["attribution"] = credit.into();
        feature
    };
    let line = json!({ "type": "LineString", "coordinates": [[9.999, 59.9999], [10.001, 59.9999]] });
    let rack = json!({ "properties": {}, "geometry": { "type": "Point", "coordinates": [10, 60] } });
    let unused = [
        credited(rack, "a skipped point"),
        credited(json!({ "properties": { "power": "line" }, "geometry": line }), "a power line"),
        credited(building(DEGREES), "a dropped double"),
    ];
    let features = [&[building(DEGREES)], &unused[..]].concat();
    let sequence: String = features.iter().map(|feature| format!("{feature}\n")).collect();
    for map in [collection(Value::Null, &features).to_string(), sequence] {
        assert!(import(&project, map, &["--roads", "map.geojson"]).exits(0).stdout.contains("gives no credit"));
        assert_eq!(project.json("plan.json").get("attribution"), None);
    }
    let road = credited(json!({ "properties": { "highway": "service" }, "geometry": line }), "roads");
    let features = [&[credited(building(DEGREES), "houses"), road], &unused[..]].concat();
    import(&project, collection(Value::Null, &features), &["--roads", "map.geojson"]).exits(0);
    assert_eq!(project.json("plan.json")["attribution"], "houses; roads");
}
