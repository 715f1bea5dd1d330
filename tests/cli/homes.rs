//! Dwellings, drawings, overrides and furniture, as a designer and an artist meet them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::models::{Shape, block};
use super::project::{Project, items, repository};

/// The plan of a dwelling of 4 x 4 squares and two storeys, with the fields of `more` added.
fn home(more: Value) -> Value {
    let mut plan = json!({
        "name": "home", "position": [9, 0, 9], "layout": "dwelling", "look": { "condition": "peak" },
        "wings": [{ "size": [4, 4], "storeys": 2 }], "doors": [{ "square": [1, 3], "side": "south" }],
    });
    plan.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    plan
}

impl Project {
    /// How many of each member the first house has, by name.
    fn members(&self) -> BTreeMap<String, u64> {
        let cell = self.json("out/cells/0_0/cell.json");
        let entry = |member: &Value| (member["name"].as_str().unwrap().to_owned(), member["count"].as_u64().unwrap());
        items(&cell["houses"][0]["members"]).map(entry).collect()
    }
}

#[test]
fn any_house_can_be_frozen_and_bakes_the_same_bytes_and_then_takes_an_edit() {
    let project = Project::new();
    project.run(&["bake", &repository("plans"), "--out", "first"]).exits(0);
    project.write("plan.json", project.run(&["inspect", "first", "--plan"]).exits(0).stdout);
    // The streets' lamps light the houses.
    project.run(&["bake", "plan.json", &repository("plans/streets.json")]).exits(0);
    assert_eq!(project.digest("out/cells"), project.digest("first/cells"));

    project.run(&["inspect", "first", "--plan", "bakry"]).exits(2).complains(&["did you mean `bakery`?"]);
    let frozen = project.run(&["inspect", "first", "--plan", "miller's home"]).exits(0).stdout;
    project.write("plan.json", frozen.replace("\"kitchen\"", "\"workshop\""));
    project.bake().exits(0);
    assert!(project.text("out/cells/0_1/cell.json").contains("workbench"));
}

#[test]
fn a_house_is_found_for_its_plan_however_its_accents_are_encoded() {
    let project = Project::of(&json!({ "name": "caf\u{e9}", "wings": [{ "size": [2, 2] }] }));
    project.bake().exits(0);
    project.run(&["inspect", "out", "--plan", "cafe\u{301}"]).exits(0);
}

#[test]
fn the_reference_street_as_furnished_dwellings_is_within_its_budgets() {
    let mut street = crate::common::street();
    for house in street["houses"].as_array_mut().unwrap() {
        house["layout"] = "dwelling".into();
    }
    let ceilings = ["--max-draws", "20", "--max-triangles", "8000,1500,300", "--deny", "warnings", "--verify"];
    Project::of(&street).run(&[&["bake", "plan.json"], &ceilings[..]].concat()).exits(0);
}

#[test]
fn what_is_drawn_and_pinned_is_built_and_the_rest_is_filled_in() {
    let project = Project::new();
    project.run(&["bake", &repository("plans/hand-drawn.json"), "--deny", "warnings"]).exits(0);
    let built = &project.json("out/cells/0_1/plans.json")["houses"][0];
    let ground = &built["floors"][0];
    let upper = &built["floors"][1];
    assert_eq!(ground["rooms"], json!(["hhhkk", "hhhkk", "ssssS", "ssssS"]));
    assert_eq!(built["stairs"], json!([{ "foot": [0, 0], "climbs": "east", "hall": "south" }]));
    assert!(items(&ground["doors"]).any(|door| door["square"] == json!([4, 2]) && door["locked"] == true));
    let has_window = |square: [i32; 2]| items(&ground["windows"]).any(|window| window["square"] == json!(square));
    assert_eq!([[0, 3], [4, 2], [4, 3]].map(has_window), [true, false, false]);
    assert!(upper["kinds"].as_object().unwrap().len() > 3 && items(&upper["doors"]).count() > 1);
}

