//! Reads the baked folder through Bevy's asset sources, off the main thread.

mod assets;
mod fetch;
mod world;

pub use assets::Folder;
pub use fetch::{Fetch, Reading, Sources};
pub use world::{Index, cell_file, parse_terrain};
