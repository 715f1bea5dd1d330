//! Line segments on the ground, each given by its two ends.

use glam::DVec2;

/// How far along a segment its nearest point to `point` lies, from 0 to 1.
pub fn share_along([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The point on a segment that is nearest to `point`.
pub fn nearest_on_segment(ends: [DVec2; 2], point: DVec2) -> DVec2 {
    ends[0].lerp(ends[1], share_along(ends, point))
}

/// Cuts a segment into equal parts, none of which is longer than `max_length`.
pub fn split_segment([from, to]: [DVec2; 2], max_length: f64) -> impl Iterator<Item = [DVec2; 2]> {
    let count = (from.distance(to) / max_length).ceil().max(1.0);
    (0..count as u32).map(f64::from).map(move |index| [index, index + 1.0].map(|end| from.lerp(to, end / count)))
}

/// Each corner of a ring, with the corner that follows it.
pub fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

pub fn polyline_length(line: &[DVec2]) -> f64 {
    line.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

/// Whether a point is inside a ring, by the even-odd rule.
pub fn is_inside(ring: &[DVec2], point: DVec2) -> bool {
    let passes_east = |[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    ring_edges(ring).filter(passes_east).count() % 2 == 1
}