#[test]
fn a_drawing_that_cannot_be_built_is_told_why() {
    let edge = |x: i32, z: i32, side: &str| json!([{ "square": [x, z], "side": side }]);
    let rooms = ["hhhk", "hhhk", "llbb", "llbb"];
    let stair = json!({ "foot": [0, 0], "climbs": "east", "shape": "straight" });
    let floor = |key: &str, value: Value| json!({ "floors": { "rooms": rooms, key: value }, "stairs": stair });
    let walls = json!([[2, 2, "north"], [3, 2, "north"], [2, 2, "west"], [2, 3, "west"]]);
    let walls: Value = items(&walls).map(|wall| json!({ "square": [wall[0], wall[1]], "side": wall[2] })).collect();
    let cases = [
        (floor("rooms", json!(["h h h k"])), "'h' is on square [4, 0], which storey 0 does not have"),
        (floor("rooms", json!(["hhhk", "hhhk", "llbb"])), "square [0, 3] of storey 0 is not drawn"),
        (floor("rooms", json!(["hhhk", "hhhl", "llbb", "llbb"])), "room 'l' is in two pieces, at [3, 1] and [0, 2]"),
        (floor("rooms", json!(["hhkk", "hhkk", "llbb", "llbb"])), "climbing east lies in both 'h' and 'k' on storey 0"),
        (floor("storey", json!(2)), "the house has no storey 2"),
        (floor("kinds", json!({ "x": "store" })), "no room is drawn as \"x\""),
        (floor("kinds", json!({ "b": "bedrom" })), "did you mean `bedroom`?"),
        (floor("doors", edge(0, 2, "east")), "the door on the east side of square [0, 2] is in the middle of a room"),
        (floor("doors", edge(0, 2, "west")), "is in an outer wall"),
        (floor("windows", edge(1, 2, "east")), "is indoors"),
        (floor("windows", edge(1, 3, "south")), "is where a street door is"),
        (floor("exact", json!(true)), "no way leads to room 'h' at [0, 0] on storey 0"),
        (floor("walls", walls), "no way leads to room 'b' at [2, 2] on storey 0"),
        (json!({ "floors": { "rooms": ["aabb", "ccdd", "eeff", "gghh"] } }), "leave no place for a stair"),
        (json!({ "stairs": { "foot": [3, 0], "climbs": "east" } }), "the stair at [3, 0] does not fit on storey 1"),
        (json!({ "stairs": [stair, { "foot": [1, 0], "climbs": "east" }] }), "the stair at [1, 0] does not fit"),
        (
            json!({ "stairs": { "foot": [0, 1], "climbs": "east", "hall": "south" }, "floors": { "passages": edge(1, 1, "north") } }),
            "is in the way of the passage",
        ),
        (json!({ "layout": "rows", "use": "inn" }), "remove `layout`"),
        (json!({ "overrides": { "square": [0, 0], "member": "barel" } }), "did you mean `barrel`?"),
        (json!({ "overrides": { "square": [0, 0], "member": null } }), "forces a member or removes one"),
    ];
    let project = Project::new();
    for (index, (more, _)) in cases.iter().enumerate() {
        let mut plan = home(more.clone());
        plan["name"] = index.to_string().into();
        plan["position"] = json!([20 * index, 0, 0]);
        project.write(&format!("case-{index}.json"), plan.to_string());
    }
    let run = project.run(&["bake", "*.json"]).exits(2);
    for (index, (_, why)) in cases.iter().enumerate() {
        let is_reported = run
            .stderr
            .split("error[")
            .any(|fault| fault.contains(&format!("case-{index}.json:")) && fault.contains(why));
        assert!(is_reported, "case {index}: no {why:?} in\n{}", run.stderr);
    }
}

