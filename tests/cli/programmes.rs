//! Kinds of building: those that are built in, those that a project adds, and the towns that `plan` makes of them.

use std::collections::BTreeSet;

use housegen::runtime::{Room, World};
use serde_json::{Value, json};

use super::project::{Project, items};

/// One room of a frozen plan.
struct Drawn {
    kind: String,
    storey: i64,
    /// The area in square metres.
    area: f64,
    /// How many times as long as wide the rectangle round the room is.
    ratio: f64,
}

fn rooms(plan: &Value) -> Vec<Drawn> {
    let mut rooms = Vec::new();
    for floor in items(&plan["floors"]) {
        for (letter, kind) in floor["kinds"].as_object().unwrap() {
            let rows = items(&floor["rooms"]).map(|row| row.as_str().unwrap()).enumerate();
            let squares =
                Vec::from_iter(rows.flat_map(|(z, row)| row.match_indices(letter.as_str()).map(move |(x, _)| [x, z])));
            let [x, z] = [0, 1].map(|axis| BTreeSet::from_iter(squares.iter().map(|square| square[axis])).len() as f64);
            rooms.push(Drawn {
                kind: kind.as_str().unwrap().into(),
                storey: floor["storey"].as_i64().unwrap(),
                area: 4.0 * squares.len() as f64,
                ratio: x.max(z) / x.min(z),
            });
        }
    }
    rooms
}

fn building(purpose: &str, size: [i32; 2], storeys: i32) -> Value {
    json!({ "name": purpose, "use": purpose, "position": [2, 0, 2], "wings": [{ "size": size, "storeys": storeys }] })
}

impl Project {
    /// Bakes with no ground, and returns the frozen plan of each house.
    fn frozen(&self) -> Vec<Value> {
        self.run(&["bake", "plan.json", "--ground", "none"]).exits(0);
        match serde_json::from_str(&self.run(&["inspect", "out", "--plan"]).exits(0).stdout).unwrap() {
            Value::Array(plans) => plans,
            plan => vec![plan],
        }
    }
}

#[test]
fn a_grown_town_has_landmarks_and_homes_that_are_mostly_rooms() {
    let project = Project::new();
    project.run(&["plan", "--houses", "90", "--out", "plan.json"]).exits(0);
    let plans = project.frozen();
    for name in ["Parish Church", "Coaching Inn", "Market Hall", "Watch Tower"] {
        assert!(plans.iter().any(|plan| plan["name"] == name), "no {name}");
    }
    for field in ["attic", "jetty", "tall", "lowest", "sides", "pitch"] {
        assert!(
            plans.iter().flat_map(|plan| items(&plan["wings"])).any(|wing| wing.get(field).is_some()),
            "no {field}"
        );
    }

    let hall_share = |plan: &Value| {
        let area = |counts: &dyn Fn(&str) -> bool| {
            rooms(plan).iter().filter(|room| room.storey >= 0 && counts(&room.kind)).map(|room| room.area).sum::<f64>()
        };
        area(&|kind| ["hall", "landing", "corridor"].contains(&kind)) / area(&|_| true)
    };
    let mut shares = Vec::from_iter(plans.iter().filter(|plan| plan["use"] == "home").map(hall_share));
    shares.sort_by(f64::total_cmp);
    assert!(shares[shares.len() / 2] <= 0.24, "{shares:?}");

    let lived_in =
        Vec::from_iter(plans.iter().flat_map(rooms).filter(|room| room.kind == "bedroom" || room.kind == "living"));
    assert!(lived_in.iter().all(|room| room.area >= 7.5));
    assert!(10 * lived_in.iter().filter(|room| room.ratio < 2.0).count() >= 9 * lived_in.len());
}

#[test]
fn each_flat_has_one_door_from_the_stair_and_its_own_kitchen_and_living_room() {
    let mut has_bedrooms = Vec::new();
    for size in [[9, 5], [12, 5], [7, 7], [16, 6], [7, 4], [28, 5]] {
        let project = Project::of(&building("flats", size, 2));
        project.run(&["bake", "plan.json", "--ground", "none"]).exits(0);
        let mut world = World::new();
        world.load(&project.read("out/cells/0_0/rooms.bin")).unwrap();
        let is_common = |room: &Room| ["hall", "landing", "corridor"].contains(&room.kind());
        let beyond = |room: Room| {
            Vec::from_iter(room.portals().filter_map(|portal| Some((world.room(portal.to)?, portal.door.is_some()))))
        };
        let entrances =
            Vec::from_iter(world.rooms().filter(is_common).flat_map(beyond).filter(|(room, _)| !is_common(room)));
        assert!(entrances.len() >= 4, "{size:?}");
        let mut seen = BTreeSet::new();
        for (entrance, has_door) in entrances {
            let mut kinds = Vec::new();
            let mut pending = vec![entrance];
            while let Some(room) = pending.pop() {
                if !is_common(&room) && seen.insert(room.key()) {
                    kinds.push(room.kind());
                    pending.extend(beyond(room).into_iter().map(|(room, _)| room));
                }
            }
            has_bedrooms.push(kinds.contains(&"bedroom"));
            assert!(
                has_door && kinds.contains(&"living") && kinds.contains(&"kitchen"),
                "{size:?}: {entrance:?} leads to {kinds:?}"
            );
        }
    }
    // A corner that has only two rooms of a useful size makes a flat with no bedroom.
    assert!(5 * has_bedrooms.iter().filter(|&&has| has).count() >= 4 * has_bedrooms.len(), "{has_bedrooms:?}");
}

