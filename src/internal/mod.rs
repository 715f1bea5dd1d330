//! What the `housegen` binary, the fuzzers and the benchmarks need beyond the public API. Any release may change it.

#[cfg(feature = "benchmarks")]
pub mod benchmarks;
pub mod fuzzing;
#[cfg(feature = "testing")]
pub mod testing;

pub use crate::input::policy::{Policy, PolicyError};
pub use crate::input::project::Project;
pub use crate::pipeline::report::{annotation, details, printable};
pub use crate::support::fault::{count, first_few};
pub use crate::tools::kit_check::write_report as write_kit_report;
pub use crate::tools::{godot, init, kit_init, pin, schema};
