//! The way round what stands between two points of one room, or of the outdoors.

use glam::{DVec3, Vec3};

use super::cast::{Cast, Leaves};
use super::{House, Room, Shape, Struck, World};
use crate::format::shapes::Aabb;

/// Turning points that are tried before giving up.
const MOST_TRIES: usize = 400;
/// Metres that a body keeps from the corners of a house. The first clears plinths and doorsteps, and the second finds the
/// alleys that the first misses.
const BERTHS: [f32; 2] = [0.55, 0.15];
/// Metres from the way over a flight of steps to its rails.
const FLIGHT_HALF_WIDTH: f32 = 0.55;
/// Metres. A longer way outdoors is tested in pieces, which follow the ground.
const LONGEST_CAST: f64 = 8.0;
const MOST_PIECES: f64 = 256.0;
/// A goal may lie nearer a wall than a body can. It is then met from one of these sides, so many radii away.
const BESIDE_GOAL: [DVec3; 4] = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
const ARMS_LENGTH: f64 = 1.5;

struct Turn {
    at: DVec3,
    cost: f64,
    /// The turn that it is reached from.
    after: usize,
    is_settled: bool,
}

impl World {
    /// The points to pass between two. There are none if the way is straight. `None` if no way is found.
    pub(super) fn detour(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<Vec<DVec3>> {
        match self.room_at(from).filter(|&room| self.room_at(to) == Some(room)) {
            // The mesh also knows the stairs, and the nearest floor to a goal that lies in furniture.
            Some(room) => self.search_turns(from, to, shape, Some(room), 0.0).or_else(|| room.way_on_mesh(from, to)),
            None => BERTHS.into_iter().find_map(|berth| self.search_turns(from, to, shape, None, berth)),
        }
    }

    /// A* over turning points. Outdoors, a house offers its corners only once it has been in the way.
    fn search_turns(&self, from: DVec3, to: DVec3, shape: Shape, room: Option<Room>, berth: f32) -> Option<Vec<DVec3>> {
        const GOAL: usize = 1;
        let turn = |at| Turn { at, cost: f64::INFINITY, after: 0, is_settled: false };
        let mut turns = vec![Turn { cost: 0.0, ..turn(from) }, turn(to)];
        let arm = ARMS_LENGTH * shape.radius();
        turns.extend(BESIDE_GOAL.map(|side| turn(to + side * arm)));
        let beside_goal = GOAL + 1..turns.len();
        turns.extend(room.into_iter().flat_map(open_floor).map(turn));
        let mut met = Vec::new();
        let on_ground = |at: DVec3| self.height_map().map_or(at, |map| at.with_y(map.height(at.x, at.z)));
        for _ in 0..MOST_TRIES {
            let estimate = |&index: &usize| turns[index].cost + turns[index].at.distance(to);
            let open = (0..turns.len()).filter(|&index| !turns[index].is_settled && turns[index].cost.is_finite());
            let here = open.min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            if here == GOAL {
                let back = std::iter::successors(Some(turns[GOAL].after), |&index| Some(turns[index].after));
                let mut way: Vec<DVec3> = back.take_while(|&index| index != 0).map(|index| turns[index].at).collect();
                way.reverse();
                return Some(way);
            }
            turns[here].is_settled = true;
            let mut next = GOAL;
            while next < turns.len() {
                let cost = turns[here].cost + turns[here].at.distance(turns[next].at);
                if cost < turns[next].cost.min(turns[GOAL].cost) {
                    let radius = if next == GOAL && beside_goal.contains(&here) { 0.0 } else { shape.radius() };
                    match self.obstruction(turns[here].at, turns[next].at, shape, radius, room.is_none()) {
                        None => (turns[next].cost, turns[next].after) = (cost, here),
                        Some(house) if room.is_none() && !met.contains(&house) => {
                            met.push(house);
                            let corners = corners(house, shape, berth).filter(|&corner| self.room_at(corner).is_none());
                            turns.extend(corners.map(on_ground).map(turn));
                            let flights = house.doorsteps().map(|(.., way)| way).filter(|way| way.len() > 1);
                            turns.extend(flights.flatten().map(turn));
                        }
                        Some(_) => {}
                    }
                }
                next += 1;
            }
        }
        None
    }

    /// The house that a body would walk into, with its knees or its head. Doors can be opened.
    fn obstruction(&self, from: DVec3, to: DVec3, shape: Shape, radius: f64, is_outdoors: bool) -> Option<House<'_>> {
        let clearances = [from, to].map(|end| self.terrain.clearance(end));
        let follows_ground = is_outdoors && clearances.iter().all(|clearance| clearance.is_finite());
        let pieces =
            if follows_ground { (from.distance(to) / LONGEST_CAST).ceil().clamp(1.0, MOST_PIECES) } else { 1.0 };
        let station = |index: u32| {
            let share = f64::from(index) / pieces;
            let point = from.lerp(to, share);
            let sunk = clearances[0] + (clearances[1] - clearances[0]) * share - self.terrain.clearance(point);
            if follows_ground && sunk.is_finite() { point + DVec3::Y * sunk } else { point }
        };
        let heights = [shape.radius() + shape.step(), shape.height() - shape.radius()];
        (0..pieces as u32).find_map(|piece| {
            let (from, to) = (station(piece), station(piece + 1));
            let (direction, reach) = ((to - from).try_normalize()?, from.distance(to));
            heights.into_iter().find_map(|height| {
                let cast = Cast { from: from + DVec3::Y * height, direction, reach, radius };
                match self.cast_on_houses(cast, Leaves::Ignored)?.struck {
                    Struck::Solid { house, .. } => Some(house),
                    _ => None,
                }
            })
        })
    }
}

/// Where the room's own ways start and turn, and the corners of whatever stands in it.
fn open_floor(room: Room<'_>) -> impl Iterator<Item = DVec3> {
    let ways = room.cell.portals[room.index].iter().flat_map(|portal| portal.path.iter().copied());
    ways.filter(move |&point| room.contains(point)).chain([room.stand()]).chain(room.floor_corners())
}

/// Off each corner of each room on the ground floor, and of each flight of steps.
fn corners(house: House<'_>, shape: Shape, berth: f32) -> impl Iterator<Item = DVec3> {
    let rooms = house.cell.houses[house.index].rooms.iter().map(move |&room| &house.cell.data.rooms[room]);
    let flights = house.doorsteps().filter(|(.., way)| way.len() > 1).map(move |(.., way)| {
        Aabb::around(way.into_iter().map(|point| house.pose().to_local(point))).grown(FLIGHT_HALF_WIDTH)
    });
    rooms.filter(|room| room.storey == 0).map(|room| room.bounds).chain(flights).flat_map(move |bounds| {
        let bounds = bounds.grown(berth + shape.radius() as f32);
        let (xs, zs) = ([bounds.min.x, bounds.max.x], [bounds.min.z, bounds.max.z]);
        xs.into_iter().flat_map(move |x| zs.map(|z| house.pose().to_world(Vec3::new(x, 0.0, z))))
    })
}
