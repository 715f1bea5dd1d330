//! A convex polygon in the world's x and z.

use glam::DVec2;

use crate::support::geometry::Extent;

/// Metres. Corners that are nearer than this are one.
const SAME_CORNER: f64 = 1e-6;

/// Its corners turn from x toward z.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline(Vec<DVec2>);

impl Outline {
    /// From the corners of a convex polygon, wound either way. `None` if they span no area.
    pub fn new(corners: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        let mut corners = Vec::from_iter(corners);
        corners.dedup_by(|a, b| a.distance(*b) < SAME_CORNER);
        let first = *corners.first()?;
        corners.pop_if(|last| last.distance(first) < SAME_CORNER);
        let twice_area: f64 = corners.array_windows().map(|[a, b]| (a - first).perp_dot(b - first)).sum();
        if twice_area < 0.0 {
            corners.reverse();
        }
        (twice_area.abs() > SAME_CORNER).then_some(Self(corners))
    }

    pub fn extent(&self) -> Extent {
        Extent::around(self.0.iter().copied())
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// Each edge moves out by `radius`, and each corner is bevelled on the tangent of the circle that it would become.
    pub fn grown(&self, radius: f64) -> Self {
        let normals: Vec<DVec2> = self.edges().map(|[from, to]| -(to - from).normalize().perp()).collect();
        let mut corners = Vec::with_capacity(2 * self.0.len());
        for (index, &corner) in self.0.iter().enumerate() {
            let before = normals[(index + normals.len() - 1) % normals.len()];
            let after = normals[index];
            let bevel = (before + after).normalize_or(before.perp());
            corners
                .extend([before, after].map(|normal| corner + (normal + bevel) * radius / (1.0 + normal.dot(bevel))));
        }
        Self(corners)
    }

    /// Whether they share any area.
    pub fn overlaps(&self, other: &Self) -> bool {
        let has_gap = |own: &Self, other: &Self| {
            own.edges().any(|[from, to]| other.0.iter().all(|&corner| (to - from).perp_dot(corner - from) <= 0.0))
        };
        !has_gap(self, other) && !has_gap(other, self)
    }
}
