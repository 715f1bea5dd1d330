//! The baked folder on disk. No other module writes files, and the tools read the folder back through this one.
//!
//! A bake is a [`Transaction`]: it stages the files that have changed, and then commits them all (`commit.rs`).

mod atomic;
mod cache;
mod cache_file;
mod commit;
mod error;
mod listed;
mod lock;
mod names;
mod ownership;
mod removal;
mod report;
mod retry;
mod shard;
mod stored_fault;
mod strays;
mod transaction;
mod verified;
mod world;

use std::fs;
use std::io;
use std::path::Path;

pub use atomic::{rewrite, write};
pub use cache::{Cache, PackedLayout};
pub use cache_file::kit_results;
pub use error::StoreError;
pub use listed::{load_ground, load_rooms, read_cell_file, read_listed, read_tile_file};
pub use names::{FAULTS, REPORT, SHARD, WORLD, cell_path, tile_path};
pub use ownership::refuse_foreign;
pub use report::ReportFolder;
pub use shard::{BakedShard, ShardRecord};
pub use transaction::{Committed, Transaction};
pub use world::read_world;

pub fn read(path: &Path) -> Result<Vec<u8>, StoreError> {
    fs::read(path).map_err(|cause| StoreError::Read { path: path.into(), cause })
}

/// Gives the function for `map_err` that reports a failed write of `path`.
fn write_error(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError::Write { path: path.into(), cause }
}
