//! Shapes and spatial indexes that only the baker uses. The shapes that a game uses too are in `format::shapes`.

mod aabb_list;
mod bucket_grid;
mod extent;
mod patch;
mod polygon;
mod region;
pub mod rounding;
mod segment;

pub use aabb_list::AabbList;
pub use bucket_grid::BucketGrid;
pub use extent::Extent;
pub use patch::{Patch, metres, millimetres};
pub use polygon::{Linear, Polygon};
pub use region::{FloorRegion, PatchList};
pub use segment::{is_inside, nearest_on_segment, polyline_length, ring_edges, share_along, split_segment};
