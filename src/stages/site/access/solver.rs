//! Chooses the steps of every street door, and changes steps and doors until a body can use them all.
//!
//! Each door first takes the cheapest steps that fit. A door that cannot be used then tries, in order: its other steps;
//! other steps for its neighbours; its house's other walls; and other walls for its neighbours' doors.

use glam::DVec2;

use super::claims::Claim;
use super::door_index::DoorIndex;
use super::stoop::Stoop;
use super::streets::{Reachability, Streets};
use crate::support::geometry::Extent;
use crate::support::grid::Edge;
use crate::support::parallel;
use crate::support::sorted::{SortedSet, StableSort};

/// The steps of a house can block a door or a yard only if the house is within this many metres of it.
const BLOCKING_DISTANCE: f64 = 12.0;
/// The most neighbouring doors that are changed in turn to make way for one door. The nearest are tried first.
const MAX_BLOCKERS: usize = 12;

/// Says where the street doors that housegen chose may move to. Each `house` is an index into the houses that were
/// given to [`find_access`](super::find_access).
pub trait DoorChoice {
    /// What the caller keeps of a house whose door has moved, such as its new layout.
    type House;

    /// The walls that the house's `door` may move to, with the best first. There are none if its plan gives that door.
    fn walls(&self, house: usize, door: Edge) -> Vec<Edge>;
    /// Lays the house out with its street doors in these walls. Returns `None` if its rooms do not allow that.
    fn try_doors(&self, house: usize, walls: &[Edge]) -> Option<Self::House>;
}

/// A house that has had a street door moved to another wall.
pub struct DoorMove<T> {
    pub house: usize,
    /// The walls that all its street doors are now in.
    pub walls: Vec<Edge>,
    /// The value that [`DoorChoice::try_doors`] gave for those walls.
    pub revised: T,
}

/// The state of a door before a change that may have to be undone.
struct SavedDoor {
    door: DoorIndex,
    wall: Edge,
    stoop: Option<Stoop>,
    is_protected: bool,
}

pub struct AccessSolver<'s> {
    streets: Streets<'s>,
    /// For each door, whether it was usable when it was last checked. No change to another door may cut such a door
    /// off.
    is_protected: Vec<bool>,
}

impl<'s> AccessSolver<'s> {
    /// Gives every door a stoop, and makes as many doors usable as it can without moving any.
    pub fn choose_steps(streets: Streets<'s>) -> Self {
        let mut solver = Self { is_protected: vec![false; streets.door_count()], streets };
        solver.add_cheapest_stoops();
        solver.streets.prepare_survey();
        for door in solver.check_all() {
            // Repairing an earlier door may have opened the way to this one.
            if !solver.check(door) {
                solver.repair(door, Self::try_stoops);
            }
        }
        solver
    }

    /// Moves each unusable door to another wall or, if that fails, moves a neighbour's door out of its way. Returns
    /// `None` if every door is usable already.
    pub fn move_doors<C: DoorChoice>(&mut self, choice: &C) -> Option<Vec<DoorMove<C::House>>> {
        let unusable = self.check_all();
        if unusable.is_empty() {
            return None;
        }
        let mut moves = Vec::new();
        for door in unusable {
            if self.check(door) {
                continue;
            }
            let saved = self.save(door);
            let walls = self.other_walls(door, choice);
            // The neighbours' steps are changed only if no wall works without that.
            let moved = self
                .try_walls(door, &walls, choice, Self::try_stoops)
                .or_else(|| self.try_walls(door, &walls, choice, |solver, door| solver.repair(door, Self::try_stoops)));
            if let Some(moved) = moved {
                moves.push(moved);
                continue;
            }
            self.restore(saved);
            self.repair(door, |solver, blocker| {
                let walls = solver.other_walls(blocker, choice);
                let Some(moved) = solver.try_walls(blocker, &walls, choice, Self::try_stoops) else { return false };
                moves.push(moved);
                true
            });
        }
        Some(moves)
    }

