//! Groups outlines into terraces: buildings that share walls and run the same way.

use std::cmp::Reverse;

use glam::DVec2;

use super::outline::{Bearing, Outline};
use crate::support::geometry::BucketGrid;
use crate::support::sorted::SortedSet;

/// The widest gap, in metres, between two outlines that share a wall. A wall is also sampled at this step.
const MAX_WALL_GAP: f64 = 0.3;
/// The shortest wall, in metres, that counts as shared.
const MIN_SHARED_LENGTH: f64 = 1.5;
/// The most degrees by which a house of a terrace may be turned from the terrace's first house.
const MAX_BEND: f64 = 1.5;

/// A wall that an outline shares with a neighbour.
pub struct SharedWall {
    /// The index of the neighbour's outline.
    pub neighbour: usize,
    /// The unit vector along the wall.
    pub direction: DVec2,
}

/// Finds the walls that one outline shares with others. `nearby` holds the index of each outline at its extent.
pub fn shared_walls(index: usize, outlines: &[&Outline], nearby: &BucketGrid<usize>) -> Vec<SharedWall> {
    let outline = outlines[index];
    let mut walls = Vec::new();
    for &neighbour in nearby.within(outline.extent.grown(MAX_WALL_GAP)).filter(|&&other| other != index) {
        walls.extend(
            walls_against(outline, outlines[neighbour])
                .into_iter()
                .map(|direction| SharedWall { neighbour, direction }),
        );
    }
    walls
}

/// The direction of each wall of an outline that a neighbour stands against.
pub fn walls_against(outline: &Outline, neighbour: &Outline) -> Vec<DVec2> {
    let mut walls = Vec::new();
    for [from, to] in outline.edges().filter(|[from, to]| from.distance(*to) >= MIN_SHARED_LENGTH) {
        let direction = (to - from).normalize();
        let steps = (from.distance(to) / MAX_WALL_GAP) as u32;
        let samples = (1..steps).map(|step| from + direction * MAX_WALL_GAP * f64::from(step));
        // The wall is shared where the neighbour lies on exactly one side of it.
        let is_shared = |sample: &DVec2| {
            let has_neighbour = |offset: f64| neighbour.contains(sample + direction.perp() * offset);
            has_neighbour(MAX_WALL_GAP) != has_neighbour(-MAX_WALL_GAP)
        };
        let shared_length = MAX_WALL_GAP * samples.filter(is_shared).count() as f64;
        if shared_length + MAX_WALL_GAP >= MIN_SHARED_LENGTH {
            walls.push(direction);
        }
    }
    walls
}

/// Divides the outlines into terraces, as lists of their indices. A house that stands free is a terrace of one.
///
/// Each terrace starts with its largest outline, and goes on from neighbour to neighbour. The terrace with the largest
/// outline of all comes first.
pub fn group(outlines: &[&Outline], shared_walls: &[Vec<SharedWall>], bearings: &[Bearing]) -> Vec<Vec<usize>> {
    let mut by_area: Vec<usize> = (0..outlines.len()).collect();
    by_area.sort_by_cached_key(|&index| Reverse(outlines[index].area.max(0.0).to_bits()));
    let mut grouped = SortedSet::new();
    let mut terraces = Vec::new();
    for first in by_area {
        if !grouped.insert(first) {
            continue;
        }
        // The terrace is also the queue of a breadth-first search.
        let mut terrace = vec![first];
        let mut next = 0;
        while let Some(&index) = terrace.get(next) {
            for &SharedWall { neighbour, .. } in &shared_walls[index] {
                if bearings[neighbour].is_within(bearings[first], MAX_BEND) && grouped.insert(neighbour) {
                    terrace.push(neighbour);
                }
            }
            next += 1;
        }
        terraces.push(terrace);
    }
    terraces
}
