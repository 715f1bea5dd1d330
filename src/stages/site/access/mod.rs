//! The way from open country to each street door: its steps, and the proof that a body can get there.
//!
//! Neighbours share a street, so this sees them all. Every door first takes the cheapest steps that fit. Only those that
//! cannot be reached then try other steps, ask their neighbours' steps to make way, and last try other walls.

mod barriers;
mod claims;
mod envelope;
mod flights;
mod footway;
mod streets;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

pub use envelope::{DOORSTEP_SLOPE, Envelope, LONGEST_DOORSTEP_RAMP};
pub use flights::Flight;

use super::Site;
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::support::fault::Fault;
use crate::support::grid::Edge;
use streets::Streets;

/// How often doors may move before the town is judged as it stands.
const MOST_ROUNDS: usize = 8;
/// The rise for each metre of the steepest ground that a way may cross: 44.4 degrees. The runtime's body climbs 48, but
/// most engines' characters stop at 45.
const STEEPEST_GROUND: f32 = 0.98;

/// What lies between one street door and the ground.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Approach {
    /// `None` for a door that its doorstep serves.
    pub flight: Option<Flight>,
    /// Where a body stands in the street, in the house's frame.
    pub exit: Vec2,
}

/// What the streets ask of one house.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Frontage {
    pub approaches: BTreeMap<Edge, Approach>,
    /// The walls of the ground floor where a solid decoration could block a way.
    pub crowded: BTreeSet<Edge>,
}

/// The outcome for one house.
pub struct Access<T> {
    pub frontage: Frontage,
    /// What [`DoorChoice::try_door`] gave for the wall that its door moved to.
    pub moved: Option<T>,
    /// Errors, if a body cannot get in.
    pub faults: Vec<Fault>,
}

/// Where the doors that housegen chose may move. Each house is an index into those that were given.
pub trait DoorChoice {
    type House;

    /// The best first. There are none for a house whose plan gives its doors.
    fn walls(&self, house: usize) -> Vec<Edge>;

    /// The house with its one door in that wall, unless its inside does not allow that.
    fn try_door(&self, house: usize, wall: Edge) -> Option<Self::House>;
}

/// Each site comes with its street doors. The outcomes are in the same order.
pub fn find_access<C: DoorChoice>(
    houses: &[(&Site, &[Edge])],
    kit: &Kit,
    body: Shape,
    choice: &C,
) -> Vec<Access<C::House>> {
    let sites: Vec<&Site> = houses.iter().map(|&(site, _)| site).collect();
    let mut doors: Vec<Vec<Edge>> = houses.iter().map(|(_, doors)| doors.to_vec()).collect();
    let mut moved = BTreeMap::new();
    let mut streets = Streets::new(&sites, &doors, kit, body);
    for _ in 0..MOST_ROUNDS {
        let moves = streets.move_doors(choice);
        let Some(moves) = moves else { break };
        let is_settled = moves.is_empty();
        for (house, wall, outcome) in moves {
            doors[house] = vec![wall];
            moved.insert(house, outcome);
        }
        // From the start, so that the steps depend only on where the doors are: a plan that pins them gets the same.
        streets = Streets::new(&sites, &doors, kit, body);
        if is_settled {
            break;
        }
    }
    let mut faults = barriers::faults(&mut streets);
    let access = |(house, frontage)| Access {
        frontage,
        moved: moved.remove(&house),
        faults: faults.remove(&house).unwrap_or_default(),
    };
    streets.frontages().into_iter().enumerate().map(access).collect()
}
