//! What several groups of tests share.

pub mod buildings;
pub mod plans;
pub mod seeded;

use std::sync::LazyLock;

use housegen::internal::testing::TestBake;
use housegen::{Fault, Options};
use proptest::test_runner::TestCaseError;
use serde_json::Value;
use tempfile::TempDir;

/// Prepares plans with the default options. The built-in kit is loaded and painted only once for all tests.
pub fn prepare(plans: &Value) -> Result<TestBake, Vec<Fault>> {
    static FIRST: LazyLock<TestBake> =
        LazyLock::new(|| TestBake::new(include_str!("../../plans/first-house.json"), Options::default()).unwrap());
    FIRST.with_other_plans(&plans.to_string())
}

/// Does what [`prepare`] does, and bakes the plans into a temporary folder.
pub fn bake(plans: &Value) -> Result<TempDir, Vec<Fault>> {
    let folder = tempfile::tempdir().unwrap();
    prepare(plans)?.write(folder.path(), || ()).unwrap();
    Ok(folder)
}

pub fn prepare_with(plans: &Value, options: Options) -> Result<TestBake, Vec<Fault>> {
    TestBake::new(&plans.to_string(), options)
}

/// Prepares plans with a copy of the built-in kit, whose list of members `change` edits first.
pub fn prepare_changed(plans: &Value, mut options: Options, change: impl FnOnce(&mut Vec<Value>)) -> TestBake {
    let folder = tempfile::tempdir().unwrap();
    let mut manifest = json(include_str!("../../kit/kit.json"));
    change(manifest["members"].as_array_mut().unwrap());
    manifest["extends"] = concat!(env!("CARGO_MANIFEST_DIR"), "/kit/furniture.json").into();
    manifest["folder"] = concat!(env!("CARGO_MANIFEST_DIR"), "/kit").into();
    std::fs::write(folder.path().join("kit.json"), manifest.to_string()).unwrap();
    options.kit = Some(folder.path().into());
    prepare_with(plans, options).unwrap()
}

/// Pares the built-in kit's manifest down to a third of its members, for tests that load the kit many times. The kit
/// is still sound, but has few styles and no furniture.
pub fn pare(manifest: &mut Value) {
    const VARIANTS: &str = "_tar _oxblood _shingle mirrored stripped cracked hanging missing worn fancy";
    let is_variant = |name: &str| VARIANTS.split(' ').any(|word| name.contains(word));
    manifest["members"].as_array_mut().unwrap().retain(|member| !is_variant(member["name"].as_str().unwrap()));
    manifest.as_object_mut().unwrap().remove("extends");
}

pub fn street() -> Value {
    json(include_str!("../../plans/reference-street.json"))
}

/// The reference street, as furnished dwellings.
pub fn dwellings() -> Value {
    let mut street = street();
    let purposes = ["shop", "workshop", "inn"].into_iter().chain(["home"; 9]);
    for (house, purpose) in street["houses"].as_array_mut().unwrap().iter_mut().zip(purposes) {
        house["layout"] = "dwelling".into();
        house["use"] = purpose.into();
    }
    street
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Prepares a random plan with its rotation set to 0. A plan with no room for its stair or doors rejects the test case.
pub fn prepare_random(plan: &Value) -> Result<TestBake, TestCaseError> {
    let mut plan = plan.clone();
    plan["rotation"] = 0.into();
    prepare(&plan).map_err(|faults| plans::pass_over(&faults))
}
