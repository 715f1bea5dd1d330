//! The point-in-polygon test, for an outline that may have holes.

use glam::{DVec2, Vec2};

/// Whether a point is inside a set of closed rings, by the even-odd rule.
pub fn encloses(rings: &[Vec<Vec2>], point: DVec2) -> bool {
    let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let passes_east = |(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.map(|(a, b)| (a.as_dvec2(), b.as_dvec2())).filter(passes_east).count() % 2 == 1
}
