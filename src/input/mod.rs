//! Readers of the files that people write. Each gives checked values, or every fault that it found, with its line.

pub mod geo;
pub mod heightmap;
pub mod json;
pub mod kit;
pub mod options;
pub mod plan;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod project;
