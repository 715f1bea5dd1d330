//! The baked folder on disk. No other module writes, and tools read it back through this one.

mod baking;
mod cache;
mod error;
mod handover;
mod index;
mod listed;
mod lock;
mod ownership;
mod record;
mod removal;
mod report;
mod retry;
mod stored;
mod strays;
mod vouch;
mod whole;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub use baking::Baking;
pub use cache::{Cache, PackedLayout};
pub use error::StoreError;
pub use index::read_index;
pub use listed::{load_rooms, read_cell_file, read_listed};
pub use ownership::refuse_foreign;
pub use record::{Record, Recorded};
pub use report::ReportFolder;
pub use whole::{rewrite, write};

use crate::format::cell::CellId;
use crate::stages::encode::CellFile;

pub const WORLD: &str = "world.json";
const CELLS: &str = "cells";
/// Where a bake keeps its files until it has them all.
const BAKING: &str = ".housegen-baking";
pub const FAULTS: &str = "faults.json";
pub const REPORT: &str = "report.html";
pub const SHARD: &str = "shard.json";

pub fn cell_path(folder: &Path, id: CellId, file: CellFile) -> PathBuf {
    folder.join(cell_name(id, file))
}

/// In the baked folder.
fn cell_name(id: CellId, file: CellFile) -> String {
    format!("{CELLS}/{id}/{file}")
}

pub fn read(path: &Path) -> Result<Vec<u8>, StoreError> {
    fs::read(path).map_err(|cause| StoreError::Read { path: path.into(), cause })
}

/// For an error.
fn writing(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError::Write { path: path.into(), cause }
}
