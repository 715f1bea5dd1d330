//! Exact cross-sections of a mesh, each projected onto one axis.

use glam::Vec3;

use super::{Dim, Interval, Mesh, Vertex};
use crate::format::shapes::Aabb;
use crate::support::tolerance::ON_PLANE;

impl Mesh {
    /// A mesh of the six sides of each box.
    pub fn of_solids(boxes: &[Aabb]) -> Self {
        const SIDES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [5, 1, 3, 7], [0, 1, 5, 4], [6, 7, 3, 2], [1, 0, 2, 3], [4, 5, 7, 6]];
        let mut mesh = Self::default();
        for side in boxes.iter().flat_map(|solid| SIDES.map(|side| side.map(|corner| solid.corners()[corner]))) {
            let normal = (side[1] - side[0]).cross(side[2] - side[0]).normalize_or(Vec3::Y);
            mesh.add_polygon(side.map(|corner| Vertex::new(corner, normal)));
        }
        mesh
    }

    fn triangle_positions(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces().map(|face| face.map(|vertex| vertex.position))
    }

    /// Cuts the mesh by the plane whose coordinate on the axis `cut` is `at`. Returns the ranges of the axis `along`
    /// that the cross-section covers, in ascending order.
    pub fn covered(&self, cut: Dim, at: f32, along: Dim) -> Vec<Interval> {
        let mut ranges =
            Vec::from_iter(self.triangle_positions().filter_map(|corners| section(corners, cut, at, along)));
        ranges.sort_by(|a, b| a.low.total_cmp(&b.low));
        ranges.dedup_by(|next, last| {
            let joins = next.low <= last.high + ON_PLANE;
            if joins {
                *last = last.union(*next);
            }
            joins
        });
        ranges
    }

    /// The one range that spans all those that [`covered`](Self::covered) returns. `None` if the plane misses the mesh.
    pub fn reach(&self, cut: Dim, at: f32, along: Dim) -> Option<Interval> {
        self.reaches(cut, &[at], along)[0]
    }

    /// The [`reach`](Self::reach) at each of some ascending `stations`, in one pass over the triangles.
    pub fn reaches(&self, cut: Dim, stations: &[f32], along: Dim) -> Vec<Option<Interval>> {
        let mut reaches: Vec<Option<Interval>> = vec![None; stations.len()];
        for corners in self.triangle_positions() {
            let [a, b, c] = corners.map(|corner| cut.of(corner));
            let first = stations.partition_point(|&at| at <= a.min(b).min(c));
            let crossed = stations[first..].iter().take_while(|&&at| at <= a.max(b).max(c));
            for (reach, &at) in reaches[first..].iter_mut().zip(crossed) {
                *reach = reach.iter().copied().chain(section(corners, cut, at, along)).reduce(Interval::union);
            }
        }
        reaches
    }
}

/// The range of the axis `along` that a triangle covers in the plane whose coordinate on the axis `cut` is `at`.
fn section([a, b, c]: [Vec3; 3], cut: Dim, at: f32, along: Dim) -> Option<Interval> {
    let crossing = |[a, b]: [Vec3; 2]| {
        let from = cut.of(a) - at;
        let to = cut.of(b) - at;
        ((from < 0.0) != (to < 0.0)).then(|| along.of(a.lerp(b, from / (from - to))))
    };
    Interval::around([[a, b], [b, c], [c, a]].into_iter().filter_map(crossing))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touching_parts_join_and_a_hole_stays_open() {
        let block = |low: f32, high: f32| Aabb::new([low, 0.0, 0.0], [high, 1.0, 1.0]);
        let mesh = Mesh::of_solids(&[block(3.0, 4.0), block(1.0, 2.0), block(0.0, 1.0)]);
        assert_eq!(mesh.covered(Dim::Y, 0.5, Dim::X), [Interval::new(0.0, 2.0), Interval::new(3.0, 4.0)]);
        assert_eq!(mesh.reach(Dim::Y, 0.5, Dim::X), Some(Interval::new(0.0, 4.0)));
        assert_eq!(mesh.reach(Dim::X, 2.5, Dim::Y), None);
    }
}
