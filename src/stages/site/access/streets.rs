//! The ground between a town's houses: what stands on it, and which street doors can be reached across it.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::claims::{Claim, ClaimId, Claims};
use super::door_index::DoorIndex;
use super::envelope::{Envelope, MAX_GROUND_SLOPE, PIER_HALF_WIDTH, PIER_INSET};
use super::flights::{Flight, Landing};
use super::stoop::Stoop;
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::site::Site;
use crate::support::geometry::{BucketGrid, Extent, Polygon};
use crate::support::grid::{Edge, Storey, widened};
use crate::support::outdoors::{ObstacleId, Obstacles, OutdoorSearch, Outline, Reach, Walker};
use crate::support::parallel;
use crate::support::sorted::StableSort;

/// How far under its floor the beams and the soffit of a jetty or a raised wing may reach, in metres.
const OVERHANG_DEPTH: f32 = 0.5;

/// Whether a body can walk to a door from open country, and if not, why not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reachability {
    Open,
    /// The door opens on a closed yard, which has this extent.
    Enclosed(Extent),
    /// A body cannot stand in front of the door.
    Blocked,
    /// The door is too high for a doorstep, and no flight of steps fits there.
    NoRoomForSteps,
}

pub struct StreetDoor {
    /// An index into the sites.
    pub house: usize,
    pub wall: Edge,
    /// The door's doorstep or steps. It is `None` if there is no room for the steps that the door needs.
    pub stoop: Option<Stoop>,
    /// Whether the leaf may open into the street, and so needs a deeper landing.
    may_swing_out: bool,
    /// The claim on the ground in front of the door. Only a town on a height map needs claims.
    landing_claim: Option<ClaimId>,
    /// The claims and the obstacles that were added for `stoop`, and that go when it is removed.
    stoop_claims: Vec<ClaimId>,
    stoop_obstacles: Vec<ObstacleId>,
}

/// The obstacles that one house is made of.
pub struct HouseObstacles {
    /// The rectangles that the house's walls enclose.
    pub blocks: Vec<ObstacleId>,
    /// The blocks, with the posts and props that stand out of them.
    pub all: Vec<ObstacleId>,
}

/// A town's houses and street doors. Its methods keep the claims, the obstacles and the survey in step with each other.
pub struct Streets<'s> {
    pub sites: &'s [&'s Site],
    pub envelope: Envelope,
    /// The obstacles of each house, in the order of the sites.
    pub house_obstacles: Vec<HouseObstacles>,
    /// The index of each house, found by the extent of its blocks.
    houses_by_place: BucketGrid<usize>,
    doors: Vec<StreetDoor>,
    /// For each house, the indices of its doors.
    door_ranges: Vec<Range<usize>>,
    claims: Claims,
    obstacles: Obstacles,
    survey: OutdoorSearch,
}

