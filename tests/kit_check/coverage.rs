//! Members that no query reaches, and queries that no member answers.

use housegen::Code;
use serde_json::{Value, json};

use super::copy::{KitCopy, assert_says};

fn without(is_gone: impl Fn(&Value) -> bool) -> KitCopy {
    let mut kit = KitCopy::new();
    kit.members().retain(|member| !is_gone(member));
    kit
}

fn queries(kit: &KitCopy) -> Vec<String> {
    let faults = kit.faults();
    for fault in &faults {
        assert_eq!(fault.code, Code::MissingMember, "{fault}");
    }
    faults.into_iter().map(|fault| fault.query.unwrap()).collect()
}

#[test]
fn a_query_that_no_member_answers() {
    for (name, query) in [
        ("wall_cellar", "wall, height full, base cellar"),
        ("passage_short_upper", "passage, height short, base upper"),
        ("elbow_inner", "elbow, bend inner"),
        ("rail_post_open", "rail, ends [post, open]"),
        ("prop_lamp", "prop, fits lamp"),
        ("stair", "stair"),
    ] {
        let fault = without(|member| member["name"] == name).only(Code::MissingMember);
        assert_eq!(fault.query.as_deref(), Some(query));
    }
}

#[test]
fn a_leaf_is_wanted_in_the_size_of_its_doorway() {
    let kit = without(|member| member["kind"] == "leaf" && member["height"] == "short");
    assert_eq!(queries(&kit), ["leaf, height short, door [0.90, 2.05]"]);
}

#[test]
fn the_most_used_come_first() {
    let kit = without(|member| ["chimney", "ceiling", "slab", "trim"].iter().any(|kind| member["kind"] == *kind));
    assert_eq!(queries(&kit), ["slab", "ceiling", "trim", "chimney"]);
}

#[test]
fn optional_kinds_are_no_fault() {
    let kit =
        without(|member| ["step", "ridge", "eave", "verge", "ornament"].iter().any(|kind| member["kind"] == *kind));
    kit.assert_clean();
}

#[test]
fn a_member_that_no_query_reaches() {
    for (name, field, value, why) in [
        ("lantern", "base", json!("cellar"), "only on base ground"),
        ("window_oak_upper_plain", "ends", json!(["post", "open"]), "each end of its kind is corner or open"),
        ("gable_oak_plain", "base", json!("ground"), "only on base upper"),
        ("leaf_street_honey", "height", json!("short"), "a door of [1.00, 2.15], and doorways have [0.90, 2.05]"),
        ("wall_short_ground", "kind", json!("window"), "only with height full"),
    ] {
        let mut kit = KitCopy::new();
        kit.twin(name)[field] = value;
        assert_says(&kit.only_on(Code::UnreachableMember, "twin"), why);
    }
    let mut kit = KitCopy::new();
    let twin = kit.twin("wall_short_ground");
    twin["span"] = json!(2);
    twin["model"]["scale"] = json!([2, 1, 1]);
    twin["collision"] = Value::Null;
    assert_says(&kit.only_on(Code::UnreachableMember, "twin"), "only pieces of one square");
}

#[test]
fn an_inner_doorway_too_wide_for_its_leaf_to_swing() {
    let mut kit = KitCopy::new();
    let twin = kit.twin("passage_short_ground");
    twin["kind"] = json!("doorway");
    twin["door"] = json!([1.68, 2.3]);
    twin["collision"] = Value::Null;
    kit.remodel("twin", |triangle| {
        triangle.corners = triangle.corners.map(|at| at.with_x((at.x * 1.2).clamp(-1.0, 1.0)))
    });
    assert_says(&kit.only_on(Code::UnreachableMember, "twin"), "a leaf of 1.68 m would hit the outer walls");
}

#[test]
fn a_decoration_with_nothing_to_hang_on() {
    let mut kit = KitCopy::new();
    let twin = kit.twin("ornament_oak");
    twin["kind"] = json!("decoration");
    twin["on"] = json!("ivy");
    assert_says(&kit.only_on(Code::UnreachableMember, "twin"), "any of the tags [\"ivy\"]");
    kit.member("wall_stone_plain")["tags"] = json!(["ivy"]);
    kit.assert_clean();
}

#[test]
fn a_member_answers_for_what_it_also_is() {
    let mut kit =
        without(|member| member["kind"] == "ceiling" || member["height"] == "short" && member["kind"] == "wall");
    kit.member("slab_upper")["also"] = json!("ceiling");
    kit.member("slab_ground_flags")["also"] = json!("ceiling");
    kit.member("wall_cellar")["also"] = json!("short");
    assert_eq!(queries(&kit), ["wall, height short, base ground", "wall, height short, base upper"]);
}

#[test]
fn a_member_that_stands_in_is_reached() {
    assert_eq!(queries(&KitCopy::with("lantern", "base", json!("upper"))), ["lantern, base ground"]);
}