#[test]
fn an_override_forces_or_removes_one_member_or_says_that_it_did_nothing() {
    let bake = |overrides: Value| {
        let project = Project::of(&home(json!({ "layout": "rows", "overrides": overrides })));
        let warnings = project.run(&["bake", "plan.json", "--verify"]).exits(0).stderr;
        (project.members(), warnings)
    };
    let count = |members: &BTreeMap<String, u64>, start: &str| -> u64 {
        members.iter().filter(|(name, _)| name.starts_with(start)).map(|(_, count)| count).sum()
    };
    let (plain, _) = bake(json!([]));
    let (changed, warnings) = bake(json!([
        { "square": [3, 3], "side": "south", "member": "wall_stone_plain" },
        { "square": [2, 3], "side": "south", "storey": 1, "remove": true },
        { "square": [1, 3], "side": "south", "remove": "lantern" },
        { "square": [0, 0], "side": "north", "storey": 1, "member": "barrel" },
        { "square": [0, 0], "storey": 1, "remove": true },
    ]));
    assert!(!warnings.contains("warning"), "{warnings}");
    assert_eq!(count(&changed, "window") + 2, count(&plain, "window"));
    assert_eq!([count(&plain, "lantern"), count(&changed, "lantern"), count(&changed, "barrel")], [1, 0, 1]);

    let (same, warnings) = bake(
        json!([{ "square": [1, 3], "side": "south", "member": "barrel" }, { "square": [0, 0], "remove": "chimney" }]),
    );
    assert!(
        same == plain && warnings.contains("would be in the way") && warnings.contains("that place has"),
        "{warnings}"
    );
}

#[test]
fn a_kits_rules_replace_those_for_the_same_thing_and_add_others() {
    let project = Project::of(&home(json!({})));
    project.write("idol.gltf", block("gold", [-0.1, 0.1], [0.0, 0.2], [-0.1, 0.1]).gltf().to_string());
    let rules =
        json!([{ "put": "bed", "chance": 0 }, { "put": "idol", "place": "on", "by": "table", "point": "loot" }]);
    let mut kit =
        json!({ "extends": "built-in", "members": [{ "kind": "furniture", "fits": "Idol", "model": "idol.gltf" }] });
    project.write("kit.json", kit.to_string());
    let faults = housegen::check::KitCheck::run(&project.path("kit.json"), &Default::default()).unwrap().faults;
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.code)), [housegen::Code::UnreachableMember]);
    assert!(faults[0].to_string().contains("no rule puts it"), "{}", faults[0]);
    kit["furnishing"] = rules;
    project.write("kit.json", kit.to_string());
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(0);
    let members = project.members();
    assert!(members.contains_key("idol") && !members.keys().any(|name| name.starts_with("bed")), "{members:?}");
    kit["furnishing"][1]["by"] = Value::Null;
    project.write("kit.json", kit.to_string());
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(2).complains(&["`by` is missing"]);
}

