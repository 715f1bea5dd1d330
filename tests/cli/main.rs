//! The commands, run as users run them.

mod bad_input;
mod bake;
mod kits;
mod project;
mod verify;
