//! Moves a capsule by one stride: along walls, up and down steps, and through the air.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::surroundings::{Collider, Collision, Surroundings};
use crate::runtime::space::{Capsule, Contact, SKIN};
use crate::runtime::{CellId, DoorId};

/// The cosine of the steepest walkable slope, which is 48 degrees plus a little for rounding.
const MAX_SLOPE_COSINE: f64 = 0.669_12;
/// The tangent of the steepest walkable slope.
const MAX_SLOPE_TANGENT: f64 = 1.111;
/// The edge of a ledge supports a body that walks onto it if the contact normal's y is at least this: almost any
/// contact.
const WALKING_MIN_NORMAL_Y: f64 = 0.01;
/// The edge of a ledge catches a falling body only if the contact normal's y is at least this: a graze is not enough.
const FALLING_MIN_NORMAL_Y: f64 = 0.4;
/// A body cannot stand on a ledge if a wall keeps its axis this many radii or more out past the ledge's edge.
const MAX_EDGE_OFFSET: f64 = 0.78;
/// The limit on the number of surfaces that one move may slide along.
const MAX_SLIDES: usize = 6;
/// A move shorter than this many metres counts as no move.
const MIN_MOVE: f64 = 1e-6;

/// The surface that a body is standing on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<'w> {
    /// The point at which the body touches the surface.
    pub point: DVec3,
    /// The unit normal of the face that the body is standing on.
    pub normal: DVec3,
    /// The name of what the surface is made of, for choosing footstep sounds. It is `None` on the terrain.
    pub surface: Option<&'w str>,
}

/// What holds a body up.
#[derive(Clone, Copy)]
pub struct Support<'w> {
    pub ground: Ground<'w>,
    /// The cell of the house that the ground is a part of, or `None` on the terrain or a prop.
    pub cell: Option<CellId>,
}

impl<'w> From<Collision<'w>> for Support<'w> {
    fn from(Collision { impact, collider, .. }: Collision<'w>) -> Self {
        let ground = |surface| Ground { point: impact.contact.point, normal: impact.contact.face, surface };
        match collider {
            Collider::Solid { cell, house, solid } => {
                Self { ground: ground(Some(cell.surface(house, solid))), cell: Some(cell.id) }
            }
            Collider::Prop { tile, solid } => Self { ground: ground(Some(tile.surface(solid))), cell: None },
            Collider::Door(door) => Self { ground: ground(Some("door")), cell: Some(door.cell) },
            Collider::Terrain | Collider::Gate => Self { ground: ground(None), cell: None },
        }
    }
}

/// The result of a move.
#[derive(Clone, Copy)]
pub struct Moved<'w> {
    /// The capsule at the end of the move.
    pub capsule: Capsule,
    /// What the capsule stands on at the end of the move, or `None` if it is in the air.
    pub support: Option<Support<'w>>,
}

impl Moved<'_> {
    fn in_air(capsule: Capsule) -> Self {
        Self { capsule, support: None }
    }
}

/// Moves a capsule through its surroundings, and records what got in its way.
pub struct Mover<'a, 'w> {
    surroundings: &'a Surroundings<'w>,
    step_height: f64,
    /// The last door that the capsule bumped into.
    pub bumped_door: Option<DoorId>,
    /// Whether something stopped or deflected the last stride.
    pub was_blocked: bool,
    pub has_hit_ceiling: bool,
}

impl<'a, 'w> Mover<'a, 'w> {
    pub fn new(surroundings: &'a Surroundings<'w>, step_height: f64) -> Self {
        Self { surroundings, step_height, bumped_door: None, was_blocked: false, has_hit_ceiling: false }
    }

