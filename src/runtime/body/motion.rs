//! One stride of a capsule: sliding along walls, up and down steps, and through the air.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Ground;
use super::transit::{Collision, Thing, Transit};
use crate::runtime::space::{Capsule, Contact, SKIN};
use crate::runtime::{CellId, DoorId};

/// The cosine and tangent of the steepest slope that can be walked: 48 degrees, and a hair for rounding.
const WALKABLE: f64 = 0.669_12;
const STEEPEST: f64 = 1.111;
/// The least upward part of the normal at which a ledge's edge bears a body: any at all when it walks onto it,
/// but a good part when it falls past.
const WALKING_GRIP: f64 = 0.01;
const FALLING_GRIP: f64 = 0.4;
/// How far out past an edge, in radii, a wall behind it may keep a body that stands on it.
const FARTHEST_OVERHANG: f64 = 0.78;
const MOST_SLIDES: usize = 6;
/// Metres. A shorter move is none.
const STILL: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Support<'w> {
    pub ground: Ground<'w>,
    /// Of the house that it is part of.
    pub cell: Option<CellId>,
}

impl<'w> From<Collision<'w>> for Support<'w> {
    fn from(Collision { impact, thing, .. }: Collision<'w>) -> Self {
        let (cell, surface) = match thing {
            Thing::Solid { cell, house, solid } => (Some(cell.id), Some(cell.surface(house, solid))),
            Thing::Door(door) => (Some(door.cell), Some("door")),
            Thing::Terrain | Thing::Gate => (None, None),
        };
        Self { ground: Ground { point: impact.contact.point, normal: impact.contact.face, surface }, cell }
    }
}

/// Where a capsule ended, and what it stands on there.
type Outcome<'w> = (Capsule, Option<Support<'w>>);

pub struct Mover<'a, 'w> {
    transit: &'a Transit<'w>,
    step_height: f64,
    pub door: Option<DoorId>,
    pub was_blocked: bool,
    pub has_hit_ceiling: bool,
}

impl<'a, 'w> Mover<'a, 'w> {
    pub fn new(transit: &'a Transit<'w>, step_height: f64) -> Self {
        Self { transit, step_height, door: None, was_blocked: false, has_hit_ceiling: false }
    }

