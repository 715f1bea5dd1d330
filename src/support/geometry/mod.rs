//! Shapes and spatial indexes that only the baker uses. Those that a game shares are in `format::shapes`.

mod boxed;
mod buckets;
mod patch;
mod polygon;
mod region;
pub mod whole;

pub use boxed::Boxed;
pub use buckets::{Buckets, Extent};
pub use patch::{Patch, metres, millimetres};
pub use polygon::{Linear, Polygon};
pub use region::Region;
