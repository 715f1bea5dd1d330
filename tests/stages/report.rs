//! The report's size, and the names of its placeholders.

use std::collections::BTreeSet;

use housegen::internal::testing::input::kit::{Kind, Query};
use housegen::internal::testing::pipeline::Outcome;
use housegen::internal::testing::pipeline::report::{Page, ReportFragments, ReportKind};
use serde_json::json;

use crate::common;

#[test]
fn the_page_of_a_town_stays_small_and_says_what_it_leaves_out() {
    let wings = json!([{ "size": [4, 4], "storeys": 2 }]);
    let house = |i: i32| json!({ "name": format!("{i}"), "position": [i % 80 * 12, 0, i / 80 * 12], "wings": wings });
    let bake = common::prepare(&(0..4000).map(house).collect()).unwrap();
    let outcome = Outcome { cells: Vec::new(), tiles: Vec::new(), faults: Vec::new() };
    let fragments = ReportFragments::new(&bake, &[], ReportKind::Bake, false);
    let page = String::from_utf8(Page::new(&fragments, &outcome, ReportKind::Bake).html()).unwrap();
    let plans = page.matches("id=\"house-").count();
    let links = page.matches("href=\"#house-").count();
    assert!(page.len() < 5 << 20 && plans > 2000 && links == plans, "{} bytes, {plans} plans", page.len());
    assert!(page.contains(&format!("the first {plans} of 4000 houses")));
    assert_eq!(page.matches("<a").count(), 4000 + 5, "the map has every house");
}

#[test]
fn a_placeholder_has_a_safe_and_unique_name_whatever_its_socket_is_called() {
    let bake = common::prepare(&json!({ "wings": [{ "size": [1, 1] }] })).unwrap();
    let long = "x".repeat(300);
    let sockets = ["sign", "Sign", "../sign", "木", "水", "a\"\n<b>", &long];
    let names = sockets.map(|fits| bake.kit.wanted(&Query { fits: Some(fits), ..Query::new(Kind::Prop) }).file_name());
    assert_eq!(names[0], "prop_sign.glb");
    assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), sockets.len());
    for stem in names.iter().map(|name| name.strip_suffix(".glb").unwrap()) {
        assert!(stem.len() < 80 && stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')), "{stem}");
    }
}
