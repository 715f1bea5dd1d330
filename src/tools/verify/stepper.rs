//! Moves the body by the same steps that a game takes, and checks each step.

use glam::{DVec3, Vec3Swizzles};

use crate::runtime::{Body, DoorId, Gate, Location, Portal, RoomChange, World};

/// The length of a frame, in seconds.
pub const FRAME: f64 = 1.0 / 30.0;
/// How far the body walks in one frame, in metres. This is a brisk pace.
pub const STRIDE: f64 = 0.1;
/// How much farther than its step height the body may drop, in metres. A deeper drop should have had a rail.
const HARMLESS_DROP: f64 = 0.4;
/// The number of frames that a fall may last before it counts as endless.
const MAX_FALL_FRAMES: usize = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// The body found no way to `toward`. `gate` is the opening that it was too large for, if that was the cause.
    Stuck { toward: Location, gate: Option<Gate> },
    /// The body left its room where there is no portal.
    Leaked { into: Location },
    /// The body dropped too far, or never landed.
    Fell { metres: f64 },
    /// A step reported one location for the body, but a lookup of its position gave another.
    Mislocated { claimed: Location, actual: Location },
}

/// A walk that went wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// The room or the outdoor space that the body was in when the walk failed.
    pub location: Location,
    /// The body's path, which ends where the walk failed.
    pub path: Vec<DVec3>,
}

/// Takes checked steps with any body, counts them, and remembers what last blocked one.
#[derive(Default)]
pub struct Stepper {
    pub steps: u64,
    /// The last gate that held the body.
    pub gate: Option<Gate>,
    /// The last door that the body bumped into.
    pub door: Option<DoorId>,
}

impl Stepper {
    /// Walks along `offset`, or pushes at what is in the way, and comes to rest on the ground.
    pub fn walk(&mut self, world: &World, body: &mut Body, offset: DVec3) -> Result<(), Failure> {
        let frames = (offset.xz().length() / STRIDE).ceil().max(1.0);
        for _ in 0..frames as usize {
            let before = *body;
            self.step(world, body, offset / frames / FRAME)?;
            for _ in 0..MAX_FALL_FRAMES {
                if body.is_on_ground() {
                    break;
                }
                self.step(world, body, DVec3::ZERO)?;
            }
            let metres = before.position().y - body.position().y;
            if !body.is_on_ground() || metres > body.shape().step() + HARMLESS_DROP {
                return Err(Failure {
                    kind: FailureKind::Fell { metres },
                    location: before.location(),
                    path: vec![before.position()],
                });
            }
            if body.position() == before.position() {
                break;
            }
        }
        Ok(())
    }

    /// Takes one step, and checks the body's location after it. Returns the door that the body bumped into, if any.
    pub fn step(&mut self, world: &World, body: &mut Body, velocity: DVec3) -> Result<Option<DoorId>, Failure> {
        let before = *body;
        let step = body.step(world, velocity, FRAME);
        self.steps += 1;
        self.gate = step.gate.or(self.gate);
        self.door = step.door.or(self.door);
        let foot = step.position + DVec3::Y * body.shape().radius();
        let actual = world.locate(foot);
        let moved = step.position.distance(before.position());
        let kind = if actual != step.location {
            FailureKind::Mislocated { claimed: step.location, actual }
        } else if step.room_change.is_some_and(|change| !has_portal(world, change, foot, moved)) {
            FailureKind::Leaked { into: step.location }
        } else {
            return Ok(step.door);
        };
        Err(Failure { kind, location: before.location(), path: vec![step.position] })
    }
}

/// Whether a doorway or other walkable portal between the two spaces lies within `reach` of `foot`.
fn has_portal(world: &World, RoomChange { from, to }: RoomChange, foot: DVec3, reach: f64) -> bool {
    let (inner, other) = if from.is_outdoors() { (to, from) } else { (from, to) };
    let leads_there = |portal: Portal| {
        !portal.is_window && portal.to.is_same_space(other) && distance_to(portal, foot) <= reach + STRIDE
    };
    world.room(inner).is_some_and(|room| room.portals().any(leads_there))
}

/// The distance from a point to the nearest point of a portal's rectangle.
fn distance_to(portal: Portal, point: DVec3) -> f64 {
    let [origin, right, _, up] = portal.corners;
    let along = |side: DVec3| side * ((point - origin).dot(side) / side.length_squared()).clamp(0.0, 1.0);
    point.distance(origin + along(right - origin) + along(up - origin))
}
