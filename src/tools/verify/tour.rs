//! The walk through one house.

use glam::{DQuat, DVec2, DVec3};

use super::findings::Findings;
use super::search::Search;
use super::stepper::{FRAME, Failure, FailureKind, Stepper};
use super::streets::Approach;
use super::{Proof, doors, path_following};
use crate::runtime::{Body, DoorId, House, Location, Portal, Shape, World};
use crate::support::sorted::SortedSet;

/// The length of a move in each attempt to cross a portal, in body radii. The finer searches are for bodies that only
/// just fit.
const SEARCH_PITCHES: [f64; 3] = [1.5, 0.8, 0.35];
/// The length of a move while the body covers a room's floor and pushes at its walls, in body radii.
const PUSH_PITCH: f64 = 1.5;
/// A room with more doorways than this counts as long, like a corridor. There the body goes on from each door to the
/// nearest one, instead of returning to where it started.
const MAX_SHORT_ROOM_PORTALS: usize = 8;
/// When the body comes back into a long room, it returns to the last point of its path that was more than this many
/// metres from the portal.
const RETURN_DISTANCE: f64 = 3.0;
/// The difference in height within which two houses stand on the same level, in metres.
const SAME_LEVEL: f64 = 0.01;

/// A street door, as it is crossed on the way in.
struct Entrance {
    portal: Portal,
    /// The points that lead from the door down to the street.
    way: Vec<DVec3>,
}

/// The state of the walk through one house.
pub struct Tour {
    rotation: DQuat,
    /// The height of the ground, which is used if there is no height map.
    ground_height: f64,
    shape: Shape,
    rooms: Vec<Location>,
    entrances: Vec<Entrance>,
    /// The places that the navigation mesh must lead to, each with its room. There are none if the mesh was baked for a less
    /// demanding body.
    goals: Vec<(Location, DVec3)>,
    doors: Vec<DoorId>,
    stepper: Stepper,
    /// The rooms whose whole floor the body has walked.
    covered_rooms: SortedSet<Location>,
    /// The body's path from the street to where it is now, for fault reports.
    trail: Vec<DVec3>,
    findings: Findings,
}

impl Tour {
    pub fn new(world: &World, house: House, shape: Shape) -> Self {
        let entrances = house.doorsteps().map(|(room, exit, mut way)| {
            let portal = reversed(exit, room.location());
            // The starting point is moved out if a large body would touch the wall there.
            if let [doorstep] = &mut way[..] {
                let from_wall = (*doorstep - exit.center).dot(exit.outward);
                *doorstep += exit.outward * (shape.radius() - from_wall).max(0.0);
            }
            Entrance { portal, way }
        });
        let rooms = || world.rooms().filter(|room| room.house() == house);
        let goals = rooms().flat_map(|room| {
            let places = [room.stand()].into_iter().chain(room.spots().map(|spot| spot.stand));
            places.map(move |place| (room.location(), place))
        });
        let is_baked_for = super::has_navmesh_for(house, shape);
        Self {
            goals: goals.filter(|_| is_baked_for).collect(),
            doors: rooms().flat_map(|room| room.portals()).filter_map(|portal| portal.door).collect(),
            rotation: house.rotation(),
            ground_height: house.origin().y,
            shape,
            rooms: rooms().map(|room| room.location()).collect(),
            entrances: entrances.collect(),
            stepper: Stepper::default(),
            covered_rooms: SortedSet::new(),
            trail: Vec::new(),
            findings: Findings::new(house.name()),
        }
    }

    /// Walks up to the house, through it from each street door, and then along its navigation mesh.
    pub fn walk(mut self, world: &mut World, approach: Approach) -> Proof {
        if world.height_map().is_none() {
            world.set_flat_terrain(self.ground_height);
        }
        let Some(lines) = approach else {
            self.findings.no_way_in(self.entrances.iter().map(|entrance| entrance.portal.center), self.shape);
            return self.into_proof(0);
        };
        if let Err(failure) = self.arrive(world, &lines) {
            self.report(world, failure);
            return self.into_proof(0);
        }
        // The parts of a house that an arch divides need not be joined, but each has a door.
        let mut missed = SortedSet::from_iter(self.rooms.iter().copied());
        let mut missed_from_a_door = SortedSet::new();
        let mut circuits = Vec::new();
        for entrance in std::mem::take(&mut self.entrances) {
            let joined = joined_rooms(world, entrance.portal.to);
            circuits.push(self.take_circuit(world, &entrance, &joined));
            let mut reached = SortedSet::new();
            if let Err(failure) = self.enter(world, entrance, &mut reached) {
                self.report(world, failure);
            }
            missed.retain(|room| !joined.contains(room));
            missed_from_a_door.extend(joined.into_iter().filter(|room| !reached.contains(room)));
        }
        missed.extend(missed_from_a_door);
        self.findings.unreached(world, &missed);
        for circuit in circuits {
            if self.findings.faults.is_empty() {
                self.follow_navmesh(world, circuit);
            }
        }
        let reached = self.rooms.len() - missed.len();
        self.into_proof(reached)
    }

