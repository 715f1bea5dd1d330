//! All the street doors of a town with their steps, and the changes that make more of them reachable.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::claims::{Claim, ClaimId, Claims};
use super::envelope::Envelope;
use super::flights::{Flight, Landing};
use super::footway::Footway;
use super::{Approach, DoorChoice, Frontage, STEEPEST_GROUND};
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::site::Site;
use crate::support::geometry::{Buckets, Extent};
use crate::support::grid::Edge;
use crate::support::outdoors::{ObstacleId, Obstacles, Outline, Reach, Survey, Walker};

/// Metres round a door, or round the yard that it is shut in, where others' steps may be what stops it.
const BLOCKERS_WITHIN: f64 = 12.0;
/// The most doors whose steps are asked to make way for one door, the nearest first.
const MOST_BLOCKERS: usize = 12;
/// Places that are tried between a door's nearest exit and its best.
const EXIT_TRIES: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DoorIndex(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Open,
    /// With the extent of the ground that can be walked from the door.
    Enclosed(Extent),
    /// A body cannot stand before it.
    Blocked,
    NoRoomForSteps,
}

pub struct Door {
    pub house: usize,
    pub wall: Edge,
    /// `None` if there is no room for the steps that it needs.
    pub footway: Option<Footway>,
    may_swing_out: bool,
    /// Whether it was last found to do its part. No change may undo that.
    is_served: bool,
    landing: Option<ClaimId>,
    claims: Vec<ClaimId>,
    obstacles: Vec<ObstacleId>,
}

/// The obstacles that one house is made of.
struct HouseObstacles {
    /// The rectangles that its walls enclose.
    blocks: Vec<ObstacleId>,
    /// The blocks, with the posts and props that stand out of them.
    all: Vec<ObstacleId>,
}

pub struct Streets<'s> {
    pub sites: &'s [&'s Site],
    pub envelope: Envelope,
    pub obstacles: Obstacles,
    /// In the order of the sites.
    walls: Vec<HouseObstacles>,
    doors: Vec<Door>,
    /// For each house, the indices of its doors.
    doors_of: Vec<Range<usize>>,
    /// Each house, by the extent of its blocks.
    houses: Buckets<usize>,
    claims: Claims,
    survey: Survey,
}

