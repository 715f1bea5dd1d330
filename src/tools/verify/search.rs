//! Finds its way by trying: each node is a copy of the body that got there by ordinary steps, so a path that is
//! found has been walked. It knows nothing of stairs or of what stands in a room.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{DQuat, DVec3, Vec3Swizzles};

use super::stride::{Failure, Legs, Mishap};
use crate::runtime::{Body, Location, Portal, World};

// All in metres.
const FINEST_PITCH: f64 = 0.1;
/// Places this far apart in height are on different levels.
const LEVEL: f64 = 0.5;
/// A goal is met from this far, beyond the body's radius.
const NEAR: f64 = 0.05;
/// Outdoors there are no walls to end a search.
const FARTHEST_OUTDOORS: f64 = 3.0;

const COMPASS: [[f64; 2]; 8] =
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];

pub struct Search<'a> {
    world: &'a World,
    legs: &'a mut Legs,
    /// The house's, so that moves run along its walls.
    rotation: DQuat,
    pitch: f64,
    nodes: Vec<Node>,
    seen: BTreeSet<[i64; 3]>,
}

#[derive(Clone, Copy)]
struct Node {
    body: Body,
    parent: Option<usize>,
}

impl<'a> Search<'a> {
    /// `pitch` is the length of a move, in the body's radii.
    pub fn new(world: &'a World, legs: &'a mut Legs, rotation: DQuat, body: Body, pitch: f64) -> Self {
        let (pitch, nodes) = ((body.shape().radius() * pitch).max(FINEST_PITCH), vec![Node { body, parent: None }]);
        Self { world, legs, rotation, pitch, nodes, seen: BTreeSet::from([[0; 3]]) }
    }

    /// Walks to every place in the room that it can reach, and from each pushes in four directions. With a pitch
    /// under 2, no gap that the body fits through lies between two pushes.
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

    /// Walks to every place that `is_allowed`, and gives the body at the first with the highest `merit`, and its path.
    pub fn best_place(
        mut self,
        is_allowed: impl Fn(&Body) -> bool,
        merit: impl Fn(DVec3) -> f64,
    ) -> Result<(Body, Vec<DVec3>), Failure> {
        let (mut next, mut best) = (0, 0);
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

    /// Walks through `portal` to `goal`. Gives the body there, and its path.
    pub fn cross(mut self, portal: Portal, goal: DVec3) -> Result<(Body, Vec<DVec3>), Failure> {
        let from = self.nodes[0].body.location();
        let is_across = |body: &Body| body.location().is_same_space(portal.to);
        let is_allowed = |body: &Body| {
            let strays = body.location().is_outdoors()
                && body.position().distance(portal.center) > FARTHEST_OUTDOORS + body.shape().radius();
            (is_across(body) || body.location().is_same_space(from)) && !strays
        };
        let threshold =
            portal.center.with_y(portal.corners.iter().map(|corner| corner.y).fold(f64::INFINITY, f64::min));
        let to_go = |body: &Body, at: DVec3| {
            if is_across(body) { at.distance(goal) } else { at.distance(threshold) + threshold.distance(goal) }
        };

        // Moves that are yet to be tried, the most promising first. Distances are never negative, so their bits sort.
        let mut moves = BinaryHeap::new();
        let mut added = Some(0);
        loop {
            if let Some(node) = added {
                let body = self.nodes[node].body;
                let left = goal - body.position();
                if is_across(&body) && left.xz().length() < body.shape().radius() + NEAR && left.y.abs() < LEVEL {
                    return Ok((body, self.path(node)));
                }
                for direction in 0..COMPASS.len() {
                    moves.push(Reverse((
                        to_go(&body, body.position() + self.offset(direction)).to_bits(),
                        node,
                        direction,
                    )));
                }
            }
            let Some(Reverse((_, node, direction))) = moves.pop() else { break };
            added = self.try_move(node, self.offset(direction), is_allowed)?;
        }
        let remaining = |&node: &usize| to_go(&self.nodes[node].body, self.nodes[node].body.position()).to_bits();
        let nearest = (0..self.nodes.len()).min_by_key(remaining).unwrap_or(0);
        let gate = self.legs.gate.filter(|gate| gate.portal.center == portal.center);
        let location: Location = self.nodes[nearest].body.location();
        Err(Failure { mishap: Mishap::Stuck { toward: portal.to, gate }, location, path: self.path(nearest) })
    }

    fn offset(&self, direction: usize) -> DVec3 {
        let [x, z] = COMPASS[direction];
        self.rotation * DVec3::new(x, 0.0, z) * self.pitch
    }

    /// The new node, if the move ends somewhere new that is allowed.
    fn try_move(
        &mut self,
        node: usize,
        offset: DVec3,
        is_allowed: impl Fn(&Body) -> bool,
    ) -> Result<Option<usize>, Failure> {
        let mut body = self.nodes[node].body;
        if let Err(failure) = self.legs.walk(self.world, &mut body, offset) {
            return Err(Failure { path: [self.path(node), failure.path].concat(), ..failure });
        }
        let moved = self.rotation.inverse() * (body.position() - self.nodes[0].body.position());
        let place = (moved / DVec3::new(self.pitch, LEVEL, self.pitch)).round().to_array().map(|index| index as i64);
        if !is_allowed(&body) || !self.seen.insert(place) {
            return Ok(None);
        }
        self.nodes.push(Node { body, parent: Some(node) });
        Ok(Some(self.nodes.len() - 1))
    }

    fn path(&self, node: usize) -> Vec<DVec3> {
        let back = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
        let mut path: Vec<DVec3> = back.map(|node| self.nodes[node].body.position()).collect();
        path.reverse();
        path
    }
}
