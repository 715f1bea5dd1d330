//! Leaves out of a picture the props that would hide its subject.

use glam::Vec3;

use crate::format::shapes::Aabb;
use crate::support::mesh::Mesh;

/// A prop in front of the subject is left out if it is more metres tall than this.
const MAX_HEIGHT: f32 = 2.0;
/// The widest gap between two parts of one prop, or between a prop and the ground, in metres.
const GAP: f32 = 0.3;

/// A tile's props, without the tall ones that are in front. `ground` gives the height of the ground under a point.
pub fn without_foreground(props: &Mesh, is_in_front: impl Fn(Vec3) -> bool, ground: impl Fn(Vec3) -> f32) -> Mesh {
    let parts = props.connected_components();
    let is_left_out = left_out(&Vec::from_iter(parts.iter().map(Mesh::bounds)), is_in_front, ground);
    let mut kept = Mesh::default();
    for (part, _) in parts.iter().zip(is_left_out).filter(|&(_, is_left_out)| !is_left_out) {
        kept.append(part);
    }
    kept
}

/// Whether each part is left out. A mesh does not say which parts make one prop, and a tree may have some on each side
/// of the subject's front. So a tall part takes with it the parts that it stands on, and any that would then float.
fn left_out(parts: &[Aabb], is_in_front: impl Fn(Vec3) -> bool, ground: impl Fn(Vec3) -> f32) -> Vec<bool> {
    let is_hiding = |part: &&Aabb| is_in_front(part.center()) && part.max.y - ground(part.center()) > MAX_HEIGHT;
    let hiding = Vec::from_iter(parts.iter().filter(is_hiding).map(|part| part.grown(GAP)));
    let carries = |part: Aabb, tall: Aabb| part.overlaps(tall) && tall.contains(part.center().with_y(tall.min.y));
    let is_cut = Vec::from_iter(parts.iter().map(|&part| hiding.iter().any(|&tall| carries(part, tall))));
    let before = supported(parts, |_| true, &ground);
    let after = supported(parts, |index| !is_cut[index], &ground);
    (0..parts.len()).map(|index| is_cut[index] || (before[index] && !after[index])).collect()
}

/// Whether each part is there, and is joined to the ground by others that are.
fn supported(parts: &[Aabb], is_there: impl Fn(usize) -> bool, ground: impl Fn(Vec3) -> f32) -> Vec<bool> {
    let is_on_ground = |&index: &usize| parts[index].min.y - ground(parts[index].center()) <= GAP;
    let (mut pending, mut raised): (Vec<usize>, Vec<usize>) =
        (0..parts.len()).filter(|&index| is_there(index)).partition(is_on_ground);
    let mut is_supported = vec![false; parts.len()];
    while let Some(index) = pending.pop() {
        is_supported[index] = true;
        let reach = parts[index].grown(GAP);
        pending.extend(raised.extract_if(.., |other| parts[*other].overlaps(reach)));
    }
    is_supported
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(x: [f32; 2], y: [f32; 2]) -> Aabb {
        Aabb::new([x[0], y[0], -1.0], [x[1], y[1], 1.0])
    }

    #[test]
    fn a_tree_on_the_subjects_front_goes_whole_and_the_bench_under_it_stays() {
        let trunk = part([-0.6, -0.2], [0.0, 3.0]);
        let crown = [part([-0.4, 2.0], [2.5, 5.0]), part([-2.0, 0.0], [3.0, 5.0]), part([-3.5, -1.8], [2.5, 4.0])];
        let bench = part([0.5, 1.5], [0.0, 1.0]);
        let parts = [trunk, crown[0], crown[1], crown[2], bench];
        assert_eq!(left_out(&parts, |point| point.x > 0.0, |_| 0.0), [true, true, true, true, false]);
        assert_eq!(left_out(&parts, |point| point.x > 3.0, |_| 0.0), [false; 5]);
    }

    #[test]
    fn a_row_of_trees_whose_crowns_touch_loses_only_those_in_front() {
        let tree = |x: f32| [part([x - 0.2, x + 0.2], [0.0, 3.0]), part([x - 2.5, x + 2.5], [2.5, 8.0])];
        let parts = [-6.0, -2.0, 2.0].map(tree).concat();
        assert_eq!(left_out(&parts, |point| point.x > 0.0, |_| 0.0), [false, false, false, false, true, true]);
    }
}
