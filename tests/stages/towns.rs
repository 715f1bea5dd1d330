//! The towns that `plan` grows and `import` reads from a map.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};
use housegen::internal::testing::TestBake;
use housegen::internal::testing::input::plan::{LayoutKind, Plan, RoofShape};
use housegen::internal::testing::pipeline::House;
use housegen::internal::testing::support::fault::Severity;
use housegen::internal::testing::support::geometry::nearest_on_segment;
use housegen::internal::testing::support::grid::Edge;
use housegen::internal::testing::tools::placement::Pose;
use housegen::town::{Fate, Import, Map, Units};
use housegen::town::{Settings, Town};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::prepare;
use crate::common::seeded::config;

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn bake(town: &Town) -> TestBake {
    prepare(&serde_json::from_str(town.plans()).unwrap()).unwrap_or_else(|faults| panic!("{}", faults[0]))
}

/// Converts a point on a house's grid to a map's east and north.
fn on_map(house: &House, squares: glam::Vec2) -> DVec2 {
    DVec3::from(house.site.place(squares.extend(0.0).xzy() * 2.0).at).xz() * DVec2::new(1.0, -1.0)
}

/// The direction on the map that a house's street door faces.
fn facing(house: &House) -> DVec2 {
    let door: Edge = house.street_doors()[0];
    (on_map(house, door.middle() + door.side.direction()) - on_map(house, door.middle())).normalize()
}

fn rectangle([x, y]: [f64; 2], [width, depth]: [f64; 2]) -> Vec<[f64; 2]> {
    vec![[x, y], [x + width, y], [x + width, y + depth], [x, y + depth], [x, y]]
}

fn turned(ring: Vec<[f64; 2]>, degrees: f64) -> Vec<[f64; 2]> {
    ring.into_iter().map(|point| Pose::turned(degrees).to_world(point.into()).into()).collect()
}

fn building(id: &str, rings: &[Vec<[f64; 2]>], mut tags: Value) -> Value {
    tags["building"] = tags.get("building").cloned().unwrap_or("yes".into());
    json!({ "type": "Feature", "id": id, "properties": tags, "geometry": { "type": "Polygon", "coordinates": rings } })
}

fn import_with(features: Vec<Value>, roads: Option<Value>, change: impl FnOnce(&mut Map)) -> Import {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, file: Value| {
        std::fs::write(folder.path().join(name), file.to_string()).unwrap();
        folder.path().join(name)
    };
    let mut map = Map::new(save("buildings.geojson", json!({ "type": "FeatureCollection", "features": features })));
    map.roads = roads.map(|line| save("roads.geojson", json!({ "type": "LineString", "coordinates": line })));
    change(&mut map);
    map.import(&Settings::default()).unwrap_or_else(|faults| panic!("{}", faults[0]))
}

