//! Finds the rooms and doors on the way from one point to another, by a search over the portals.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::DVec3;

use crate::runtime::loaded::PlacedPortal;
use crate::runtime::{Body, DoorId, Location, Point, Portal, Room, Shape, World};

/// A way from one point to another through the portals, from [`World::route`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The portals to cross, in order. There are none if both points are in the same room, or are both outdoors.
    pub legs: Vec<Leg>,
    /// Points on the floor to walk straight between, ending at the goal.
    ///
    /// They lead through the portals, up and down the stairs, and round stairs, furniture and houses. They lead round
    /// props and steep ground only on loaded ground tiles, and for a body that is no wider than the baked one.
    pub waypoints: Vec<DVec3>,
}

impl Route {
    /// The doors on the way, in order.
    pub fn doors(&self) -> impl Iterator<Item = DoorId> {
        self.legs.iter().filter_map(|leg| leg.portal.door)
    }
}

/// The crossing of one portal on a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The room or outdoor square before the portal.
    pub from: Location,
    /// The portal, as seen in the direction of travel. Its `to` is the location after it, and its `outward` points
    /// there.
    pub portal: Portal,
}

/// A node of the search: a portal that it has reached.
struct Crossing<'w> {
    leg: Leg,
    placed: &'w PlacedPortal,
    /// The index of the crossing before this one, or `None` if this one is reached straight from the start.
    previous: Option<usize>,
    /// For a street door that is entered from outdoors, the waypoints across the street to it, once they are found.
    street_waypoints: Option<Vec<DVec3>>,
}

impl Crossing<'_> {
    /// The points that lead through the portal, in the direction of travel.
    fn path(&self) -> Vec<DVec3> {
        let mut path = self.placed.path.clone();
        if self.leg.from.is_outdoors() {
            path.reverse();
        }
        path
    }
}

impl World {
    /// Finds the shortest route between two points, from portal to portal, for a body of the given shape.
    ///
    /// The route takes no short cut through a third house. Returns `None` if every way has a locked door or an opening
    /// that is too small for the body, or if the search finds no way round the houses.
    ///
    /// For the body that the town was baked for, [`find_path`](Self::find_path) gives a more direct way.
    pub fn route(&self, from: impl Point, to: impl Point, shape: Shape) -> Option<Route> {
        self.search_route(from.to_dvec3(), to.to_dvec3(), Some(shape))
    }

    /// Like [`route`](Self::route), but starts at a body's position and uses the body's shape.
    ///
    /// If the body [is exempt from gates](Body::is_exempt_from_gates), no opening is too small for it.
    pub fn route_for(&self, body: &Body, to: impl Point) -> Option<Route> {
        let gated_shape = if body.is_exempt_from_gates { None } else { Some(body.shape()) };
        self.search_route(body.position(), to.to_dvec3(), gated_shape)
    }

