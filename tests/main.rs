//! The integration tests. They are one program, so that what they share is compiled and prepared once.

mod architecture;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "bake")]
mod common;
#[cfg(feature = "bake")]
mod culling;
#[cfg(feature = "bake")]
mod kit_check;
mod runtime;
#[cfg(feature = "bake")]
mod stages;
