//! A* from tile to tile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::funnel::Gate;
use crate::format::sidecar::{RoomId, Walkway};

/// Metres. Heights that differ by less are one.
pub const LEVEL: f32 = 0.005;

/// A point on the mesh.
#[derive(Clone, Copy)]
pub struct Foothold {
    tile: usize,
    pub point: Vec3,
}

pub struct Walk {
    pub tiles: Vec<usize>,
    /// Between each tile and the next.
    pub gates: Vec<Gate>,
}

/// Of one room's tiles, so never one behind a wall.
pub fn nearest(walkway: &Walkway, room: RoomId, point: Vec3) -> Option<Foothold> {
    let tiles = (0..walkway.tiles.len()).filter(|&tile| walkway.tiles[tile].room == room);
    let footholds = tiles.map(|tile| Foothold { tile, point: nearest_on_tile(walkway, tile, point) });
    footholds.min_by(|a, b| a.point.distance_squared(point).total_cmp(&b.point.distance_squared(point)))
}

fn nearest_on_tile(walkway: &Walkway, tile: usize, point: Vec3) -> Vec3 {
    let edges = walkway.edges(tile).map(|(ends, _)| ends);
    let first = edges.clone().next().map_or(point, |[first, _]| first);
    let normal: Vec3 = edges.clone().map(|[from, to]| (from - first).cross(to - first)).sum();
    if normal.y > 0.0 && edges.clone().all(|[from, to]| (to - from).cross(point - from).y >= 0.0) {
        return point.with_y(first.y - (point - first).xz().dot(normal.xz()) / normal.y);
    }
    let nearest = edges.map(|edge| nearest_on_edge(edge, point));
    nearest.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(first)
}

pub fn nearest_on_edge([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    from.lerp(to, if share > 0.0 { share.min(1.0) } else { 0.0 })
}

fn is_level(walkway: &Walkway, tile: usize) -> bool {
    walkway.edges(tile).all(|([from, to], _)| (from.y - to.y).abs() < LEVEL)
}

#[derive(Clone, Copy)]
struct Arrival {
    cost: f32,
    point: Vec3,
    /// The tile before, and its edge.
    through: Option<(usize, [Vec3; 2])>,
    is_settled: bool,
}

/// A body in a barred doorway can still step back out of it, and one can go up to a barred door.
pub fn walk(walkway: &Walkway, from: Foothold, to: Foothold, is_barred: impl Fn(u32) -> bool) -> Option<Walk> {
    let mut arrivals = vec![None::<Arrival>; walkway.tiles.len()];
    arrivals[from.tile] = Some(Arrival { cost: 0.0, point: from.point, through: None, is_settled: false });
    // Costs are never negative, so their bits sort as they do.
    let mut frontier = BinaryHeap::from([Reverse((0, from.tile))]);
    loop {
        let Reverse((_, tile)) = frontier.pop()?;
        let Some(here) = arrivals[tile].as_mut().filter(|arrival| !arrival.is_settled) else { continue };
        here.is_settled = true;
        if tile == to.tile {
            break;
        }
        let (here, own) = (*here, &walkway.tiles[tile]);
        for (edge, next) in walkway.edges(tile).filter_map(|(edge, beyond)| Some((edge, beyond?))) {
            let is_shut = own.door.is_some_and(&is_barred) && walkway.tiles[next].room != own.room;
            let point = nearest_on_edge(edge, here.point);
            let cost = here.cost + here.point.distance(point);
            if !is_shut && arrivals[next].is_none_or(|known| !known.is_settled && cost < known.cost) {
                arrivals[next] = Some(Arrival { cost, point, through: Some((tile, edge)), is_settled: false });
                frontier.push(Reverse(((cost + point.distance(to.point)).to_bits(), next)));
            }
        }
    }
    let mut walk = Walk { tiles: vec![to.tile], gates: Vec::new() };
    while let Some((tile, (before, [right, left]))) =
        walk.tiles.last().and_then(|&tile| Some((tile, arrivals[tile]?.through?)))
    {
        let is_crease = !is_level(walkway, before) || !is_level(walkway, tile);
        let [near, far] = [before, tile].map(|side| &walkway.tiles[side]);
        let is_doorway = near.door.is_some() && near.room != far.room;
        walk.gates.push(Gate { left, right, needs_waypoint: is_crease || is_doorway });
        walk.tiles.push(before);
    }
    walk.tiles.reverse();
    walk.gates.reverse();
    Some(walk)
}
