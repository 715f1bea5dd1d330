//! The tolerances of the kit checks. Lengths are in metres.

/// Surfaces that are this close count as flush. So small a step casts no shadow that shows from a pace away.
pub const FLUSH: f32 = 0.01;

/// The widest gap between two members that is ignored. From a pace away it is smaller than a pixel.
pub const HAIRLINE: f32 = 0.003;

/// The widest gap that counts as a seam. A member that falls short by more has the wrong size.
pub const MAX_SEAM: f32 = 0.05;

/// How far a wall or a floor may run on into the next before their faces flicker along the joint.
pub const OVERLAP: f32 = 0.02;

/// How far most of a wall's face or a floor's top may stand out from its plane, as stonework and boards do.
pub const RELIEF: f32 = 0.04;

/// How far a beam or a moulding may pass the plane where its member ends, to hide the joint.
pub const TRIM: f32 = 0.15;

/// How far a tile, a capping or a rail may overlap the next, as a share of a square.
pub const LAP: f32 = 0.15;

/// How far tiles, and the cappings on them, may lie above the roof's plane, as a share of a square.
pub const ROOF_THICKNESS: f32 = 0.25;

/// How far a member's foot may be sunk to meet uneven ground, as a share of the member's height.
pub const SUNK: f32 = 1.0 / 3.0;

/// How far a roof's or a stair's size may be from its entry, as a share of that size. It is generous, since the
/// assembler scales both to fit, and their edges can be measured in more than one way.
pub const FITTED_SIZE: f32 = 0.1;

/// How far an opening or a leaf may be from its `door`: the thickness of a door stop.
pub const DOOR_FIT: f32 = 0.05;

/// The gap that a leaf needs to swing.
pub const LEAF_CLEARANCE: f32 = 0.02;

/// How far collision may be from what is drawn. It is less than the length of a foot, so nobody sees a body float or
/// sink.
pub const COLLISION_SLACK: f32 = 0.12;
