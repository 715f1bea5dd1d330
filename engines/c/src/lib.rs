//! The C interface of housegen's runtime. Built for wasm, it is also the core of the npm package.
//!
//! Each function checks its arguments, calls the runtime, and copies the answer out. It decides nothing itself.
//! `include/housegen.h` is generated from the items here and their comments, and begins with the rules that all share.

mod bodies;
mod casts;
mod doors;
mod houses;
mod light;
/// cbindgen:ignore
#[cfg(target_arch = "wasm32")]
mod memory;
mod paths;
mod pointers;
mod registry;
mod rooms;
mod sight;
mod status;
mod streaming;
mod values;
mod world;

#[cfg(test)]
mod tests;
