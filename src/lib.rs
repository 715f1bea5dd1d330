//! Turns house plans and a modular kit into a town that a game can stream and walk through.
//!
//! - To load a baked town in a game, use [`runtime`]. It builds with `default-features = false`.
//! - To load one in Bevy, turn on the feature `bevy` and use the module of that name.
//! - To bake from a program, start at `Bake` (feature `bake`).
//!
//! Data flows one way, and each stage has its own output type:
//!
//! ```text
//! plan ─► site ─► layout ─► assemble ─► walk ─► bake ─► light ─► encode ─► baked folder ─► runtime ─► bevy
//!           ▲                  ▲                 ▲
//! kit ──────┴──────────────────┴──► lod ─────────┘
//! ```
//!
//! The folders of `src/` are layers, and each imports only from those below it in this table.
//! `docs/architecture.md` describes them, and says where the common changes go.
//!
//! | folder | holds |
//! |---|---|
//! | `cli` | the binary: arguments, progress and exit status |
//! | `internal` | what the binary, the fuzzers and the benchmarks need beyond the public API |
//! | `tools` | a module for each command other than `bake` and `merge` |
//! | `pipeline` | `Bake`, its cache, the baked folder on disk, and the report |
//! | `stages` | the pure functions that turn plans into bytes |
//! | `input` | readers of the files that people write: plans, kits, height maps and projects |
//! | `support` | faults, limits, random numbers, grids, meshes and the rasteriser |
//! | `bevy` | the Bevy plugin and the viewer |
//! | `runtime` | the physics core |
//! | `format` | the files and types that the baker shares with a game |

// The feature `testing` opens private items to the tests, and the lints for a public API do not apply to those.
#![cfg_attr(not(feature = "testing"), warn(missing_docs))]
#![cfg_attr(feature = "testing", allow(clippy::len_without_is_empty))]

#[cfg_attr(
    not(feature = "bake"),
    allow(dead_code, unused_imports, reason = "a game only reads the formats, and the baker also writes them")
)]
#[macro_use]
mod format;

pub mod runtime;

#[cfg(feature = "bevy")]
pub mod bevy;

#[cfg(feature = "bake")]
mod support;

#[cfg(feature = "bake")]
mod input;

#[cfg(feature = "bake")]
mod stages;

#[cfg(feature = "bake")]
mod pipeline;

#[cfg(feature = "bake")]
mod tools;

#[cfg(feature = "bake")]
#[doc(hidden)]
pub mod internal;

#[cfg(all(test, feature = "bake"))]
#[path = "../tests/common/seeded.rs"]
mod seeded;

#[cfg(feature = "bake")]
pub use {
    input::options::{Ceilings, Ground, Lighting, Mode, Options, Shard},
    pipeline::{Bake, Shards, Summary, Watch, store::StoreError},
    stages::bake::Deviation,
    support::fault::{Code, Fault, Faults, MemberPlace, Place, Severity, Source, SourceFile},
    tools::{diff, export, inspect, kit_check as check, preview, town, verify},
};
