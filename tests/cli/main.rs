//! The commands, run as users run them.

mod bad_input;
mod bake;
mod kits;
mod preview;
mod project;
mod report;
mod verify;
