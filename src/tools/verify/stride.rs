//! Ordinary steps, each one checked.

use glam::{DVec3, Vec3Swizzles};

use crate::runtime::{Body, DoorId, Gate, Location, Portal, RoomChange, World};

/// A brisk walk at 30 frames a second.
pub const FRAME: f64 = 1.0 / 30.0;
const STRIDE: f64 = 0.1;
/// Metres. A drop of more than a step and this should have had a rail.
const HARMLESS_DROP: f64 = 0.4;
/// Frames that a fall may last before it counts as endless.
const LONGEST_FALL: usize = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    /// It found no way to a place.
    Stuck {
        toward: Location,
        gate: Option<Gate>,
    },
    /// It left its room where there is no portal.
    Leaked {
        into: Location,
    },
    Fell {
        metres: f64,
    },
    Mislocated {
        claimed: Location,
        actual: Location,
    },
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub mishap: Mishap,
    /// Where the body was when it happened.
    pub location: Location,
    /// Ends at the place where it happened.
    pub path: Vec<DVec3>,
}

/// Takes the steps, and counts them.
#[derive(Default)]
pub struct Legs {
    pub steps: u64,
    /// The last gate that held the body.
    pub gate: Option<Gate>,
    /// The last door that it bumped into.
    pub door: Option<DoorId>,
}

impl Legs {
    /// Walks along `offset`, or pushes at what is in the way, and comes to rest on the ground.
    pub fn walk(&mut self, world: &World, body: &mut Body, offset: DVec3) -> Result<(), Failure> {
        let frames = (offset.xz().length() / STRIDE).ceil().max(1.0);
        for _ in 0..frames as usize {
            let before = *body;
            self.step(world, body, offset / frames / FRAME)?;
            for _ in 0..LONGEST_FALL {
                if body.is_on_ground() {
                    break;
                }
                self.step(world, body, DVec3::ZERO)?;
            }
            let metres = before.position().y - body.position().y;
            if !body.is_on_ground() || metres > body.shape().step() + HARMLESS_DROP {
                return Err(Failure {
                    mishap: Mishap::Fell { metres },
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

    /// Gives the door that it bumped into.
    pub fn step(&mut self, world: &World, body: &mut Body, velocity: DVec3) -> Result<Option<DoorId>, Failure> {
        let before = *body;
        let step = body.step(world, velocity, FRAME);
        self.steps += 1;
        self.gate = step.gate.or(self.gate);
        self.door = step.door.or(self.door);
        let foot = step.position + DVec3::Y * body.shape().radius();
        let actual = world.locate(foot);
        let mishap = if actual != step.location {
            Mishap::Mislocated { claimed: step.location, actual }
        } else if step
            .room_change
            .is_some_and(|change| !has_portal(world, change, foot, step.position.distance(before.position())))
        {
            Mishap::Leaked { into: step.location }
        } else {
            return Ok(step.door);
        };
        Err(Failure { mishap, location: before.location(), path: vec![step.position] })
    }
}

/// Whether a way between the two spaces lies within `reach` of `foot`.
fn has_portal(world: &World, RoomChange { from, to }: RoomChange, foot: DVec3, reach: f64) -> bool {
    let (inner, other) = if from.is_outdoors() { (to, from) } else { (from, to) };
    let leads_there = |portal: Portal| {
        !portal.is_window && portal.to.is_same_space(other) && distance_to(portal, foot) <= reach + STRIDE
    };
    world.room(inner).is_some_and(|room| room.portals().any(leads_there))
}

fn distance_to(portal: Portal, point: DVec3) -> f64 {
    let [origin, right, _, up] = portal.corners;
    let along = |side: DVec3| side * ((point - origin).dot(side) / side.length_squared()).clamp(0.0, 1.0);
    point.distance(origin + along(right - origin) + along(up - origin))
}
