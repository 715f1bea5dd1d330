//! The commands, run as users run them.

mod bad_input;
mod bake;
mod budgets;
mod goldens;
mod ground;
mod habits;
mod homes;
mod incremental;
mod kit_init;
mod kits;
mod limits;
mod models;
mod modes;
mod preview;
mod project;
mod reading;
mod report;
mod safety;
mod sample_kits;
mod saving;
mod shards;
mod styles;
mod towns;
mod verify;
