//! The JSON files of a baked folder.

pub mod world;
