//! Plain shapes, shared by the baker and the runtime.

mod aabb;
mod clip;
mod cuboid;
mod frame;
mod plane;
mod point;
mod rings;

pub use aabb::Aabb;
pub use clip::clipped;
pub use cuboid::Cuboid;
pub use frame::{Frame, sin_cos_degrees};
pub use plane::Plane;
pub use point::Point;
pub use rings::encloses;
