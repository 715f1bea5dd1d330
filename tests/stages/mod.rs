//! The stages and tools on whole houses, through `housegen::internal::testing`.

mod bake;
mod dwellings;
mod furniture;
mod fuzz_seeds;
mod layout;
mod light;
mod lod;
mod placements;
mod preview;
mod queries;
mod report;
mod roofs;
mod scene;
mod schema;
mod towns;
mod verify;
