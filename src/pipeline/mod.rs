//! Runs the stages in order, and writes the baked folder.
//!
//! A bake has two halves. [`Bake::prepare`] (in `bake.rs`) reads and checks all input, so that bad input writes nothing.
//! [`Bake::write`] (in `write.rs`) then takes each cell through the stages (`cell.rs`), unless the cache shows that its
//! files are up to date (`incremental.rs`).

mod bake;
mod cell;
mod houses;
mod incremental;
mod keys;
mod light;
mod outcome;
pub mod render;
pub mod report;
mod shards;
pub mod store;
mod tile;
mod trial;
mod watch;
mod write;

pub use bake::Bake;
pub use houses::House;
pub use outcome::{Outcome, Summary};
pub use shards::Shards;
pub use watch::Watch;
