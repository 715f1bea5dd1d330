//! Places on the earth: coordinate systems, and the projection from a map to the world.

mod crs;
mod origin;
pub mod projection;

pub use crs::Crs;
pub use origin::Origin;
