//! Convex solids, and whether a triangle is buried inside them.

use std::borrow::Cow;

use glam::{Affine3A, Vec3, Vec3A};

use super::{Mesh, area_vector};
use crate::format::shapes::{Aabb, Plane, clipped};
use crate::support::sorted::SortedSet;
use crate::support::tolerance::{ON_PLANE, PRESSED};

/// The most triangles that a mesh may have to become a solid. More planes would cost more to test than the solid is
/// likely to save.
const MAX_TRIANGLES: usize = 64;
/// How far each solid is grown, in metres, so that rounding leaves no gap between two solids that meet.
const OVERLAP: f32 = 2.0 * ON_PLANE;

/// A convex solid: the space that is in front of all of its planes.
#[derive(Clone, Debug)]
pub struct Convex {
    planes: Vec<Plane>,
    pub bounds: Aabb,
    /// The corners of `bounds` grown by [`OVERLAP`], in the form that is quickest to test.
    reach: [Vec3A; 2],
}

impl From<Aabb> for Convex {
    fn from(bounds: Aabb) -> Self {
        let sides = Vec3::AXES.map(|axis| [Plane::through(bounds.min, axis), Plane::through(bounds.max, -axis)]);
        Self::new(sides.as_flattened().to_vec(), bounds)
    }
}

impl Convex {
    fn new(planes: Vec<Plane>, bounds: Aabb) -> Self {
        let Aabb { min, max } = bounds.grown(OVERLAP);
        Self { planes, bounds, reach: [min.into(), max.into()] }
    }

    /// The solid that a mesh encloses. `None` unless the mesh is simple, convex and closed. An edge for which
    /// `is_joint` holds may be open.
    pub fn inside(mesh: &Mesh, is_joint: impl Fn(Vec3, Vec3) -> bool) -> Option<Self> {
        let bounds = mesh.bounds();
        if mesh.triangles.len() > MAX_TRIANGLES || bounds.size().min_element() < 2.0 * PRESSED {
            return None;
        }
        let twins = mesh.position_remap();
        let position = |index: u32| mesh.vertices[index as usize].position;
        let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| twins[index as usize]));
        let edges: SortedSet<_> = corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        if !edges.iter().all(|&(a, b)| edges.contains(&(b, a)) || is_joint(position(a), position(b))) {
            return None;
        }
        let mut solid = Self::from(bounds);
        for face in mesh.faces() {
            let plane = Plane::through(face[0].position, -area_vector(face).try_normalize()?);
            if mesh.vertices.iter().any(|vertex| plane.distance(vertex.position) < -OVERLAP) {
                return None;
            }
            let is_same = |known: &Plane| {
                known.normal.abs_diff_eq(plane.normal, ON_PLANE) && (known.offset - plane.offset).abs() < ON_PLANE
            };
            if !solid.planes.iter().any(is_same) {
                solid.planes.push(plane);
            }
        }
        Some(solid)
    }

    /// This solid, moved by `transform` and then cut down to what is in front of `cuts`.
    pub fn placed(&self, transform: Affine3A, cuts: &[Plane]) -> Self {
        let inverse = transform.inverse();
        let planes = self.planes.iter().map(|plane| plane.before(inverse)).chain(cuts.iter().copied());
        Self::new(planes.collect(), self.bounds.transformed(transform))
    }

    #[inline]
    fn contains(&self, point: Vec3) -> bool {
        let [min, max] = self.reach;
        let wide = Vec3A::from(point);
        (wide.cmpge(min) & wide.cmple(max)).all() && self.planes.iter().all(|plane| plane.distance(point) >= -OVERLAP)
    }
}

/// Whether the solids fill all the space just in front of a triangle. A double-sided triangle must be covered from
/// behind too.
pub fn is_buried([a, b, c]: [Vec3; 3], is_double_sided: bool, solids: &[&Convex]) -> bool {
    let step = (b - a).cross(c - a).normalize_or_zero() * PRESSED;
    let ahead = [a + step, b + step, c + step];
    let behind = [a - step, b - step, c - step];
    let is_inside = |point: Vec3| solids.iter().any(|solid| solid.contains(point));
    let seems_covered = |[a, b, c]: [Vec3; 3]| [(a + b + c) / 3.0, a, b, c].into_iter().all(is_inside);
    let is_covered = |corners: [Vec3; 3]| {
        solids.iter().any(|solid| corners.iter().all(|&corner| solid.contains(corner))) || covers(solids, &corners)
    };
    // A few points of both sides are tested first, since that cheap test settles most faces.
    seems_covered(ahead)
        && (!is_double_sided || seems_covered(behind))
        && is_covered(ahead)
        && (!is_double_sided || is_covered(behind))
}

/// Whether the solids together contain all of a convex polygon. Each part that lies outside the first solid must be
/// covered by the later ones.
fn covers(solids: &[&Convex], polygon: &[Vec3]) -> bool {
    let bounds = Aabb::around(polygon.iter().copied()).grown(OVERLAP);
    let is_outside = |plane: &Plane| polygon.iter().all(|&corner| plane.distance(corner) + OVERLAP < 0.0);
    let may_touch = |solid: &&Convex| solid.bounds.overlaps(bounds) && !solid.planes.iter().any(is_outside);
    let Some(first) = solids.iter().position(may_touch) else { return false };
    let mut polygon = Cow::Borrowed(polygon);
    for plane in &solids[first].planes {
        let depth_inside = |point: Vec3| plane.distance(point) + OVERLAP;
        if polygon.iter().all(|&corner| depth_inside(corner) >= 0.0) {
            continue;
        }
        if !covers(&solids[first + 1..], &clipped(&polygon, |point| -depth_inside(point))) {
            return false;
        }
        polygon = clipped(&polygon, depth_inside).into();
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
        let ahead = block([0.0, 2.0], [0.0, 1.0]);
        let behind = block([0.0, 2.0], [-1.0, 0.0]);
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
