//! Gives each street door its steps, and proves that a body can walk to it from open country.
//!
//! Neighbours share a street, so this works on the whole town at once:
//!
//! | module | job |
//! |---|---|
//! | `envelope`, `flights`, `stoop` | measure the ground that a house, a flight of steps and a doorstep take |
//! | `claims` | records who has taken which ground, so that no two flights overlap |
//! | `streets` | holds all of those for the town, and says which doors can be reached |
//! | `solver` | chooses the steps, and changes steps and doors until every door can be reached |
//! | `faults`, `frontage` | turn the result into errors, and into what each house's assembly needs |
//! | `exterior` | gives the ground what it needs of each house |

mod claims;
mod door_index;
mod envelope;
mod exterior;
mod faults;
mod flights;
mod frontage;
mod solver;
mod stoop;
mod streets;

pub use envelope::{
    DOORSTEP_SLOPE, Envelope, FOOTING_RELIEF, MAX_DOORSTEP_RAMP, MAX_GROUND_SLOPE, PIER_HALF_WIDTH, pier_inset,
};
pub use exterior::{DoorExit, Exterior};
pub use flights::Flight;
pub use frontage::{Frontage, LANE_SHORTFALL};
pub use solver::DoorChoice;

use super::Site;
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::support::fault::Fault;
use crate::support::grid::Edge;
use crate::support::sorted::SortedMap;
use solver::{AccessSolver, DoorMove};
use streets::Streets;

/// The most rounds of moving doors. After the last, any door that still cannot be reached is an error.
const MAX_ROUNDS: usize = 8;

/// What [`find_access`] found for one house.
pub struct Access<T> {
    pub frontage: Frontage,
    /// If a door of the house moved to another wall, the value that [`DoorChoice::try_doors`] gave.
    pub moved: Option<T>,
    /// The errors for the house's doors that a body cannot reach.
    pub faults: Vec<Fault>,
}

/// Finds the way to every street door. `houses` holds each site with the walls that its street doors are in, and the
/// results are in the same order.
pub fn find_access<C: DoorChoice>(
    houses: &[(&Site, &[Edge])],
    kit: &Kit,
    body: Shape,
    choice: &C,
) -> Vec<Access<C::House>> {
    let sites: Vec<&Site> = houses.iter().map(|&(site, _)| site).collect();
    let mut door_walls: Vec<Vec<Edge>> = houses.iter().map(|(_, walls)| walls.to_vec()).collect();
    let mut moved = SortedMap::new();
    let mut solver = AccessSolver::choose_steps(Streets::new(&sites, &door_walls, kit, body));
    for _ in 0..MAX_ROUNDS {
        let Some(moves) = solver.move_doors(choice) else { break };
        let is_stuck = moves.is_empty();
        for DoorMove { house, walls, revised } in moves {
            door_walls[house] = walls;
            moved.insert(house, revised);
        }
        // The steps are chosen again from the start, so that they depend only on where the doors are. A plan that pins
        // its doors to these walls then gets the same steps.
        solver = AccessSolver::choose_steps(Streets::new(&sites, &door_walls, kit, body));
        if is_stuck {
            break;
        }
    }
    let mut streets = solver.into_streets();
    let mut faults = faults::by_house(&mut streets);
    let access = |(house, frontage)| Access {
        frontage,
        moved: moved.remove(&house),
        faults: faults.remove(&house).unwrap_or_default(),
    };
    frontage::of_houses(&mut streets).into_iter().enumerate().map(access).collect()
}
