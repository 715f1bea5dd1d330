//! The part of a path that lies between two houses, when the baked ground is loaded.

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;

use super::ground_search::{GroundPoint, Region, Regions};
use super::nearest::NavPoint;
use super::{Path, mesh};
use crate::runtime::World;

/// A way through a house from one street door to another, with the ground at each end.
struct Passage {
    path: Path,
    ends: [GroundPoint; 2],
    regions: [Region; 2],
}

impl World {
    /// The path over the ground between two points outdoors. It goes through houses only if there is no other way, as
    /// into a closed yard. `regions` carries what is known of the ground from one call to the next.
    pub(super) fn path_over_ground(&self, from: DVec3, to: DVec3, regions: &mut Regions) -> Option<Path> {
        let mut start = self.snap_to_ground(from)?;
        let goal = self.snap_to_ground(to)?;
        let mut path = Path::default();
        if !self.are_joined(start, goal) {
            let [start_region, goal_region] = [start, goal].map(|point| self.region_of(point, regions));
            let passages = self.passages(regions);
            for Passage { path: through, ends, .. } in chain_of_passages(&passages, start_region, goal_region)? {
                path.waypoints.extend(self.ground_path(start, ends[0])?);
                path.waypoints.extend(&through.waypoints);
                path.doors.extend(&through.doors);
                start = ends[1];
            }
        }
        path.waypoints.extend(self.ground_path(start, goal)?);
        Some(path)
    }

    /// Every way through a loaded house that joins two regions of the ground, and has no locked door.
    fn passages(&self, regions: &mut Regions) -> Vec<Passage> {
        let mut passages = Vec::new();
        for house in self.houses().filter(|&house| mesh::exits(house).count() > 1) {
            let on_ground = |exit: NavPoint| {
                let ground = self.snap_to_ground(house.pose().to_world(exit.point))?;
                Some((exit, ground, self.region_of(ground, regions)))
            };
            let exits: Vec<_> = mesh::exits(house).filter_map(on_ground).collect();
            for &(entry, before, from) in &exits {
                for &(exit, after, to) in exits.iter().filter(|(.., to)| *to != from) {
                    let through = mesh::path_on_mesh(house, entry, exit);
                    passages.extend(through.map(|path| Passage { path, ends: [before, after], regions: [from, to] }));
                }
            }
        }
        passages
    }
}

/// The fewest passages that lead from one region to another, in order.
fn chain_of_passages(passages: &[Passage], from: Region, to: Region) -> Option<Vec<&Passage>> {
    let mut reached_by = BTreeMap::<Region, Option<&Passage>>::from([(from, None)]);
    let mut pending = VecDeque::from([from]);
    while !reached_by.contains_key(&to) {
        let region = pending.pop_front()?;
        for passage in passages.iter().filter(|passage| passage.regions[0] == region) {
            reached_by.entry(passage.regions[1]).or_insert_with(|| {
                pending.push_back(passage.regions[1]);
                Some(passage)
            });
        }
    }
    let mut chain: Vec<_> = std::iter::successors(reached_by[&to], |passage| reached_by[&passage.regions[0]]).collect();
    chain.reverse();
    Some(chain)
}