impl<'s> Streets<'s> {
    /// `walls` are those of each site's doors.
    pub fn new(sites: &'s [&'s Site], walls: &[Vec<Edge>], kit: &Kit, body: Shape) -> Self {
        let envelope = Envelope::new(kit, body);
        let mut streets = Self {
            sites,
            envelope,
            obstacles: Obstacles::on(sites.first().and_then(|site| site.terrain.clone())),
            walls: Vec::new(),
            doors: Vec::new(),
            doors_of: Vec::new(),
            houses: Buckets::default(),
            claims: Claims::default(),
            survey: Survey::new(Walker { radius: envelope.margin().into(), steepest: STEEPEST_GROUND.into() }),
        };
        let outlines = |&site: &&Site| {
            let others = envelope.posts(site).chain(envelope.hangings(site, kit));
            [Vec::from_iter(envelope.blocks(site)), others.collect()]
        };
        for (outlines, walls) in sites.par_iter().map(outlines).collect::<Vec<_>>().into_iter().zip(walls) {
            streets.add_house(outlines, walls);
        }
        streets.take_cheapest_steps();
        let exits =
            streets.doors.iter().filter_map(|door| Some(sites[door.house].to_world(door.footway.as_ref()?.exits[0])));
        streets.survey.prepare(&streets.obstacles, exits);
        for door in streets.judge() {
            if !streets.is_served(door) {
                streets.mend(door, |streets, blocker| streets.try_footways(blocker));
            }
        }
        streets
    }

    fn add_house(&mut self, [blocks, others]: [Vec<Outline>; 2], walls: &[Edge]) {
        let house = self.walls.len();
        let site = self.sites[house];
        let corners = blocks.iter().map(Outline::extent).flat_map(|extent| [extent.min, extent.max]);
        self.houses.add(Extent::around(corners), house);
        let [blocks, others] =
            [blocks, others].map(|all| Vec::from_iter(all.into_iter().map(|own| self.obstacles.add(own))));
        self.walls.push(HouseObstacles { all: [blocks.clone(), others].concat(), blocks });
        for (rect, _) in site.terrain.iter().flat_map(|_| site.plan.massing.blocks()) {
            self.claims.add(site, Claim::House, &rect.outline(self.envelope.size.square));
        }
        let first = self.doors.len();
        for (index, &wall) in walls.iter().enumerate() {
            let shares_square = walls[..index].iter().any(|other| other.square == wall.square);
            self.doors.push(Door {
                house,
                wall,
                footway: None,
                may_swing_out: shares_square || !self.envelope.has_room_to_swing,
                is_served: false,
                landing: None,
                claims: Vec::new(),
                obstacles: Vec::new(),
            });
            self.hang(DoorIndex(first + index), wall);
        }
        self.doors_of.push(first..self.doors.len());
    }

    pub fn door(&self, index: DoorIndex) -> &Door {
        &self.doors[index.0]
    }

    pub fn doors_of(&self, house: usize) -> impl Iterator<Item = DoorIndex> + use<> {
        self.doors_of[house].clone().map(DoorIndex)
    }

    /// In the order of their cells and names, whatever the order of the sites.
    fn all_doors(&self) -> Vec<DoorIndex> {
        let mut doors = Vec::from_iter((0..self.doors.len()).map(DoorIndex));
        let site = |door: &DoorIndex| self.sites[self.door(*door).house];
        doors.sort_by_key(|door| (site(door).cell, &site(door).plan.name));
        doors
    }

    pub fn houses_within(&self, extent: Extent) -> impl Iterator<Item = usize> {
        self.houses.within(extent).copied()
    }

    fn doors_near(&self, extent: Extent) -> Vec<DoorIndex> {
        self.houses_within(extent.grown(BLOCKERS_WITHIN)).flat_map(|house| self.doors_of(house)).collect()
    }

    fn landing(&self, door: DoorIndex) -> Landing<'_> {
        let &Door { house, wall, may_swing_out, .. } = self.door(door);
        Landing::new(self.sites[house], wall, may_swing_out, &self.envelope)
    }

    fn threshold(&self, door: DoorIndex) -> DVec2 {
        let &Door { house, wall, .. } = self.door(door);
        self.sites[house].to_world(wall.middle() * self.envelope.size.square)
    }

    /// Puts a door in a wall, with no footway yet, and claims the ground before it.
    fn hang(&mut self, door: DoorIndex, wall: Edge) {
        self.lift(door);
        self.doors[door.0].landing.take().into_iter().for_each(|claim| self.claims.withdraw(claim));
        self.doors[door.0].wall = wall;
        let (site, landing) = (self.sites[self.door(door).house], self.landing(door));
        if site.terrain.is_some() {
            let claim = if landing.is_level() { Claim::Way(door) } else { Claim::Masonry(door) };
            let ground = landing.ground();
            self.doors[door.0].landing = Some(self.claims.add(site, claim, &ground));
        }
    }

    fn lay(&mut self, index: DoorIndex, flight: Option<Flight>) {
        let door = &mut self.doors[index.0];
        let site = self.sites[door.house];
        if let Some(flight) = flight {
            door.claims.push(self.claims.add(site, Claim::Masonry(index), &flight.masonry()));
            door.claims.push(self.claims.add(site, Claim::Way(index), &flight.way()));
        }
        let footway = Footway::new(site, door.wall, flight, &self.envelope);
        for outline in &footway.outlines {
            self.survey.forget(outline.extent());
            door.obstacles.push(self.obstacles.add(outline.clone()));
        }
        door.footway = Some(footway);
    }

    /// Takes a door's footway away, and gives it.
    fn lift(&mut self, door: DoorIndex) -> Option<Footway> {
        let door = &mut self.doors[door.0];
        door.claims.drain(..).for_each(|claim| self.claims.withdraw(claim));
        for outline in door.obstacles.drain(..).filter_map(|id| self.obstacles.remove(id)) {
            self.survey.forget(outline.extent());
        }
        door.footway.take()
    }

    fn restore(&mut self, door: DoorIndex, wall: Edge, footway: Option<&Footway>) {
        self.hang(door, wall);
        footway.into_iter().for_each(|footway| self.lay(door, footway.flight));
    }

    /// The doors with the fewest ways down choose first.
    fn take_cheapest_steps(&mut self) {
        let (level, raised): (Vec<_>, Vec<_>) =
            self.all_doors().into_iter().partition(|&door| self.landing(door).is_level());
        level.into_iter().for_each(|door| self.lay(door, None));
        let choices = raised.into_par_iter().map(|door| (door, self.landing(door).flights(door, &self.claims)));
        let mut choices: Vec<_> = choices.collect();
        choices.sort_by_key(|(_, flights)| flights.len());
        for (door, flights) in choices {
            let site = self.sites[self.door(door).house];
            if let Some(flight) = flights.into_iter().find(|flight| flight.is_allowed(site, door, &self.claims)) {
                self.lay(door, Some(flight));
            }
        }
    }

    /// As far out as is free, in the house's frame.
    fn exit(&mut self, door: DoorIndex) -> Option<Vec2> {
        let Door { house, footway, .. } = &self.doors[door.0];
        let (site, [nearest, best]) = (self.sites[*house], footway.as_ref()?.exits);
        let mut is_free = |point: &Vec2| self.survey.is_free(&self.obstacles, site.to_world(*point));
        if is_free(&nearest) && is_free(&best) {
            return Some(best);
        }
        let tries = (0..EXIT_TRIES).map(|step| nearest.lerp(best, f32::from(step) / f32::from(EXIT_TRIES)));
        tries.take_while(is_free).last()
    }

    /// The nearest that a body must get to a door, in the world.
    pub fn goal(&self, door: DoorIndex) -> Option<DVec2> {
        let Door { house, footway, .. } = self.door(door);
        Some(self.sites[*house].to_world(footway.as_ref()?.exits[0]))
    }

    pub fn verdict(&mut self, door: DoorIndex) -> Verdict {
        if self.door(door).footway.as_ref().is_some_and(|footway| footway.crosses_bank) {
            return Verdict::Blocked;
        }
        match self.goal(door).map(|goal| self.survey.reach(&self.obstacles, goal)) {
            Some(Reach::Open(_)) => Verdict::Open,
            Some(Reach::Enclosed(extent)) => Verdict::Enclosed(extent),
            Some(Reach::Blocked) => Verdict::Blocked,
            None => Verdict::NoRoomForSteps,
        }
    }

    /// A door on a closed yard does its part if the house has another that is open.
    fn is_served(&mut self, door: DoorIndex) -> bool {
        let is_served = match self.verdict(door) {
            Verdict::Open => true,
            Verdict::Enclosed(_) => {
                self.doors_of(self.door(door).house).any(|other| self.verdict(other) == Verdict::Open)
            }
            Verdict::Blocked | Verdict::NoRoomForSteps => false,
        };
        self.doors[door.0].is_served = is_served;
        is_served
    }

    /// Gives the doors that are not served. A yard counts as reached if a house that is has a door on it.
    pub fn judge(&mut self) -> Vec<DoorIndex> {
        let mut starts = Vec::new();
        let mut unserved = self.all_doors();
        loop {
            self.survey.set_starts(starts.clone());
            let known = starts.len();
            unserved.retain(|&door| {
                let is_served = self.is_served(door);
                if is_served && self.doors_of[self.door(door).house].len() > 1 && self.verdict(door) != Verdict::Open {
                    starts.extend(self.goal(door));
                }
                !is_served
            });
            if starts.len() == known || unserved.is_empty() {
                return unserved;
            }
        }
    }

    /// Lays the first footway with which the door is reached and no other is cut off. If there is none, it has none.
    fn try_footways(&mut self, door: DoorIndex) -> bool {
        self.lift(door);
        let (site, landing) = (self.sites[self.door(door).house], self.landing(door));
        let is_under_steps = |claim| matches!(claim, Claim::Masonry(other) if other != door);
        let is_level = landing.is_level() && !self.claims.on(site, &landing.ground()).any(is_under_steps);
        let flights = landing.flights(door, &self.claims).into_iter().map(Some);
        for flight in is_level.then_some(None).into_iter().chain(flights) {
            self.lay(door, flight);
            if self.is_served(door) && !self.cuts_off_another(door) {
                return true;
            }
            self.lift(door);
        }
        self.doors[door.0].is_served = false;
        false
    }

    fn cuts_off_another(&mut self, door: DoorIndex) -> bool {
        let outlines = self.door(door).footway.iter().flat_map(|footway| &footway.outlines);
        let margin = f64::from(2.0 * self.envelope.margin());
        let mut near = BTreeSet::new();
        for extent in Vec::from_iter(outlines.map(|outline| outline.extent().grown(margin))) {
            let enclosures = self.survey.enclosures(&self.obstacles, extent);
            near.extend(enclosures.into_iter().chain([extent]).flat_map(|extent| self.doors_near(extent)));
        }
        near.retain(|&other| self.door(other).is_served);
        let Some(lost) = near.into_iter().find(|&other| !self.is_served(other)) else { return false };
        // The caller takes this door's footway away again, which gives the other its way back.
        self.doors[lost.0].is_served = true;
        true
    }

    /// The doors whose steps may be what stops this one.
    fn blockers(&mut self, door: DoorIndex) -> Vec<DoorIndex> {
        let at = self.threshold(door);
        let extent = if let Verdict::Enclosed(extent) = self.verdict(door) { extent } else { Extent::around([at]) };
        let mut blockers = self.doors_near(extent);
        blockers.retain(|&other| other != door && !self.door(other).obstacles.is_empty());
        blockers.sort_by_key(|&other| self.threshold(other).distance(at).to_bits());
        blockers.truncate(MOST_BLOCKERS);
        blockers
    }

    /// Tries the door's other footways: alone, and then with each blocker lifted, which `make_way` must then serve anew.
    /// If none works, all is as it was.
    fn mend(&mut self, door: DoorIndex, mut make_way: impl FnMut(&mut Self, DoorIndex) -> bool) -> bool {
        let blockers = self.blockers(door);
        let (wall, footway) = (self.door(door).wall, self.door(door).footway.clone());
        if self.try_footways(door) {
            return true;
        }
        for blocker in blockers {
            let Door { wall: its_wall, is_served, .. } = self.doors[blocker.0];
            let its_footway = self.lift(blocker);
            self.doors[blocker.0].is_served = false;
            if self.try_footways(door) && make_way(self, blocker) {
                return true;
            }
            self.lift(door);
            self.restore(blocker, its_wall, its_footway.as_ref());
            self.doors[blocker.0].is_served = is_served;
        }
        self.restore(door, wall, footway.as_ref());
        self.doors[door.0].is_served = false;
        false
    }

    /// Moves the doors that are not served to other walls, or else their neighbours' doors. `None` if all are served.
    pub fn move_doors<C: DoorChoice>(&mut self, choice: &C) -> Option<Vec<(usize, Edge, C::House)>> {
        let unserved = Some(self.judge()).filter(|unserved| !unserved.is_empty())?;
        let mut moves = Vec::new();
        for door in unserved {
            if self.is_served(door) {
                continue;
            }
            let (wall, footway) = (self.door(door).wall, self.door(door).footway.clone());
            if let Some(moved) = self.try_walls(door, choice, true) {
                moves.push(moved);
                continue;
            }
            self.restore(door, wall, footway.as_ref());
            self.mend(door, |streets, blocker| {
                streets.try_walls(blocker, choice, false).map(|moved| moves.push(moved)).is_some()
            });
        }
        Some(moves)
    }

    /// Walls that need no steps come first. With `may_shift`, a second pass lets the neighbours' steps make way.
    fn try_walls<C: DoorChoice>(
        &mut self,
        door: DoorIndex,
        choice: &C,
        may_shift: bool,
    ) -> Option<(usize, Edge, C::House)> {
        let (house, given) = (self.door(door).house, self.door(door).wall);
        let mut walls = Vec::from_iter(choice.walls(house).into_iter().filter(|&wall| wall != given));
        let (site, may_swing_out) = (self.sites[house], self.door(door).may_swing_out);
        walls.sort_by_cached_key(|&wall| !Landing::new(site, wall, may_swing_out, &self.envelope).is_level());
        let passes = [false, true].into_iter().filter(|&shifts| may_shift || !shifts);
        passes.flat_map(|shifts| walls.iter().map(move |&wall| (shifts, wall))).find_map(|(shifts, wall)| {
            self.hang(door, wall);
            let is_served = if shifts { self.mend(door, Self::try_footways) } else { self.try_footways(door) };
            Some((house, wall, is_served.then(|| choice.try_door(house, wall))??))
        })
    }

    pub fn frontages(mut self) -> Vec<Frontage> {
        let crowded: Vec<_> = (0..self.sites.len()).into_par_iter().map(|house| self.crowded_walls(house)).collect();
        let mut frontages =
            Vec::from_iter(crowded.into_iter().map(|crowded| Frontage { crowded, ..Frontage::default() }));
        for index in (0..self.doors.len()).map(DoorIndex) {
            let exit = self.exit(index);
            let Door { house, wall, footway, .. } = self.door(index);
            let footway =
                footway.clone().unwrap_or_else(|| Footway::new(self.sites[*house], *wall, None, &self.envelope));
            let approach = Approach { flight: footway.flight, exit: exit.unwrap_or(footway.exits[1]) };
            frontages[*house].approaches.insert(*wall, approach);
        }
        frontages
    }

    /// The house's walls where a decoration, and another across from it, would leave a body no room to pass.
    fn crowded_walls(&self, house: usize) -> BTreeSet<Edge> {
        let (site, envelope) = (self.sites[house], &self.envelope);
        if envelope.decoration <= envelope.wall {
            return BTreeSet::new();
        }
        let HouseObstacles { blocks, all } = &self.walls[house];
        let half = envelope.size.square / 2.0;
        let passage = 2.0 * envelope.margin() + envelope.decoration;
        let is_crowded = |&wall: &Edge| {
            let meets = |half: f32, counts: &dyn Fn(ObstacleId) -> bool| {
                let corners = [Vec2::new(-half, envelope.decoration), Vec2::new(half, envelope.decoration + passage)];
                site.outline(envelope.wall_frame(wall), corners).is_some_and(|before| {
                    self.obstacles.within(before.extent()).any(|(id, other)| counts(id) && other.overlaps(&before))
                })
            };
            // The house's own wing beside the wall makes only a nook.
            meets(half + passage, &|id| !all.contains(&id)) || meets(half / 2.0, &|id| blocks.contains(&id))
        };
        site.plan.massing.outer_edges(0).filter(|wall| !site.blind.contains(wall)).filter(is_crowded).collect()
    }
}
