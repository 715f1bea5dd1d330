//! What the checks let pass. Lengths are in metres.

/// Surfaces this near are flush: a step this small casts no shadow that shows from a pace away.
pub const FLUSH: f32 = 0.01;

/// A narrower gap between two members is lost in a pixel from a pace away.
pub const HAIRLINE: f32 = 0.003;

/// A member that is smaller than its place by more than this has the wrong size, not a seam.
pub const WIDEST_SEAM: f32 = 0.05;

/// How far a wall or a floor may run on into the next before their faces flicker along the joint.
pub const OVERLAP: f32 = 0.02;

/// How far most of a wall's face or a floor's top may stand out from its plane, as stonework and boards do.
pub const RELIEF: f32 = 0.04;

/// How far a beam or a moulding may pass the plane where its member ends, to hide the joint.
pub const TRIM: f32 = 0.15;

/// As a share of a square: how far a tile, a capping or a rail may lap the next.
pub const LAP: f32 = 0.15;

/// As a share of a square: how far tiles, and the cappings on them, may lie above the roof's plane.
pub const THICKNESS: f32 = 0.25;

/// As a share of its height: how far a foot may be sunk, to meet uneven ground.
pub const SUNK: f32 = 1.0 / 3.0;

/// As a share: how far a roof's or a stair's size may be from its entry. Both are fitted, and both have edges that
/// can be measured in more than one way.
pub const FITTED: f32 = 0.1;

/// How far an opening or a leaf may be from its `door`: the thickness of a door stop.
pub const DOOR_FIT: f32 = 0.05;

/// The gap that a leaf needs to swing.
pub const LEAF_CLEARANCE: f32 = 0.02;

/// How far collision may be from what is drawn: less than a foot's length, so nobody sees a body float or sink.
pub const COLLISION_SLACK: f32 = 0.12;