/// Imports a map whose coordinates are metres, with the origin at 0.
fn import(features: Vec<Value>, roads: Option<Value>) -> Import {
    import_with(features, roads, |map| {
        map.origin = Some([0.0; 2]);
        map.units = Some(Units::Metres);
    })
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn a_grown_town_has_as_many_valid_houses_as_were_asked_for(houses in 1..160usize, seed: u64) {
        let town = Town::grow(houses, None, &settings(|settings| settings.seed = seed)).unwrap();
        // Preparing the bake fails if houses overlap, or if a door is on a shared wall.
        let bake = bake(&town);
        prop_assert_eq!(town.house_count(), houses);
        prop_assert_eq!(bake.houses().count(), houses);
        let folder = tempfile::tempdir().unwrap();
        let streets_file = folder.path().join("streets.geojson");
        town.save_with_streets(&folder.path().join("plans.json"), Some(&streets_file), false).unwrap();
        let streets: Value = serde_json::from_slice(&std::fs::read(streets_file).unwrap()).unwrap();
        let line = |street: &Value| serde_json::from_value::<[[f64; 2]; 2]>(street["geometry"]["coordinates"].clone());
        let features = streets["features"].as_array().unwrap();
        let lines: Vec<_> = features.iter().map(|street| line(street).unwrap().map(DVec2::from)).collect();
        // A market hall stands free in its square.
        for house in bake.houses().filter(|house| house.site.plan.name != "Market Hall") {
            let door = on_map(house, house.street_doors()[0].middle());
            let ahead = (1..=12).map(|metres| door + facing(house) * f64::from(metres));
            let is_on_street = |point: DVec2|
                lines.iter().any(|&line| nearest_on_segment(line, point).distance(point) < 5.0);
            prop_assert!(ahead.clone().any(is_on_street), "{} faces no street", house.site.plan.name);
        }
    }

    #[test]
    fn a_terrace_at_any_angle_keeps_its_houses_side_by_side(
        degrees in 0.0..360.0,
        widths in prop::collection::vec(4.2..8.0, 3..7),
    ) {
        let starts = widths.iter().scan(0.0, |x, width| Some(std::mem::replace(x, *x + width)));
        let outlines = starts.zip(&widths).map(|(x, &width)| turned(rectangle([x, 0.0], [width, 9.3]), degrees));
        let features = outlines.enumerate().map(|(index, ring)| building(&index.to_string(), &[ring], json!({})));
        let import = import(features.collect(), Some(json!(turned(vec![[-20.0, -6.0], [70.0, -6.0]], degrees))));
        prop_assert!(import.overlap > 0.7, "{}", import.overlap);
        let bake = bake(&import.town);
        prop_assert_eq!(bake.houses().count(), widths.len());
        for house in bake.houses() {
            let shared: BTreeSet<_> = house.site.blind.iter().map(|wall| wall.side).collect();
            let is_end = ["0".into(), (widths.len() - 1).to_string()].contains(&house.site.plan.name);
            prop_assert_eq!(shared.len(), if is_end { 1 } else { 2 });
            prop_assert!(facing(house).dot(Pose::turned(degrees).turn(DVec2::NEG_Y)) > 0.99);
        }
    }

    #[test]
    fn any_heap_of_outlines_gives_plans_that_bake_and_a_reason_for_each_that_is_dropped(
        rings in prop::collection::vec(
            (prop::collection::vec(prop::array::uniform2(0.0..25.0), 3..8), prop::array::uniform2(0.0..50.0)),
            12,
        ),
    ) {
        let moved = |(ring, by): &(Vec<[f64; 2]>, [f64; 2])| ring.iter().map(|[x, y]| [x + by[0], y + by[1]]).collect();
        let features =
            rings.iter().enumerate().map(|(index, ring)| building(&index.to_string(), &[moved(ring)], json!({})));
        let import = import(features.collect(), None);
        let dropped = import.remarks.iter().filter(|remark| remark.fate == Fate::Dropped).count();
        prop_assert_eq!(bake(&import.town).houses().count() + dropped, rings.len());
    }
}

#[test]
fn a_town_is_taller_and_closer_toward_its_middle_and_varied_throughout() {
    let town = Town::grow(400, None, &Settings::default()).unwrap();
    let bake = bake(&town);
    let mut houses: Vec<&House> = bake.houses().collect();
    houses.sort_by_key(|house| house.site.position.length() as u32);
    let [inner, outer] = [&houses[..100], &houses[300..]];
    let storeys = |part: &[&House]| part.iter().map(|house| house.site.plan.massing.tallest()).sum::<i32>();
    let terraced = |part: &[&House]| part.iter().filter(|house| !house.site.blind.is_empty()).count();
    assert!(storeys(inner) > storeys(outer) * 3 / 2, "{} and {} storeys", storeys(inner), storeys(outer));
    assert!(terraced(inner) > terraced(outer) * 3 / 2, "{} and {} terraced", terraced(inner), terraced(outer));
    let some_have =
        |has: &dyn Fn(&Plan) -> bool| (10..390).contains(&houses.iter().filter(|house| has(&house.site.plan)).count());
    assert!(some_have(&|plan| plan.cellar) && some_have(&|plan| plan.wings.len() > 1));
    assert!(some_have(&|plan| plan.chimneys.is_empty()) && some_have(&|plan| plan.look.state < 0.5));
    assert!(some_have(&|plan| plan.sockets.iter().any(|socket| socket.kind == "sign")));
    assert!(
        [RoofShape::Gable, RoofShape::Hip, RoofShape::Flat]
            .iter()
            .all(|&roof| some_have(&|plan| plan.wings[0].roof == roof))
    );
    assert_eq!(Town::grow(400, None, &Settings::default()).unwrap().plans(), town.plans());
    assert_ne!(Town::grow(400, None, &settings(|settings| settings.seed = 1)).unwrap().plans(), town.plans());
}

