//! Gives baked houses back as plans.

use std::path::Path;

use serde_json::value::RawValue;

use crate::format::json::CellFile;
use crate::format::json::plans::{PlanName, PlansJson};
use crate::input::json::suggest;
use crate::input::plan::to_nfc;
use crate::pipeline::store::{self, StoreError};

/// The text of a plan that bakes the same house, with every room, door and window drawn. With no `house`, it is a list
/// of the plans of every house.
pub fn plan(folder: &Path, house: Option<&str>) -> Result<String, PlanError> {
    let mut plans = Vec::new();
    let mut all_names = Vec::new();
    for cell in store::read_world(folder)?.cells {
        let path = store::cell_path(folder, cell.id, CellFile::Plans);
        let damaged = |why: serde_json::Error| StoreError::Damaged { path: path.clone(), why: why.to_string() };
        let bytes = store::read_cell_file(folder, &cell, CellFile::Plans)?;
        let file: PlansJson<Box<RawValue>> = serde_json::from_slice(&bytes).map_err(damaged)?;
        for plan in file.houses {
            let PlanName { name } = serde_json::from_slice(plan.get().as_bytes()).map_err(damaged)?;
            if house.is_none_or(|house| to_nfc(house) == to_nfc(&name)) {
                plans.push(plan);
            }
            all_names.push(name);
        }
    }
    // In `plans.json` a plan is indented by two levels. Alone it needs none, and in a list it needs one.
    let outdented = |plan: &RawValue, levels: usize| plan.get().replace(&format!("\n{}", "  ".repeat(levels)), "\n");
    match (house, &plans[..]) {
        (Some(name), []) => {
            Err(PlanError::NoSuchHouse { name: name.into(), hint: suggest(name, all_names.iter().map(String::as_str)) })
        }
        (Some(_), [plan, ..]) => Ok(outdented(plan, 2) + "\n"),
        (None, _) => {
            let items: Vec<String> = plans.iter().map(|plan| outdented(plan, 1)).collect();
            Ok(format!("[\n  {}\n]\n", items.join(",\n  ")))
        }
    }
}

/// Why a house's plan could not be given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The folder cannot be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// No house has that name.
    #[error("the folder has no house named {name:?}; {hint}")]
    #[non_exhaustive]
    NoSuchHouse {
        /// The name that was asked for.
        name: String,
        /// A suggestion: the most similar name, or some of the names that the folder has.
        hint: String,
    },
}
