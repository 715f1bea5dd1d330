//! Shapes in world coordinates, in `f64`, and exact collision queries between them.

mod bounds;
mod obstacle;
mod pose;
mod slab_index;
mod sweep;

pub use bounds::Bounds;
pub use obstacle::{Capsule, Contact, Obstacle};
pub use pose::Pose;
pub use slab_index::SlabIndex;
pub use sweep::{Impact, SKIN};
