//! The ground between the houses: its surfaces, the props on it, and its navigation mesh.
//!
//! `town` decides everything once for the whole town, and gives each tile a [`TilePlan`]: a copy of all that lies on the
//! tile or near it. `tile` bakes a tile from that plan alone, so a tile whose plan is unchanged need not be baked again.

mod plan;
mod tile;
mod town;

pub use plan::{Prop, StreetEdge, TilePlan, Unplaced, Way};
pub use tile::{BakedTile, TileLevel, TileMesh};
pub use town::GroundPlan;
