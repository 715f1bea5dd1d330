//! Every tolerance in the geometry, with its unit and its reason.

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