#[test]
fn a_folder_of_furniture_is_drafted_at_the_size_of_life_and_extends_a_house_kit() {
    let slab = |[x, z]: [f32; 2], y: [f32; 2]| block("oak", [-x / 2.0, x / 2.0], y, [-z / 2.0, z / 2.0]);
    let backed =
        |seat: Shape, [x, z]: [f32; 2], high: f32| seat.and(slab([x, 0.05], [0.0, high]).moved([0.0, 0.0, -z / 2.0]));
    let chair = || backed(slab([0.44, 0.44], [0.0, 0.45]), [0.44, 0.44], 0.9);
    let models = [
        ("SM_Chair_01", chair().turned(1)),
        ("BedSingle", backed(slab([0.9, 1.95], [0.0, 0.5]), [0.9, 1.95], 0.9).turned(2)),
        ("table-round", slab([1.0, 1.0], [0.0, 0.74])),
        ("cupboard_tall", slab([1.0, 0.5], [0.0, 1.9])),
        ("flower_bed", slab([1.0, 2.0], [0.0, 0.3])),
    ];
    let project = Project::of(&home(json!({})));
    for (name, shape) in models {
        project.write(&format!("art/{name}.gltf"), shape.scaled(2.0).gltf().to_string());
    }
    project.run(&["kit", "init", "art", "--out", "furniture.json"]).exits(0);
    let draft = project.json("furniture.json");
    let drafted: Value =
        items(&draft["members"]).map(|member| json!([member["fits"], member["model"]["turn"]])).collect();
    assert_eq!(drafted, json!([["bed", 180], ["chair", 270], ["wardrobe", null], ["table", null]]));
    assert!(draft["scale"] == 0.5 && draft["square"].is_null());

    project.write("house.json", json!({ "square": 2.5, "storey": 3.2, "members": [] }).to_string());
    project.write("both.json", json!({ "extends": ["house.json", "furniture.json"] }).to_string());
    for kit in ["furniture.json", "both.json"] {
        project.run(&["bake", "plan.json", "--kit", kit, "--verify"]).complains(&["borrowed-furniture"]).exits(0);
        let members = project.members();
        assert!(
            ["BedSingle", "SM_Chair_01", "built-in dresser"].iter().all(|name| members.contains_key(*name)),
            "{members:?}"
        );
    }
}

#[test]
fn the_navigation_mesh_is_one_piece_for_each_house_with_every_room_and_door_marked() {
    let project = Project::of(&home(json!({ "rotation": 31, "cellar": true })));
    project.bake().exits(0);
    let file = project.gltf("out/cells/0_0/navmesh.glb");
    let house = &project.json("out/cells/0_0/cell.json")["houses"][0];
    let areas = &file["nodes"][0]["extras"]["areas"];
    for (kind, listed) in [("door", &house["doors"]), ("room", &house["rooms"])] {
        let marked: Vec<&Value> = items(areas).filter(|area| area["kind"] == kind).map(|area| &area["key"]).collect();
        assert_eq!(marked, Vec::from_iter(items(listed).map(|entry| &entry["key"])));
    }

    let bytes = project.read("out/cells/0_0/navmesh.glb");
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let indices = &file["accessors"][number(&file["meshes"][0]["primitives"][0]["indices"])];
    let view = &file["bufferViews"][number(&indices["bufferView"])];
    let start = bytes.len() - number(&file["buffers"][0]["byteLength"])
        + number(&view["byteOffset"])
        + number(&indices["byteOffset"]);
    let indices =
        bytes[start..].chunks(2).take(number(&indices["count"])).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
    let triangles = Vec::from_iter(indices).as_chunks::<3>().0.to_vec();
    let mut left: BTreeMap<[u16; 2], [u16; 3]> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]].map(|edge| (edge, [a, b, c]))).collect();
    assert_eq!(left.len(), 3 * triangles.len(), "an edge is used twice in one direction");
    let mut pending = vec![triangles[0]];
    while let Some([a, b, c]) = pending.pop() {
        for edge in [[a, b], [b, c], [c, a]] {
            left.remove(&edge);
        }
        pending.extend([[b, a], [c, b], [a, c]].iter().filter_map(|edge| left.get(edge)));
    }
    assert_eq!(left.len(), 0, "some triangles share no edge with the rest");
}

#[test]
fn a_home_is_built_for_the_body_and_keeps_a_high_stepping_one_off_the_furniture() {
    let project = Project::of(&home(json!({})));
    project.run(&["bake", "plan.json", "--radius", "0.46", "--verify"]).exits(0);
    project.run(&["bake", "plan.json", "--step", "0.1"]).exits(1).complains(&["error[impassable]", "the stair"]);
    project
        .run(&[
            "bake",
            "plan.json",
            "--radius",
            "0.2",
            "--height",
            "1.2",
            "--step",
            "0.5",
            "--verify",
            "--deny",
            "warnings",
        ])
        .exits(0);
}
