//! The tolerances that several modules share, with its unit and its reason.

/// The distance from a plane within which a point lies on it, in metres. It is far above the `f32` error in a house,
/// and far below what can be seen.
pub const ON_PLANE: f32 = 1e-4;

/// The area under which a polygon is only a sliver left by a cut, in square metres.
pub const SLIVER_AREA: f32 = 1e-5;

/// The length under which a box or a line is only a sliver left by a cut, in metres.
pub const SLIVER_LENGTH: f32 = 5e-3;

/// How far beside a line or a wall to sample, in metres, to learn what lies on that side.
pub const PROBE: f32 = 0.02;

/// How far two footprints may overlap and still count as only touching, in metres.
pub const TOUCHING: f64 = 0.01;

/// The difference under which two sizes in a manifest count as equal, in metres.
pub const SAME_SIZE: f32 = 0.01;

/// How far under its floor a room's volume starts, in metres, so that feet on the floor are inside the room.
pub const UNDER_FLOOR: f32 = 0.05;

/// The distance within which a face is pressed against a solid, in metres. No light gets between the two.
pub const PRESSED: f32 = 1e-3;

/// The gap that a navigation mesh keeps between the body and any solid, in metres.
pub const NAVMESH_CLEARANCE: f32 = 0.015;

/// The corners of a navigation mesh, and of the ground, lie on a grid with this many steps to a metre. A 32-bit float
/// holds such a coordinate exactly anywhere in the world, so two files can have the very same point.
pub const GROUND_GRID: f64 = 1024.0;

/// The shortest edge of a tile's navigation mesh, in metres. Godot takes points that are within a centimetre of each other
/// for the same.
pub const MIN_NAVMESH_EDGE: f64 = 0.02;

/// The distance from an edge of a tile's navigation mesh within which a corner lies on that edge, in metres.
pub const MAX_NAVMESH_BEND: f64 = 0.003;

/// How far a border cap reaches to each side of a tile's side, in steps of [`GROUND_GRID`].
pub const CAP_DEPTH: i32 = 8;

/// The ends of a border cap are multiples of this many steps of [`GROUND_GRID`], so that no free edge along a tile's side
/// is very short.
pub const CAP_GRID: i32 = 32;

/// The least distance from a street edge to the side of a ground tile, in metres. It keeps border caps off the edge.
pub const TILE_CLEARANCE: f64 = 0.02;

/// How far behind a street edge the other corners of a door's blocked ground lie, in metres. The edge's ends are then
/// corners of that outline.
pub const STREET_EDGE_SETBACK: f32 = 0.012;

/// The distance that a body's feet keep from ground that is too steep, in metres.
pub const SLOPE_MARGIN: f64 = 0.06;

/// The most that storing heights as `f32` changes a slope, as rise over run.
pub const SLOPE_ROUNDING: f64 = 0.005;

/// The gap that the ground's navigation mesh keeps between the body and a prop, in metres. A character cuts the corners of
/// its path, and on a slope it would then slide against the prop and be wedged there.
pub const PROP_CLEARANCE: f64 = 0.12;

/// A face counts as looking along an axis if the cosine of the angle between them is greater than this.
pub const FACING: f32 = 0.95;
