//! A body's step, on a walk through each house with the doors open: up the stairs to its last room, and back.

use housegen::runtime::{Body, DVec3, House, World};
use rapier3d::prelude::*;

use crate::Result;
use crate::cell::Cell;
use crate::peer::{self, Block, Collision};
use crate::race::{Figure, race};
use crate::walkers::{FRAME, Ours, Peer, Walker};

/// The walking speed, in metres a second.
const SPEED: f64 = 1.5;
/// A walker has reached a waypoint when it is horizontally within this many metres of it.
const ARRIVED: f64 = 0.05;
/// The most metres that a walker may end above or below a waypoint.
const SAME_STOREY: f64 = 0.4;
const MAX_FRAMES_TO_A_WAYPOINT: usize = 2000;

pub fn run(cell: &Cell) -> Result<Vec<Figure>> {
    let mut world = cell.world()?;
    for door in world.doors().map(|door| door.id()).collect::<Vec<_>>() {
        world.lock_door(door, false)?;
        world.open_door(door)?;
    }
    world.swing_doors(1.0, []);
    let street = ColliderBuilder::cuboid(48.0, 0.5, 48.0).translation(Vector::new(32.0, -0.5, 32.0));
    let physics =
        peer::settled(Collision::parse(&cell.collision_json)?.boxes.iter().map(Block::collider).chain([street]));
    [true, false].into_iter().map(|has_autostep| compare(cell, &world, &physics, has_autostep)).collect()
}

/// Times both controllers on a tour of each house. Without autostep rapier cannot get over a doorstep, so then both
/// start indoors.
fn compare(cell: &Cell, world: &World, physics: &PhysicsWorld, has_autostep: bool) -> Result<Figure> {
    let mut houses = 0;
    let mut seconds = [0.0; 2];
    let mut frames = [0; 2];
    for house in world.houses() {
        let Some((body, waypoints)) = tour(world, house, has_autostep) else { continue };
        let ours = Ours { world, body };
        let peer = Peer::like(body, cell, physics, has_autostep);
        let stuck = |side| move |at| format!("{side} is stuck at {at:.2} in {}", house.name());
        let our_walk = steer(ours, &waypoints).map_err(stuck("housegen"))?;
        let peer_walk = steer(peer, &waypoints).map_err(stuck("rapier"))?;
        let medians = race(15, || replay(ours, &our_walk), || replay(peer, &peer_walk));
        seconds = [seconds[0] + medians[0], seconds[1] + medians[1]];
        frames = [frames[0] + our_walk.len(), frames[1] + peer_walk.len()];
        houses += 1;
    }
    if houses == 0 {
        return Err("no house has stairs to climb".into());
    }
    let (work, start) = if has_autostep { ("step", "the street") } else { ("step, autostep off", "the ground floor") };
    Ok(Figure {
        work,
        ours: seconds[0] / frames[0] as f64,
        peer: seconds[1] / frames[1] as f64,
        note: format!(
            "from {start} to the top of {houses} houses and back, in {} steps; rapier {}",
            frames[0], frames[1]
        ),
    })
}

/// A body, and its waypoints to the top storey and back. Returns `None` for a house with no upper storey or no route.
fn tour(world: &World, house: House, is_from_street: bool) -> Option<(Body, Vec<DVec3>)> {
    let top = house.rooms().filter(|room| room.storey() > 0).max_by_key(|room| room.storey())?.stand();
    let start = if is_from_street { house.entrance() } else { house.rooms().find(|room| room.storey() == 0)?.stand() };
    let body = Body::new(start);
    let [up, down] = [(start, top), (top, start)].map(|(from, to)| world.route(from, to, body.shape()));
    Some((body, [up?.waypoints, down?.waypoints].concat()))
}

/// Steers a walker through the waypoints, and returns its velocity in each frame. The error is where it got stuck.
fn steer(mut walker: impl Walker, waypoints: &[DVec3]) -> std::result::Result<Vec<DVec3>, DVec3> {
    let mut velocities = Vec::new();
    for &waypoint in waypoints {
        for _ in 0..MAX_FRAMES_TO_A_WAYPOINT {
            let way = (waypoint - walker.feet()).with_y(0.0);
            if way.length() <= ARRIVED {
                break;
            }
            let velocity = (way / FRAME).clamp_length_max(SPEED);
            walker.step(velocity);
            velocities.push(velocity);
        }
        let way = waypoint - walker.feet();
        if way.with_y(0.0).length() > ARRIVED || way.y.abs() > SAME_STOREY {
            return Err(walker.feet());
        }
    }
    Ok(velocities)
}

/// Repeats a recorded walk, without the cost of steering.
fn replay(mut walker: impl Walker, velocities: &[DVec3]) -> DVec3 {
    for &velocity in velocities {
        walker.step(velocity);
    }
    walker.feet()
}
