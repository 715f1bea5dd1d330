//! Finds the houses that stand near each house, and the walls that they leave with no view.

use glam::Vec2;

use super::footprints::Footprints;
use super::{BLIND_WITHIN, HouseBlock, NEIGHBOUR_DISTANCE};
use crate::input::kit::Kit;
use crate::input::plan::Plan;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::{Extent, Polygon};
use crate::support::grid::Edge;
use crate::support::sorted::SortedSet;
use crate::support::tolerance::{ON_PLANE, PROBE, TOUCHING};

/// The blocks of the houses near this one, in its frame. A house that overlaps it is an error, and is left out so that
/// it causes no further errors.
pub fn find_neighbours(
    house: usize,
    plans: &[Plan],
    footprints: &Footprints,
    kit: &Kit,
    faults: &mut Vec<Fault>,
) -> Vec<HouseBlock> {
    let plan = &plans[house];
    let footprint = footprints.get(house);
    let overlaps = |other: &HouseBlock| {
        let shrunk: Vec<_> = other.outline.sides().iter().map(|side| side.plus(-TOUCHING as f32 - ON_PLANE)).collect();
        footprint.blocks.iter().any(|block| !block.outline.within(&shrunk).is_empty())
    };
    let mut neighbours = Vec::new();
    for other in footprints.near(footprint.bounds, NEIGHBOUR_DISTANCE).into_iter().filter(|&other| other != house) {
        let blocks = footprints.get(other).blocks_in_frame_of(footprint);
        if !blocks.iter().any(overlaps) {
            neighbours.extend(blocks);
        } else if other < house {
            let message =
                format!("{:?} overlaps {:?} ({})", plan.name, plans[other].name, plans[other].position_source);
            let hint = format!(
                "move one of them: `position` is the north-west corner of square [0, 0], and a square is {} m",
                kit.size.square
            );
            faults.push(Fault::new(Code::HousesOverlap, message, hint).at(&plan.position_source));
            // One fault for each house is enough. A fault for each pair would make half a million from a thousand
            // houses on one spot.
            break;
        }
    }
    neighbours
}

/// The outer walls of a plan that have one of the `neighbours` within [`BLIND_WITHIN`] in front of them.
pub fn blind_edges(plan: &Plan, neighbours: &[HouseBlock], square: f32) -> SortedSet<Edge> {
    let extent =
        |outline: &Polygon| Extent::around(outline.0.iter().map(|corner| corner.as_dvec2())).grown(PROBE.into());
    let regions: Vec<_> = neighbours.iter().map(|block| (extent(&block.outline), block.outline.sides())).collect();
    let is_blind = |edge: &Edge| {
        // The strip in front of the wall is narrower than the wall, so that the next house in a terrace does not touch
        // it.
        let half: Vec2 = edge.side.next().direction() * (square / 2.0 - PROBE);
        let middle = edge.middle() * square;
        let depth = edge.side.direction() * (BLIND_WITHIN + 10.0 * ON_PLANE);
        let strip = Polygon::rectangle(middle - half, middle + half + depth);
        let strip_extent = extent(&strip);
        regions.iter().any(|(extent, region)| extent.overlaps(strip_extent) && !strip.within(region).is_empty())
    };
    (0..plan.massing.levels()).flat_map(|storey| plan.massing.outline_edges(storey)).filter(is_blind).collect()
}
