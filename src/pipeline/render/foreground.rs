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
/// of the subject's front. So a tall part takes with it the rest of its crown, and the parts that it stands on.
fn left_out(parts: &[Aabb], is_in_front: impl Fn(Vec3) -> bool, ground: impl Fn(Vec3) -> f32) -> Vec<bool> {
    let above_ground = |part: &Aabb, height: f32| height - ground(part.center());
    let tall = parts.iter().filter(|part| above_ground(part, part.max.y) > MAX_HEIGHT);
    let (mut hiding, mut crowns): (Vec<Aabb>, Vec<Aabb>) = tall.partition(|part| is_in_front(part.center()));
    crowns.retain(|part| above_ground(part, part.min.y) > GAP);
    let mut next = 0;
    while let Some(reach) = hiding.get(next).map(|part| part.grown(GAP)) {
        hiding.extend(crowns.extract_if(.., |part| part.overlaps(reach)));
        next += 1;
    }
    let carries = |part: &Aabb, reach: Aabb| part.overlaps(reach) && reach.contains(part.center().with_y(reach.min.y));
    parts.iter().map(|part| hiding.iter().any(|tall| carries(part, tall.grown(GAP)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_on_the_subjects_front_goes_whole_and_its_neighbours_stay() {
        let part = |x: [f32; 2], y: [f32; 2]| Aabb::new([x[0], y[0], -1.0], [x[1], y[1], 1.0]);
        let trunk = part([-0.6, -0.2], [0.0, 3.0]);
        let crown = [part([-0.4, 2.0], [2.5, 5.0]), part([-2.0, 0.0], [3.0, 5.0]), part([-3.5, -1.8], [2.5, 4.0])];
        let tall_wall_behind = part([-9.0, -3.4], [0.0, 3.0]);
        let bench_under_crown = part([0.5, 1.5], [0.0, 1.0]);
        let parts = [trunk, crown[0], crown[1], crown[2], tall_wall_behind, bench_under_crown];
        assert_eq!(left_out(&parts, |point| point.x > 0.0, |_| 0.0), [true, true, true, true, false, false]);
        assert_eq!(left_out(&parts, |point| point.x > 3.0, |_| 0.0), [false; 6]);
    }
}
