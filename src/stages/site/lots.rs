//! Free lots for the houses that have no position: rows with their south fronts on a street.

use glam::{DVec2, DVec3};

use super::ground::{Footprint, Ground};
use crate::input::kit::Dimensions;
use crate::input::plan::Plan;
use crate::support::geometry::Extent;

/// Metres between two houses of a row, and between a house and any that was placed by hand.
const GAP: f64 = 4.0;
/// Metres between two rows.
const STREET: f64 = 10.0;
/// Metres. Longer for many houses, so that they make a square town.
const SHORTEST_ROW: f64 = 120.0;

pub fn assign(plans: &[Plan], size: Dimensions, ground: &mut Ground) {
    let unplaced = plans.iter().enumerate().filter(|(_, plan)| plan.position.is_none());
    let houses: Vec<_> =
        unplaced.map(|(house, plan)| (house, Footprint::new(plan, DVec3::ZERO, size).bounds)).collect();
    let depth = houses.iter().map(|(_, bounds)| bounds.size().y).fold(0.0, f64::max).ceil();
    let frontage: f64 = houses.iter().map(|(_, bounds)| bounds.size().x + GAP).sum();
    let row_length = (frontage * (depth + STREET)).sqrt().max(SHORTEST_ROW);

    // The south-west corner of the next lot.
    let mut next = DVec2::new(GAP, GAP + depth);
    for (house, Extent { min, max }) in houses {
        loop {
            if next.x > row_length {
                next = DVec2::new(GAP, next.y + depth + STREET);
            }
            let shift = next - DVec2::new(min.x, max.y);
            // The street in front must be free as well.
            let taken =
                ground.near(Extent { min: min + shift, max: max + shift + DVec2::Y * (STREET - 2.0 * GAP) }, GAP - 0.5);
            match taken.iter().map(|&other| ground.footprint(other).bounds.max.x).reduce(f64::max) {
                Some(east) => next.x = (east + GAP).ceil(),
                None => {
                    break ground.add(house, Footprint::new(&plans[house], DVec3::new(shift.x, 0.0, shift.y), size));
                }
            }
        }
    }
}
