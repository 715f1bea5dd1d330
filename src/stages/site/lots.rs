//! Finds free lots for the houses that have no position. The lots are in rows, and each has its south side on a street.

use glam::{DVec2, DVec3};

use super::footprints::{Footprint, Footprints};
use crate::input::kit::Dimensions;
use crate::input::plan::{Plan, Street};
use crate::support::geometry::{BucketGrid, Extent, split_segment};

/// The gap between two houses of a row, or between one of them and a house that has a position, in metres.
const GAP: f64 = 4.0;
/// A house that is nearer to a lot than this, in metres, occupies it. It is less than [`GAP`], so that the last house
/// of the row does not occupy the lot that follows it.
const OCCUPIED_WITHIN: f64 = GAP - 0.5;
/// The gap between two rows, in metres.
const STREET_WIDTH: f64 = 10.0;
/// The least length of a row, in metres. Rows are longer when there are many houses, so that the town is about square.
const MIN_ROW_LENGTH: f64 = 120.0;

/// The extents of the squares, and of short parts of the streets.
fn paved_ground(streets: &[Street]) -> BucketGrid<()> {
    let mut paved = BucketGrid::default();
    for street in streets {
        if street.is_area {
            paved.add(Extent::around(street.points.iter().copied()), ());
        }
        for part in street.segments().flat_map(|segment| split_segment(segment, 2.0 * GAP)) {
            paved.add(Extent::around(part).grown(street.width / 2.0), ());
        }
    }
    paved
}

/// Adds a footprint on a free lot for each plan that has no position. No lot lies on one of the plans' `streets`.
pub fn assign(plans: &[Plan], streets: &[Street], size: Dimensions, footprints: &mut Footprints) {
    let unplaced = plans.iter().enumerate().filter(|(_, plan)| plan.position.is_none());
    let houses: Vec<_> =
        unplaced.map(|(house, plan)| (house, Footprint::new(plan, DVec3::ZERO, size).bounds)).collect();
    let row_depth = houses.iter().map(|(_, bounds)| bounds.size().y).fold(0.0, f64::max).ceil();
    let total_width: f64 = houses.iter().map(|(_, bounds)| bounds.size().x + GAP).sum();
    let row_length = (total_width * (row_depth + STREET_WIDTH)).sqrt().max(MIN_ROW_LENGTH);

    let paved = paved_ground(if houses.is_empty() { &[] } else { streets });

    // The south-west corner of the next lot to try.
    let mut next = DVec2::new(GAP, GAP + row_depth);
    for (house, Extent { min, max }) in houses {
        let position = loop {
            if next.x > row_length {
                next = DVec2::new(GAP, next.y + row_depth + STREET_WIDTH);
            }
            let position = next - DVec2::new(min.x, max.y);
            // The street in front of the lot must be free as well.
            let lot = Extent { min: min + position, max: max + position + DVec2::Y * (STREET_WIDTH - 2.0 * GAP) };
            let occupants = footprints.near(lot, OCCUPIED_WITHIN);
            match occupants.iter().map(|&other| footprints.get(other).bounds.max.x).reduce(f64::max) {
                Some(east_edge) => next.x = (east_edge + GAP).ceil(),
                None if paved.within(Extent { max: max + position, ..lot }).next().is_some() => next.x += GAP,
                None => break position,
            }
        };
        footprints.add(house, Footprint::new(&plans[house], DVec3::new(position.x, 0.0, position.y), size));
    }
}
