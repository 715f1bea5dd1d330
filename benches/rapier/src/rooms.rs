//! Times the search for the room that holds a point. Rapier has the rooms as sensors, in a world without walls.

use std::hint::black_box;

use housegen::runtime::{DVec3, Location, Room};
use rapier3d::prelude::*;

use crate::Result;
use crate::cell::{Cell, vector};
use crate::peer;
use crate::race::{Figure, race};
use crate::samples::Samples;

const POINTS: usize = 20_000;
/// Points within this many metres of a room's side are left out, because rounding decides their room.
const ROUNDING: f64 = 1e-4;

pub fn run(cell: &Cell) -> Result<Vec<Figure>> {
    let world = cell.world()?;
    let physics = peer::settled(world.rooms().map(|room| sensor(cell, room)));
    let queries = physics.query_pipeline();
    let mut points = Samples::default().indoors(&world, POINTS);
    points.retain(|&point| world.room_at(point - ROUNDING) == world.room_at(point + ROUNDING));
    let peer_points: Vec<_> = points.iter().map(|&point| cell.to_peer(point)).collect();

    let ours = || points.iter().map(|&point| black_box(world.room_at(point).map(Room::location)));
    let room_of = |(_, sensor): (_, &Collider)| Location::from_bits(sensor.user_data as u32);
    let peer = || peer_points.iter().map(|&point| black_box(queries.intersect_point(point).next().map(room_of)));
    let count = points.len();
    let differing = ours().zip(peer()).filter(|(ours, peer)| ours != peer).count();
    if differing > 0 {
        return Err(format!("{differing} of {count} points are in another room for rapier").into());
    }

    let [ours, peer] =
        race(101, || ours().flatten().count(), || peer().flatten().count()).map(|all| all / count as f64);
    let note = format!("{count} random points in {} rooms, each one sensor box; all agree", physics.colliders.len());
    Ok(vec![Figure { work: "point to room", ours, peer, note }])
}

/// A sensor box of the room's bounds. It is exact for a rectangular room of a house that lies along the world's axes.
fn sensor(cell: &Cell, room: Room) -> ColliderBuilder {
    let [min, max] = room.bounds();
    let half = vector(max - min) / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z)
        .translation(cell.to_peer(DVec3::midpoint(min, max)))
        .sensor(true)
        .user_data(room.location().to_bits().into())
}
