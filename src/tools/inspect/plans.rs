//! Gives baked houses back as plans.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::input::json::suggest;
use crate::input::plan::composed;
use crate::pipeline::store::{self, StoreError};
use crate::stages::encode::CellFile;

/// The text of a plan that bakes the same house, with every room, door and window drawn. `None` is every house.
pub fn plan(folder: &Path, house: Option<&str>) -> Result<String, PlanError> {
    let (mut plans, mut names) = (Vec::new(), Vec::new());
    for cell in store::read_index(folder)?.cells {
        #[derive(Deserialize)]
        struct Plans {
            houses: Vec<Box<RawValue>>,
        }
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }
        let path = store::cell_path(folder, cell.id, CellFile::Plans);
        let damaged = |why: serde_json::Error| StoreError::Damaged { path: path.clone(), why: why.to_string() };
        let bytes = store::read_cell_file(folder, &cell, CellFile::Plans)?;
        for plan in serde_json::from_slice::<Plans>(&bytes).map_err(damaged)?.houses {
            let Named { name } = serde_json::from_str(plan.get()).map_err(damaged)?;
            plans.extend(house.is_none_or(|house| composed(house) == composed(&name)).then_some(plan));
            names.push(name);
        }
    }
    let outdented = |plan: &RawValue, by: usize| plan.get().replace(&format!("\n{}", "  ".repeat(by)), "\n");
    match (house, &plans[..]) {
        (Some(name), []) => {
            Err(PlanError::NoSuchHouse { name: name.into(), hint: suggest(name, names.iter().map(String::as_str)) })
        }
        (Some(_), [plan, ..]) => Ok(outdented(plan, 2) + "\n"),
        (None, _) => {
            Ok(format!("[\n  {}\n]\n", Vec::from_iter(plans.iter().map(|plan| outdented(plan, 1))).join(",\n  ")))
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
        /// As it was asked for.
        name: String,
        /// The nearest name, or some that there are.
        hint: String,
    },
}
