//! Cuts a map's lines and rings to the town.

use glam::DVec2;

use super::feature::Line;
use crate::input::geo::projection::MAX_DISTANCE;
use crate::support::geometry::{Extent, ring_edges};
use crate::support::limits::plan::MAX_STREET_POINTS;
use crate::support::outdoors::Outline;

/// How far beyond the outermost houses the map is kept, in metres.
const OUTSKIRTS: f64 = 20.0;
/// Points of a line that are nearer than this many metres become one.
const MIN_STEP: f64 = 0.1;
/// The least area of a ring that is kept, in square metres.
const MIN_AREA: f64 = 0.5;

/// The rectangle that an imported town lies in.
pub struct Limits {
    pub extent: Extent,
    outline: Option<Outline>,
}

/// Joins segments into lines wherever one ends at the start of the next.
pub fn joined(segments: impl Iterator<Item = [DVec2; 2]>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for [from, to] in segments {
        match lines.last_mut() {
            Some(line) if line[line.len() - 1].distance(from) < MIN_STEP / 10.0 && line.len() < MAX_STREET_POINTS => {
                line.push(to)
            }
            _ => lines.push(vec![from, to]),
        }
    }
    for line in &mut lines {
        line.dedup_by(|next, last| next.distance(*last) < MIN_STEP);
    }
    lines.retain(|line| line.len() > 1);
    lines
}

/// The part of a ring that lies within an extent, by Sutherland and Hodgman's algorithm.
pub fn ring_within(ring: &[DVec2], Extent { min, max }: Extent) -> Line {
    let mut ring = ring.to_vec();
    for (corner, inward) in [(min, DVec2::X), (min, DVec2::Y), (max, DVec2::NEG_X), (max, DVec2::NEG_Y)] {
        let kept = ring_edges(&ring).flat_map(|[from, to]| {
            let [start, end] = [from, to].map(|point| (point - corner).dot(inward));
            let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        });
        ring = kept.collect();
    }
    ring
}

impl Limits {
    /// The limits round houses that all lie within `houses`.
    pub fn around(houses: Extent) -> Self {
        let Extent { min, max } = houses.grown(OUTSKIRTS);
        let extent = Extent { min: min.max(DVec2::splat(-MAX_DISTANCE)), max: max.min(DVec2::splat(MAX_DISTANCE)) };
        Self { extent, outline: Outline::new(Self::corners_of(extent)) }
    }

    fn corners_of(Extent { min, max }: Extent) -> [DVec2; 4] {
        [min, max.with_y(min.y), max, min.with_y(max.y)]
    }

    pub fn corners(&self) -> Line {
        Self::corners_of(self.extent).into()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.extent.distance(point) == 0.0
    }

    /// The pieces of a line that lie within the limits.
    pub fn lines(&self, line: &[DVec2]) -> Vec<Line> {
        let inside = |&[from, to]: &[DVec2; 2]| {
            Some(self.outline.as_ref()?.crossing([from, to])?.map(|share| from.lerp(to, share)))
        };
        joined(line.array_windows().filter_map(inside))
    }

    /// The part of a ring that lies within the limits. Its last point is not its first.
    pub fn ring(&self, ring: &[DVec2]) -> Option<Line> {
        let mut ring = ring_within(ring, self.extent);
        ring.dedup_by(|next, last| next.distance(*last) < MIN_STEP);
        let first = *ring.first()?;
        ring.pop_if(|last| last.distance(first) < MIN_STEP);
        let step = ring.len().div_ceil(MAX_STREET_POINTS - 1).max(1);
        let ring = Vec::from_iter(ring.into_iter().step_by(step));
        let area = ring_edges(&ring).map(|[from, to]| from.perp_dot(to)).sum::<f64>().abs() / 2.0;
        (area >= MIN_AREA).then_some(ring)
    }
}
