//! Styles, decorations, and manifests that extend others.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::models::block;
use super::project::{Project, items, numbers};

/// A member that is a block with a socket named after it, so that `cell.json` says what stands where.
fn member(name: &str, kind: &str, more: Value) -> Value {
    let model = if kind == "decoration" { "narrow.gltf" } else { "block.gltf" };
    let mut member = json!({ "name": name, "kind": kind, "model": model, "sockets": [{ "kind": name }] });
    member.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    member
}

fn project(mut kit: Value, houses: usize, more: Value) -> Project {
    let house = |index: usize| {
        let mut house = json!({ "name": format!("{index:02}"), "position": [index % 5 * 12, 0, index / 5 * 10], "wings": [{ "size": [4, 3], "storeys": 3 }] });
        house.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        house
    };
    let project = Project::of(&(0..houses).map(house).collect());
    kit["square"] = json!(2);
    kit["storey"] = json!(3);
    project.write("kit.json", kit.to_string());
    for (file, half) in [("block.gltf", 1.0), ("narrow.gltf", 0.9)] {
        project.write(file, block("clay", [-half, half], [0.0, 3.0], [-0.2, 0.0]).gltf().to_string());
    }
    project
}

/// Bakes the project, and lists for each house the name and storey of every member placed.
fn placed(project: &Project) -> Vec<Vec<(String, i32)>> {
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(0);
    let place = |socket: &Value| {
        (socket["kind"].as_str().unwrap().to_owned(), (numbers(&socket["position"])[1] / 3.0).floor() as i32)
    };
    items(&project.json("out/cells/0_0/cell.json")["houses"])
        .map(|house| items(&house["sockets"]).map(place).collect())
        .collect()
}

/// Bakes the project, and returns the distinct ways in which houses stack styles on their three storeys.
fn storeys(project: &Project) -> BTreeSet<[String; 3]> {
    let styles = |house: &[(String, i32)], storey| {
        let names =
            house.iter().filter(|(_, placed_on)| *placed_on == storey).map(|(name, _)| name.split(' ').next().unwrap());
        names.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join("+")
    };
    placed(project).iter().map(|house| [0, 1, 2].map(|storey| styles(house, storey))).collect()
}

fn styled(styles: Value) -> Value {
    let walls = ["brick", "plaster"].into_iter().flat_map(|style| {
        ["wall", "window"].map(|kind| member(&format!("{style} {kind}"), kind, json!({ "style": { "wall": style } })))
    });
    json!({ "members": walls.collect::<Value>(), "styles": styles })
}

fn all<const N: usize>(houses: [[&str; 3]; N]) -> BTreeSet<[String; 3]> {
    houses.into_iter().map(|house| house.map(str::to_owned)).collect()
}

#[test]
fn the_seed_picks_one_style_for_a_house_or_stacks_them_in_the_kits_order() {
    let brick = ["brick"; 3];
    let plaster = ["plaster"; 3];
    assert_eq!(storeys(&project(styled(json!({})), 20, json!({}))), all([brick, plaster]));
    let stacked = project(styled(json!({ "wall": ["brick", "plaster"] })), 20, json!({}));
    assert_eq!(storeys(&stacked), all([brick, plaster, ["brick", "plaster", "plaster"]]));
}

#[test]
fn a_plan_picks_a_style_for_the_house_or_for_each_storey() {
    for (style, expected) in [
        (json!("Brick"), ["brick"; 3]),
        (json!({ "wall": ["plaster", "brick"] }), ["plaster", "brick", "brick"]),
        (json!(["brick", "brick", "plaster"]), ["brick", "brick", "plaster"]),
    ] {
        assert_eq!(storeys(&project(styled(json!({})), 6, json!({ "style": style }))), all([expected]));
    }
    let unknown = project(styled(json!({})), 1, json!({ "style": "brik" }));
    unknown
        .run(&["bake", "plan.json", "--kit", "kit.json"])
        .exits(0)
        .complains(&["unknown-style", "did you mean `brick`?"]);
}

#[test]
fn a_style_that_lacks_a_member_borrows_from_one_other_style_only() {
    let mut kit = styled(json!({}));
    kit["members"].as_array_mut().unwrap().push(member("log wall", "wall", json!({ "style": { "wall": "log" } })));
    let borrowed = storeys(&project(kit, 10, json!({ "style": "log" })));
    assert_eq!(borrowed, all([["brick+log"; 3], ["log+plaster"; 3]]));
}

#[test]
fn decorations_hang_by_tag_chance_condition_and_storey() {
    let kit = json!({ "members": [
        member("window", "window", json!({ "tags": "wide" })),
        member("shutters", "decoration", json!({ "on": "wide", "chance": 0.25, "base": "upper" })),
        member("vine", "decoration", json!({ "on": "wall", "condition": [0, 0.5] })),
        member("dormer", "decoration", json!({ "on": "roof" })),
    ] });
    let of = |condition: &str| {
        placed(&project(kit.clone(), 20, json!({ "look": { "condition": condition }, "chimneys": [[1, 0]] }))).concat()
    };
    let count = |placed: &[(String, i32)], name: &str, storeys: std::ops::Range<i32>| {
        placed.iter().filter(|(member, storey)| member == name && storeys.contains(storey)).count()
    };
    let peak = of("peak");
    let decayed = of("decayed");
    let share = count(&peak, "shutters", 1..3) as f64 / count(&peak, "window", 1..3) as f64;
    assert!((0.18..0.32).contains(&share) && count(&peak, "shutters", 0..1) == 0, "{share}");
    assert_eq!(count(&peak, "vine", 0..3), 0);
    // Vines hang on the fourteen walls of each storey, except for the windows and the door.
    assert_eq!(count(&decayed, "vine", 0..3), 20 * (3 * 14 - 1) - count(&decayed, "window", 0..3));
    // Dormers stand on the four squares along each eave, except for the chimney's square.
    assert_eq!(count(&peak, "dormer", 3..4), 20 * 7);
}

#[test]
fn a_manifest_extends_others_and_may_drop_or_replace_their_members() {
    let project = project(json!({}), 1, json!({ "chimneys": [[0, 0]] }));
    let base = json!({ "extends": "built-in", "without": ["window", "chimney"], "folder": "..", "members": [member("old", "window", json!({})), member("stack", "chimney", json!({}))] });
    project.write("base/kit.json", base.to_string());
    let replacement = member("old", "window", json!({ "sockets": [{ "kind": "new" }] }));
    project.write("kit.json", json!({ "extends": "base\\kit.json", "members": [replacement] }).to_string());
    let names: BTreeSet<String> = placed(&project).concat().into_iter().map(|(name, _)| name).collect();
    assert!(names.contains("new") && names.contains("stack") && !names.contains("old"), "{names:?}");
    assert_eq!(project.json("out/faults.json")["faults"], json!([]));

    for (kit, phrase) in [
        (json!({ "extends": "kit.json" }), "in a ring"),
        (json!({ "extends": "gone.json" }), "cannot read gone.json"),
        (json!({ "extends": "base", "square": 3 }), "are for a `square` of 2"),
        (json!({ "extends": "base", "without": "stak" }), "did you mean `stack`?"),
    ] {
        project.write("kit.json", kit.to_string());
        project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(2).complains(&[phrase, "kit.json:1"]);
    }
}
