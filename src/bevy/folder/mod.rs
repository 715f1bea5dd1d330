//! Reads the baked folder through Bevy's asset sources, off the main thread.

mod assets;
mod fetch;
mod world;

pub use assets::AssetFolder;
pub use fetch::{Fetch, SourceHashes, TrackedReader};
pub use world::{WorldIndex, cell_file, parse_terrain, tile_file};