    fn into_proof(self, reached: usize) -> Proof {
        Proof {
            houses: 1,
            rooms: self.rooms.len(),
            reached,
            steps: self.stepper.steps,
            faults: self.findings.faults,
            ..Proof::default()
        }
    }

    /// Walks this house's branches of the way from open country.
    fn arrive(&mut self, world: &mut World, lines: &[Vec<DVec2>]) -> Result<(), Failure> {
        // With no height map, houses at different heights stand on ground that only the game knows, so the way is not
        // walked.
        let map = world.height_map().cloned();
        if map.is_none() && world.houses().any(|house| (house.origin().y - self.ground_height).abs() > SAME_LEVEL) {
            return Ok(());
        }
        for line in lines {
            let on_ground = |at: &DVec2| {
                DVec3::new(at.x, map.as_ref().map_or(self.ground_height, |map| map.height(at.x, at.y)), at.y)
            };
            let way = Vec::from_iter(line.iter().map(on_ground));
            let Some(&start) = way.first() else { continue };
            let mut body = Body::new(start).with_shape(self.shape);
            let street = body.step(world, DVec3::ZERO, FRAME).location;
            path_following::follow(world, &mut self.stepper, &mut body, &way, street)?;
        }
        Ok(())
    }

    /// Walks up any steps to a street door, through the house, and down again. Each room that the body enters is added
    /// to `reached`.
    fn enter(
        &mut self,
        world: &mut World,
        entrance: Entrance,
        reached: &mut SortedSet<Location>,
    ) -> Result<(), Failure> {
        let Entrance { portal, way: down } = entrance;
        let up: Vec<DVec3> = down.iter().rev().copied().collect();
        let mut body = Body::new(up.first().copied().unwrap_or(portal.center)).with_shape(self.shape);
        body.step(world, DVec3::ZERO, FRAME);
        self.trail = vec![body.position()];
        if up.len() > 1 {
            path_following::follow(world, &mut self.stepper, &mut body, &up, portal.to)?;
            self.trail.extend(up);
        }
        body = self.visit(world, body, portal, false, reached);
        if down.len() > 1 {
            let street = body.location();
            path_following::follow(world, &mut self.stepper, &mut body, &down, street)?;
        }
        Ok(())
    }

    /// Takes the goals that are in the `joined` rooms, and lists them as a walk that comes in and goes out by one street door.
    ///
    /// The walk keeps off the ground between two doors. No ground tiles are loaded here, so a path there would not go round
    /// steep slopes, and the walk over the baked ground proves it instead.
    fn take_circuit(&mut self, world: &World, entrance: &Entrance, joined: &SortedSet<Location>) -> Vec<DVec3> {
        let goals = Vec::from_iter(self.goals.extract_if(.., |(room, _)| joined.contains(room)).map(|(_, goal)| goal));
        match (world.room(entrance.portal.to), entrance.way.last()) {
            (Some(first_room), Some(&street)) if !goals.is_empty() => {
                [&[first_room.stand()], &goals[..], &[first_room.stand(), street]].concat()
            }
            _ => Vec::new(),
        }
    }

    /// Follows the navigation mesh to each of the `goals` in turn, from the last of them. The doors are shut first, so that
    /// the body meets them as a character would.
    fn follow_navmesh(&mut self, world: &mut World, goals: Vec<DVec3>) {
        let Some(&street) = goals.last() else { return };
        for &door in &self.doors {
            _ = world.close_door(door);
        }
        world.swing_doors(doors::MAX_SWING_FRAMES as f64 * FRAME, []);
        let mut body = Body::new(street).with_shape(self.shape);
        let mut unmet = Vec::new();
        self.trail.clear();
        for goal in goals {
            match path_following::go_to(world, &mut self.stepper, &mut body, goal) {
                Ok(true) => {}
                Ok(false) => unmet.push(goal),
                Err(failure) => {
                    self.report(world, failure);
                    return;
                }
            }
        }
        unmet.dedup();
        self.findings.no_path(&unmet);
    }