    pub fn into_streets(self) -> Streets<'s> {
        self.streets
    }

    /// Gives each level door a doorstep, and each raised door the cheapest flight that still fits. The doors with the
    /// fewest possible flights choose first.
    fn add_cheapest_stoops(&mut self) {
        let streets = &mut self.streets;
        let (level, raised): (Vec<_>, Vec<_>) =
            streets.sorted_doors().into_iter().partition(|&door| streets.landing(door).is_level());
        for door in level {
            streets.add_stoop(door, None);
        }
        let mut choices: Vec<_> =
            parallel::map(raised, |door| (door, streets.landing(door).flights(door, streets.claims())));
        choices.stable_sort_by_key(|(_, flights)| flights.len());
        for (door, flights) in choices {
            let site = streets.site_of(door);
            if let Some(flight) = flights
                .into_iter()
                .find(|flight| flight.is_allowed(site, door, streets.envelope.body, streets.claims()))
            {
                streets.add_stoop(door, Some(flight));
            }
        }
    }

    /// Returns whether a door is usable now, and protects it if it is.
    fn check(&mut self, door: DoorIndex) -> bool {
        self.is_protected[door.0] = self.streets.is_usable(door);
        self.is_protected[door.0]
    }

    /// Returns the doors that are not usable now, and protects all the others.
    fn check_all(&mut self) -> Vec<DoorIndex> {
        let unusable = self.streets.find_unusable_doors();
        self.is_protected.fill(true);
        for door in &unusable {
            self.is_protected[door.0] = false;
        }
        unusable
    }

    fn save(&self, door: DoorIndex) -> SavedDoor {
        let state = self.streets.door(door);
        SavedDoor { door, wall: state.wall, stoop: state.stoop.clone(), is_protected: self.is_protected[door.0] }
    }

    fn restore(&mut self, SavedDoor { door, wall, stoop, is_protected }: SavedDoor) {
        self.streets.set_wall(door, wall);
        if let Some(stoop) = stoop {
            self.streets.add_stoop(door, stoop.flight);
        }
        self.is_protected[door.0] = is_protected;
    }

    /// Gives a door the first stoop that makes it usable and cuts off no protected door. If there is no such stoop, it
    /// leaves the door with none and returns `false`.
    fn try_stoops(&mut self, door: DoorIndex) -> bool {
        self.streets.remove_stoop(door);
        self.is_protected[door.0] = false;
        let landing = self.streets.landing(door);
        let claims = self.streets.claims();
        let is_under_steps = |claim| matches!(claim, Claim::Steps(other) if other != door);
        let mut candidates = Vec::new();
        if landing.is_level() && !claims.on(self.streets.site_of(door), &landing.outline()).any(is_under_steps) {
            // A doorstep is enough, with no flight.
            candidates.push(None);
        }
        candidates.extend(landing.flights(door, claims).into_iter().map(Some));
        for flight in candidates {
            self.streets.add_stoop(door, flight);
            if self.streets.is_usable(door) && !self.cuts_off_protected_door(door) {
                self.is_protected[door.0] = true;
                return true;
            }
            self.streets.remove_stoop(door);
        }
        false
    }

    /// Whether the stoop that a door has just been given leaves a protected door unusable.
    fn cuts_off_protected_door(&mut self, door: DoorIndex) -> bool {
        let body_width = f64::from(2.0 * self.streets.envelope.margin());
        let obstacles = self.streets.door(door).stoop.iter().flat_map(|stoop| &stoop.obstacles);
        let changed = Vec::from_iter(obstacles.map(|outline| outline.extent().grown(body_width)));
        let mut affected = SortedSet::new();
        for extent in changed {
            affected.extend(self.doors_near(extent));
            for yard in self.streets.closed_yards(extent) {
                affected.extend(self.doors_near(yard));
            }
        }
        affected.into_iter().any(|other| self.is_protected[other.0] && !self.streets.is_usable(other))
    }

    fn doors_near(&self, extent: Extent) -> Vec<DoorIndex> {
        let houses = self.streets.houses_within(extent.grown(BLOCKING_DISTANCE));
        houses.flat_map(|house| self.streets.doors_of(house)).collect()
    }

    /// The middle of a door's wall, in the world.
    fn position(&self, door: DoorIndex) -> DVec2 {
        let in_house = self.streets.door(door).wall.middle() * self.streets.envelope.size.square;
        self.streets.site_of(door).to_world(in_house)
    }

    /// The other doors whose stoops may be what blocks this door, with the nearest first.
    fn blockers(&mut self, door: DoorIndex) -> Vec<DoorIndex> {
        let position = self.position(door);
        let extent = match self.streets.reachability(door) {
            Reachability::Enclosed(yard) => yard,
            _ => Extent::around([position]),
        };
        let is_obstacle =
            |other| self.streets.door(other).stoop.as_ref().is_some_and(|stoop| !stoop.obstacles.is_empty());
        let mut blockers = self.doors_near(extent);
        blockers.retain(|&other| other != door && is_obstacle(other));
        // Distances are never negative, so their bits sort in the same order as their values.
        blockers.stable_sort_by_key(|&other| self.position(other).distance(position).to_bits());
        blockers.truncate(MAX_BLOCKERS);
        blockers
    }

    /// Tries to make an unusable door usable without moving it. It first tries the door's other stoops. It then tries
    /// them again with each blocker's stoop removed in turn, after which `repair_blocker` must make that blocker usable
    /// again. If nothing works, it undoes its changes and returns `false`.
    fn repair(&mut self, door: DoorIndex, mut repair_blocker: impl FnMut(&mut Self, DoorIndex) -> bool) -> bool {
        let blockers = self.blockers(door);
        let saved = SavedDoor { is_protected: false, ..self.save(door) };
        if self.try_stoops(door) {
            return true;
        }
        for blocker in blockers {
            let saved_blocker = self.save(blocker);
            self.streets.remove_stoop(blocker);
            self.is_protected[blocker.0] = false;
            if self.try_stoops(door) && repair_blocker(self, blocker) {
                return true;
            }
            self.streets.remove_stoop(door);
            self.restore(saved_blocker);
        }
        self.restore(saved);
        false
    }

    fn door_walls(&self, house: usize) -> Vec<Edge> {
        self.streets.doors_of(house).map(|door| self.streets.door(door).wall).collect()
    }

    /// The walls that a door could move to. Those that need no steps come first.
    fn other_walls(&self, door: DoorIndex, choice: &impl DoorChoice) -> Vec<Edge> {
        let current = self.streets.door(door);
        let taken = self.door_walls(current.house);
        let mut walls = choice.walls(current.house, current.wall);
        walls.retain(|wall| !taken.contains(wall));
        walls.sort_by_cached_key(|&wall| !self.streets.landing_at(door, wall).is_level());
        walls
    }

    /// Moves a door to the first of the `walls` where `make_usable` succeeds and the house's rooms allow a door. If
    /// there is none, the door is left in the last wall that was tried, and the caller must restore it.
    fn try_walls<C: DoorChoice>(
        &mut self,
        door: DoorIndex,
        walls: &[Edge],
        choice: &C,
        make_usable: fn(&mut Self, DoorIndex) -> bool,
    ) -> Option<DoorMove<C::House>> {
        let house = self.streets.door(door).house;
        for &wall in walls {
            self.streets.set_wall(door, wall);
            let walls = self.door_walls(house);
            if make_usable(self, door)
                && let Some(revised) = choice.try_doors(house, &walls)
            {
                return Some(DoorMove { house, walls, revised });
            }
        }
        None
    }
}