impl<'s> Streets<'s> {
    /// Places the houses and their doors, with no stoops yet. `door_walls` holds the walls of each site's street doors.
    pub fn new(sites: &'s [&'s Site], door_walls: &[Vec<Edge>], kit: &Kit, body: Shape) -> Self {
        let envelope = Envelope::new(kit, body);
        let mut streets = Self {
            sites,
            envelope,
            house_obstacles: Vec::new(),
            houses_by_place: BucketGrid::default(),
            doors: Vec::new(),
            door_ranges: Vec::new(),
            claims: Claims::default(),
            obstacles: Obstacles::on(sites.first().and_then(|site| site.terrain.clone())),
            survey: OutdoorSearch::new(Walker { radius: envelope.margin().into(), steepest: MAX_GROUND_SLOPE.into() }),
        };
        let outlines = |&site: &&Site| {
            let mut protrusions = envelope.posts(site);
            protrusions.extend(envelope.hangings(site, kit));
            (site.blocks(kit.size.square, envelope.wall), protrusions)
        };
        let outlines: Vec<_> = parallel::map(sites.iter(), outlines);
        for (house, ((blocks, protrusions), walls)) in outlines.into_iter().zip(door_walls).enumerate() {
            streets.add_house(house, blocks, protrusions);
            streets.add_doors(house, walls);
        }
        streets
    }

    fn add_house(&mut self, house: usize, blocks: Vec<Outline>, protrusions: Vec<Outline>) {
        let corners = blocks.iter().map(Outline::extent).flat_map(|extent| [extent.min, extent.max]);
        self.houses_by_place.add(Extent::around(corners), house);
        let blocks: Vec<ObstacleId> = blocks.into_iter().map(|outline| self.obstacles.add(outline)).collect();
        let mut all = blocks.clone();
        all.extend(protrusions.into_iter().map(|outline| self.obstacles.add(outline)));
        self.house_obstacles.push(HouseObstacles { blocks, all });
        let site = self.sites[house];
        if site.terrain.is_some() {
            let square = self.envelope.size.square;
            for rect in site.plan.massing.standing_rects() {
                self.claims.add(site, Claim::House, &rect.outline(square));
            }
            for pier in site.plan.massing.piers().map(|pier| pier.edge.end() * square) {
                let reach = PIER_INSET + PIER_HALF_WIDTH;
                self.claims.add(site, Claim::House, &Polygon::rectangle(pier - reach, pier + reach));
            }
            self.claim_overhangs(site);
        }
    }

    /// Claims the ground under a house's raised wings and jetties, so that the steps of a higher house keep out of them.
    fn claim_overhangs(&mut self, site: &Site) {
        let Envelope { size, wall, .. } = self.envelope;
        let massing = &site.plan.massing;
        let mut claim = |storey: Storey, [min, max]: [Vec2; 2]| {
            let underside = site.position.y + f64::from(size.floor_height(storey) - OVERHANG_DEPTH);
            self.claims.add(site, Claim::Overhang(underside), &Polygon::rectangle(min - wall, max + wall));
        };
        for block in massing.blocks().into_iter().filter(|block| block.lowest > 0) {
            claim(block.lowest, block.rect.in_metres(size.square));
        }
        for wing in massing.wings() {
            let Some(side) = wing.jetty else { continue };
            claim(wing.lowest.max(1), widened(wing.rect.in_metres(size.square), side, size.jetty()));
        }
    }

    fn add_doors(&mut self, house: usize, walls: &[Edge]) {
        let first = self.doors.len();
        for (index, &wall) in walls.iter().enumerate() {
            // Only one leaf can swing into a square, so a second door of that square opens outward.
            let shares_square = walls[..index].iter().any(|other| other.square == wall.square);
            self.doors.push(StreetDoor {
                house,
                wall,
                stoop: None,
                may_swing_out: shares_square || !self.envelope.has_room_to_swing,
                landing_claim: None,
                stoop_claims: Vec::new(),
                stoop_obstacles: Vec::new(),
            });
            self.set_wall(DoorIndex(first + index), wall);
        }
        self.door_ranges.push(first..self.doors.len());
    }

    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    pub fn door(&self, door: DoorIndex) -> &StreetDoor {
        &self.doors[door.0]
    }

    pub fn site_of(&self, door: DoorIndex) -> &'s Site {
        self.sites[self.door(door).house]
    }

    pub fn doors_of(&self, house: usize) -> impl Iterator<Item = DoorIndex> + use<> {
        self.door_ranges[house].clone().map(DoorIndex)
    }

    pub fn door_count(&self) -> usize {
        self.doors.len()
    }

    /// Every door, sorted by its house's cell and name, so that no result depends on the order of the sites.
    pub fn sorted_doors(&self) -> Vec<DoorIndex> {
        let mut doors = Vec::from_iter((0..self.doors.len()).map(DoorIndex));
        doors.stable_sort_by_key(|&door| (self.site_of(door).cell, &self.site_of(door).plan.name));
        doors
    }

    pub fn houses_within(&self, extent: Extent) -> impl Iterator<Item = usize> {
        self.houses_by_place.within(extent).copied()
    }

    /// The landing in front of a door.
    pub fn landing(&self, door: DoorIndex) -> Landing<'_> {
        self.landing_at(door, self.door(door).wall)
    }

    /// The landing that a door would have if it were in `wall`.
    pub fn landing_at(&self, door: DoorIndex, wall: Edge) -> Landing<'_> {
        Landing::new(self.site_of(door), wall, self.door(door).may_swing_out, &self.envelope)
    }

    /// The point in the world that a body must reach to use a door, or `None` if the door has no stoop.
    pub fn goal(&self, door: DoorIndex) -> Option<DVec2> {
        let stoop = self.door(door).stoop.as_ref()?;
        Some(self.site_of(door).to_world(stoop.nearest_exit))
    }

    /// Puts a door in a wall and claims the ground in front of it. The door is left with no stoop.
    pub fn set_wall(&mut self, door: DoorIndex, wall: Edge) {
        self.remove_stoop(door);
        if let Some(claim) = self.doors[door.0].landing_claim.take() {
            self.claims.withdraw(claim);
        }
        self.doors[door.0].wall = wall;
        let site = self.site_of(door);
        if site.terrain.is_some() {
            let landing = self.landing(door);
            let claim = if landing.is_level() { Claim::Clearance(door) } else { Claim::Steps(door) };
            let outline = landing.outline();
            self.doors[door.0].landing_claim = Some(self.claims.add(site, claim, &outline));
        }
    }

    /// Gives a door that has no stoop this flight of steps, or a doorstep if `flight` is `None`.
    pub fn add_stoop(&mut self, index: DoorIndex, flight: Option<Flight>) {
        let site = self.site_of(index);
        let door = &mut self.doors[index.0];
        if let Some(flight) = flight {
            door.stoop_claims.push(self.claims.add(site, Claim::Steps(index), &flight.outline()));
            door.stoop_claims.push(self.claims.add(site, Claim::Clearance(index), &flight.outline_with_clearance()));
        }
        let stoop = Stoop::new(site, door.wall, flight, &self.envelope);
        for outline in &stoop.obstacles {
            self.survey.forget(outline.extent());
            door.stoop_obstacles.push(self.obstacles.add(outline.clone()));
        }
        door.stoop = Some(stoop);
    }

    /// Takes a door's stoop away, if it has one.
    pub fn remove_stoop(&mut self, door: DoorIndex) {
        let door = &mut self.doors[door.0];
        for claim in door.stoop_claims.drain(..) {
            self.claims.withdraw(claim);
        }
        for outline in door.stoop_obstacles.drain(..).filter_map(|id| self.obstacles.remove(id)) {
            self.survey.forget(outline.extent());
        }
        door.stoop = None;
    }

    /// Surveys the ground in front of all the doors in parallel. This only saves time in the queries that follow.
    pub fn prepare_survey(&mut self) {
        let goals = Vec::from_iter((0..self.doors.len()).filter_map(|door| self.goal(DoorIndex(door))));
        self.survey.prepare(&self.obstacles, goals.into_iter());
    }

    /// Whether a body can stand at a point in the world.
    pub fn is_free(&mut self, point: DVec2) -> bool {
        self.survey.is_free(&self.obstacles, point)
    }

    /// The extents of the closed yards that reach into `extent`.
    pub fn closed_yards(&mut self, extent: Extent) -> Vec<Extent> {
        self.survey.enclosures(&self.obstacles, extent)
    }

    pub fn reachability(&mut self, door: DoorIndex) -> Reachability {
        if self.door(door).stoop.as_ref().is_some_and(|stoop| stoop.crosses_steep_ground) {
            return Reachability::Blocked;
        }
        match self.goal(door).map(|goal| self.survey.reach(&self.obstacles, goal)) {
            Some(Reach::Open(_)) => Reachability::Open,
            Some(Reach::Enclosed(extent)) => Reachability::Enclosed(extent),
            Some(Reach::Blocked) => Reachability::Blocked,
            None => Reachability::NoRoomForSteps,
        }
    }

    /// Whether a body can use a door. It can if it can walk to the door, or if the door opens on a closed yard and the
    /// body can walk to another door of the same house.
    pub fn is_usable(&mut self, door: DoorIndex) -> bool {
        match self.reachability(door) {
            Reachability::Open => true,
            Reachability::Enclosed(_) => {
                self.doors_of(self.door(door).house).any(|other| self.reachability(other) == Reachability::Open)
            }
            Reachability::Blocked | Reachability::NoRoomForSteps => false,
        }
    }

    /// Checks every door, and returns those that a body cannot use. A closed yard that can be entered through a house
    /// counts as reached, both here and in later queries, so the other doors on that yard are usable too.
    pub fn find_unusable_doors(&mut self) -> Vec<DoorIndex> {
        let mut yard_entrances = Vec::new();
        let mut unusable = self.sorted_doors();
        loop {
            self.survey.set_starts(yard_entrances.clone());
            let entrances_before = yard_entrances.len();
            unusable.retain(|&door| {
                let is_usable = self.is_usable(door);
                let has_other_doors = self.door_ranges[self.door(door).house].len() > 1;
                if is_usable && has_other_doors && self.reachability(door) != Reachability::Open {
                    yard_entrances.extend(self.goal(door));
                }
                !is_usable
            });
            if yard_entrances.len() == entrances_before || unusable.is_empty() {
                return unusable;
            }
        }
    }
}
