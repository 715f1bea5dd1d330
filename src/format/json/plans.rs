//! `plans.json`: a frozen plan for each house of a cell. `stages/encode/plans.rs` fills it.
//!
//! It is an ordinary plan file, so the plan reader in `input/plan` defines the fields of its houses.

use serde::{Deserialize, Serialize};

/// The comment at the top of every `plans.json`. It tells the file apart from a plan file that a user wrote.
pub const COMMENT: &str = "Written by housegen bake. Copy a house into your own plans to edit it.";

/// The whole of a `plans.json`. `Plan` holds one house's JSON: a tree when it is written, and text when it is read.
#[derive(Serialize, Deserialize)]
pub struct PlansJson<Plan> {
    /// The version of the plan format.
    #[serde(default)]
    pub format: u32,
    #[serde(rename = "//", default)]
    pub comment: String,
    pub houses: Vec<Plan>,
}

/// The only field of a frozen plan that is needed to find a house in the file.
#[derive(Deserialize)]
pub struct PlanName {
    pub name: String,
}
