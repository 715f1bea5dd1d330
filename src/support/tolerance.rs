//! Every tolerance in the geometry, with its unit and its reason.

/// Metres. Points this close to a plane lie on it: far above `f32` error in a house, far below what shows.
pub const ON_PLANE: f32 = 1e-4;

/// Square metres. A polygon smaller than this is a sliver left by a cut.
pub const SLIVER_AREA: f32 = 1e-5;

/// Metres. A box or a line shorter than this is a sliver left by a cut.
pub const SLIVER_LENGTH: f32 = 5e-3;

/// Metres. How far beside a line or a wall to look, to learn what lies on that side.
pub const PROBE: f32 = 0.02;

/// Metres. Footprints may overlap by this much and still count as touching.
pub const TOUCHING: f64 = 0.01;

/// Metres. Two sizes in a manifest that differ by less are the same size.
pub const SAME_SIZE: f32 = 0.01;

/// Metres. A room's volume starts this far under its floor, so that feet on the floor are in it.
pub const UNDER_FLOOR: f32 = 0.05;

/// Metres. A face this near a solid is pressed against it: no light gets between the two.
pub const PRESSED: f32 = 1e-3;
