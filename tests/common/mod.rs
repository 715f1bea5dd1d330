//! What several groups of tests share.

pub mod plans;

use std::sync::LazyLock;

use housegen::{Bake, Faults};
use serde_json::Value;
use tempfile::TempDir;

/// Bakes plans into a temporary folder, with the default options. The built-in kit is loaded and painted only once.
pub fn bake(plans: &Value) -> Result<TempDir, Faults> {
    static FIRST: LazyLock<Bake> = LazyLock::new(|| {
        let plan = concat!(env!("CARGO_MANIFEST_DIR"), "/plans/first-house.json");
        Bake::prepare(&[plan.into()], Default::default()).unwrap()
    });
    let folder = tempfile::tempdir().unwrap();
    FIRST.with_other_plans(&plans.to_string())?.write(folder.path(), || ()).unwrap();
    Ok(folder)
}
