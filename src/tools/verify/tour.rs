//! The walk through one house.

use std::collections::BTreeSet;

use glam::{DQuat, DVec2, DVec3};

use super::findings::Findings;
use super::search::Search;
use super::streets::Ways;
use super::stride::{FRAME, Failure, Legs, Mishap};
use super::{Proof, doors, errands};
use crate::runtime::{Body, DoorId, House, Location, Portal, Shape, World};

/// Lengths of a move, in the body's radii. The finer searches are for bodies that only just fit.
const SEARCH_PITCHES: [f64; 3] = [1.5, 0.8, 0.35];
const PUSH_PITCH: f64 = 1.5;
/// In a room with more ways than this, such as a long corridor, the body goes on from door to door.
const FEW_WAYS: usize = 8;
/// Metres from a portal to where it comes back to there.
const NEAR_PORTAL: f64 = 3.0;
/// Metres.
const SAME_LEVEL: f64 = 0.01;

/// A street door, as it is crossed on the way in.
struct Entrance {
    portal: Portal,
    /// From the door down to the street.
    way: Vec<DVec3>,
}

pub struct Tour {
    rotation: DQuat,
    /// Of the ground, if there is no height map.
    level: f64,
    shape: Shape,
    rooms: Vec<Location>,
    entrances: Vec<Entrance>,
    /// Where the navigation mesh must lead, if it was baked for such a body. The last is the street.
    errands: Vec<DVec3>,
    doors: Vec<DoorId>,
    legs: Legs,
    pushed: BTreeSet<Location>,
    /// From the street to where the body is.
    trail: Vec<DVec3>,
    findings: Findings,
}

impl Tour {
    pub fn new(world: &World, house: House, shape: Shape) -> Self {
        let entrances = house.doorsteps().map(|(room, exit, mut way)| {
            let mut portal = exit;
            (portal.to, portal.outward) = (room.location(), -exit.outward);
            // A large body starts clear of the wall.
            if let [doorstep] = &mut way[..] {
                *doorstep += exit.outward * (shape.radius() - (*doorstep - exit.center).dot(exit.outward)).max(0.0);
            }
            Entrance { portal, way }
        });
        let rooms = || world.rooms().filter(|room| room.house() == house);
        let goals = rooms().flat_map(|room| [room.stand()].into_iter().chain(room.spots().map(|spot| spot.stand)));
        let is_baked_for = house.baked_shape().is_some_and(|baked| {
            let sizes = |shape: Shape| DVec3::new(shape.radius(), shape.height(), -shape.step()).as_vec3();
            sizes(shape).cmple(sizes(baked)).all()
        });
        Self {
            errands: goals.chain([house.entrance()]).filter(|_| is_baked_for).collect(),
            doors: rooms().flat_map(|room| room.portals()).filter_map(|portal| portal.door).collect(),
            rotation: house.rotation(),
            level: house.origin().y,
            shape,
            rooms: rooms().map(|room| room.location()).collect(),
            entrances: entrances.collect(),
            legs: Legs::default(),
            pushed: BTreeSet::new(),
            trail: Vec::new(),
            findings: Findings::new(house.name()),
        }
    }

    pub fn walk(mut self, world: &mut World, ways: Ways) -> Proof {
        if world.height_map().is_none() {
            world.set_flat_terrain(self.level);
        }
        let has_arrived = match ways {
            Some(lines) => self.arrive(world, &lines).map_err(|failure| self.report(world, failure)).is_ok(),
            None => {
                self.findings.no_way_in(self.entrances.iter().map(|entrance| entrance.portal.center), self.shape);
                false
            }
        };
        if !has_arrived {
            return Proof {
                houses: 1,
                rooms: self.rooms.len(),
                reached: 0,
                steps: self.legs.steps,
                faults: self.findings.faults,
            };
        }
        let mut missed = BTreeSet::new();
        for entrance in std::mem::take(&mut self.entrances) {
            let mut reached = BTreeSet::new();
            if let Err(failure) = self.enter(world, entrance, &mut reached) {
                self.report(world, failure);
            }
            missed.extend(self.rooms.iter().filter(|room| !reached.contains(room)));
        }
        self.findings.unreached(world, &missed);
        if self.findings.faults.is_empty() {
            self.run_errands(world);
        }
        Proof {
            houses: 1,
            rooms: self.rooms.len(),
            reached: self.rooms.len() - missed.len(),
            steps: self.legs.steps,
            faults: self.findings.faults,
        }
    }

    /// Along this house's branches of the way from open country.
    fn arrive(&mut self, world: &mut World, lines: &[Vec<DVec2>]) -> Result<(), Failure> {
        // Houses at several heights stand on ground that only the game knows.
        let map = world.height_map().cloned();
        if map.is_none() && world.houses().any(|house| (house.origin().y - self.level).abs() > SAME_LEVEL) {
            return Ok(());
        }
        for line in lines {
            let on_ground =
                |at: &DVec2| DVec3::new(at.x, map.as_ref().map_or(self.level, |map| map.height(at.x, at.y)), at.y);
            let way = Vec::from_iter(line.iter().map(on_ground));
            let Some(&start) = way.first() else { continue };
            let mut body = Body::new(start).with_shape(self.shape);
            let street = body.step(world, DVec3::ZERO, FRAME).location;
            errands::follow(world, &mut self.legs, &mut body, &way, street)?;
        }
        Ok(())
    }