    /// Goes through a portal, tours every room behind it, and comes back. Returns the body as it is then. After a
    /// failure it returns `start`, so that the tour can go on.
    ///
    /// If `stays_near` is set, the body comes back only a short way from the portal, instead of all the way to `start`.
    fn visit(
        &mut self,
        world: &mut World,
        start: Body,
        portal: Portal,
        stays_near: bool,
        reached: &mut SortedSet<Location>,
    ) -> Body {
        let Some(room) = world.room(portal.to) else { return start };
        let stand = room.stand();
        let mut onward: Vec<Portal> = room.portals().filter(|next| next.is_way() && !next.to.is_outdoors()).collect();
        let depth = self.trail.len();
        let Some(mut body) = self.cross(world, start, portal, stand) else { return start };
        reached.insert(portal.to);
        let is_in_first_room = |at: DVec3| world.locate(at + DVec3::Y * self.shape.radius()) == start.location();
        let before_portal = self.trail[depth..].iter().take_while(|&&at| is_in_first_room(at));
        let near = before_portal.filter(|at| stays_near && at.distance(portal.center) > RETURN_DISTANCE).last();
        let home = near.copied().unwrap_or(start.position());
        if self.covered_rooms.insert(portal.to)
            && let Err(failure) = Search::new(world, &mut self.stepper, self.rotation, body, PUSH_PITCH).cover_room()
        {
            self.report(world, failure);
        }
        let is_long = onward.len() > MAX_SHORT_ROOM_PORTALS;
        while !onward.is_empty() {
            let distance = |&index: &usize| onward[index].center.distance(body.position()).to_bits();
            let index = if is_long { (0..onward.len()).min_by_key(distance).unwrap_or(0) } else { 0 };
            let next = onward.remove(index);
            if !reached.contains(&next.to) {
                body = self.visit(world, body, next, is_long, reached);
            }
        }
        let returned = self.cross(world, body, reversed(portal, start.location()), home);
        self.trail.truncate(depth);
        returned.unwrap_or(start)
    }

    /// Opens the portal's door if it has one, and walks through to `goal`. A failure is reported, and gives `None`.
    fn cross(&mut self, world: &mut World, mut body: Body, portal: Portal, goal: DVec3) -> Option<Body> {
        let opened = match portal.door {
            Some(door) => doors::open(world, &mut self.stepper, &mut body, door),
            None => Ok(()),
        };
        let mut search = |pitch| Search::new(world, &mut self.stepper, self.rotation, body, pitch).cross(portal, goal);
        let mut outcome = opened.and_then(|()| search(SEARCH_PITCHES[0]));
        // A finer search can help only if the body stuck without being held by a gate.
        for &pitch in &SEARCH_PITCHES[1..] {
            if matches!(outcome, Err(Failure { kind: FailureKind::Stuck { gate: None, .. }, .. })) {
                outcome = search(pitch);
            }
        }
        match outcome {
            Ok((body, path)) => {
                self.trail.extend(path);
                Some(body)
            }
            Err(failure) => {
                self.report(world, failure);
                None
            }
        }
    }

    fn report(&mut self, world: &World, failure: Failure) {
        self.findings.failure(world, failure, &self.trail);
    }
}

/// The same portal as seen from its other side, from where it leads to `to`.
fn reversed(mut portal: Portal, to: Location) -> Portal {
    portal.to = to;
    portal.outward = -portal.outward;
    portal
}

/// The rooms that doorways, passages and stairs join to `first`, without a way through the street.
fn joined_rooms(world: &World, first: Location) -> SortedSet<Location> {
    let mut joined = SortedSet::new();
    let mut pending = vec![first];
    while let Some(location) = pending.pop() {
        if let Some(room) = world.room(location)
            && joined.insert(location)
        {
            pending.extend(room.portals().filter(Portal::is_way).map(|portal| portal.to));
        }
    }
    joined
}
