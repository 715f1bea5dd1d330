//! General tools that the baker is built from.

pub mod digest;
pub mod fault;
pub mod geometry;
pub mod grid;
pub mod limits;
pub mod memo;
pub mod mesh;
pub mod mtimes;
pub mod outdoors;
pub mod parallel;
pub mod raster;
pub mod rng;
pub mod sorted;
pub mod stats;
pub mod tolerance;
pub mod union_find;
