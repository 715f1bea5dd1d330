//! Follows the navigation mesh's paths, as a game's character would.

use glam::{DVec3, Vec3Swizzles};

use super::doors;
use super::stepper::{FRAME, Failure, FailureKind, STRIDE, Stepper};
use crate::runtime::{Body, Location, Path, World};
use crate::support::sorted::SortedSet;

/// The distance within which a waypoint counts as reached, in metres.
const WAYPOINT_TOLERANCE: f64 = 0.04;
/// The least that the body must gain on a waypoint for that to count as progress, in metres.
const MIN_PROGRESS: f64 = WAYPOINT_TOLERANCE / 4.0;
/// How far a path may end from its goal, in metres beyond the body's radius.
const GOAL_TOLERANCE: f64 = 0.1;
/// The most frames that may pass with no progress. That is long enough for a door to open, or for the body to give way
/// to it.
const MAX_STALLED_FRAMES: usize = 90;

/// Walks the body to `goal` along the navigation mesh. Returns `Ok(false)` if the mesh has no path there.
pub fn go_to(world: &mut World, stepper: &mut Stepper, body: &mut Body, goal: DVec3) -> Result<bool, Failure> {
    let toward = world.locate(goal);
    let reach = body.shape().radius() + GOAL_TOLERANCE;
    let mut opened = SortedSet::new();
    loop {
        let arrives = |path: &Path| path.waypoints.last().is_some_and(|last| last.distance(goal) <= reach);
        let Some(Path { waypoints, .. }) = world.find_path(body.position(), goal).filter(arrives) else {
            return Ok(false);
        };
        stepper.door = None;
        let failure = match follow(world, stepper, body, &waypoints, toward) {
            // A goal that lies in an opening may be reached from the room on either side.
            Ok(()) if body.location().is_same_space(toward) || body.position().distance(goal) < GOAL_TOLERANCE => {
                return Ok(true);
            }
            Ok(()) => {
                Failure { kind: FailureKind::Stuck { toward, gate: None }, location: body.location(), path: waypoints }
            }
            Err(failure) => failure,
        };
        // In a tight room a leaf can wedge the body, or push it behind something. The body then opens that door with
        // more care and finds a new path, but only once for each door.
        let is_stuck = matches!(failure.kind, FailureKind::Stuck { .. });
        let Some(door) = stepper.door.filter(|&door| is_stuck && opened.insert(door)) else { return Err(failure) };
        doors::open(world, stepper, body, door)?;
    }
}

/// Walks the body in straight lines through the points of `way`, and opens the doors that it bumps into. A failure
/// names `toward` as the destination.
pub fn follow(
    world: &mut World,
    stepper: &mut Stepper,
    body: &mut Body,
    way: &[DVec3],
    toward: Location,
) -> Result<(), Failure> {
    for (index, &waypoint) in way.iter().enumerate() {
        let mut nearest = f64::INFINITY;
        let mut stalled_frames = 0;
        loop {
            let left = (waypoint - body.position()).with_y(0.0);
            let distance = left.xz().length();
            if distance < WAYPOINT_TOLERANCE {
                break;
            }
            if distance < nearest - MIN_PROGRESS {
                nearest = distance;
                stalled_frames = 0;
            } else {
                stalled_frames += 1;
            }
            if stalled_frames > MAX_STALLED_FRAMES {
                let path = [&way[..index], &[body.position()]].concat();
                return Err(Failure {
                    kind: FailureKind::Stuck { toward, gate: None },
                    location: body.location(),
                    path,
                });
            }
            if let Some(door) = stepper.step(world, body, left.clamp_length_max(STRIDE) / FRAME)? {
                // Opening cannot fail, since the door is loaded and every door was unlocked.
                _ = world.open_door(door);
            }
            world.swing_doors(FRAME, [&*body]);
        }
    }
    Ok(())
}