#[test]
fn wings_follow_an_outline_in_either_winding_and_leave_its_courtyard_open() {
    let ell = vec![[0.0, 0.0], [14.0, 0.0], [14.0, 6.0], [6.0, 6.0], [6.0, 16.0], [0.0, 16.0]];
    let features = vec![
        building("ell", &[turned(ell.clone(), 33.0)], json!({})),
        building("wound", &[ell.iter().rev().map(|&[x, y]| [x + 50.0, y]).collect()], json!({})),
        building("yard", &[rectangle([100.0, 0.0], [20.0, 20.0]), rectangle([106.0, 6.0], [8.0, 8.0])], json!({})),
    ];
    let bake = bake(&import(features, None).town);
    let shape = |house: &House| {
        (house.site.plan.name.clone(), (house.site.plan.wings.len(), house.site.plan.massing.floor(0).len()))
    };
    let shapes: BTreeMap<_, _> = bake.houses().map(shape).collect();
    assert_eq!(Vec::from_iter(shapes.into_values()), [(2, 36), (2, 36), (4, 84)]);
}

#[test]
fn tags_set_storeys_and_roofs_and_each_loss_is_reported() {
    let at = |x: f64, size| [rectangle([x, 0.0], size)];
    let features = vec![
        building("levels", &at(0.0, [10.0, 8.0]), json!({ "building:levels": "2;3", "roof:shape": "Hipped" })),
        building("height", &at(20.0, [10.0, 8.0]), json!({ "height": "7 m", "roof:shape": "flat" })),
        building("tower", &at(40.0, [2.2, 7.0]), json!({ "building:levels": 4, "roof:shape": "gabled" })),
        building("post", &at(60.0, [0.5, 0.5]), json!({})),
        building("lawn", &at(80.0, [9.0, 9.0]), json!({ "building": "no" })),
        json!({ "type": "Feature", "properties": { "natural": "tree" }, "geometry": { "type": "Point", "coordinates": [3, 30] } }),
        json!({ "type": "Feature", "id": 7, "properties": { "building": "yes" }, "geometry": null }),
    ];
    let import = import(features, None);
    let bake = bake(&import.town);
    let built: BTreeSet<_> = bake
        .houses()
        .map(|house| &house.site.plan)
        .map(|plan| (&*plan.name, plan.massing.tallest(), plan.wings[0].roof))
        .collect();
    assert_eq!(
        built,
        [("height", 2, RoofShape::Flat), ("levels", 3, RoofShape::Hip), ("tower", 4, RoofShape::Gable)].into()
    );
    let fates: Vec<_> = import.remarks.iter().map(|remark| (&*remark.id, remark.fate)).collect();
    assert_eq!(fates, [("post", Fate::Dropped), ("7", Fate::Dropped), ("tower", Fate::Changed)]);
    assert_eq!(import.skipped, 1);
    assert!(import.remarks[2].reason.contains("no stair fits"));
    assert!(bake.dry_run().faults.iter().all(|fault| fault.severity() != Severity::Error));
}

