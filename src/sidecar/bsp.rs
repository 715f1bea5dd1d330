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
