//! Painted levels and budgets, on the built-in kit without the lower levels that it brings.

use glam::Vec3;
use housegen::internal::testing::TestBake;
use housegen::internal::testing::input::kit::{Kind, Kit, Level};
use housegen::internal::testing::input::options::Options;
use housegen::internal::testing::stages::assemble::ApertureKind;
use housegen::internal::testing::stages::lod;
use housegen::internal::testing::support::fault::Code;
use serde_json::{Value, json};

use super::scene::{Scene, Seen, directions};
use crate::common::{prepare_changed, prepare_with};

fn house() -> Value {
    let wings = json!([{ "size": [4, 3], "storeys": 2 }, { "at": [4, 0], "size": [2, 2], "roof": "flat" }]);
    json!({ "name": "house", "position": [9, 0, 9], "wings": wings, "chimneys": [[0, 0]], "look": { "condition": "peak" } })
}

/// Prepares the house with these levels taken out of every member, so that the baker must make them.
fn without(levels: &[&str]) -> TestBake {
    let strip = |member: &mut Value| member.as_object_mut().unwrap().retain(|key, _| !levels.contains(&key.as_str()));
    prepare_changed(&house(), Options::default(), |members| members.iter_mut().for_each(strip))
}

/// How far a ray from the street gets behind the wall, at the opening where it gets farthest.
fn deepest_opening(bake: &TestBake, level: Level) -> f32 {
    let cell = bake.first_cell();
    let scene = Scene::of_level(&cell, bake, level);
    let house = &cell.houses[0];
    let openings: Vec<_> = house.assembly.apertures.iter().filter(|opening| opening.to.is_none()).collect();
    assert!(openings.iter().any(|opening| opening.kind == ApertureKind::Window));
    let depths = openings.into_iter().map(|opening| {
        let from = house.site.frame.to_outer(opening.bounds.center() + opening.bounds.size() * 0.23 + opening.normal);
        scene.cast(from, -opening.normal).0 - 1.0
    });
    depths.fold(0.0, f32::max)
}

#[test]
fn made_levels_are_cheap_closed_lit_and_close_in_shape_and_colour() {
    let bake = without(&["lod1", "lod2"]);
    let [lod0, lod1, lod2, _] = bake.first_cell().houses[0].triangles();
    assert!(lod1 < lod0 / 3 && lod2 < lod0 / 6 && lod2 < lod1, "{lod0}, {lod1}, {lod2}");
    assert!(deepest_opening(&bake, Level::Lod0) > 1.0, "the room shows from close by");
    for level in [Level::Lod1, Level::Lod2] {
        assert!(deepest_opening(&bake, level) < 0.3, "{level}");
        let cell = bake.first_cell();
        let tags = cell.batches(level).into_values().flatten().map(|placed| placed.tag);
        let draws: Vec<f32> = tags.filter_map(|tag| tag.pane).collect();
        assert!(cell.houses[0].panes.iter().all(|pane| draws.contains(&pane.draw)), "{level}");
    }
    let pops = bake.pops().0;
    assert!(pops.len() == 3 && pops.iter().all(|pop| pop.overlap > 0.95 && pop.color_shift < 4.0), "{pops:#?}");
}

#[test]
fn an_artists_level_with_clear_glass_is_closed_too() {
    let as_near = |member: &mut Value| member["lod1"] = member["model"].clone();
    let bake = prepare_changed(&house(), Options::default(), |members| members.iter_mut().for_each(as_near));
    assert!(deepest_opening(&bake, Level::Lod1) < 0.3);
}

#[test]
fn glass_that_glows_by_itself_still_shows_from_afar() {
    let mut faults = Vec::new();
    let mut kit = Kit::load(None, &mut Vec::new()).unwrap();
    for glass in kit.materials.iter_mut().filter(|material| material.is_pane) {
        glass.gltf.edit_json(|json| json["emissiveFactor"] = json!([0.2, 0.2, 0.3]));
    }
    kit.all_members_mut().for_each(|member| member.lower = [None, None]);
    let plans =
        housegen::internal::testing::input::plan::parse("test.json", house().to_string().as_bytes(), &mut faults);
    let pops = TestBake::from_plans_that_fit(plans.houses, kit).pops().0;
    assert!(pops[..2].iter().all(|pop| pop.color_shift < 5.0), "{pops:#?}");
}

#[test]
fn a_level_that_starts_farther_away_has_fewer_triangles() {
    let triangles = |distance: f32| {
        let mut options = Options::default();
        options.distances.levels = [distance, 1000.0, 1000.0];
        let strip = |member: &mut Value| drop(member.as_object_mut().unwrap().remove("lod1"));
        let bake = prepare_changed(&house(), options, |members| members.iter_mut().for_each(strip));
        bake.first_cell().houses[0].triangles()[1]
    };
    assert!(triangles(400.0) < triangles(40.0) * 2 / 3);
    assert!(triangles(100_000.0) > 100, "a house keeps its walls");
}

