//! Follows the navigation mesh's paths, as a game's character would.

use glam::{DVec3, Vec3Swizzles};

use super::stride::{FRAME, Failure, Legs, Mishap};
use crate::runtime::{Body, Location, World};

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
    let arrives = |last: &DVec3| last.distance(goal) <= body.shape().radius() + ARRIVED;
    let Some(path) = world.find_path(body.position(), goal).filter(|path| path.waypoints.last().is_some_and(arrives))
    else {
        return Ok(false);
    };
    let toward: Location = world.locate(goal);
    follow(world, legs, body, &path.waypoints, toward)?;
    if body.location().is_same_space(toward) {
        return Ok(true);
    }
    Err(Failure { mishap: Mishap::Stuck { toward, gate: None }, location: body.location(), path: path.waypoints })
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
