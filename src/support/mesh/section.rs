//! Exact cross-sections, seen edge on.

use glam::Vec3;

use super::{Mesh, Vertex};
use crate::format::shapes::Aabb;
use crate::support::tolerance::ON_PLANE;

/// One of the three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dim {
    X,
    Y,
    Z,
}

words!(Dim { X = "X", Y = "Y", Z = "Z" });

impl Dim {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn unit(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }

    pub fn of(self, point: Vec3) -> f32 {
        point[self as usize]
    }

    pub fn others(self) -> [Self; 2] {
        [[Self::Y, Self::Z], [Self::X, Self::Z], [Self::X, Self::Y]][self as usize]
    }

    pub fn range(self, bounds: Aabb) -> Interval {
        Interval::new(self.of(bounds.min), self.of(bounds.max))
    }

    /// `bounds`, with another range on this axis.
    pub fn set(self, mut bounds: Aabb, range: Interval) -> Aabb {
        (bounds.min[self as usize], bounds.max[self as usize]) = (range.low, range.high);
        bounds
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f32,
    pub high: f32,
}

impl Interval {
    pub fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    pub fn between(a: f32, b: f32) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    pub fn centred(length: f32) -> Self {
        Self::new(-length / 2.0, length / 2.0)
    }

    pub fn around(values: impl IntoIterator<Item = f32>) -> Option<Self> {
        values.into_iter().map(|value| Self::new(value, value)).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    pub fn length(self) -> f32 {
        self.high - self.low
    }

    pub fn middle(self) -> f32 {
        self.at(0.5)
    }

    pub fn at(self, share: f32) -> f32 {
        self.low + self.length() * share
    }

    pub fn contains(self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// From the nearest value in it to `value`.
    pub fn excess(self, value: f32) -> f32 {
        value - value.max(self.low).min(self.high)
    }

    /// The middles of `count` equal parts.
    pub fn stations(self, count: usize) -> impl Iterator<Item = f32> + Clone {
        (0..count).map(move |index| self.at((index as f32 + 0.5) / count as f32))
    }
}

impl Mesh {
    /// The sides of some boxes.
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

    /// Cuts the mesh where `cut` is `at`, and gives the stretches of `along` that the cut covers, in order.
    pub fn covered(&self, cut: Dim, at: f32, along: Dim) -> Vec<Interval> {
        let mut pieces =
            Vec::from_iter(self.triangle_positions().filter_map(|corners| section(corners, cut, at, along)));
        pieces.sort_by(|a, b| a.low.total_cmp(&b.low));
        pieces.dedup_by(|next, last| {
            let joins = next.low <= last.high + ON_PLANE;
            if joins {
                *last = last.union(*next);
            }
            joins
        });
        pieces
    }

    /// From the first to the last of what is [`covered`](Self::covered).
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

/// The stretch of `along` that a triangle covers where `cut` is `at`.
fn section([a, b, c]: [Vec3; 3], cut: Dim, at: f32, along: Dim) -> Option<Interval> {
    let crossing = |[a, b]: [Vec3; 2]| {
        let (from, to) = (cut.of(a) - at, cut.of(b) - at);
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