#[test]
fn a_budget_is_met_by_a_closed_house_or_else_is_a_fault() {
    let mut options = Options::default();
    options.budget = Some(usize::MAX);
    let mut bake = prepare_with(&house(), options).unwrap();
    let whole = bake.first_cell().houses[0].triangles()[0];
    assert_eq!(bake.first_cell().houses[0].error.worst, 0.0);
    assert!(bake.kit.members().iter().all(|member| member.lod_chain.is_sorted_by_key(|step| !step.model.triangles())));

    let mut last_error = 0.0;
    for budget in [whole - 1, whole * 3 / 4, whole * 3 / 5] {
        bake.set_budget(budget);
        let cell = bake.first_cell();
        let house = &cell.houses[0];
        let scene = Scene::of(&cell, &bake);
        assert!((budget * 9 / 10..=budget).contains(&house.triangles()[0]), "{} of {budget}", house.triangles()[0]);
        assert!(house.error.mean > last_error);
        last_error = house.error.mean;
        let eyes =
            cell.sidecar.rooms.iter().map(|room| house.site.frame.to_outer(room.stand + Vec3::new(0.01, 1.5, 0.02)));
        let rays = eyes.flat_map(|eye| directions(100).map(move |direction| (eye, direction)));
        let holes = rays.filter(|&(eye, direction)| !matches!(scene.look(eye, direction), Seen::Front(_))).count();
        assert!(holes <= 1, "{holes} holes at {budget}");
        let walls = house.placed_models[0].iter().filter(|piece| piece.placement.member.spec.kind == Kind::Window);
        assert!(walls.into_iter().all(|piece| piece.model.parts.iter().any(|part| part.is_pane)));
    }
    assert_eq!(bake.dry_run().faults, []);
    bake.set_budget(100);
    assert_eq!(bake.dry_run().faults.iter().map(|fault| fault.code).collect::<Vec<_>>(), [Code::BudgetMissed]);
}

/// The share of rays from all round the house that meet two faces in one plane, which would z-fight.
fn flicker(bake: &TestBake, level: Level) -> f32 {
    let cell = bake.first_cell();
    let scene = Scene::of_level(&cell, bake, level);
    let frame = cell.houses[0].site.frame;
    let aims = directions(61).collect::<Vec<_>>().into_iter().cycle();
    let rays = directions(3000).filter(|from| from.y > 0.0).zip(aims);
    let rays: Vec<_> =
        rays.map(|(from, aim)| (frame.to_outer(Vec3::new(5.0, 5.0, 3.0) + aim * 4.0 + from * 30.0), -from)).collect();
    rays.iter().filter(|&&(eye, direction)| scene.is_tied(eye, direction)).count() as f32 / rays.len() as f32
}

#[test]
fn painted_decorations_and_ridges_do_not_flicker() {
    let bake = prepare_changed(&house(), Options::default(), |members| {
        for member in members.iter_mut() {
            member.as_object_mut().unwrap().retain(|key, _| !key.starts_with("lod"));
        }
        // The thin ridge tiles are made to overlap, and a poster is added that lies flat on the wall.
        let ridges = members.iter_mut().filter(|member| member["kind"] == "ridge");
        ridges.for_each(|ridge| ridge["model"]["scale"] = json!([1.15, 1, 1]));
        let poster = json!({ "file": "walls.glb", "node": "wall_oak_upper_plain.lod1", "scale": 0.8 });
        members.push(json!({ "kind": "decoration", "model": poster, "on": "wall" }));
    });
    let shares = [Level::Lod1, Level::Lod2].map(|level| flicker(&bake, level));
    assert!(shares.iter().all(|&share| share < 0.003), "{shares:?}");
}

#[test]
fn a_painted_level_is_as_metallic_as_its_members_and_kept_paintings_are_used() {
    let mut kit = Kit::load(None, &mut Vec::new()).unwrap();
    for material in kit.materials.iter_mut() {
        material.gltf.edit_json(|json| json["pbrMetallicRoughness"]["metallicFactor"] = 0.8.into());
    }
    let metallic = |kit: &mut Kit| {
        kit.materials.iter_mut().find(|material| material.name() == "painted-lod1").unwrap().pbr().metallic
    };
    lod::prepare(&mut kit, Default::default(), false);
    assert_eq!(metallic(&mut kit), 0.8);

    // That edit came after the members' digests were taken, so its paintings pass for those of the kit as it is.
    let mut unedited = Kit::load(None, &mut Vec::new()).unwrap();
    unedited.materials.memo = unedited.materials.memo.starting_from(kit.materials.memo.for_next_bake());
    lod::prepare(&mut unedited, Default::default(), false);
    assert_eq!(metallic(&mut unedited), 0.8);
}
