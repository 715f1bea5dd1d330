//! What went wrong in one house, as faults.

use glam::DVec3;

use super::stepper::{Failure, FailureKind};
use crate::runtime::{Location, Portal, Shape, TooLarge, World};
use crate::support::fault::{Code, Fault, Place, count};
use crate::support::sorted::SortedSet;

pub struct Findings {
    house: String,
    pub faults: Vec<Fault>,
}

impl Findings {
    pub fn new(house: &str) -> Self {
        Self { house: house.into(), faults: Vec::new() }
    }

    /// Adds one fault for all the rooms that the body missed, if there are any.
    pub fn unreached(&mut self, world: &World, missed: &SortedSet<Location>) {
        if !missed.is_empty() {
            let rooms = missed.iter().filter_map(|&room| world.room(room));
            let first = rooms.clone().next().map_or("", |room| room.key());
            let message = format!(
                "the body did not reach {} of {:?}, the first being {first:?}",
                count(missed.len(), "room"),
                self.house
            );
            let places = rooms.map(|room| self.place(room.stand())).collect();
            self.faults.push(Fault {
                places,
                ..Fault::new(Code::Unreached, message, "mend the places where it stuck; the rooms lie behind them")
            });
        }
    }

    /// Adds the fault that none of the house's street doors, at `doors`, can be reached from open country.
    pub fn no_way_in(&mut self, doors: impl Iterator<Item = DVec3>, body: Shape) {
        let message =
            format!("no way leads from open country to {:?}, for a body {:.2} m wide", self.house, 2.0 * body.radius());
        let hint =
            "walls or steep ground close it in: a bake for this body measures the gap or the slope that it needs";
        let places = doors.map(|door| self.place(door)).collect();
        self.faults.push(Fault { places, ..Fault::new(Code::NoWayIn, message, hint) });
    }

    /// Adds one fault for all the `goals` that the navigation mesh does not lead to, if there are any.
    pub fn no_path(&mut self, goals: &[DVec3]) {
        if !goals.is_empty() {
            let message =
                format!("the navigation mesh of {:?} does not lead to {}", self.house, count(goals.len(), "place"));
            let hint = "the body only just fits on the way there: widen that opening, or bake for a smaller body";
            let places = goals.iter().map(|&goal| self.place(goal)).collect();
            self.faults.push(Fault { places, ..Fault::new(Code::NoPath, message, hint) });
        }
    }

    /// Adds the fault that the ground's navigation mesh does not lead from another house's door to this one's, at `door`.
    pub fn no_street_path(&mut self, from: &str, door: DVec3) {
        let message = format!("the ground's navigation mesh does not lead from {from:?} to {:?}", self.house);
        let hint = "steep ground or a narrow gap lies between them: join them with a street";
        self.faults.push(Fault { places: vec![self.place(door)], ..Fault::new(Code::NoPath, message, hint) });
    }

    fn place(&self, at: DVec3) -> Place {
        Place { house: self.house.clone(), at: at.into() }
    }

    /// Adds the fault for a failed walk. `trail` leads from the street to the start of the path that the failure holds.
    pub fn failure(&mut self, world: &World, Failure { kind, location, path }: Failure, trail: &[DVec3]) {
        let name = |location| {
            world
                .room(location)
                .map_or(format!("the street by {:?}", self.house), |room| format!("room {:?}", room.key()))
        };
        let here = name(location);
        let (code, message, hint) = match kind {
            FailureKind::Stuck { toward, gate: Some(gate) } => {
                let what = if gate.why == TooLarge::Wide { "wide" } else { "tall" };
                let Portal { width, height, .. } = gate.portal;
                let message = format!(
                    "the body is too {what} for the opening of {width:.2} x {height:.2} m from {here} to {}",
                    name(toward)
                );
                (Code::Stuck, message, "use a smaller body or a larger opening; a game can exempt the body from gates")
            }
            FailureKind::Stuck { toward, gate: None } => (
                Code::Stuck,
                format!("the body stuck in {here} on its way to {}", name(toward)),
                "check the `collision` of the members there, and the body's size",
            ),
            FailureKind::Leaked { into } => (
                Code::Leak,
                format!("the body went from {here} to {} through a wall", name(into)),
                "give the member there `collision` that covers it",
            ),
            FailureKind::Fell { metres } => (
                Code::Fall,
                format!("the body fell {metres:.1} m from {here}"),
                "give the floor and the rails there `collision`",
            ),
            FailureKind::Mislocated { claimed, actual } => (
                Code::WrongLocation,
                format!("the body was said to be in {}, but was in {}", name(claimed), name(actual)),
                "rooms overlap here: move the houses apart",
            ),
        };
        // The tour from each street door can meet the same failure, which is reported only once.
        if self.faults.iter().all(|known| known.message != message) {
            let places = path.last().map(|&at| self.place(at)).into_iter().collect();
            let path = simplify_path(trail.iter().chain(&path).copied());
            self.faults.push(Fault { places, path, ..Fault::new(code, message, hint) });
        }
    }
}

/// Drops the points of a path that lie on a nearly straight line between their neighbours.
fn simplify_path(points: impl Iterator<Item = DVec3>) -> Vec<[f64; 3]> {
    /// The least distance that a point must add to the path to be kept, in metres.
    const MIN_DETOUR: f64 = 0.1;
    let mut kept: Vec<DVec3> = Vec::new();
    for point in points {
        if let [.., a, b] = kept[..]
            && a.distance(b) + b.distance(point) - a.distance(point) < MIN_DETOUR
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept.into_iter().map(Into::into).collect()
}