    /// Up any steps, through the house, and down again.
    fn enter(
        &mut self,
        world: &mut World,
        entrance: Entrance,
        reached: &mut BTreeSet<Location>,
    ) -> Result<(), Failure> {
        let Entrance { portal, way: down } = entrance;
        let up: Vec<DVec3> = down.iter().rev().copied().collect();
        let mut body = Body::new(up.first().copied().unwrap_or(portal.center)).with_shape(self.shape);
        body.step(world, DVec3::ZERO, FRAME);
        self.trail = vec![body.position()];
        if up.len() > 1 {
            errands::follow(world, &mut self.legs, &mut body, &up, portal.to)?;
            self.trail.extend(up);
        }
        body = self.visit(world, body, portal, false, reached);
        if down.len() > 1 {
            let street = body.location();
            errands::follow(world, &mut self.legs, &mut body, &down, street)?;
        }
        Ok(())
    }

    /// With the doors shut again, so that the body meets them as a character would.
    fn run_errands(&mut self, world: &mut World) {
        let Some(&street) = self.errands.last() else { return };
        self.doors.iter().for_each(|&door| _ = world.close_door(door));
        world.swing_doors(doors::PATIENCE as f64 * FRAME, []);
        let (mut body, mut unmet) = (Body::new(street).with_shape(self.shape), Vec::new());
        self.trail.clear();
        for goal in std::mem::take(&mut self.errands) {
            match errands::run(world, &mut self.legs, &mut body, goal) {
                Ok(has_path) => unmet.extend((!has_path).then_some(goal)),
                Err(failure) => return self.report(world, failure),
            }
        }
        self.findings.no_path(&unmet);
    }

    /// Goes through a portal, tours all that lies behind it, and comes back. Gives the body then; after a failure,
    /// as it was before, so that the tour can go on.
    fn visit(
        &mut self,
        world: &mut World,
        start: Body,
        portal: Portal,
        stays_near: bool,
        reached: &mut BTreeSet<Location>,
    ) -> Body {
        let Some((stand, mut ways)) =
            world.room(portal.to).map(|room| (room.stand(), room.portals().collect::<Vec<_>>()))
        else {
            return start;
        };
        let depth = self.trail.len();
        let Some(mut body) = self.cross(world, start, portal, stand) else { return start };
        reached.insert(portal.to);
        let before = self.trail[depth..]
            .iter()
            .take_while(|&&at| world.locate(at + DVec3::Y * self.shape.radius()) == start.location());
        let near = before.filter(|at| stays_near && at.distance(portal.center) > NEAR_PORTAL).last();
        let home = near.copied().unwrap_or(start.position());
        if self.pushed.insert(portal.to)
            && let Err(failure) = Search::new(world, &mut self.legs, self.rotation, body, PUSH_PITCH).cover_room()
        {
            self.report(world, failure);
        }
        ways.retain(|way| !way.is_window && !way.to.is_outdoors());
        let is_long = ways.len() > FEW_WAYS;
        while !ways.is_empty() {
            let distance = |&index: &usize| ways[index].center.distance(body.position()).to_bits();
            let way = ways.remove((0..ways.len()).filter(|_| is_long).min_by_key(distance).unwrap_or(0));
            if !reached.contains(&way.to) {
                body = self.visit(world, body, way, is_long, reached);
            }
        }
        let mut back = portal;
        (back.to, back.outward) = (start.location(), -portal.outward);
        let returned = self.cross(world, body, back, home);
        self.trail.truncate(depth);
        returned.unwrap_or(start)
    }

    fn cross(&mut self, world: &mut World, mut body: Body, portal: Portal, goal: DVec3) -> Option<Body> {
        let opened = portal.door.map_or(Ok(()), |door| doors::open(world, &mut self.legs, &mut body, door));
        let mut search = |pitch| Search::new(world, &mut self.legs, self.rotation, body, pitch).cross(portal, goal);
        let mut outcome = opened.and_then(|()| search(SEARCH_PITCHES[0]));
        for &pitch in &SEARCH_PITCHES[1..] {
            if matches!(outcome, Err(Failure { mishap: Mishap::Stuck { gate: None, .. }, .. })) {
                outcome = search(pitch);
            }
        }
        let (body, path) = outcome.map_err(|failure| self.report(world, failure)).ok()?;
        self.trail.extend(path);
        Some(body)
    }

    fn report(&mut self, world: &World, failure: Failure) {
        self.findings.failure(world, failure, &self.trail);
    }
}