#[test]
fn a_big_floor_gets_big_rooms_and_a_long_building_several_stairs_and_doors() {
    let warehouse = &Project::of(&building("warehouse", [14, 10], 1)).frozen()[0];
    assert!(
        rooms(warehouse).len() <= 4
            && rooms(warehouse).iter().any(|room| room.kind == "warehouse" && room.area >= 400.0)
    );
    let flats = &Project::of(&building("flats", [28, 5], 2)).frozen()[0];
    assert!(items(&flats["stairs"]).count() > 1 && items(&flats["doors"]).count() > 1, "{flats}");
}

#[test]
fn a_project_adds_a_kind_of_building_with_its_own_rooms_and_furnishing() {
    let project = Project::of(&building("smithy", [6, 4], 1));
    project.bake().exits(2).complains(&["no programme is named \"smithy\""]);

    let rules = json!([{ "kind": "forge", "area": 60, "entrance": true }, { "kind": "coal store", "area": 16, "private": true }]);
    let mut file = json!({ "programmes": [{ "name": "smithy", "rooms": rules }], "furnishing": [{ "put": "anvil", "in": "forge", "place": "middle", "essential": true }] });
    project.write("smithy.json", file.to_string());
    project.write("housegen.json", json!({ "programmes": "smithy.json" }).to_string());
    let kinds = BTreeSet::from_iter(rooms(&project.frozen()[0]).into_iter().map(|room| room.kind));
    assert_eq!(Vec::from_iter(kinds), ["coal_store", "forge"]);
    assert!(project.json("out/cells/0_0/cell.json").to_string().contains("anvil"));
    project.run(&["pin", "plan.json"]).exits(0);

    // An edit to the programme reaches a folder that is baked already.
    file["programmes"][0]["rooms"][1]["kind"] = "tack_room".into();
    project.write("smithy.json", file.to_string());
    assert!(rooms(&project.frozen()[0]).iter().any(|room| room.kind == "tack_room"));

    file["furnishing"][0]["in"] = "froge".into();
    project.write("smithy.json", file.to_string());
    project.bake().exits(2).complains(&["smithy.json", "did you mean `forge`?"]);
}

#[test]
fn a_programme_that_cannot_be_followed_says_so() {
    let project = Project::of(&building("library", [4, 4], 1));
    project.write("housegen.json", json!({ "programmes": "library.json" }).to_string());
    let rooms = json!([{ "kind": "stacks", "area": 30 }, { "kind": "atrium", "area": 200, "min_area": 100 }]);
    let library = json!({ "name": "library", "rooms": rooms });
    let furnishing = json!([{ "put": "bookcasse", "in": "stacks" }]);
    project.write("library.json", json!({ "programmes": [library], "furnishing": furnishing }).to_string());
    project.bake().exits(0).complains(&["has no place for its atrium", "did you mean `bookcase`?"]);

    project.write("library.json", json!({ "programmes": [library, library] }).to_string());
    project.bake().exits(2).complains(&["already has a programme named \"library\""]);
}

#[test]
fn a_small_business_is_mostly_its_main_room_and_has_a_bedroom_over_it() {
    for (name, size) in [("workshop", [4, 4]), ("workshop", [3, 5]), ("shop", [3, 5]), ("inn", [4, 4])] {
        let rooms = rooms(&Project::of(&building(name, size, 2)).frozen()[0]);
        assert!(rooms.iter().any(|room| room.kind == name && room.area >= 30.0), "{name} {size:?}");
        assert!(rooms.iter().any(|room| room.kind == "bedroom"), "{name} {size:?}");
    }
}

#[test]
fn a_cottage_of_twelve_squares_has_all_three_of_its_rooms() {
    for size in [[4, 3], [3, 4], [5, 3]] {
        let mut plan = building("home", size, 1);
        plan["layout"] = "programme".into();
        let kinds = BTreeSet::from_iter(rooms(&Project::of(&plan).frozen()[0]).into_iter().map(|room| room.kind));
        assert!(["living", "kitchen", "bedroom"].iter().all(|&kind| kinds.contains(kind)), "{size:?}: {kinds:?}");
    }
}

#[test]
fn a_misspelt_sort_of_window_or_wall_is_a_warning() {
    let project = Project::of(&building("library", [4, 4], 1));
    project.write("housegen.json", json!({ "programmes": "library.json" }).to_string());
    let bake = |window: &str, walls: &str| {
        let rooms = json!([{ "kind": "stacks", "area": 30, "window": window }]);
        let library = json!({ "name": "library", "walls": walls, "rooms": rooms });
        project.write("library.json", json!({ "programmes": [library] }).to_string());
        project.run(&["bake", "plan.json", "--deny", "warnings"])
    };
    bake("lancet", "brick").exits(0);
    bake("lancett", "brik").exits(1).complains(&["did you mean `lancet`?", "did you mean `brick`?"]);
}

#[test]
fn a_shop_takes_the_whole_street_front_of_a_narrow_house() {
    let mut plan = building("shop", [4, 4], 2);
    plan["doors"] = json!([{ "square": [1, 3], "side": "south" }]);
    let ground = &Project::of(&plan).frozen()[0]["floors"][0];
    let front = ground["rooms"][3].as_str().unwrap();
    assert!(front.chars().all(|letter| ground["kinds"][letter.to_string()] == "shop"), "{ground}");
}
