//! Reads the baked folder through Bevy's asset sources, off the main thread.

mod assets;
mod chunk;
mod fetch;
mod world;

pub use assets::AssetFolder;
pub use chunk::{Chunk, cell_file, tile_file};
pub use fetch::{Fetch, SourceHashes, TrackedReader};
pub use world::{WorldIndex, parse_terrain};
