//! Tests that roofs leave no hole where several wings meet.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use housegen::internal::testing::TestBake;
use housegen::internal::testing::input::options::Options;
use housegen::internal::testing::stages::bake::MeshRole;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::scene::{Scene, Seen};
use crate::common::{plans, prepare_changed, prepare_random};

/// The built-in kit, with one whole roof in place of its slopes. That roof is a flat lid that ends at its walls, so no
/// hole is covered by the luck of an overhang.
static LID_KIT: LazyLock<TestBake> = LazyLock::new(|| {
    prepare_changed(&json!({ "wings": [{ "size": [2, 2] }] }), Options::default(), |members| {
        let mut model = members.iter().find(|member| member["kind"] == "deck").unwrap()["model"].clone();
        model["scale"] = json!([2, 1, 3]);
        model["offset"] = json!([0, 1, 0]);
        members.retain(|member| member["kind"] != "slope");
        members.push(json!({ "name": "lid", "kind": "roof", "span": [2, 3], "model": model }));
    })
});

/// Random plans with a row of small wings behind the main one. All their eaves are at one height.
fn wings_in_a_row() -> impl Strategy<Value = Value> {
    let roof = || {
        let shape = select(&["gable", "gable", "hip", "shed"][..]);
        (shape, prop::option::of(select(&["x", "z"][..])), prop::option::weighted(0.25, 20..55))
    };
    let annexes = prop::collection::vec(([1..=3, 2..=4], roof()), 1..=3);
    ([4..=7, 2..=4], roof(), annexes).prop_map(|(size, roof, annexes): ([i32; 2], _, Vec<([i32; 2], _)>)| {
        let wing = |at: [i32; 2], size: [i32; 2], (roof, ridge, pitch): (&str, Option<&str>, Option<i32>)| {
            json!({ "at": at, "size": size, "roof": roof, "ridge": ridge, "pitch": pitch })
        };
        let mut wings = vec![wing([0, 0], size, roof)];
        let mut x = 0;
        for ([width, depth], roof) in annexes {
            if x < size[0] {
                wings.push(wing([x, -depth], [width, depth], roof));
                x += width;
            }
        }
        json!({ "position": [30, 0, 30], "wings": wings, "layout": "rows", "chimneys": [] })
    })
}

/// The points over a house's floor at which a ray from above meets anything but the front of its shell.
fn holes(bake: &TestBake) -> Vec<Vec3> {
    let cell = bake.first_cell();
    let scene = Scene::of(&cell, bake);
    let site = cell.houses[0].site;
    // The points keep off the diagonals of a square, where a ray could slip through the seam of a hip or a valley.
    let in_square = [0.13, 0.97, 1.83].into_iter().flat_map(|x| [0.21, 1.11, 1.91].map(|z| Vec3::new(x, 50.0, z)));
    let corners =
        site.plan.massing.floor(0).into_iter().map(|square| Vec3::new(square.x as f32, 0.0, square.z as f32) * 2.0);
    let points = corners.flat_map(|corner| in_square.clone().map(move |offset| corner + offset));
    points
        .filter(|&point| scene.look(site.frame.to_outer(point), Vec3::NEG_Y) != Seen::Front(MeshRole::Shell))
        .collect()
}

/// The points just outside a house's walls that have no roof over them.
fn gaps_in_overhang(bake: &TestBake) -> Vec<Vec3> {
    let cell = bake.first_cell();
    let scene = Scene::of(&cell, bake);
    let site = cell.houses[0].site;
    let middles = site.plan.massing.floor(0).into_iter().map(|square| square.middle() * 2.0);
    let round_square = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .into_iter()
        .flat_map(|outward| [-0.89, -0.61, 0.07, 0.63, 0.91].map(|along| outward * 1.27 + outward.perp() * along));
    let points = middles.flat_map(|middle| round_square.clone().map(move |offset| middle + offset));
    points
        .map(|point| Vec3::new(point.x, 50.0, point.y))
        .filter(|&point| scene.cast(site.frame.to_outer(point), Vec3::NEG_Y).0 > 49.0)
        .collect()
}

#[test]
fn eaves_that_are_in_line_run_on_from_wing_to_wing() {
    for roofs in [["gable", "gable"], ["hip", "gable"], ["gable", "hip"], ["gable", "shed"]] {
        let main = json!({ "size": [5, 6], "roof": roofs[0], "ridge": "z" });
        let mut annex = json!({ "at": [0, -2], "size": [3, 2], "roof": roofs[1], "ridge": "z" });
        if roofs[1] == "shed" {
            annex = json!({ "at": [0, -2], "size": [3, 2], "roof": "shed", "falls": "west", "pitch": 45 });
        }
        for wings in [json!([main, annex]), json!([annex, main])] {
            let plan = json!({ "position": [30, 0, 30], "wings": wings, "layout": "rows", "chimneys": [] });
            assert_eq!(gaps_in_overhang(&prepare_random(&plan).unwrap()), [], "{wings}");
        }
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(32))]

    #[test]
    fn whole_roofs_cover_every_wing(plan in wings_in_a_row()) {
        let bake = LID_KIT.with_other_plans(&plan.to_string()).map_err(|faults| plans::pass_over(&faults))?;
        prop_assert_eq!(holes(&bake), []);
    }

    #[test]
    fn panels_cover_every_wing(plan in wings_in_a_row()) {
        let bake = prepare_random(&plan)?;
        prop_assert_eq!(holes(&bake), []);
        prop_assert_eq!(gaps_in_overhang(&bake), []);
    }
}
