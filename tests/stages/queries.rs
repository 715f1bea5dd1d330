//! Checks the list of queries against what the assembler really asks for.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use housegen::internal::testing::input::kit::{End, Height, Kind, Kit};
use housegen::internal::testing::stages::assemble::{ApertureKind, Assembly, assemble};
use housegen::internal::testing::stages::assemble::{Demand, FlightFit, Need, demands};
use housegen::internal::testing::stages::layout;
use housegen::internal::testing::support::fault::Code;
use housegen::internal::testing::support::sorted::SortedSet;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::plans;

/// Loads a manifest that uses the built-in kit's models.
fn load(manifest: &Value) -> Kit {
    let folder = tempfile::tempdir().unwrap();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("kit").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    std::fs::write(folder.path().join("kit.json"), manifest.to_string()).unwrap();
    let mut faults = Vec::new();
    Kit::load(Some(folder.path()), &mut faults).unwrap_or_else(|| panic!("{}", faults[0]))
}

fn built_in() -> Value {
    serde_json::from_str(include_str!("../../kit/kit.json")).unwrap()
}

/// The built-in kit, remade with one member for each listed query. Each member answers as few other queries as a
/// manifest can say. An unlisted query then needs a stand-in, or finds a member that is not for its base and ends.
fn exact_kit() -> Kit {
    let mut manifest = built_in();
    let kit = load(&built_in());
    let mut members = BTreeMap::new();
    for Demand { query, need, .. } in demands(&kit) {
        let Some(answer) = kit.members().iter().find(|member| member.spec.answers(&query)) else {
            assert_eq!(need, Need::Optional, "{query}");
            continue;
        };
        let name = &answer.spec.name;
        let mut entry =
            manifest["members"].as_array().unwrap().iter().find(|entry| entry["name"] == *name).unwrap().clone();
        let wanted = kit.wanted(&query).entry;
        for field in ["base", "ends", "style", "condition"] {
            entry[field] = wanted.get(field).cloned().unwrap_or_default();
        }
        entry["name"] = query.to_string().into();
        members.insert(query.to_string(), entry);
    }
    manifest["members"] = members.into_values().collect();
    load(&manifest)
}

/// Assembles each house of the plans that has room for its stairs.
fn assembled<'k>(plans: &str, kit: &'k Kit) -> Vec<(Assembly<'k>, Vec<housegen::Fault>)> {
    let mut faults = Vec::new();
    let plans = housegen::internal::testing::input::plan::parse("test.json", plans.as_bytes(), &mut faults);
    let sites = housegen::internal::testing::stages::site::place(plans, kit, None, &mut faults);
    let house = |site: &housegen::internal::testing::stages::site::Site| {
        let scale = kit.scale();
        let layout = layout::arrange(layout::LayoutInput::new(&site.plan, &site.blind, scale), &mut Vec::new())?;
        Some(assemble(site, &layout, kit, Default::default()))
    };
    sites.sites.iter().filter_map(house).collect()
}

const STREET: &str = include_str!("../../plans/reference-street.json");

#[test]
fn the_assembler_asks_what_is_listed_and_nothing_else() {
    let kit = exact_kit();
    // Some listed queries never arise in these houses. The `rows` layout has no inner door below storey 1, and no
    // partition that ends in the open. A rail of one piece on a cellar stair needs larger squares than these.
    let is_expected = |Demand { query, need, .. }: &Demand| {
        let is_low_door = matches!(query.kind, Kind::Doorway | Kind::Leaf) && query.base != Some(1.into());
        let posts = query.ends.iter().flatten().filter(|&&end| end == End::Post).count();
        let is_rare = match query.height {
            Height::Short => is_low_door || posts > 0,
            Height::Full => posts == 2 && query.base == Some((-1).into()),
        };
        *need == Need::Required && !is_rare
    };
    let required = demands(&kit).into_iter().filter(is_expected);
    let unasked = RefCell::new(required.map(|demand| demand.query.to_string()).collect::<SortedSet<_>>());
    proptest!(crate::common::seeded::config(300), |(mut plan in plans::house())| {
        let mut sockets: Vec<Value> = plan["doors"].as_array().cloned().unwrap_or_default();
        for (socket, kind) in sockets.iter_mut().zip(["lamp", "sign"].into_iter().cycle()) {
            socket["kind"] = kind.into();
            socket["storey"] = (plan["seed"].as_u64().unwrap() % 2).into();
        }
        plan["sockets"] = sockets.into();
        let houses = assembled(&plan.to_string(), &kit);
        prop_assume!(!houses.is_empty());
        let mut lacking = houses[0].1.iter().filter(|fault| matches!(fault.code, Code::StandIn | Code::MissingElbow));
        prop_assert_eq!(lacking.next().map(|fault| &fault.message), None);
        let placed = houses[0].0.placements.iter().map(|placement| placement.member);
        for member in placed.chain(houses[0].0.doors.iter().map(|door| door.leaf)) {
            unasked.borrow_mut().remove(&member.spec.name);
        }
    });
    assert_eq!(unasked.into_inner(), SortedSet::new());
}

#[test]
fn uses_are_those_of_the_reference_street() {
    let kit = exact_kit();
    let mut uses = BTreeMap::<_, [f32; 2]>::new();
    let key = |kind: Kind, height: Height| (kind, height.to_string());
    for Demand { query, uses: listed, .. } in demands(&kit) {
        uses.entry(key(query.kind, query.height)).or_default()[0] += listed;
    }
    for (house, _) in assembled(STREET, &kit) {
        let placed = house.placements.iter().map(|placement| (placement.member, placement.at));
        let places: SortedSet<_> = placed.map(|(member, at)| (key(member.spec.kind, member.spec.height), at)).collect();
        let leaves = house.doors.iter().map(|door| key(Kind::Leaf, door.leaf.spec.height));
        for key in places.into_iter().map(|(key, _)| key).chain(leaves) {
            uses.get_mut(&key).unwrap()[1] += 1.0;
        }
    }

    // The reference street has no porch, jetty, shop or turning stair.
    uses.retain(|(kind, _), _| ![Kind::Post, Kind::Beam, Kind::Brace, Kind::Awning, Kind::TurningStair].contains(kind));
    uses.retain(|_, [listed, counted]| !(0.5..2.0).contains(&(*listed / *counted)));
    assert_eq!(uses, BTreeMap::new());
}

#[test]
fn a_flight_is_as_wide_and_as_clear_as_the_assembler_makes_it() {
    let plan = json!({ "wings": [{ "size": [8, 8], "storeys": 2 }] }).to_string();
    for (square, width) in [(1.0, 0.8), (2.0, 1.8), (2.0, 0.9), (3.0, 1.8), (4.0, 3.5)] {
        let stair =
            json!({ "kind": "stair", "flight": [width, 3, 3.6], "model": { "file": "interior.glb", "node": "stair" } });
        let kit = load(&json!({ "square": square, "storey": 3, "members": [stair] }));
        let house = &assembled(&plan, &kit)[0].0;
        let flight = glam::Vec3::new(width, 3.0, 3.6);
        let placed = house.placements.iter().find(|placement| placement.member.spec.kind == Kind::Stair).unwrap();
        assert!((placed.scale.x * width - FlightFit::new(&kit, flight).width).abs() < 0.05, "{square} {width}");
        let gate = house.apertures.iter().find(|aperture| aperture.kind == ApertureKind::StairWell).unwrap().gate;
        let clear = FlightFit::new(&kit, flight).clearance(&kit);
        assert!(gate.abs_diff_eq([clear.width, clear.height].into(), 1e-4), "{gate} {clear:?}");
    }
}
