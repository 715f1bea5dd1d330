//! Binary space partition (BSP) trees. They are stored in the form in which they are searched, so loading builds
//! nothing.

use glam::Vec3;
use smallvec::SmallVec;

use crate::format::shapes::Plane;

/// The indices of the solids in a leaf of a collision tree. A cell has thousands of leaves, and nearly all fit in place.
pub type SolidList = SmallVec<[u32; 8]>;

/// A node of a tree, as an index into its splits or its leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    Split(u32),
    Leaf(u32),
}

/// An inner node of a tree: a plane that divides the node's region in two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub plane: Plane,
    /// The child for the points in front of the plane, and for those exactly on it.
    pub front: Child,
    pub back: Child,
}

/// An axis-aligned box that moves in a straight line.
pub struct BoxSweep {
    /// The centre of the box at the start.
    pub from: Vec3,
    /// The direction of travel, as a unit vector.
    pub direction: Vec3,
    pub half_size: Vec3,
}

/// A BSP tree with a value of type `Leaf` in each leaf. Its root is the first split, or the only leaf if it has no
/// splits.
#[derive(Clone, Debug, PartialEq)]
pub struct Bsp<Leaf> {
    pub splits: Vec<Split>,
    pub leaves: Vec<Leaf>,
}

impl<Leaf> Bsp<Leaf> {
    /// The greatest depth of a valid tree. The limit makes it safe for searches to recurse.
    pub const MAX_DEPTH: usize = 64;

    pub fn root(&self) -> Child {
        if self.splits.is_empty() { Child::Leaf(0) } else { Child::Split(0) }
    }

    pub fn leaf_at(&self, point: Vec3) -> &Leaf {
        let mut child = self.root();
        loop {
            match child {
                Child::Leaf(index) => return &self.leaves[index as usize],
                Child::Split(index) => {
                    let split = &self.splits[index as usize];
                    child = if split.plane.distance(point) >= 0.0 { split.front } else { split.back };
                }
            }
        }
    }

    /// Visits every leaf that an axis-aligned box may touch.
    pub fn touching(&self, center: Vec3, half_size: Vec3, visit: &mut impl FnMut(&Leaf)) {
        self.visit_box(self.root(), center, half_size, visit);
    }

    fn visit_box(&self, mut child: Child, center: Vec3, half_size: Vec3, visit: &mut impl FnMut(&Leaf)) {
        loop {
            let split = match child {
                Child::Leaf(index) => return visit(&self.leaves[index as usize]),
                Child::Split(index) => &self.splits[index as usize],
            };
            let distance = split.plane.distance(center);
            let margin = split.plane.normal.abs().dot(half_size);
            if distance.abs() <= margin {
                self.visit_box(split.front, center, half_size, visit);
            }
            child = if distance > margin { split.front } else { split.back };
        }
    }

    /// Visits the leaves that a moving box may touch in its first `length` metres, from near to far.
    ///
    /// `visit` returns the distance beyond which no more leaves are needed, such as that of the nearest hit so far. The
    /// result is the last such distance.
    pub fn sweep(&self, sweep: &BoxSweep, length: f32, visit: &mut impl FnMut(&Leaf) -> f32) -> f32 {
        self.visit_swept(self.root(), sweep, [0.0, length], length, visit)
    }

    /// Sweeps through the subtree `child`, whose region the box touches between the distances `near` and `far`.
    fn visit_swept(
        &self,
        mut child: Child,
        sweep: &BoxSweep,
        [mut near, far]: [f32; 2],
        mut limit: f32,
        visit: &mut impl FnMut(&Leaf) -> f32,
    ) -> f32 {
        while near <= limit {
            let Split { plane, front, back } = match child {
                Child::Leaf(index) => return visit(&self.leaves[index as usize]),
                Child::Split(index) => self.splits[index as usize],
            };
            let slope = plane.normal.dot(sweep.direction);
            let margin = plane.normal.abs().dot(sweep.half_size);
            let (first, second) = if slope.is_sign_positive() { (back, front) } else { (front, back) };
            // The plane lies `ahead` of the box's starting point, and the box closes on it by `slope` for each metre.
            let ahead = -plane.distance(sweep.from) * slope.signum();
            let slope = slope.abs();
            if ahead - margin > far * slope {
                child = first;
            } else if ahead + margin < near * slope {
                child = second;
            } else {
                // For a sweep parallel to the plane, these distances are infinite or NaN, and `min` and `max` ignore
                // them.
                let enters_second = (ahead - margin) / slope;
                let leaves_first = (ahead + margin) / slope;
                limit = self.visit_swept(first, sweep, [near, far.min(leaves_first)], limit, visit);
                child = second;
                near = near.max(enters_second);
            }
        }
        limit
    }

    /// Visits every leaf that a sphere touches. If any plane is not axis-aligned, this may also visit other leaves.
    pub fn touching_sphere(&self, center: Vec3, radius: f32, visit: &mut impl FnMut(&Leaf)) {
        self.visit_sphere(self.root(), center, radius, Vec3::ZERO, visit);
    }

    /// Visits the leaves under `child` that a sphere touches. `gap` is the distance along each axis from the sphere's
    /// centre to the child's region.
    fn visit_sphere(&self, child: Child, center: Vec3, radius: f32, gap: Vec3, visit: &mut impl FnMut(&Leaf)) {
        let split = match child {
            Child::Leaf(index) => return visit(&self.leaves[index as usize]),
            Child::Split(index) => &self.splits[index as usize],
        };
        let distance = split.plane.distance(center);
        let (near, far) = if distance >= 0.0 { (split.front, split.back) } else { (split.back, split.front) };
        self.visit_sphere(near, center, radius, gap, visit);
        // `floor` keeps the normal of an axis-aligned plane, and turns any other normal into zero.
        let gap = gap.max(split.plane.normal.abs().floor() * distance.abs());
        if distance.abs() < radius && gap.length() < radius {
            self.visit_sphere(far, center, radius, gap, visit);
        }
    }

    /// Checks that the nodes form a tree: every split and leaf is reached exactly once, and none is too deep.
    pub fn validate(&self) -> Result<(), &'static str> {
        let mut seen = vec![false; self.splits.len() + self.leaves.len()];
        let (splits, leaves) = seen.split_at_mut(self.splits.len());
        self.mark(self.root(), 0, splits, leaves)?;
        if seen.contains(&false) { Err("has a node that nothing reaches") } else { Ok(()) }
    }

    /// Marks each node under `child` as reached, in the flags `splits` and `leaves`.
    fn mark(&self, child: Child, depth: usize, splits: &mut [bool], leaves: &mut [bool]) -> Result<(), &'static str> {
        let seen = match child {
            Child::Split(index) => splits.get_mut(index as usize),
            Child::Leaf(index) => leaves.get_mut(index as usize),
        };
        if std::mem::replace(seen.ok_or("names a node that it lacks")?, true) {
            return Err("reaches a node twice");
        }
        let Child::Split(index) = child else { return Ok(()) };
        let split = &self.splits[index as usize];
        if depth == Self::MAX_DEPTH || !split.plane.normal.is_normalized() {
            return Err("is too deep, or has a bad plane");
        }
        self.mark(split.front, depth + 1, splits, leaves)?;
        self.mark(split.back, depth + 1, splits, leaves)
    }
}
