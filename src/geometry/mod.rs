//! Plain shapes, shared by the baker and the runtime.

mod aabb;
mod cuboid;
mod frame;
mod plane;
mod point;
#[cfg(feature = "bake")]
mod polygon;
#[cfg(feature = "bake")]
mod region;

pub use aabb::Aabb;
pub use cuboid::Cuboid;
pub use frame::Frame;
#[cfg(feature = "bake")]
pub use frame::sin_cos_degrees;
pub use plane::Plane;
pub use point::Point;
#[cfg(feature = "bake")]
pub use polygon::{Linear, Polygon, clipped};
#[cfg(feature = "bake")]
pub use region::{Patch, Region, metres, millimetres};
