//! The stages of a bake. They are pure functions: none touches the disk or the clock, and faults are returned as values.
//!
//! | stage | runs for | makes |
//! |---|---|---|
//! | `lod` | the kit | cheaper models of each member |
//! | `site` | the town | each house's cell, frame, height and neighbours, and the way to its doors |
//! | `layout` | a house | rooms, stairs, doors and windows, in whole squares |
//! | `assemble` | a house | placements of members and furniture, and collision boxes |
//! | `walk` | a house | the navigation mesh, which proves that each room can be reached |
//! | `kit_checks` | the kit | faults in the members' shapes |
//! | `bake` | a house, then a cell | triangles by material and role, portals and BSP trees |
//! | `ground` | the town, then a tile | paths and props, then each tile's meshes, collision and navigation mesh |
//! | `light` | a cell or a tile | lightmaps and probes |
//! | `encode` | a cell or a tile | the bytes of each file |
//! | `costs` | a cell | faults for each budget or ceiling that it exceeds |
//!
//! `pipeline/cell.rs` runs a cell through them, and `pipeline/tile.rs` a ground tile.

pub mod assemble;
pub mod bake;
pub mod costs;
pub mod encode;
pub mod ground;
pub mod kit_checks;
pub mod layout;
pub mod light;
pub mod lod;
pub mod site;
pub mod walk;

/// Whether the stages assert that their results are valid. Tests and debug builds do, but benchmarks must not.
const SELF_CHECKS: bool = cfg!(all(any(debug_assertions, feature = "testing"), not(feature = "benchmarks")));
