//! Builds BSP trees. In a house's frame the walls lie along the axes, and so do the splits.

use glam::Vec3;

use crate::format::shapes::{Aabb, Plane};
use crate::format::sidecar::{Bsp, Child, Split};

/// A leaf with no more solids than this is not worth splitting.
const FEW: usize = 6;
const DEEPEST: usize = 24;
/// Splits tried on each axis.
const TRIALS: usize = 12;

#[derive(Clone, Copy)]
struct Cut {
    axis: usize,
    at: f32,
}

enum Step<State, Leaf> {
    Leaf(Leaf),
    Split { cut: Cut, front: State, back: State },
}

fn grow<State, Leaf>(tree: &mut Bsp<Leaf>, state: State, step: &impl Fn(State) -> Step<State, Leaf>) -> Child {
    match step(state) {
        Step::Leaf(leaf) => {
            tree.leaves.push(leaf);
            Child::Leaf(tree.leaves.len() as u32 - 1)
        }
        Step::Split { cut, front, back } => {
            let (index, plane) = (tree.splits.len(), Plane { normal: Vec3::AXES[cut.axis], offset: cut.at });
            tree.splits.push(Split { plane, front: Child::Leaf(0), back: Child::Leaf(0) });
            tree.splits[index] = Split { plane, front: grow(tree, front, step), back: grow(tree, back, step) };
            Child::Split(index as u32)
        }
    }
}

fn build<State, Leaf>(state: State, step: impl Fn(State) -> Step<State, Leaf>) -> Bsp<Leaf> {
    let mut tree = Bsp { splits: Vec::new(), leaves: Vec::new() };
    grow(&mut tree, state, &step);
    tree
}

/// The sides of `boxes` on one axis, in order, each once.
fn sides(boxes: impl Iterator<Item = Aabb>, axis: usize) -> Vec<f32> {
    let mut sides: Vec<f32> = boxes.flat_map(|solid| [solid.min[axis], solid.max[axis]]).collect();
    sides.sort_by(f32::total_cmp);
    sides.dedup();
    sides
}

/// True inside the boxes. A point on a side belongs to the box above it, so rooms neither overlap nor leave a gap.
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
                let (cut, mut front, mut back) = (Cut { axis, at: sides[sides.len() / 2] }, region, region);
                (front.min[axis], back.max[axis]) = (cut.at, cut.at);
                Step::Split { cut, front, back }
            }
            _ => Step::Leaf(!within.is_empty()),
        }
    })
}

/// Sorts `solids`, which are indices into `bounds`. One that straddles a split is on both sides.
pub fn collision(solids: Vec<u32>, bounds: &[Aabb]) -> Bsp<Vec<u32>> {
    let in_front = |cut: Cut| move |solid: &&u32| bounds[**solid as usize].max[cut.axis] > cut.at;
    let behind = |cut: Cut| move |solid: &&u32| bounds[**solid as usize].min[cut.axis] < cut.at;
    build((solids, 0), |(solids, depth)| {
        if solids.len() <= FEW || depth == DEEPEST {
            return Step::Leaf(solids);
        }
        let trials = (0..3).flat_map(|axis| {
            let sides = sides(solids.iter().map(|&solid| bounds[solid as usize]), axis);
            let stride = sides.len().div_ceil(TRIALS);
            sides.into_iter().step_by(stride).map(move |at| Cut { axis, at })
        });
        // Squares favour splits that are both even and clean.
        let cost =
            |cut| solids.iter().filter(in_front(cut)).count().pow(2) + solids.iter().filter(behind(cut)).count().pow(2);
        match trials.map(|cut| (cost(cut), cut)).min_by_key(|(cost, _)| *cost) {
            Some((cost, cut)) if cost < solids.len().pow(2) => Step::Split {
                cut,
                front: (solids.iter().filter(in_front(cut)).copied().collect(), depth + 1),
                back: (solids.iter().filter(behind(cut)).copied().collect(), depth + 1),
            },
            _ => Step::Leaf(solids),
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
