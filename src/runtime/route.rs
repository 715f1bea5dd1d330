//! The rooms and doors on the way from one place to another.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::DVec3;

use super::loaded::PortalSpace;
use super::{DoorId, Location, Point, Portal, Room, Shape, World};

/// A way from one place to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The portals, in order. None if both places are in one room, or both outdoors.
    pub legs: Vec<Leg>,
    /// Points on the floor to walk straight between, through the portals and up and down the stairs, ending at
    /// the goal. They do not lead round things outdoors, or off a flight that the route starts on.
    pub waypoints: Vec<DVec3>,
}

impl Route {
    /// The doors on the way, in order.
    pub fn doors(&self) -> impl Iterator<Item = DoorId> {
        self.legs.iter().filter_map(|leg| leg.portal.door)
    }
}

/// One portal of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The room or outdoor square before the portal.
    pub from: Location,
    /// As it is crossed: `to` is what comes after it, and `outward` the way through.
    pub portal: Portal,
}

/// A leg that the search has reached.
struct Crossing<'w> {
    leg: Leg,
    way: &'w PortalSpace,
    after: Option<usize>,
}

impl World {
    /// The shortest way between two points, from portal to portal, for a body of that shape. `None` if locked
    /// doors or gates leave none. It takes no short cut through a third house.
    pub fn route(&self, from: impl Point, to: impl Point, shape: Shape) -> Option<Route> {
        let (from, to) = (from.to_dvec3(), to.to_dvec3());
        let ends = [from, to].map(|point| self.room_at(point));
        let street_doors = || ends.into_iter().flatten().flat_map(Room::buildings).flat_map(|house| house.rooms());

        // Dijkstra's search. Costs are never negative, so their bits sort as they do.
        let mut crossings: Vec<Crossing> = Vec::new();
        let mut settled = BTreeSet::new();
        let mut frontier = BinaryHeap::from([Reverse((0u64, None::<usize>))]);
        while let Some(Reverse((cost, last))) = frontier.pop() {
            let leg = last.map(|last| crossings[last].leg);
            let (here, point) = leg.map_or((ends[0], from), |leg| (self.room(leg.portal.to), leg.portal.center));
            if here == ends[1] {
                return Some(retrace(&crossings, last, to));
            }
            if !settled.insert((here.map(Room::location), point.to_array().map(f64::to_bits))) {
                continue;
            }
            let onward: Vec<_> = match here {
                Some(room) => ways_out(room, shape).collect(),
                None => street_doors().flat_map(|room| ways_out(room, shape)).filter_map(turn_inward).collect(),
            };
            for (leg, way) in onward {
                let rest = if self.room(leg.portal.to) == ends[1] { leg.portal.center.distance(to) } else { 0.0 };
                let cost = f64::from_bits(cost) + point.distance(leg.portal.center) + rest;
                frontier.push(Reverse((cost.to_bits(), Some(crossings.len()))));
                crossings.push(Crossing { leg, way, after: last });
            }
        }
        None
    }
}

fn ways_out(room: Room<'_>, shape: Shape) -> impl Iterator<Item = (Leg, &PortalSpace)> {
    let is_passable = move |way: &&PortalSpace| {
        !way.is_window
            && !way.door.is_some_and(|door| room.cell.leaves[door].bars_the_way())
            && shape.misfit(way.gate.x, way.gate.y).is_none()
    };
    let ways = room.cell.portals[room.index].iter().filter(is_passable);
    ways.filter_map(move |way| Some((Leg { from: room.location(), portal: room.cell.portal(way)? }, way)))
}

/// An exit as a way in.
fn turn_inward((Leg { from, portal }, way): (Leg, &PortalSpace)) -> Option<(Leg, &PortalSpace)> {
    let inward = Leg { from: portal.to, portal: Portal { to: from, outward: -portal.outward, ..portal } };
    portal.to.is_outdoors().then_some((inward, way))
}

fn retrace(crossings: &[Crossing], last: Option<usize>, goal: DVec3) -> Route {
    let mut route = Route { legs: Vec::new(), waypoints: vec![goal] };
    for Crossing { leg, way, .. } in
        std::iter::successors(last, |&index| crossings[index].after).map(|index| &crossings[index])
    {
        route.legs.push(*leg);
        match leg.from.is_outdoors() {
            true => route.waypoints.extend(&way.path),
            false => route.waypoints.extend(way.path.iter().rev()),
        }
    }
    route.legs.reverse();
    route.waypoints.reverse();
    route.waypoints.dedup();
    route
}
