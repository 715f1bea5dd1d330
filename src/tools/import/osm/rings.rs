//! Joins the ways of a multipolygon into rings.

use crate::support::geometry::is_inside;
use crate::support::sorted::SortedMap;
use crate::tools::import::feature::Line;

/// The most outer rings that are searched for holes among them, since each is compared with every other.
const MAX_RINGS_WITHOUT_ROLES: usize = 64;

/// The polygons that some outer and inner ways make. `None` if the outer ways do not close.
///
/// A ring may be made of many ways, in any order and either direction. Inner ways that do not close are left out.
pub fn polygons(outer: Vec<Line>, inner: Vec<Line>) -> Option<Vec<Vec<Line>>> {
    let mut outer: Vec<Line> = join(outer).into_iter().collect::<Option<_>>()?;
    let mut holes = Vec::from_iter(join(inner).into_iter().flatten());
    if holes.is_empty() && outer.len() <= MAX_RINGS_WITHOUT_ROLES {
        // Old relations give their ways no roles, so a ring that lies in another is a hole.
        let is_hole = |ring: &Line| outer.iter().any(|other| holds(other, ring) && !holds(ring, other));
        (holes, outer) = outer.iter().cloned().partition(is_hole);
    }
    let mut polygons = Vec::from_iter(outer.into_iter().map(|ring| vec![ring]));
    for hole in holes {
        if let Some(polygon) = polygons.iter_mut().find(|polygon| holds(&polygon[0], &hole)) {
            polygon.push(hole);
        }
    }
    (!polygons.is_empty()).then_some(polygons)
}

/// Whether a ring lies round another. A hole may touch the ring round it, so most of its corners decide.
fn holds(ring: &Line, hole: &Line) -> bool {
    2 * hole.iter().filter(|&&corner| is_inside(ring, corner)).count() > hole.len()
}

/// Each ring that the ways make, or `None` for a chain of them that stays open.
fn join(mut ways: Vec<Line>) -> Vec<Option<Line>> {
    ways.retain(|way| way.len() > 1);
    let key = |point: glam::DVec2| point.to_array().map(f64::to_bits);
    let mut by_end = SortedMap::<_, Vec<usize>>::new();
    for (index, way) in ways.iter().enumerate().filter(|(_, way)| way.first() != way.last()) {
        for end in [way[0], way[way.len() - 1]] {
            by_end.entry(key(end)).or_default().push(index);
        }
    }
    let mut rings = Vec::new();
    for first in 0..ways.len() {
        let mut ring = std::mem::take(&mut ways[first]);
        while let Some(&end) = ring.last().filter(|&end| *end != ring[0]) {
            let Some(&next) = by_end[&key(end)].iter().find(|&&index| !ways[index].is_empty()) else { break };
            let mut way = std::mem::take(&mut ways[next]);
            if way[0] != end {
                way.reverse();
            }
            ring.extend(&way[1..]);
        }
        if !ring.is_empty() {
            rings.push((ring.first() == ring.last()).then_some(ring));
        }
    }
    rings
}
