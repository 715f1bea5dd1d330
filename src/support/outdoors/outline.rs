//! A convex polygon in the world's x and z.

use glam::DVec2;

use crate::support::geometry::Extent;

/// The distance within which two corners count as one, in metres.
const SAME_CORNER: f64 = 1e-6;

/// An obstacle as seen from above: a convex polygon whose corners wind from +x toward +z.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline(Vec<DVec2>);

impl Outline {
    /// Makes an outline from the corners of a convex polygon, wound either way. `None` if they span no area.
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

    /// Moves each edge out by `radius`. An exact offset would round each corner into an arc; here the corner is
    /// bevelled along a tangent of that arc.
    pub fn grown(&self, radius: f64) -> Self {
        let normals: Vec<DVec2> = self.edges().map(|[from, to]| -(to - from).normalize().perp()).collect();
        let mut corners = Vec::with_capacity(2 * self.0.len());
        for (index, &corner) in self.0.iter().enumerate() {
            let before = normals[(index + normals.len() - 1) % normals.len()];
            let after = normals[index];
            let bevel = (before + after).normalize_or(before.perp());
            for normal in [before, after] {
                corners.push(corner + (normal + bevel) * radius / (1.0 + normal.dot(bevel)));
            }
        }
        Self(corners)
    }

    /// Whether the two outlines share any area.
    pub fn overlaps(&self, other: &Self) -> bool {
        !self.has_separating_edge(other) && !other.has_separating_edge(self)
    }

    /// Whether all of `other` lies outside one of this outline's edges.
    fn has_separating_edge(&self, other: &Self) -> bool {
        self.edges().any(|[from, to]| other.0.iter().all(|&corner| (to - from).perp_dot(corner - from) <= 0.0))
    }
}
