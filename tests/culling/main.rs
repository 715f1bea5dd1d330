//! Culling against drawing everything.
#![cfg(feature = "bake")]

mod camera;
mod figures;
mod town;
mod walks;