    /// Moves the capsule along `motion` as far as it can go, and returns the collision that stopped it.
    fn advance(&self, capsule: &mut Capsule, motion: DVec3) -> Option<Collision<'w>> {
        let collision = self.surroundings.sweep(*capsule, motion);
        *capsule = capsule.moved(motion * collision.map_or(1.0, |collision| collision.impact.fraction));
        if let Some(Collision { impact, collider, .. }) = collision {
            let Contact { point, normal, .. } = impact.contact;
            log::trace!(target: "housegen::contact", "{collider} at {point:.3}, normal {normal:.3}");
        }
        collision
    }

    /// Takes a stride from ground at `ground_height`. If a low obstacle is in the way, the stride is tried again as a
    /// step onto it: up, then forward, then down.
    pub fn walk(&mut self, start: Capsule, ground_height: f64, stride: DVec2) -> Moved<'w> {
        let max_height = ground_height + self.step_height + SKIN;
        let max_drop = self.step_height.max(stride.length() * MAX_SLOPE_TANGENT) + 2.0 * SKIN;
        let (slid, ledge_height) = self.slide(start, stride);
        let lowered = self.descend(slid, max_drop, WALKING_MIN_NORMAL_Y, max_height);
        let mut best = if lowered.support.is_some() { lowered } else { Moved::in_air(slid) };

        let progress = |capsule: Capsule| (capsule.foot - start.foot).xz().dot(stride.normalize_or_zero());
        if ledge_height <= max_height {
            // Rise by the full step height first. If that fails, as under a low lintel, rise only as high as the ledge.
            for height in [max_height, ledge_height] {
                let mut raised = start;
                self.advance(&mut raised, DVec3::Y * (height + SKIN - start.bottom().y).max(0.0));
                let (forward, _) = self.slide(raised, stride);
                let drop = forward.foot.y - start.foot.y + max_drop;
                let stepped = self.descend(forward, drop, WALKING_MIN_NORMAL_Y, max_height);
                if stepped.support.is_some() && progress(stepped.capsule) > progress(best.capsule) + MIN_MOVE {
                    best = stepped;
                    break;
                }
            }
        }
        self.was_blocked = progress(best.capsule) < stride.length() - MIN_MOVE;
        best
    }

    /// Takes a stride through the air, and rises by `rise`, which is negative in a fall. The horizontal and vertical
    /// moves are made separately, so that a body cannot climb a steep slope by pushing against it.
    pub fn fly(&mut self, start: Capsule, stride: DVec2, rise: f64) -> Moved<'w> {
        let (mut capsule, ledge_height) = self.slide(start, stride);
        self.was_blocked = ledge_height.is_finite();
        if rise > 0.0 {
            self.has_hit_ceiling = self.advance(&mut capsule, DVec3::Y * rise).is_some();
            return Moved::in_air(capsule);
        }
        // Probe a little farther than the fall first, to find ground that the capsule is already standing on.
        let probed = self.descend(capsule, 2.0 * SKIN - rise, FALLING_MIN_NORMAL_Y, f64::INFINITY);
        if probed.support.is_some() {
            probed
        } else {
            self.descend(capsule, -rise, FALLING_MIN_NORMAL_Y, f64::INFINITY)
        }
    }

    /// Moves the capsule along `stride`, climbing walkable slopes and sliding along anything steeper.
    ///
    /// Also returns the lowest `ledge_height` among the steep obstacles that it met, or infinity if it met none.
    fn slide(&mut self, mut capsule: Capsule, stride: DVec2) -> (Capsule, f64) {
        let mut remaining = stride;
        let mut gradient = DVec2::ZERO;
        let mut ledge_height = f64::INFINITY;
        let mut last_wall: Option<DVec2> = None;
        for _ in 0..MAX_SLIDES {
            if remaining.length() < MIN_MOVE {
                break;
            }
            let motion = DVec3::new(remaining.x, gradient.dot(remaining), remaining.y);
            let Some(collision) = self.advance(&mut capsule, motion) else { break };
            let normal = collision.impact.contact.normal;
            remaining *= 1.0 - collision.impact.fraction;
            if normal.y >= MAX_SLOPE_COSINE {
                gradient = -normal.xz() / normal.y;
                continue;
            }
            ledge_height = ledge_height.min(collision.ledge_height);
            if let Collider::Door(door) = collision.collider {
                self.bumped_door = Some(door);
            }
            // Find the horizontal direction in which the obstacle resists motion along the current slope. A ceiling
            // over a stair then acts as a wall.
            let Some(wall) = (normal.xz() + gradient * normal.y).try_normalize() else { break };
            remaining -= wall * remaining.dot(wall).min(0.0);
            let is_in_a_corner = last_wall.is_some_and(|last_wall| remaining.dot(last_wall) < -MIN_MOVE);
            if is_in_a_corner || remaining.dot(stride) <= 0.0 {
                break;
            }
            last_wall = Some(wall);
        }
        (capsule, ledge_height)
    }

    /// Whether a capsule that rests on the edge of a ledge could move in far enough to stand on it. This keeps a body
    /// from standing on a sliver of ledge along a wall.
    fn has_room_to_stand(&self, capsule: Capsule, edge: Contact) -> bool {
        if edge.normal.y >= MAX_SLOPE_COSINE {
            return true;
        }
        let outward = edge.normal.with_y(0.0).normalize_or_zero();
        let steepest_normal = (outward * MAX_SLOPE_TANGENT + DVec3::Y).normalize();
        let standing = Capsule { foot: edge.point + steepest_normal * (capsule.radius + SKIN), ..capsule };
        let is_clear = self.surroundings.push_out(standing).is_none();
        let settled = if is_clear { Some(standing) } else { self.surroundings.depenetrate(standing) };
        settled.is_some_and(|settled| (settled.foot - edge.point).dot(outward) < capsule.radius * MAX_EDGE_OFFSET)
    }

    /// Lowers the capsule by up to `distance` until something supports it, and slides it off whatever cannot.
    ///
    /// A contact above `max_height` cannot support it, and nor can one whose normal's y is less than `min_normal_y`.
    fn descend(&self, mut capsule: Capsule, distance: f64, min_normal_y: f64, max_height: f64) -> Moved<'w> {
        let mut motion = DVec3::NEG_Y * distance;
        let mut last_normal: Option<DVec3> = None;
        for _ in 0..MAX_SLIDES {
            let Some(collision) = self.advance(&mut capsule, motion) else { break };
            let contact = collision.impact.contact;
            let can_support = contact.face.y >= MAX_SLOPE_COSINE
                && contact.normal.y >= min_normal_y
                && self.has_room_to_stand(capsule, contact);
            if can_support && contact.point.y <= max_height {
                return Moved { capsule, support: Some(collision.into()) };
            }
            let remaining = motion * (1.0 - collision.impact.fraction);
            motion = remaining.reject_from_normalized(contact.normal);
            if let Some(last_normal) = last_normal
                && motion.dot(last_normal) < 0.0
            {
                // Sliding off this slope would go into the last one, so follow the crease between the two.
                motion = remaining.project_onto_normalized(last_normal.cross(contact.normal).normalize_or_zero());
                // A capsule that is wedged in the crease counts as standing, so that it can walk or jump out.
                if motion.y > -MIN_MOVE && contact.point.y <= max_height {
                    return Moved { capsule, support: Some(collision.into()) };
                }
            }
            if motion.y >= 0.0 {
                break;
            }
            last_normal = Some(contact.normal);
        }
        Moved::in_air(capsule)
    }
}
