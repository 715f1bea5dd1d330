//! `import`: what the tags of buildings and roads become.

use glam::DVec2;
use serde_json::{Value, json};

use super::project::{Project, items, numbers};

fn building(id: &str, [x, y]: [f64; 2], [width, depth]: [f64; 2], tags: Value) -> Value {
    let ring = [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth], [x, y]];
    json!({ "id": id, "properties": tags, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

fn road(line: [[f64; 2]; 2], tags: Value) -> Value {
    json!({ "properties": tags, "geometry": { "type": "LineString", "coordinates": line } })
}

/// Imports a map in metres, and bakes and walks it. Returns the project, the plan file and what the import printed.
fn imported(features: &[Value], flags: &[&str]) -> (Project, Value, String) {
    let project = Project::new();
    project.write("map.geojson", json!({ "features": features }).to_string());
    let printed = project.run(&[&["import", "map.geojson", "--out", "town.json"], flags].concat()).exits(0).stdout;
    project.run(&["bake", "town.json", "--verify"]).exits(0);
    let town = project.json("town.json");
    (project, town, printed)
}

/// The north-west and south-east corners of a wing of a house that is not turned.
fn corners(house: &Value, wing: &Value) -> [DVec2; 2] {
    let [position, at, size] = [&house["position"], &wing["at"], &wing["size"]].map(numbers);
    let min = DVec2::new(position[0] + 2.0 * at[0], position[2] + 2.0 * at[1]);
    [min, min + 2.0 * DVec2::new(size[0], size[1])]
}

#[test]
fn parts_give_wings_their_heights_and_a_raised_link_spans_its_lane() {
    let features = [
        building("block", [0.0, 0.0], [16.0, 8.0], json!({ "building": "office" })),
        building("high", [0.0, 0.0], [8.0, 8.0], json!({ "building:part": "yes", "building:levels": 4 })),
        building("low", [8.0, 0.0], [8.0, 8.0], json!({ "type": "building_part", "num_floors": 3 })),
        building("link", [16.0, 2.0], [10.0, 4.0], json!({ "building": "bridge", "min_height": 6, "height": 9 })),
        building(
            "stilts",
            [40.0, 0.0],
            [10.0, 6.0],
            json!({ "building": "yes", "building:min_level": 1, "building:levels": 2 }),
        ),
        building("vault", [60.0, 0.0], [8.0, 8.0], json!({ "is_underground": true })),
        building("stray", [80.0, 0.0], [8.0, 8.0], json!({ "building:part": "yes" })),
        road([[21.0, -20.0], [21.0, 30.0]], json!({ "highway": "residential" })),
    ];
    let (_, town, printed) = imported(&features, &[]);
    let heights =
        |house: &Value| Vec::from_iter(items(&house["wings"]).map(|wing| json!([wing["lowest"], wing["storeys"]])));
    let houses = Vec::from_iter(items(&town["houses"]).map(heights));
    assert_eq!(json!(houses), json!([[[null, 4], [2, 3], [null, 3]], [[1, 2], [null, 1]]]));
    assert_eq!(items(&town["streets"]).count(), 1, "the lane runs on under the link");
    assert!(["link", "stilts", "vault", "stray"].iter().all(|id| printed.contains(id)), "{printed}");
}

#[test]
fn a_pair_shares_one_roof_unless_its_tags_turn_the_ridges() {
    let semi = |id, x, tags| building(id, [x, 0.0], [6.0, 10.0], tags);
    let hipped = json!({ "building": "semidetached_house", "roof:shape": "hipped" });
    let along = json!({ "building": "house", "roof:shape": "gabled", "roof:orientation": "along" });
    let features = [
        semi("left", 0.0, hipped),
        semi("right", 6.0, json!({ "building": "house", "building:levels": 3 })),
        semi("a", 30.0, along.clone()),
        semi("b", 36.0, along),
        building(
            "east",
            [60.0, 0.0],
            [12.0, 8.0],
            json!({ "building": "house", "roof:shape": "gabled", "roof:direction": "E" }),
        ),
        building(
            "shed",
            [80.0, 0.0],
            [8.0, 6.0],
            json!({ "building": "shed", "roof:shape": "skillion", "roof:direction": "270" }),
        ),
    ];
    let (project, town, _) = imported(&features, &[]);
    let roof = |house: &Value| json!(["roof", "ridge", "gables", "falls"].map(|key| &house["wings"][0][key]));
    let gable = json!(["gable", "z", null, null]);
    let expected = json!([
        ["hip", "x", ["east"], null],
        ["hip", "x", ["west"], null],
        gable,
        gable,
        gable,
        ["shed", null, null, "west"]
    ]);
    assert_eq!(items(&town["houses"]).map(roof).collect::<Value>(), expected);
    assert_eq!(town["houses"][0]["wings"][0]["storeys"], 3);

    let cell = project.json("out/cells/0_-1/cell.json");
    let slopes = |name: &str| {
        let house = items(&cell["houses"]).find(|house| house["name"] == name).unwrap();
        let names = items(&house["members"]).map(|member| member["name"].as_str().unwrap().to_owned());
        Vec::from_iter(names.filter(|name| name.starts_with("slope")))
    };
    assert!(!slopes("left").is_empty() && slopes("left") == slopes("right"), "{:?}", slopes("left"));
}

#[test]
fn fronts_stand_on_their_line_and_streets_are_narrowed_to_clear_them() {
    let house = |id: &str, x: f64, front: f64, depth: f64| {
        building(id, [x, front], [6.0, depth], json!({ "building": "house" }))
    };
    let features = [
        house("a", 0.0, 2.0, 7.1),
        house("b", 6.0, 2.3, 9.0),
        house("c", 12.0, 2.1, 8.9),
        house("free", 30.0, 2.2, 7.0),
        road([[-40.0, 0.0], [70.0, 0.0]], json!({ "highway": "primary" })),
    ];
    let (_, town, _) = imported(&features, &[]);
    let front = |house: &Value| items(&house["wings"]).map(|wing| -corners(house, wing)[1].y).fold(f64::MAX, f64::min);
    let fronts = Vec::from_iter(items(&town["houses"]).map(front));
    assert!(fronts.iter().zip([2.0, 2.3, 2.1, 2.2]).all(|(front, mapped)| (front - mapped).abs() <= 0.5), "{fronts:?}");
    assert!(fronts[..3].iter().all(|front| (front - fronts[0]).abs() < 0.001), "{fronts:?}");

    let width_at = |x: f64| {
        let reaches = |street: &&Value| {
            numbers(&street["points"][0])[0] <= x && x <= numbers(items(&street["points"]).last().unwrap())[0]
        };
        items(&town["streets"]).find(reaches).unwrap()["width"].as_f64().unwrap()
    };
    assert!(width_at(9.0) <= 2.0 * fronts[0] && width_at(9.0) > 3.0 && width_at(-15.0) == 8.0, "{}", town["streets"]);
}

#[test]
fn no_shop_church_or_canopy_has_a_bedroom_on_its_ground_floor() {
    let kinds = ["retail", "church", "roof", "school", "office", "garage", "shop"];
    let one = |(index, kind): (usize, &&str)| {
        building(kind, [20.0 * index as f64, 0.0], [14.0, 12.0], json!({ "building": kind, "building:levels": 1 }))
    };
    let (project, town, _) = imported(&Vec::from_iter(kinds.iter().enumerate().map(one)), &[]);
    assert_eq!(town["houses"][2]["wings"][0]["sides"], "open");
    let cells = ["0_-1", "1_-1"].map(|cell| project.json(&format!("out/cells/{cell}/cell.json")));
    let rooms =
        Vec::from_iter(cells.iter().flat_map(|cell| items(&cell["houses"])).flat_map(|house| items(&house["rooms"])));
    assert!(rooms.iter().any(|room| room["kind"] == "nave") && rooms.iter().all(|room| room["kind"] != "bedroom"));
}

#[test]
fn a_flag_names_the_fields_of_any_other_file() {
    let features =
        [building("", [0.0, 0.0], [10.0, 8.0], json!({ "EGID": 4711, "HOEHE": "12,5", "ART": "Warehouse" }))];
    let (project, town, _) = imported(&features, &["--field", "height=HOEHE,use=ART", "--field", "id=EGID"]);
    let house = &town["houses"][0];
    assert_eq!(json!([house["name"], house["use"], house["wings"][0]["storeys"]]), json!(["4711", "warehouse", 4]));
    project
        .run(&["import", "map.geojson", "--out", "town.json", "--field", "height=HOHE"])
        .exits(2)
        .complains(&["HOEHE"]);
}

fn point([x, y]: [f64; 2], tags: Value) -> Value {
    json!({ "properties": tags, "geometry": { "type": "Point", "coordinates": [x, y] } })
}

fn column(town: &Value, key: &str) -> Value {
    items(&town["houses"]).map(|house| house[key].clone()).collect()
}

#[test]
fn a_very_large_building_is_built_whole_in_sections() {
    let features = [building("works", [0.0, 0.0], [300.0, 6.0], json!({ "building": "warehouse" }))];
    let (_, town, printed) = imported(&features, &[]);
    assert_eq!(column(&town, "name"), json!(["works", "works#2"]));
    assert_eq!(column(&town, "extras"), json!([{ "source": "works" }, { "source": "works" }]));
    let [first, second] = [0, 1].map(|index| corners(&town["houses"][index], &town["houses"][index]["wings"][0]));
    assert_eq!([first[0].x, first[1].x, second[0].x, second[1].x], [0.0, 150.0, 150.0, 300.0]);
    assert!(printed.contains("too large for one house"), "{printed}");
}

#[test]
fn walls_stay_under_a_roof_part_and_under_a_canopy() {
    let features = [
        building("home", [0.0, 0.0], [10.0, 8.0], json!({ "building": "house" })),
        building("its roof", [0.0, 0.0], [10.0, 8.0], json!({ "building:part": "roof", "height": 7 })),
        building("canopy", [20.0, 0.0], [16.0, 8.0], json!({ "building": "roof" })),
        building("kiosk", [20.0, 0.0], [6.0, 8.0], json!({ "building": "kiosk" })),
    ];
    let (_, town, _) = imported(&features, &[]);
    let sides = |house: &Value| items(&house["wings"]).map(|wing| wing["sides"].clone()).collect::<Value>();
    assert_eq!(items(&town["houses"]).map(sides).collect::<Value>(), json!([[null], ["open", null]]));
    assert_eq!(column(&town, "use"), json!([null, "retail"]));
}

#[test]
fn a_gatehouse_is_a_wing_of_its_neighbour_and_its_passage_stays_open() {
    let tags = || json!({ "building": "yes", "building:levels": 2 });
    let features = [
        building("house", [0.0, 0.0], [10.0, 8.0], tags()),
        building("gate", [10.0, 0.0], [4.0, 8.0], tags()),
        road([[12.0, -1.0], [12.0, 9.0]], json!({ "highway": "service", "tunnel": "building_passage" })),
    ];
    let (_, town, printed) = imported(&features, &[]);
    assert_eq!(column(&town, "name"), json!(["house"]));
    assert!(items(&town["houses"][0]["wings"]).any(|wing| wing["lowest"] == 1), "{town}");
    assert!(!printed.contains("walled up") && !printed.contains("breaks off"), "{printed}");
}

#[test]
fn a_shop_in_a_block_of_flats_takes_only_its_ground_floor() {
    let features = [
        building("block", [0.0, 0.0], [20.0, 14.0], json!({ "building": "apartments", "building:levels": 3 })),
        point([5.0, 5.0], json!({ "shop": "bakery" })),
    ];
    let (project, _, _) = imported(&features, &[]);
    let cell = project.json("out/cells/0_-1/cell.json");
    let has = |storey: i32, kind: &str| {
        items(&cell["houses"][0]["rooms"]).any(|room| room["storey"] == storey && room["kind"] == kind)
    };
    assert_eq!([has(0, "shop"), has(0, "bedroom"), has(2, "bedroom")], [true, false, true]);
}

#[test]
fn overtures_flags_classes_and_sources_are_read() {
    let flags = json!([{ "values": ["is_tunnel"], "between": [0.5, 1] }]);
    let features = [
        building("home", [0.0, 0.0], [10.0, 8.0], json!({ "sources": [{ "dataset": "Survey", "license": "CC0" }] })),
        building("lake", [14.0, 0.0], [10.0, 8.0], json!({ "type": "water", "class": "lake" })),
        road([[-10.0, -6.0], [20.0, -6.0]], json!({ "subtype": "road", "class": "residential", "road_flags": flags })),
    ];
    let (_, town, printed) = imported(&features, &[]);
    assert_eq!(json!([town["attribution"], town["areas"][0]["surface"]]), json!(["Survey, CC0", "water"]));
    assert_eq!(
        items(&town["streets"]).map(|street| street["points"].clone()).collect::<Value>(),
        json!([[[-10, 6], [5, 6]]])
    );
    assert!(printed.contains("it is a tunnel"), "{printed}");
}

#[test]
fn a_closed_way_that_is_exported_as_both_a_line_and_a_polygon_counts_once() {
    let polygons = [
        building("home", [0.0, 0.0], [10.0, 8.0], json!({ "building": "yes" })),
        building("ring", [16.0, 0.0], [12.0, 12.0], json!({ "highway": "residential" })),
    ];
    let lines = polygons.clone().map(|mut feature| {
        feature["geometry"] = json!({ "type": "LineString", "coordinates": feature["geometry"]["coordinates"][0] });
        feature
    });
    let (_, town, printed) = imported(&[lines, polygons].concat(), &[]);
    assert_eq!(
        json!([column(&town, "name"), town["areas"], items(&town["streets"]).count()]),
        json!([["home"], null, 1])
    );
    assert!(printed.contains("0 buildings dropped"), "{printed}");
}

#[test]
fn a_nave_and_its_aisle_are_one_room() {
    let features = [
        building("church", [0.0, 0.0], [20.0, 14.0], json!({ "building": "church" })),
        building("nave", [0.0, 0.0], [20.0, 8.0], json!({ "building:part": "yes", "height": 12 })),
        building("aisle", [0.0, 8.0], [20.0, 6.0], json!({ "building:part": "yes", "height": 6 })),
    ];
    let (project, town, _) = imported(&features, &[]);
    assert_eq!(items(&town["houses"][0]["wings"]).count(), 2);
    let cell = project.json("out/cells/0_-1/cell.json");
    assert_eq!(items(&cell["houses"][0]["rooms"]).map(|room| room["kind"].clone()).collect::<Value>(), json!(["nave"]));
}

#[test]
fn a_cell_that_has_only_a_canopy_has_no_empty_list_of_doors() {
    let (project, ..) = imported(&[building("roof", [4.0, -12.0], [8.0, 8.0], json!({ "building": "roof" }))], &[]);
    let level = std::fs::read(project.path("out/cells/0_0/lod0.glb")).unwrap();
    let text = String::from_utf8_lossy(&level);
    assert!(text.contains(r#""name":"doors""#) && !text.contains(r#""children":[]"#));
}

fn wings_of(town: &Value, house: usize, keys: &[&str]) -> Value {
    items(&town["houses"][house]["wings"])
        .map(|wing| keys.iter().map(|key| wing[key].clone()).collect::<Value>())
        .collect()
}

#[test]
fn a_min_height_puts_no_walls_on_a_canopy_and_no_stilts_under_a_roof() {
    let two_storeys = || json!({ "building": "house", "building:levels": 2 });
    let roof = || json!({ "building:part": "roof", "min_height": 6, "height": 9 });
    let features = [
        building("forecourt", [0.0, 0.0], [16.0, 8.0], json!({ "building": "roof", "min_height": 4, "height": 5 })),
        building("till", [4.0, 8.0], [8.0, 6.0], json!({ "building": "yes" })),
        building("home", [24.0, 0.0], [10.0, 8.0], two_storeys()),
        building("its roof", [24.0, 0.0], [10.0, 8.0], roof()),
        building("chapel", [40.0, 0.0], [10.0, 8.0], json!({ "building": "chapel" })),
        building("its vault", [40.0, 0.0], [10.0, 8.0], roof()),
        building("block", [56.0, 0.0], [16.0, 12.0], two_storeys()),
        building(
            "penthouse",
            [60.0, 2.0],
            [8.0, 8.0],
            json!({ "building:part": "yes", "building:min_level": 2, "building:levels": 3 }),
        ),
    ];
    let (_, town, printed) = imported(&features, &[]);
    assert_eq!(column(&town, "name"), json!(["forecourt", "till", "home", "chapel", "block"]));
    let forms = [0, 2, 3, 4].map(|house| wings_of(&town, house, &["sides", "lowest"]));
    assert_eq!(json!(forms), json!([[["open", null]], [[null, null]], [[null, null]], [[null, null], [null, null]]]));
    assert!(!printed.contains("raised"), "{printed}");
}

#[test]
fn other_tags_points_and_grounds_give_a_use_in_any_order() {
    let plain = |id: &str, x: f64, mut tags: Value| {
        tags["building"] = "yes".into();
        building(id, [x, 0.0], [8.0, 6.0], tags)
    };
    let mut features = vec![
        plain("a", 0.0, json!({})),
        plain("b", 12.0, json!({ "building:levels": 4 })),
        plain("c", 24.0, json!({ "power": "substation" })),
        plain("d", 36.0, json!({ "railway": "station" })),
        plain("e", 48.0, json!({})),
        plain("f", 60.0, json!({})),
        plain("copy", 72.0, json!({})),
        building("g", [72.0, 0.0], [8.0, 6.0], json!({ "building": "barn" })),
        building("churchyard", [46.0, -2.0], [12.0, 10.0], json!({ "amenity": "place_of_worship" })),
        building("schoolyard", [59.0, -2.0], [11.0, 10.0], json!({ "amenity": "school" })),
        point([14.0, 2.0], json!({ "amenity": "place_of_worship" })),
        point([2.0, 2.0], json!({ "amenity": "cafe" })),
        point([4.0, 2.0], json!({ "shop": "supermarket" })),
    ];
    for _ in 0..2 {
        let (_, town, _) = imported(&features, &[]);
        assert_eq!(column(&town, "use"), json!(["retail", "public", "shed", "public", "church", "public", "barn"]));
        features.swap(11, 12);
    }
}

#[test]
fn a_passage_along_a_party_wall_opens_both_houses() {
    let tags = || json!({ "building": "house", "building:levels": 2 });
    let features = [
        building("west", [0.0, 0.0], [10.0, 10.0], tags()),
        building("east", [10.0, 0.0], [10.0, 10.0], tags()),
        road([[10.0, 0.0], [10.0, 10.0]], json!({ "highway": "service", "tunnel": "building_passage" })),
    ];
    let (_, town, printed) = imported(&features, &[]);
    assert_eq!([0, 1].map(|house| wings_of(&town, house, &["lowest"])), [json!([[1], [null]]), json!([[1], [null]])]);
    assert_eq!(items(&town["streets"]).count(), 1, "{printed}");
}

#[test]
fn a_row_of_garages_has_one_kind_of_roof_and_what_cannot_be_read_is_listed() {
    let garage = |index: u8| {
        building(&index.to_string(), [4.0 * f64::from(index), 0.0], [4.0, 6.0], json!({ "building": "garage" }))
    };
    let mut features = Vec::from_iter((0..6).map(garage));
    let tags = json!({ "building": "house", "roof:shape": "gabled", "roof:direction": "left", "roof:angle": 5 });
    features.push(building("home", [30.0, 0.0], [10.0, 8.0], tags));
    features.push(road([[0.0, -8.0], [40.0, -8.0]], json!({ "highway": "residential", "width": 150 })));
    let (_, town, printed) = imported(&features, &[]);
    assert!((1..6).all(|house| wings_of(&town, house, &["roof"]) == wings_of(&town, 0, &["roof"])), "{town}");
    assert_eq!(wings_of(&town, 6, &["pitch"]), json!([[5]]));
    assert!(printed.contains("roof:direction=left") && printed.contains("its `width`"), "{printed}");
}