#[test]
fn degrees_become_metres_and_one_origin_lines_two_imports_up() {
    // At 60 degrees north on WGS 84, a degree is 55,800 m east and 111,412 m north.
    let outline = |east: f64| {
        let ring =
            rectangle([east, 200.0], [12.0, 8.0]).into_iter().map(|[x, y]| [25.0 + x / 55_800.0, 60.0 + y / 111_412.0]);
        vec![building("house", &[ring.collect()], json!({}))]
    };
    for east in [0.0, 500.0] {
        let bake = bake(&import_with(outline(east), None, |map| map.origin = Some([25.0, 60.0])).town);
        let house = bake.first_house();
        let bounds = house.site.plan.massing.bounds.corners();
        assert!(on_map(house, bounds[0].midpoint(bounds[1])).distance(DVec2::new(east + 6.0, 204.0)) < 0.3);
        assert_eq!(house.site.plan.massing.floor(0).len(), 24);
    }
}

#[test]
fn either_command_writes_rows_that_bake() {
    let settings = settings(|settings| settings.layout = LayoutKind::Rows);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, building("shop", &[rectangle([0.0; 2], [9.0; 2])], json!({ "shop": "bakery" })).to_string())
        .unwrap();
    for town in [Town::grow(20, None, &settings).unwrap(), Map::new(file.path()).import(&settings).unwrap().town] {
        assert!(bake(&town).houses().all(|house| house.site.plan.inside.layout == LayoutKind::Rows));
    }
}

#[test]
fn doubles_parts_and_excesses_are_reported_and_move_no_other_house() {
    let house = [rectangle([0.0; 2], [10.0, 8.0])];
    let features = vec![
        building("car park", &[rectangle([-5.0; 2], [30.0; 2])], json!({ "location": "underground" })),
        building("house", &house, json!({})),
        building("again", &house, json!({})),
        building("hole first", &[rectangle([106.0, 6.0], [8.0; 2]), rectangle([100.0, 0.0], [20.0; 2])], json!({})),
        building("long", &[rectangle([0.0, 60.0], [300.0, 4.0])], json!({})),
        building(
            "tower",
            &[rectangle([50.0, 0.0], [8.0; 2])],
            json!({ "other_tags": r#""name"=>"x","building:levels"=>"80""# }),
        ),
        json!({ "properties": { "sport": "soccer" }, "geometry": { "type": "Polygon", "coordinates": [rectangle([0.0, 99.0], [9.0; 2])] } }),
    ];
    let import = import(features, None);
    let remarks: Vec<String> =
        import.remarks.iter().map(|remark| format!("{} {}: {}", remark.fate, remark.id, remark.reason)).collect();
    let expected = [
        "dropped car park: it is underground",
        "dropped again: it lies within house",
        "changed long: it is too large for one house, and is built as 2 that stand wall to wall",
        "changed tower: it has 64 storeys for 80, since no house may be larger",
    ];
    assert_eq!(remarks, expected);
    assert_eq!(import.skipped, 1);
    assert_eq!(import.town.house_count(), 5);
    assert!(import.overlap > 0.99);
}

#[test]
fn a_door_faces_a_road_and_no_stream_even_downhill_since_the_ground_is_graded_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let line = |y: f64, tags| json!({ "properties": tags, "geometry": { "type": "LineString", "coordinates": [[-50, y], [50, y]] } });
    let house = building("house", &[rectangle([0.0; 2], [10.0, 20.0])], json!({}));
    let features = [house, line(30.0, json!({ "highway": "service" })), line(-2.0, json!({ "waterway": "stream" }))];
    let [file, hills] = ["map.json", "hills.json"].map(|name| folder.path().join(name));
    std::fs::write(&file, json!({ "features": features }).to_string()).unwrap();
    std::fs::write(&hills, r#"{ "spacing": 100, "rows": [[0, 0], [40, 40]] }"#).unwrap();
    let northward = [None, Some(hills)].map(|heightmap| {
        let mut map = Map::new(&file);
        map.roads = Some(file.clone());
        facing(bake(&map.import(&settings(|settings| settings.heightmap = heightmap)).unwrap().town).first_house()).y
    });
    assert!(northward.iter().all(|&share| share > 0.99), "{northward:?}");
}
