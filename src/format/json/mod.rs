//! The JSON files of a baked folder, with one struct for each. `stages/encode` fills the structs, and every tool reads
//! the same ones. `docs/baked-folder.md` describes the files for users.
//!
//! Fields are written in the order that they are declared. Readers skip the fields that they do not know, and a field
//! that an older file lacks takes its default, so adding a field needs no new [`FORMAT`].

pub mod cell;
pub mod collision;
pub mod faults;
mod names;
pub mod placements;
pub mod plans;
pub mod tile;
mod values;
pub mod world;

pub use names::{CellFile, TileFile};
pub use values::{Rounded, Verbatim};

/// The `format` field of the baked JSON files: the version of their layout.
pub const FORMAT: u32 = 1;

/// Restores the `\n` line ends of a baked text file. Git turns them into `\r\n` on Windows.
pub fn with_baked_line_ends(bytes: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n").into_bytes()
}

/// Lets `skip_serializing_if` leave out a flag that is not set.
fn is_false(flag: &bool) -> bool {
    !flag
}