    /// Runs Dijkstra's search over the portals. `gated_shape` is the shape that must fit through each of them. With
    /// `None`, any portal will do, and the waypoints are for a body of the default shape.
    fn search_route(&self, from: DVec3, to: DVec3, gated_shape: Option<Shape>) -> Option<Route> {
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let shape = gated_shape.unwrap_or_default();
        let start_room = self.room_at(from);
        let goal_room = self.room_at(to);
        // From outdoors, the search enters only the buildings that contain the start or the goal.
        let entrances = || {
            let buildings = start_room.into_iter().chain(goal_room).flat_map(Room::buildings);
            let rooms = buildings.flat_map(|house| house.rooms());
            rooms.flat_map(|room| legs_out_of(room, gated_shape)).filter_map(exit_as_entrance)
        };

        let mut crossings: Vec<Crossing> = Vec::new();
        let mut closed = BTreeSet::new();
        // The heap is keyed by the bits of each cost. Floats that are not negative sort in the same order as their
        // bits.
        let mut open = BinaryHeap::from([Reverse((0u64, None::<usize>))]);
        while let Some(Reverse((cost_bits, last))) = open.pop() {
            let portal = last.map(|last| crossings[last].leg.portal);
            let room = portal.map_or(start_room, |portal| self.room(portal.to));
            let point = portal.map_or(from, |portal| portal.center);

            // Drop a street door that cannot be reached across the street now, before it shuts out the other doors.
            if let Some(last) = last.filter(|&last| crossings[last].leg.from.is_outdoors()) {
                let previous = crossings[last].previous;
                let street_start = previous.and_then(|previous| crossings[previous].path().pop()).unwrap_or(from);
                let street_end = crossings[last].path().first().copied().unwrap_or(point);
                let Some(waypoints) = self.detour(street_start, street_end, shape) else { continue };
                crossings[last].street_waypoints = Some(waypoints);
            }
            if room == goal_room
                && let Some(route) = self.build_route(&crossings, last, [from, to], shape)
            {
                return Some(route);
            }
            if !closed.insert((room.map(Room::location), point.to_array().map(f64::to_bits))) {
                continue;
            }
            let onward: Vec<_> = match room {
                Some(room) => legs_out_of(room, gated_shape).collect(),
                None => entrances().collect(),
            };
            for (leg, placed) in onward {
                let to_goal = if self.room(leg.portal.to) == goal_room { leg.portal.center.distance(to) } else { 0.0 };
                let cost = f64::from_bits(cost_bits) + point.distance(leg.portal.center) + to_goal;
                open.push(Reverse((cost.to_bits(), Some(crossings.len()))));
                crossings.push(Crossing { leg, placed, previous: last, street_waypoints: None });
            }
        }
        None
    }

    /// Builds the route whose final crossing is `last`. Returns `None` if there is no way across one of its rooms, or
    /// across the street.
    fn build_route(
        &self,
        crossings: &[Crossing],
        last: Option<usize>,
        [from, to]: [DVec3; 2],
        shape: Shape,
    ) -> Option<Route> {
        let backward: Vec<usize> = std::iter::successors(last, |&index| crossings[index].previous).collect();
        let detour_to =
            |waypoints: &[DVec3], next: DVec3| self.detour(waypoints.last().copied().unwrap_or(from), next, shape);
        let mut legs = Vec::new();
        let mut waypoints = Vec::new();
        for crossing in backward.into_iter().rev().map(|index| &crossings[index]) {
            let path = crossing.path();
            if let Some(&next) = path.first() {
                waypoints.extend(crossing.street_waypoints.clone().or_else(|| detour_to(&waypoints, next))?);
            }
            waypoints.extend(path);
            legs.push(crossing.leg);
        }
        waypoints.extend(detour_to(&waypoints, to)?);
        waypoints.push(to);
        waypoints.dedup();
        Some(Route { legs, waypoints })
    }
}

/// The portals by which a body can leave a room: those that are not windows, open sides, locked shut, or too small
/// for `gated_shape`.
fn legs_out_of(room: Room<'_>, gated_shape: Option<Shape>) -> impl Iterator<Item = (Leg, &PlacedPortal)> {
    let is_passable = move |portal: &&PlacedPortal| {
        portal.is_way()
            && !portal.door.is_some_and(|door| room.cell.leaves[door].is_impassable())
            && gated_shape.is_none_or(|shape| shape.too_large_for(portal.gate.x, portal.gate.y).is_none())
    };
    room.placed_portals().iter().filter(is_passable).filter_map(move |placed| {
        Some((Leg { from: room.location(), portal: Portal::new(room.cell, placed)? }, placed))
    })
}

/// Reverses a leg that leads outdoors, so that it leads in. Returns `None` for a leg between two rooms.
fn exit_as_entrance((Leg { from, portal }, placed): (Leg, &PlacedPortal)) -> Option<(Leg, &PlacedPortal)> {
    let inward = Leg { from: portal.to, portal: Portal { to: from, outward: -portal.outward, ..portal } };
    portal.to.is_outdoors().then_some((inward, placed))
}