    /// Goes as far along `motion` as is free.
    fn go(&self, capsule: &mut Capsule, motion: DVec3) -> Option<Collision<'w>> {
        let collision = self.transit.sweep(*capsule, motion);
        *capsule = capsule.moved(motion * collision.map_or(1.0, |collision| collision.impact.share));
        if let Some(Collision { impact, thing, .. }) = collision {
            log::trace!(target: "housegen::contact", "{thing} at {:.3}, normal {:.3}", impact.contact.point, impact.contact.normal);
        }
        collision
    }

    /// A stride from the ground at height `footing`. If something is in the way, it is tried again from higher
    /// up: up, forward, down.
    pub fn walk(&mut self, start: Capsule, footing: f64, stride: DVec2) -> Outcome<'w> {
        let highest = footing + self.step_height + SKIN;
        let drop = self.step_height.max(stride.length() * STEEPEST) + 2.0 * SKIN;
        let (level, lowest_top) = self.slide(start, stride);
        let mut best = match self.descend(level, drop, WALKING_GRIP, highest) {
            (_, None) => (level, None),
            landed => landed,
        };
        let progress = |capsule: Capsule| (capsule.foot - start.foot).xz().dot(stride.normalize_or_zero());
        if lowest_top <= highest {
            // The full height of a step first; then only the ledge's, for a low lintel above it.
            for height in [highest, lowest_top] {
                let mut raised = start;
                self.go(&mut raised, DVec3::Y * (height + SKIN - start.feet().y).max(0.0));
                let (forward, _) = self.slide(raised, stride);
                let stepped = self.descend(forward, forward.foot.y - start.foot.y + drop, WALKING_GRIP, highest);
                if stepped.1.is_some() && progress(stepped.0) > progress(best.0) + STILL {
                    best = stepped;
                    break;
                }
            }
        }
        self.was_blocked = progress(best.0) < stride.length() - STILL;
        best
    }

    /// Level and upright motion are taken apart, so that pushing at a steep slope cannot climb it.
    pub fn fly(&mut self, start: Capsule, stride: DVec2, rise: f64) -> Outcome<'w> {
        let (mut capsule, lowest_top) = self.slide(start, stride);
        self.was_blocked = lowest_top.is_finite();
        if rise > 0.0 {
            self.has_hit_ceiling = self.go(&mut capsule, DVec3::Y * rise).is_some();
            return (capsule, None);
        }
        // A little farther first, to find ground that it already stands on.
        match self.descend(capsule, 2.0 * SKIN - rise, FALLING_GRIP, f64::INFINITY) {
            (_, None) => self.descend(capsule, -rise, FALLING_GRIP, f64::INFINITY),
            landed => landed,
        }
    }

    /// Goes along `stride`, up walkable slopes and along whatever is steeper. Also gives the lowest top of those.
    fn slide(&mut self, mut capsule: Capsule, stride: DVec2) -> (Capsule, f64) {
        let (mut left, mut gradient, mut lowest_top) = (stride, DVec2::ZERO, f64::INFINITY);
        let mut last_wall: Option<DVec2> = None;
        for _ in 0..MOST_SLIDES {
            if left.length() < STILL {
                break;
            }
            let Some(collision) = self.go(&mut capsule, DVec3::new(left.x, gradient.dot(left), left.y)) else { break };
            let normal = collision.impact.contact.normal;
            left *= 1.0 - collision.impact.share;
            if normal.y >= WALKABLE {
                gradient = -normal.xz() / normal.y;
                continue;
            }
            lowest_top = lowest_top.min(collision.lowest_top);
            if let Thing::Door(door) = collision.thing {
                self.door = Some(door);
            }
            // As it stands in the way of level motion on this slope. That makes a wall of a ceiling over a stair.
            let Some(wall) = (normal.xz() + gradient * normal.y).try_normalize() else { break };
            left -= wall * left.dot(wall).min(0.0);
            let is_in_a_corner = last_wall.replace(wall).is_some_and(|other| left.dot(other) < -STILL);
            if is_in_a_corner || left.dot(stride) <= 0.0 {
                break;
            }
        }
        (capsule, lowest_top)
    }

    /// Whether a capsule that hangs on an edge could move in far enough to stand. A sliver of ledge along a wall
    /// bears nobody.
    fn has_room_on(&self, capsule: Capsule, edge: Contact) -> bool {
        if edge.normal.y >= WALKABLE {
            return true;
        }
        let outward = edge.normal.with_y(0.0).normalize_or_zero();
        let standing = Capsule {
            foot: edge.point + (outward * STEEPEST + DVec3::Y).normalize() * (capsule.radius + SKIN),
            ..capsule
        };
        let settled = if self.transit.push(standing).is_none() { Some(standing) } else { self.transit.free(standing) };
        settled.is_some_and(|settled| (settled.foot - edge.point).dot(outward) < capsule.radius * FARTHEST_OVERHANG)
    }

    /// Goes down by `distance`, sliding off what cannot bear it. Nothing above `highest` can.
    fn descend(&self, mut capsule: Capsule, distance: f64, grip: f64, highest: f64) -> Outcome<'w> {
        let mut left = DVec3::NEG_Y * distance;
        let mut last_slope: Option<DVec3> = None;
        for _ in 0..MOST_SLIDES {
            let Some(collision) = self.go(&mut capsule, left) else { break };
            let contact = collision.impact.contact;
            let bears = contact.face.y >= WALKABLE && contact.normal.y >= grip && self.has_room_on(capsule, contact);
            if bears && contact.point.y <= highest {
                return (capsule, Some(collision.into()));
            }
            let rest = left * (1.0 - collision.impact.share);
            left = rest.reject_from_normalized(contact.normal);
            if let Some(other) = last_slope.replace(contact.normal).filter(|other| left.dot(*other) < 0.0) {
                left = rest.project_onto_normalized(other.cross(contact.normal).normalize_or_zero());
                // Wedged between two slopes. It stands there, so that it can walk or jump out.
                if left.y > -STILL && contact.point.y <= highest {
                    return (capsule, Some(collision.into()));
                }
            }
            if left.y >= 0.0 {
                break;
            }
        }
        (capsule, None)
    }
}
