//! Follows the navigation mesh's paths, as a game's character would.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3Swizzles};

use super::doors;
use super::stride::{FRAME, Failure, Legs, Mishap};
use crate::runtime::{Body, Location, Path, World};

// All in metres.
const STRIDE: f64 = 0.1;
/// A waypoint is met from this near.
const NEAR: f64 = 0.04;
/// Between the end of a path and its goal, beyond the body's radius.
const ARRIVED: f64 = 0.1;
/// Frames without getting nearer, in which a door can open or the body give way to it.
const PATIENCE: usize = 90;

/// `Ok(false)` if the mesh has no path to there.
pub fn run(world: &mut World, legs: &mut Legs, body: &mut Body, goal: DVec3) -> Result<bool, Failure> {
    let (toward, reach) = (world.locate(goal), body.shape().radius() + ARRIVED);
    let mut opened = BTreeSet::new();
    loop {
        let arrives = |path: &Path| path.waypoints.last().is_some_and(|last| last.distance(goal) <= reach);
        let Some(Path { waypoints, .. }) = world.find_path(body.position(), goal).filter(arrives) else {
            return Ok(false);
        };
        legs.door = None;
        let failure = match follow(world, legs, body, &waypoints, toward) {
            // A goal in an opening may be met from the room next to its own.
            Ok(()) if body.location().is_same_space(toward) || body.position().distance(goal) < ARRIVED => {
                return Ok(true);
            }
            Ok(()) => {
                Failure { mishap: Mishap::Stuck { toward, gate: None }, location: body.location(), path: waypoints }
            }
            Err(failure) => failure,
        };
        // In a tight room a leaf can wedge the body, or push it behind something. Each door is forgiven that once.
        let is_stuck = matches!(failure.mishap, Mishap::Stuck { .. });
        let Some(door) = legs.door.filter(|&door| is_stuck && opened.insert(door)) else { return Err(failure) };
        doors::open(world, legs, body, door)?;
    }
}

/// Straight from point to point, opening the doors that it meets.
pub fn follow(
    world: &mut World,
    legs: &mut Legs,
    body: &mut Body,
    way: &[DVec3],
    toward: Location,
) -> Result<(), Failure> {
    for (index, &waypoint) in way.iter().enumerate() {
        let (mut nearest, mut waited) = (f64::INFINITY, 0);
        loop {
            let left = (waypoint - body.position()).with_y(0.0);
            let distance = left.xz().length();
            if distance < NEAR {
                break;
            }
            (nearest, waited) = if distance < nearest - NEAR / 4.0 { (distance, 0) } else { (nearest, waited + 1) };
            if waited > PATIENCE {
                let path = [&way[..index], &[body.position()]].concat();
                return Err(Failure { mishap: Mishap::Stuck { toward, gate: None }, location: body.location(), path });
            }
            if let Some(door) = legs.step(world, body, left.clamp_length_max(STRIDE) / FRAME)? {
                // It is unlocked, and loaded.
                _ = world.open_door(door);
            }
            world.swing_doors(FRAME, [&*body]);
        }
    }
    Ok(())
}
