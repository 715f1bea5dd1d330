//! A convex polygon in the world's x and z.

use glam::DVec2;

use crate::support::geometry::{Extent, nearest_on_segment, ring_edges};

/// The distance within which two corners count as one, in metres.
const SAME_CORNER: f64 = 1e-6;

/// An obstacle as seen from above: a convex polygon whose corners wind from +x toward +z.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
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

    /// The outline of all the ground within `radius` of a segment. Each round end has `END_SIDES` sides.
    pub fn round_strip([from, to]: [DVec2; 2], radius: f64) -> Option<Self> {
        const END_SIDES: u8 = 6;
        let side = -(to - from).normalize_or(DVec2::X).perp() * radius;
        let half_turn = |middle: DVec2, start: DVec2| {
            let angles = (0..=END_SIDES).map(|step| f64::from(step) * std::f64::consts::PI / f64::from(END_SIDES));
            angles.map(move |angle| middle + DVec2::from_angle(angle).rotate(start))
        };
        Self::new(half_turn(to, side).chain(half_turn(from, -side)))
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    /// The distance from a point to the outline, which is 0 inside it.
    pub fn distance(&self, point: DVec2) -> f64 {
        let facing = self.edges().filter(|&[from, to]| (to - from).perp_dot(point - from) < 0.0);
        facing
            .map(|edge| nearest_on_segment(edge, point).distance_squared(point))
            .reduce(f64::min)
            .unwrap_or(0.0)
            .sqrt()
    }

    /// The shares of a segment's length at which it enters and leaves the outline, or `None` if it stays outside.
    pub fn crossing(&self, [start, end]: [DVec2; 2]) -> Option<[f64; 2]> {
        let mut enter = 0.0f64;
        let mut leave = 1.0f64;
        for [from, to] in self.edges() {
            let [start_depth, end_depth] = [start, end].map(|point| (to - from).perp_dot(point - from));
            let share = start_depth / (start_depth - end_depth);
            match (start_depth > 0.0, end_depth > 0.0) {
                (false, false) => return None,
                (false, true) => enter = enter.max(share),
                (true, false) => leave = leave.min(share),
                (true, true) => {}
            }
        }
        (enter < leave).then_some([enter, leave])
    }

    pub fn extent(&self) -> Extent {
        Extent::around(self.0.iter().copied())
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        ring_edges(&self.0)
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
