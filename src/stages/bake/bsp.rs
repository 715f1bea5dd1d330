//! Builds BSP trees. In a house's frame the walls lie along the axes, so every splitting plane does too.

use glam::Vec3;

use crate::format::shapes::{Aabb, Plane};
use crate::format::sidecar::{Bsp, Child, SolidList, Split};

/// A leaf with no more solids than this is not worth splitting.
const MAX_LEAF_SOLIDS: usize = 6;
/// The most splits between the root of a collision tree and a leaf.
const MAX_DEPTH: usize = 24;
/// The most splitting planes that are tried on each axis.
const MAX_CANDIDATES: usize = 12;

/// A plane that is perpendicular to one axis, and crosses that axis at `at`.
#[derive(Clone, Copy)]
struct AxisPlane {
    axis: usize,
    at: f32,
}

/// What to make of one node of a tree: a leaf, or a split with the state for each of its children.
enum Node<State, Leaf> {
    Leaf(Leaf),
    Split { cut: AxisPlane, front: State, back: State },
}

/// Adds the subtree for `state` to the tree, and returns its root.
fn grow<State, Leaf>(tree: &mut Bsp<Leaf>, state: State, make_node: &impl Fn(State) -> Node<State, Leaf>) -> Child {
    match make_node(state) {
        Node::Leaf(leaf) => {
            tree.leaves.push(leaf);
            Child::Leaf(tree.leaves.len() as u32 - 1)
        }
        Node::Split { cut, front, back } => {
            let plane = Plane { normal: Vec3::AXES[cut.axis], offset: cut.at };
            // A placeholder keeps the split's index lower than its children's.
            let index = tree.splits.len();
            tree.splits.push(Split { plane, front: Child::Leaf(0), back: Child::Leaf(0) });
            tree.splits[index] =
                Split { plane, front: grow(tree, front, make_node), back: grow(tree, back, make_node) };
            Child::Split(index as u32)
        }
    }
}

fn build<State, Leaf>(state: State, make_node: impl Fn(State) -> Node<State, Leaf>) -> Bsp<Leaf> {
    let mut tree = Bsp { splits: Vec::new(), leaves: Vec::new() };
    grow(&mut tree, state, &make_node);
    tree
}

/// The coordinates of the boxes' sides on one axis, sorted and without duplicates.
fn sides(boxes: impl Iterator<Item = Aabb>, axis: usize) -> Vec<f32> {
    let mut sides: Vec<f32> = boxes.flat_map(|solid| [solid.min[axis], solid.max[axis]]).collect();
    sides.sort_by(f32::total_cmp);
    sides.dedup();
    sides
}

/// Builds a tree whose leaves are `true` inside the boxes. A point on a side belongs to the box that has the greater
/// coordinates, so rooms neither overlap nor leave a gap.
pub fn volume(boxes: &[Aabb]) -> Bsp<bool> {
    build(Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY), |region| {
        let within: Vec<Aabb> =
            boxes.iter().copied().filter(|solid| solid.intersection(region).size().min_element() > 0.0).collect();
        let inner_sides = |axis: usize| {
            let mut sides = sides(within.iter().copied(), axis);
            sides.retain(|&side| region.min[axis] < side && side < region.max[axis]);
            (axis, sides)
        };
        match [0, 2, 1].map(inner_sides).into_iter().max_by_key(|(_, sides)| sides.len()) {
            Some((axis, sides)) if !sides.is_empty() => {
                let cut = AxisPlane { axis, at: sides[sides.len() / 2] };
                let mut front = region;
                front.min[axis] = cut.at;
                let mut back = region;
                back.max[axis] = cut.at;
                Node::Split { cut, front, back }
            }
            _ => Node::Leaf(!within.is_empty()),
        }
    })
}

/// Builds a tree whose leaves list `solids`, which are indices into `bounds`. A solid that straddles a split is listed
/// on both sides.
pub fn collision(solids: Vec<u32>, bounds: &[Aabb]) -> Bsp<SolidList> {
    let in_front = |cut: AxisPlane| move |solid: &&u32| bounds[**solid as usize].max[cut.axis] > cut.at;
    let behind = |cut: AxisPlane| move |solid: &&u32| bounds[**solid as usize].min[cut.axis] < cut.at;
    build((solids, 0), |(solids, depth)| {
        if solids.len() <= MAX_LEAF_SOLIDS || depth == MAX_DEPTH {
            return Node::Leaf(solids.into());
        }
        let candidates = (0..3).flat_map(|axis| {
            let sides = sides(solids.iter().map(|&solid| bounds[solid as usize]), axis);
            let stride = sides.len().div_ceil(MAX_CANDIDATES);
            sides.into_iter().step_by(stride).map(move |at| AxisPlane { axis, at })
        });
        // Squaring the two counts favours planes that divide the solids evenly and cut through few of them.
        let cost =
            |cut| solids.iter().filter(in_front(cut)).count().pow(2) + solids.iter().filter(behind(cut)).count().pow(2);
        match candidates.map(|cut| (cost(cut), cut)).min_by_key(|(cost, _)| *cost) {
            Some((cost, cut)) if cost < solids.len().pow(2) => Node::Split {
                cut,
                front: (solids.iter().filter(in_front(cut)).copied().collect(), depth + 1),
                back: (solids.iter().filter(behind(cut)).copied().collect(), depth + 1),
            },
            _ => Node::Leaf(solids.into()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_l_shaped_volume_holds_its_points_and_not_its_notch() {
        let tree = volume(&[Aabb::new([0.0; 3], [4.0, 3.0, 2.0]), Aabb::new([0.0, 0.0, 2.0], [2.0, 3.0, 4.0])]);
        assert_eq!(tree.validate(), Ok(()));
        let inside = |x, z| *tree.leaf_at(Vec3::new(x, 1.0, z));
        assert_eq!([inside(3.0, 1.0), inside(1.0, 2.0), inside(0.0, 0.0)], [true; 3]);
        assert_eq!([inside(3.0, 3.0), inside(4.0, 1.0), inside(-1.0, 1.0)], [false; 3]);
    }

    #[test]
    fn the_leaf_at_a_point_lists_every_solid_there() {
        let cube = |i: u32| Vec3::new((i % 5) as f32, (i / 5 % 4) as f32, (i / 20) as f32);
        let bounds: Vec<Aabb> = (0..100).map(|i| Aabb::new(cube(i), cube(i) + 1.2)).collect();
        let tree = collision((0..100).collect(), &bounds);
        assert!(tree.splits.len() > 3);
        for point in (0..100).map(|i| cube(i) + 0.1) {
            let mut there = (0..100).filter(|&solid| bounds[solid as usize].contains(point));
            assert!(there.all(|solid| tree.leaf_at(point).contains(&solid)));
        }
    }
}
