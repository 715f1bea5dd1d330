//! Rapier's character, with its default settings and no autostep, walks from the street into every room and back.

use housegen::runtime::{Body, DVec3, House, World};
use rapier3d::prelude::*;

use crate::Result;
use crate::cell::Cell;
use crate::peer::{Collision, queryable};
use crate::walkers::{FRAME, Peer, Walker};

/// The walking speed, in metres a second.
const SPEED: f64 = 2.0;
/// The metres from a house's entrance out to where the walk starts, clear of any ramp.
const RUN_UP: f64 = 0.5;
/// A walker has reached a waypoint when it is horizontally within this many metres of it.
const ARRIVED: f64 = 0.05;
/// The most metres that a walker may end above or below a waypoint.
const SAME_STOREY: f64 = 0.5;
/// The half extents of the box that serves as the ground, in metres.
const GROUND_HALF: [f32; 3] = [200.0, 0.5, 200.0];
/// The walk to a waypoint may take this many times as long as it would at full speed, plus one second.
const MAX_SLOWDOWN: f64 = 4.0;

/// Walks into every room of a cell on level ground, and returns the number of rooms. Door leaves are left out.
pub fn run(cell: &Cell) -> Result<usize> {
    let world = cell.world()?;
    let collision = Collision::parse(&cell.collision_json)?;
    let boxes = || collision.boxes.iter().map(|block| block.collider());
    let [x, y, z] = GROUND_HALF;
    let outdoors = queryable(boxes().chain([ColliderBuilder::cuboid(x, y, z).translation(Vector::NEG_Y * y)]));
    // The indoor world has no ground box, because that box would cover the cellars.
    let indoors = queryable(boxes());
    let mut count = 0;
    for room in world.rooms() {
        let entrance = room.house().entrance();
        let street = street(&world, room.house())?;
        let mut peer = Peer::stock(Body::new(street), cell, &outdoors);
        for [from, to] in [[entrance, room.stand()], [room.stand(), entrance]] {
            let path = world.find_path(from, to).ok_or_else(|| format!("no path to {}", room.key()))?;
            for waypoint in [from].into_iter().chain(path.waypoints) {
                let frames = (1.0 + MAX_SLOWDOWN * peer.feet().distance(waypoint) / SPEED) / FRAME;
                for _ in 0..frames as usize {
                    let onward = (waypoint - peer.feet()).with_y(0.0);
                    if onward.length() < ARRIVED {
                        break;
                    }
                    let is_outdoors = world.locate(peer.feet() + DVec3::Y).is_outdoors();
                    peer.collide_with(if is_outdoors { &outdoors } else { &indoors });
                    peer.step(onward.normalize() * SPEED);
                }
                let missed = waypoint - peer.feet();
                if missed.with_y(0.0).length() >= ARRIVED || missed.y.abs() > SAME_STOREY {
                    return Err(format!("{}: stuck at {} on the way to {waypoint}", room.key(), peer.feet()).into());
                }
            }
        }
        count += 1;
    }
    Ok(count)
}

/// A point on the ground outside the street door that is nearest to the house's entrance.
fn street(world: &World, house: House) -> Result<DVec3> {
    let rooms = world.rooms().filter(|room| room.house() == house);
    let doors = rooms.flat_map(|room| room.portals()).filter(|portal| portal.to.is_outdoors() && !portal.is_window);
    let door =
        doors.min_by_key(|door| door.center.distance(house.entrance()).to_bits()).ok_or("a house has no door")?;
    Ok((house.entrance() + door.outward * RUN_UP).with_y(house.origin().y))
}
