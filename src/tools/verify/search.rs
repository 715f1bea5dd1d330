//! Finds a path by trying moves with the real body. Each node is a copy of the body that got there by ordinary steps,
//! so any path that is found has been walked. The search knows nothing of stairs or furniture.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DQuat, DVec3, Vec3Swizzles};

use super::stepper::{Failure, FailureKind, Stepper};
use crate::runtime::{Body, Location, Portal, World};
use crate::support::sorted::SortedSet;

/// The shortest move, in metres.
const MIN_PITCH: f64 = 0.1;
/// The difference in height at which two places count as being on different levels, in metres.
const LEVEL_HEIGHT: f64 = 0.5;
/// How far beyond the body's radius a goal may be and still count as reached, in metres.
const GOAL_TOLERANCE: f64 = 0.05;
/// How far the body may stray from a portal outdoors, in metres beyond its radius. No walls would end a search there.
const MAX_OUTDOOR_DISTANCE: f64 = 3.0;

/// The directions of a move, as x and z in the house's frame. The first four run along the walls.
const COMPASS: [[f64; 2]; 8] =
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];

/// A search outward from one position of the body, in moves of equal length.
pub struct Search<'a> {
    world: &'a World,
    stepper: &'a mut Stepper,
    /// The house's rotation, so that moves run along its walls.
    rotation: DQuat,
    /// The length of a move, in metres.
    pitch: f64,
    nodes: Vec<Node>,
    /// The places that have a node, as rounded numbers of moves and levels from the start.
    seen: SortedSet<[i64; 3]>,
}

#[derive(Clone, Copy)]
struct Node {
    body: Body,
    parent: Option<usize>,
}

impl<'a> Search<'a> {
    /// Starts a search at `body`. `pitch` is the length of a move, in body radii.
    pub fn new(world: &'a World, stepper: &'a mut Stepper, rotation: DQuat, body: Body, pitch: f64) -> Self {
        let pitch = (body.shape().radius() * pitch).max(MIN_PITCH);
        let nodes = vec![Node { body, parent: None }];
        Self { world, stepper, rotation, pitch, nodes, seen: SortedSet::from_iter([[0; 3]]) }
    }

    /// Walks the body to every place in its room that it can reach, and pushes in four directions from each. If a move
    /// is shorter than the body is wide, no gap that the body fits through lies between two pushes.
    pub fn cover_room(mut self) -> Result<(), Failure> {
        let room = self.nodes[0].body.location();
        let mut next = 0;
        while next < self.nodes.len() {
            for direction in 0..4 {
                self.try_move(next, self.offset(direction), |body| body.location() == room)?;
            }
            next += 1;
        }
        Ok(())
    }

    /// Walks to every place for which `is_allowed` holds. Returns the body at the first place that has the highest
    /// `merit`, and its path there.
    pub fn best_place(
        mut self,
        is_allowed: impl Fn(&Body) -> bool,
        merit: impl Fn(DVec3) -> f64,
    ) -> Result<(Body, Vec<DVec3>), Failure> {
        let mut next = 0;
        let mut best = 0;
        while next < self.nodes.len() {
            for direction in 0..COMPASS.len() {
                self.try_move(next, self.offset(direction), &is_allowed)?;
            }
            if merit(self.nodes[next].body.position()) > merit(self.nodes[best].body.position()) {
                best = next;
            }
            next += 1;
        }
        Ok((self.nodes[best].body, self.path(best)))
    }

    /// Walks through `portal` to `goal`. Returns the body at the goal, and its path there.
    pub fn cross(mut self, portal: Portal, goal: DVec3) -> Result<(Body, Vec<DVec3>), Failure> {
        let from = self.nodes[0].body.location();
        let is_across = |body: &Body| body.location().is_same_space(portal.to);
        let is_allowed = |body: &Body| {
            let strays = body.location().is_outdoors()
                && body.position().distance(portal.center) > MAX_OUTDOOR_DISTANCE + body.shape().radius();
            (is_across(body) || body.location().is_same_space(from)) && !strays
        };
        let sill_height = portal.corners.iter().map(|corner| corner.y).fold(f64::INFINITY, f64::min);
        let threshold = portal.center.with_y(sill_height);
        let to_go = |body: &Body, at: DVec3| {
            if is_across(body) { at.distance(goal) } else { at.distance(threshold) + threshold.distance(goal) }
        };

        // The heap holds the moves that are yet to be tried, the most promising first. Distances are never negative, so
        // their bits sort as they do.
        let mut moves = BinaryHeap::new();
        let mut added = Some(0);
        loop {
            if let Some(node) = added {
                let body = self.nodes[node].body;
                let left = goal - body.position();
                if is_across(&body)
                    && left.xz().length() < body.shape().radius() + GOAL_TOLERANCE
                    && left.y.abs() < LEVEL_HEIGHT
                {
                    return Ok((body, self.path(node)));
                }
                for direction in 0..COMPASS.len() {
                    let estimate = to_go(&body, body.position() + self.offset(direction));
                    moves.push(Reverse((estimate.to_bits(), node, direction)));
                }
            }
            let Some(Reverse((_, node, direction))) = moves.pop() else { break };
            added = self.try_move(node, self.offset(direction), is_allowed)?;
        }
        let remaining = |&node: &usize| to_go(&self.nodes[node].body, self.nodes[node].body.position()).to_bits();
        let nearest = (0..self.nodes.len()).min_by_key(remaining).unwrap_or(0);
        let gate = self.stepper.gate.filter(|gate| gate.portal.center == portal.center);
        let location: Location = self.nodes[nearest].body.location();
        Err(Failure { kind: FailureKind::Stuck { toward: portal.to, gate }, location, path: self.path(nearest) })
    }

    fn offset(&self, direction: usize) -> DVec3 {
        let [x, z] = COMPASS[direction];
        self.rotation * DVec3::new(x, 0.0, z) * self.pitch
    }

    /// Walks a copy of a node's body along `offset`. If it ends somewhere new that is allowed, this adds a node and
    /// returns its index.
    fn try_move(
        &mut self,
        node: usize,
        offset: DVec3,
        is_allowed: impl Fn(&Body) -> bool,
    ) -> Result<Option<usize>, Failure> {
        let mut body = self.nodes[node].body;
        if let Err(failure) = self.stepper.walk(self.world, &mut body, offset) {
            return Err(Failure { path: [self.path(node), failure.path].concat(), ..failure });
        }
        let moved = self.rotation.inverse() * (body.position() - self.nodes[0].body.position());
        let place =
            (moved / DVec3::new(self.pitch, LEVEL_HEIGHT, self.pitch)).round().to_array().map(|index| index as i64);
        if !is_allowed(&body) || !self.seen.insert(place) {
            return Ok(None);
        }
        self.nodes.push(Node { body, parent: Some(node) });
        Ok(Some(self.nodes.len() - 1))
    }

    /// The body's positions from the start to a node.
    fn path(&self, node: usize) -> Vec<DVec3> {
        let back = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<DVec3> = back.map(|node| self.nodes[node].body.position()).collect();
        path.reverse();
        path
    }
}
