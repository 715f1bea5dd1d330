//! Convex solids, and whether a triangle is buried in some.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use super::{Mesh, area_vector};
use crate::format::shapes::{Aabb, Plane, clipped};
use crate::support::tolerance::{ON_PLANE, PRESSED};

/// More planes cost more to test than their solid is likely to hide.
const MOST_TRIANGLES: usize = 64;
/// Metres. Solids that meet, but for rounding, leave no gap.
const LAP: f32 = 2.0 * ON_PLANE;

/// What is in front of all its planes.
#[derive(Clone, Debug)]
pub struct Convex {
    planes: Vec<Plane>,
    pub bounds: Aabb,
}

impl From<Aabb> for Convex {
    fn from(bounds: Aabb) -> Self {
        let sides = Vec3::AXES.map(|axis| [Plane::through(bounds.min, axis), Plane::through(bounds.max, -axis)]);
        Self { planes: sides.as_flattened().to_vec(), bounds }
    }
}

impl Convex {
    /// The inside of a mesh that is convex, and closed but for the edges for which `is_joint` holds.
    pub fn inside(mesh: &Mesh, is_joint: impl Fn(Vec3, Vec3) -> bool) -> Option<Self> {
        let bounds = mesh.bounds();
        if mesh.triangles.len() > MOST_TRIANGLES || bounds.size().min_element() < 2.0 * PRESSED {
            return None;
        }
        let (twins, position) = (mesh.twins(), |index: u32| mesh.vertices[index as usize].position);
        let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| twins[index as usize]));
        let edges: BTreeSet<_> = corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        if !edges.iter().all(|&(a, b)| edges.contains(&(b, a)) || is_joint(position(a), position(b))) {
            return None;
        }
        let mut solid = Self::from(bounds);
        for face in mesh.faces() {
            let plane = Plane::through(face[0].position, -area_vector(face).try_normalize()?);
            if mesh.vertices.iter().any(|vertex| plane.distance(vertex.position) < -LAP) {
                return None;
            }
            let is_same = |known: &Plane| {
                known.normal.abs_diff_eq(plane.normal, ON_PLANE) && (known.offset - plane.offset).abs() < ON_PLANE
            };
            solid.planes.extend((!solid.planes.iter().any(is_same)).then_some(plane));
        }
        Some(solid)
    }

    /// Moved, and then cut.
    pub fn placed(&self, transform: Affine3A, cuts: &[Plane]) -> Self {
        let inverse = transform.inverse();
        let planes = self.planes.iter().map(|plane| plane.before(inverse)).chain(cuts.iter().copied());
        Self { planes: planes.collect(), bounds: self.bounds.transformed(transform) }
    }

    #[inline]
    fn holds(&self, point: Vec3) -> bool {
        let Aabb { min, max } = self.bounds.grown(LAP);
        // One branch for the six sides, since each would be guessed wrong.
        (min - point).max(point - max).max_element() <= 0.0
            && self.planes.iter().all(|plane| plane.distance(point) >= -LAP)
    }
}

/// Whether all of a face looks straight into the solids. One that shows from behind too must do so on both sides.
pub fn is_buried([a, b, c]: [Vec3; 3], is_double_sided: bool, solids: &[&Convex]) -> bool {
    let step = (b - a).cross(c - a).normalize_or_zero() * PRESSED;
    let [ahead, behind] = [[a + step, b + step, c + step], [a - step, b - step, c - step]];
    let are_held = |corners: [Vec3; 3]| corners.iter().all(|&corner| solids.iter().any(|solid| solid.holds(corner)));
    // The corners of both sides first, since they settle most faces.
    are_held(ahead)
        && (!is_double_sided || are_held(behind))
        && covers(solids, &ahead)
        && (!is_double_sided || covers(solids, &behind))
}

fn covers(solids: &[&Convex], polygon: &[Vec3]) -> bool {
    let bounds = Aabb::around(polygon.iter().copied()).grown(LAP);
    let Some(first) = solids.iter().position(|solid| solid.bounds.overlaps(bounds)) else { return false };
    let mut polygon = Cow::Borrowed(polygon);
    for plane in &solids[first].planes {
        let margin = |point: Vec3| plane.distance(point) + LAP;
        if polygon.iter().all(|&corner| margin(corner) >= 0.0) {
            continue;
        }
        if !covers(&solids[first + 1..], &clipped(&polygon, |point| -margin(point))) {
            return false;
        }
        polygon = clipped(&polygon, margin).into();
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACING_Z: [Vec3; 3] = [Vec3::ZERO, Vec3::new(2.0, 0.0, 0.0), Vec3::Y];

    fn block(x: [f32; 2], z: [f32; 2]) -> Convex {
        Aabb::new([x[0], 0.0, z[0]], [x[1], 1.0, z[1]]).into()
    }

    #[test]
    fn a_face_is_hidden_by_what_it_looks_into_and_not_by_what_it_lies_on() {
        let (ahead, behind) = (block([0.0, 2.0], [0.0, 1.0]), block([0.0, 2.0], [-1.0, 0.0]));
        assert!(is_buried(FACING_Z, false, &[&ahead]));
        assert!(!is_buried(FACING_Z, false, &[&behind]));
        assert!(!is_buried(FACING_Z, true, &[&ahead]), "its back shows");
        assert!(is_buried(FACING_Z, true, &[&ahead, &behind]));
    }

    #[test]
    fn solids_hide_together_unless_there_is_a_gap_between_them() {
        let beside = |gap: f32| [block([0.0, 1.0], [0.0, 1.0]), block([1.0 + gap, 2.0], [0.0, 1.0])];
        assert!(is_buried(FACING_Z, false, &beside(0.0).each_ref()));
        assert!(!is_buried(FACING_Z, false, &beside(0.002).each_ref()));
    }
}
