//! Binary space partitions, stored ready to use.

use glam::Vec3;

use crate::format::shapes::Plane;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    Split(u32),
    Leaf(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub plane: Plane,
    /// Also takes the points on the plane.
    pub front: Child,
    pub back: Child,
}

/// A box of half-size `reach` that moves in a straight line.
pub struct Course {
    pub from: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    pub reach: Vec3,
}

/// The root is the first split, or with no splits the only leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Bsp<Leaf> {
    pub splits: Vec<Split>,
    pub leaves: Vec<Leaf>,
}

impl<Leaf> Bsp<Leaf> {
    /// No valid tree is deeper, so walks may recurse.
    pub const DEEPEST: usize = 64;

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

    /// Visits every leaf that a box of half-size `reach` may touch.
    pub fn touching(&self, middle: Vec3, reach: Vec3, visit: &mut impl FnMut(&Leaf)) {
        self.descend(self.root(), middle, reach, visit);
    }

    fn descend(&self, mut child: Child, middle: Vec3, reach: Vec3, visit: &mut impl FnMut(&Leaf)) {
        loop {
            let split = match child {
                Child::Leaf(index) => return visit(&self.leaves[index as usize]),
                Child::Split(index) => &self.splits[index as usize],
            };
            let (distance, margin) = (split.plane.distance(middle), split.plane.normal.abs().dot(reach));
            if distance.abs() <= margin {
                self.descend(split.front, middle, reach, visit);
            }
            child = if distance > margin { split.front } else { split.back };
        }
    }

    /// Visits the leaves that a moving box may touch within `length`, the nearer first. `visit` says how far there is
    /// any need to go, and so does the result.
    pub fn along(&self, course: &Course, length: f32, visit: &mut impl FnMut(&Leaf) -> f32) -> f32 {
        self.follow(self.root(), course, [0.0, length], length, visit)
    }

    /// The box is in the child's region from `near` to `far`.
    fn follow(
        &self,
        mut child: Child,
        course: &Course,
        [mut near, far]: [f32; 2],
        mut limit: f32,
        visit: &mut impl FnMut(&Leaf) -> f32,
    ) -> f32 {
        while near <= limit {
            let Split { plane, front, back } = match child {
                Child::Leaf(index) => return visit(&self.leaves[index as usize]),
                Child::Split(index) => self.splits[index as usize],
            };
            let (slope, margin) = (plane.normal.dot(course.direction), plane.normal.abs().dot(course.reach));
            let (first, second) = if slope.is_sign_positive() { (back, front) } else { (front, back) };
            let (ahead, slope) = (-plane.distance(course.from) * slope.signum(), slope.abs());
            if ahead - margin > far * slope {
                child = first;
            } else if ahead + margin < near * slope {
                child = second;
            } else {
                // Along the plane these are infinite or NaN, and `min` and `max` pass over them.
                let (enters_second, leaves_first) = ((ahead - margin) / slope, (ahead + margin) / slope);
                limit = self.follow(first, course, [near, far.min(leaves_first)], limit, visit);
                (child, near) = (second, near.max(enters_second));
            }
        }
        limit
    }

    /// Visits every leaf that a sphere touches. It is exact for splits along the axes, and else may visit more.
    pub fn within(&self, center: Vec3, radius: f32, visit: &mut impl FnMut(&Leaf)) {
        self.spread(self.root(), center, radius, Vec3::ZERO, visit);
    }

    /// `gap` is how far the centre is from the child's region, along each axis.
    fn spread(&self, child: Child, center: Vec3, radius: f32, gap: Vec3, visit: &mut impl FnMut(&Leaf)) {
        let split = match child {
            Child::Leaf(index) => return visit(&self.leaves[index as usize]),
            Child::Split(index) => &self.splits[index as usize],
        };
        let distance = split.plane.distance(center);
        let (near, far) = if distance >= 0.0 { (split.front, split.back) } else { (split.back, split.front) };
        self.spread(near, center, radius, gap, visit);
        let gap = gap.max(split.plane.normal.abs().floor() * distance.abs());
        if distance.abs() < radius && gap.length() < radius {
            self.spread(far, center, radius, gap, visit);
        }
    }

    /// It is a tree: every split and leaf is reached exactly once, and none too deep.
    pub fn validate(&self) -> Result<(), &'static str> {
        let mut seen = vec![false; self.splits.len() + self.leaves.len()];
        let (splits, leaves) = seen.split_at_mut(self.splits.len());
        self.mark(self.root(), 0, splits, leaves)?;
        if seen.contains(&false) { Err("has a node that nothing reaches") } else { Ok(()) }
    }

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
        if depth == Self::DEEPEST || !split.plane.normal.is_normalized() {
            return Err("is too deep, or has a bad plane");
        }
        self.mark(split.front, depth + 1, splits, leaves)?;
        self.mark(split.back, depth + 1, splits, leaves)
    }
}
