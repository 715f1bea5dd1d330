//! Binary space partitions, stored ready to use.

use glam::Vec3;

use crate::geometry::Plane;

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

    /// Visits every leaf that a box of half-size `reach` may touch on its way from `from` to `to`.
    pub fn along(&self, from: Vec3, to: Vec3, reach: Vec3, visit: &mut impl FnMut(&Leaf)) {
        self.descend(self.root(), [from, to], reach, visit);
    }

    fn descend(&self, child: Child, [from, to]: [Vec3; 2], reach: Vec3, visit: &mut impl FnMut(&Leaf)) {
        let split = match child {
            Child::Leaf(index) => return visit(&self.leaves[index as usize]),
            Child::Split(index) => &self.splits[index as usize],
        };
        let margin = split.plane.normal.abs().dot(reach);
        for (child, sense) in [(split.front, 1.0), (split.back, -1.0)] {
            let [a, b] = [from, to].map(|end| split.plane.distance(end) * sense + margin);
            let crossing = || from.lerp(to, a / (a - b));
            match (a >= 0.0, b >= 0.0) {
                (true, true) => self.descend(child, [from, to], reach, visit),
                (true, false) => self.descend(child, [from, crossing()], reach, visit),
                (false, true) => self.descend(child, [crossing(), to], reach, visit),
                (false, false) => {}
            }
        }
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
        let (mut splits, mut leaves) = (vec![false; self.splits.len()], vec![false; self.leaves.len()]);
        let mut pending = vec![(self.root(), 0)];
        while let Some((child, depth)) = pending.pop() {
            let seen = match child {
                Child::Split(index) => splits.get_mut(index as usize),
                Child::Leaf(index) => leaves.get_mut(index as usize),
            };
            if std::mem::replace(seen.ok_or("names a node that it lacks")?, true) {
                return Err("reaches a node twice");
            }
            if let Child::Split(index) = child {
                let split = &self.splits[index as usize];
                if depth == Self::DEEPEST || !split.plane.normal.is_normalized() {
                    return Err("is too deep, or has a bad plane");
                }
                pending.extend([(split.front, depth + 1), (split.back, depth + 1)]);
            }
        }
        if splits.contains(&false) || leaves.contains(&false) { Err("has a node that nothing reaches") } else { Ok(()) }
    }
}
