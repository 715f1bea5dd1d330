//! The colours that a kit's palette gives to houses and to rooms.

use std::collections::BTreeSet;

use glam::Vec3;
use housegen::Options;
use housegen::internal::testing::TestBake;
use serde_json::{Value, json};

use super::{MIDDLE, cell, world};
use crate::common;

fn prepare(plans: &Value, palette: &Value) -> Result<TestBake, String> {
    let kit = tempfile::tempdir().unwrap();
    std::fs::write(kit.path().join("kit.json"), json!({ "extends": "built-in", "palette": palette }).to_string())
        .unwrap();
    let mut options = Options::default();
    options.kit = Some(kit.path().into());
    common::prepare_with(plans, options).map_err(|faults| faults[0].to_string())
}

#[test]
fn a_house_takes_a_paint_unless_its_plan_states_a_hue() {
    let house = |name: &str, look: Value| json!({ "name": name, "wings": [{ "size": [2, 2] }], "look": look });
    let mut plans = vec![house("hue", json!({ "hue": 0.83 })), house("value", json!({ "value": 0.3 }))];
    plans.extend((0..12).map(|index| house(&format!("plain {index}"), json!({ "hue": null }))));
    let palette = json!({ "houses": [{ "hue": 0.1, "value": 0.5 }, { "hue": 0.6 }] });
    let bake = prepare(&plans.into(), &palette).unwrap();
    let mut plans = Vec::from_iter(bake.houses().map(|house| &house.site.plan));
    plans.sort_by_key(|plan| &plan.name);
    let looks = Vec::from_iter(plans.iter().map(|plan| (plan.look.hue, plan.look.value)));
    let [stated_hue, plain @ .., stated_value] = looks.as_slice() else { panic!() };
    assert!(stated_hue.0 == 0.83 && stated_hue.1 > 0.75);
    assert!([(0.1, 0.3), (0.6, 0.3)].contains(stated_value));
    assert_eq!(
        BTreeSet::from_iter(plain.iter().map(|look| format!("{look:?}"))),
        ["(0.1, 0.5)".into(), "(0.6, 1.0)".into()].into()
    );
}

#[test]
fn a_room_is_coloured_by_its_kind_and_its_houses_condition() {
    let palette = json!({ "rooms": [
        { "condition": [0, 0.5], "walls": "#0000ff" },
        { "in": "bedroom", "walls": "#ff0000", "floors": "#00ff00" },
    ] });
    let house = |name: &str, x: i32, condition: f32| {
        let wings = json!([{ "size": [4, 4], "storeys": 2 }]);
        json!({ "name": name, "position": [x, 0, 9], "wings": wings, "layout": "dwelling", "furnished": false, "look": { "condition": condition } })
    };
    let out = tempfile::tempdir().unwrap();
    prepare(&json!([house("kept", 9, 1.0), house("ruin", 30, 0.0)]), &palette)
        .unwrap()
        .write(out.path(), || ())
        .unwrap();
    let (surfaces, world) = (cell(out.path(), "lod0.glb"), world(out.path()));
    let mut found = BTreeSet::new();
    for triangle in surfaces.triangles.iter().filter(|triangle| triangle.is_in_room && triangle.normal.y > -0.5) {
        let Some(room) = world.room_at(triangle.point(MIDDLE) + triangle.normal * 0.25) else { continue };
        let Some(channel) = (0..3).find(|&axis| triangle.color.normalize() == Vec3::AXES[axis]) else { continue };
        let part = if triangle.normal.y > 0.5 { "floor" } else { "wall" };
        found.insert((&room.key()[..4], room.kind() == "bedroom", part, ["red", "green", "blue"][channel]));
    }
    let expected = [
        ("kept", true, "floor", "green"),
        ("kept", true, "wall", "red"),
        ("ruin", false, "wall", "blue"),
        ("ruin", true, "floor", "green"),
        ("ruin", true, "wall", "blue"),
    ];
    assert_eq!(found, expected.into());
}

#[test]
fn curtains_take_the_cloths_colour_and_cost_no_draw() {
    let plan = json!({ "wings": [{ "size": [3, 3] }], "look": { "condition": 1 } });
    let bake = prepare(&plan, &json!({ "rooms": [{ "cloth": "#00ff00" }] })).unwrap();
    let cell = bake.first_cell();
    let is_green = |color: glam::Vec4| color.x == 0.0 && color.y > 0.5;
    let green = cell.houses[0].levels[0]
        .iter()
        .filter(|surface| surface.mesh.vertices.iter().any(|vertex| is_green(vertex.color)));
    assert_eq!(
        BTreeSet::from_iter(green.map(|surface| bake.kit.materials[surface.material].name())),
        ["village"].into()
    );
}

#[test]
fn a_bad_palette_is_refused_with_a_hint() {
    for (palette, phrase) in [
        (json!({ "houses": [] }), "no paint"),
        (json!({ "houses": ["#aa3322"] }), "{ \"hue\": 0.08 }"),
        (json!({ "houses": [0.1, 0.6] }), "{ \"hue\": 0.08 }"),
        (json!({ "rooms": [{ "walls": [0.9, 0.8, 0.7] }] }), "#e8d5b0"),
        (json!({ "rooms": [{ "walls": "teal" }] }), "#e8d5b0"),
        (json!({ "rooms": [{ "walls": "+12345" }] }), "not a colour"),
        (json!({ "rooms": [{ "in": "bedrom", "walls": "#ffffff" }] }), "bedroom"),
    ] {
        let message = prepare(&json!({ "wings": [{ "size": [2, 2] }] }), &palette).unwrap_err();
        assert!(message.contains(phrase), "{message}");
    }
}
