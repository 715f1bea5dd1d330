//! Finds the line of one path: round the houses, and round ground that is too steep.
//!
//! The search is A* over a visibility graph that is built as it goes. The corners of an obstacle become nodes only once
//! that obstacle has blocked a line, so a path that is straight costs one test.

use glam::{DVec2, IVec2};

use super::lots::Lot;
use super::relief::Relief;
use crate::support::geometry::{BucketGrid, Extent, split_segment};
use crate::support::outdoors::Outline;
use crate::support::sorted::SortedSet;

/// The most nodes that one search expands, and the most that it makes.
const MAX_EXPANSIONS: usize = 80;
const MAX_NODES: usize = 240;
/// How much farther than the body needs a path keeps from a corner, in metres. The second is for narrow alleys.
const CORNER_CLEARANCES: [f64; 2] = [0.7, 0.01];
/// The steepest ground that a path crosses, as rise over run.
const MAX_SLOPE: f64 = 0.9;
/// The spacing of the nodes that are tried round steep ground, in metres.
const DETOUR_SPACING: f64 = 3.0;
/// A line is tested in parts that are at most this many metres long.
const PART_LENGTH: f64 = 16.0;

struct Obstacle {
    id: usize,
    solid: Outline,
    /// The ground that the middle of a body cannot enter because of the solid.
    blocked: Outline,
}

/// What stands in the way of a straight line.
enum Blocker<'r> {
    Obstacle(&'r Obstacle),
    /// Ground that is too steep, at this point.
    Slope(DVec2),
}

struct Node {
    point: DVec2,
    cost: f64,
    previous: Option<usize>,
    is_closed: bool,
}

pub struct Router<'a> {
    obstacles: BucketGrid<Obstacle>,
    relief: &'a Relief,
    /// The least distance from the middle of the body to anything solid, in metres.
    margin: f64,
}

impl<'a> Router<'a> {
    pub fn new(lots: &[Lot], relief: &'a Relief, margin: f64) -> Self {
        let walls = lots.iter().flat_map(|lot| &lot.exterior.walls).map(|wall| (wall.clone(), wall.grown(margin)));
        let doors = lots.iter().flat_map(|lot| &lot.exterior.doors);
        let stoops = doors.filter_map(|door| Some((door.stoop.clone(), Outline::new(door.blocked.iter().copied())?)));
        let mut obstacles = BucketGrid::new(PART_LENGTH);
        for (id, (solid, blocked)) in walls.chain(stoops).enumerate() {
            obstacles.add(blocked.extent(), Obstacle { id, solid, blocked });
        }
        Self { obstacles, relief, margin }
    }

    pub fn is_clear(&self, line: [DVec2; 2]) -> bool {
        self.blocker(line).is_none()
    }

    fn blocker(&self, line: [DVec2; 2]) -> Option<Blocker<'_>> {
        split_segment(line, PART_LENGTH).find_map(|part| {
            let crossed =
                self.obstacles.find(Extent::around(part), &|obstacle| obstacle.blocked.crossing(part).is_some());
            let mut samples = split_segment(part, 1.0).map(|[_, end]| end).filter(|_| !self.relief.is_level());
            let is_steep = |point: &DVec2| self.relief.gradient(*point, 1.0).length() > MAX_SLOPE;
            crossed.map(Blocker::Obstacle).or_else(|| samples.find(is_steep).map(Blocker::Slope))
        })
    }

    /// The points of a short path from `start` to its goal, with both ends. `goal_from` gives the point to head for from
    /// any other, since a path to a street may end anywhere along it. `None` if the search finds no way.
    pub fn route(&self, start: DVec2, goal_from: &dyn Fn(DVec2) -> DVec2) -> Option<Vec<DVec2>> {
        let mut nodes = vec![Node { point: start, cost: 0.0, previous: None, is_closed: false }];
        let mut goals = vec![goal_from(start)];
        let mut known = KnownBlockers::default();
        for _ in 0..MAX_EXPANSIONS {
            let estimate = |&index: &usize| nodes[index].cost + nodes[index].point.distance(goals[index]);
            let open = (0..nodes.len()).filter(|&index| !nodes[index].is_closed && nodes[index].cost.is_finite());
            let current = open.min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            let from = nodes[current].point;
            let Some(blocker) = self.blocker([from, goals[current]]) else {
                let backward = std::iter::successors(Some(current), |&index| nodes[index].previous);
                let mut points: Vec<DVec2> = backward.map(|index| nodes[index].point).collect();
                points.reverse();
                points.push(goals[current]);
                return Some(points);
            };
            nodes[current].is_closed = true;
            self.add_nodes_round(blocker, &mut nodes, &mut known);
            // This is not a `for` loop, because the list of nodes grows on the way.
            let mut next = 1;
            while let Some(node) = nodes.get(next) {
                let cost = nodes[current].cost + from.distance(node.point);
                if cost < node.cost {
                    match self.blocker([from, node.point]) {
                        None => nodes[next] = Node { cost, previous: Some(current), ..nodes[next] },
                        // Nodes far along steep ground are added only as the search comes near them.
                        Some(Blocker::Slope(_)) => {}
                        Some(obstacle) => self.add_nodes_round(obstacle, &mut nodes, &mut known),
                    }
                }
                next += 1;
            }
            goals.extend(nodes[goals.len()..].iter().map(|node| goal_from(node.point)));
        }
        None
    }

    fn add_nodes_round(&self, blocker: Blocker, nodes: &mut Vec<Node>, known: &mut KnownBlockers) {
        let is_free = |point: &DVec2| {
            self.obstacles
                .find(Extent::around([*point]), &|obstacle| obstacle.blocked.distance(*point) == 0.0)
                .is_none()
        };
        let points: Vec<DVec2> = match blocker {
            _ if nodes.len() > MAX_NODES => return,
            Blocker::Obstacle(obstacle) if known.obstacles.insert(obstacle.id) => {
                let [wide, narrow] = CORNER_CLEARANCES.map(|clearance| obstacle.solid.grown(self.margin + clearance));
                let corners = wide.corners().iter().zip(narrow.corners());
                corners.filter_map(|(&wide, &narrow)| [wide, narrow].into_iter().find(is_free)).collect()
            }
            Blocker::Obstacle(_) => return,
            Blocker::Slope(point) => {
                let middle = (point / DETOUR_SPACING).round().as_ivec2();
                let around = (-1..=1).flat_map(|x| (-1..=1).map(move |z| middle + IVec2::new(x, z)));
                let fresh = around.filter(|sample| known.samples.insert(sample.to_array()));
                fresh.map(|sample| sample.as_dvec2() * DETOUR_SPACING).filter(is_free).collect()
            }
        };
        nodes.extend(points.into_iter().map(|point| Node {
            point,
            cost: f64::INFINITY,
            previous: None,
            is_closed: false,
        }));
    }
}

/// What one search has already made nodes for.
#[derive(Default)]
struct KnownBlockers {
    obstacles: SortedSet<usize>,
    samples: SortedSet<[i32; 2]>,
}
