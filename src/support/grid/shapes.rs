//! Turns sets of squares into islands, rectangles and outlines.

use glam::Vec2;

use super::{Edge, Rect, Side, Square, SquareSet};
use crate::support::sorted::{SortedMap, SortedSet};

/// The squares that can be reached from `start` by steps across `passable` edges, however far away they lie.
pub fn flood(start: Square, passable: impl Fn(Edge) -> bool) -> SortedSet<Square> {
    let mut reached = SortedSet::from_iter([start]);
    let mut pending = vec![start];
    while let Some(square) = pending.pop() {
        for edge in square.edges() {
            if passable(edge) && reached.insert(edge.beyond()) {
                pending.push(edge.beyond());
            }
        }
    }
    reached
}

/// Splits squares into groups that are joined by their edges.
pub fn islands<'s>(squares: impl IntoIterator<Item = &'s Square, IntoIter: Clone>) -> Vec<SquareSet> {
    SquareSet::of(squares.into_iter().copied()).islands().collect()
}

/// Covers squares with few rectangles that do not overlap.
pub fn rectangles<'s>(squares: impl IntoIterator<Item = &'s Square, IntoIter: Clone>) -> Vec<Rect> {
    let mut remaining = SquareSet::of(squares.into_iter().copied());
    let mut found = Vec::new();
    while let Some(start) = remaining.first() {
        let mut rect = Rect::from(start);
        for side in [Side::East, Side::South] {
            while remaining.covers(rect.row_beyond(side)) {
                rect = rect.joined(rect.row_beyond(side));
            }
        }
        remaining.remove_all(rect.squares());
        found.push(rect);
    }
    found
}

/// Edges that continue each other in a straight line.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The edge at the run's -X end.
    pub first: Edge,
    pub length: i32,
}

impl Run {
    pub fn edges(self) -> impl Iterator<Item = Edge> + Clone {
        (0..self.length).map(move |steps| self.first.along(steps))
    }

    pub fn last(self) -> Edge {
        self.first.along(self.length - 1)
    }
}

/// Joins edges into the longest runs in which all have the same key.
pub fn runs<Key: PartialEq>(edges: impl IntoIterator<Item = (Edge, Key)>) -> Vec<Run> {
    let keys = SortedMap::from_iter(edges);
    let firsts = keys.iter().filter(|&(edge, key)| keys.get(&edge.along(-1)) != Some(key));
    let run = |(&first, key): (&Edge, &Key)| Run {
        first,
        length: (0..).take_while(|&steps| keys.get(&first.along(steps)) == Some(key)).count() as i32,
    };
    firsts.map(run).collect()
}

/// The outline of a set of squares, as rings of corners that are measured in squares. An island's outer ring precedes
/// its courtyards.
pub fn outline<'s>(squares: impl IntoIterator<Item = &'s Square>) -> Vec<Vec<Vec2>> {
    // The squares may be parts of a house's squares, and so span more than a `SquareSet` holds.
    let squares: SortedSet<Square> = squares.into_iter().copied().collect();
    let is_border = |edge: &Edge| !squares.contains(&edge.beyond());
    let mut remaining: SortedSet<Edge> = squares.iter().copied().flat_map(Square::edges).filter(is_border).collect();
    let mut rings = Vec::new();
    let first_north = |edges: &SortedSet<Edge>| edges.iter().copied().find(|edge| edge.side == Side::North);
    while let Some(mut edge) = first_north(&remaining) {
        let mut ring = Vec::new();
        while remaining.remove(&edge) {
            let side = edge.side;
            let ahead = edge.square.beside(side.next());
            // The border turns round an outer corner, turns at an inner corner, or runs straight on.
            let following = if !squares.contains(&ahead) {
                edge.square.edge(side.next())
            } else if squares.contains(&ahead.beside(side)) {
                ahead.beside(side).edge(side.previous())
            } else {
                ahead.edge(side)
            };
            if following.side != side {
                ring.push(edge.end());
            }
            edge = following;
        }
        rings.push(ring);
    }
    rings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring_of_squares() -> SortedSet<Square> {
        let all = Rect { min: Square::new(0, 0), max: Square::new(2, 2) };
        all.squares().filter(|&square| square != Square::new(1, 1)).collect()
    }

    #[test]
    fn a_courtyard_is_a_second_ring() {
        let corners = |ring: &Vec<Vec2>| ring.iter().map(|p| [p.x as i32, p.y as i32]).collect::<Vec<_>>();
        let rings: Vec<_> = outline(&ring_of_squares()).iter().map(corners).collect();
        assert_eq!(rings, [[[0, 0], [0, 3], [3, 3], [3, 0]], [[1, 2], [1, 1], [2, 1], [2, 2]]]);
    }

    #[test]
    fn rectangles_cover_each_square_once() {
        let mut covered: Vec<_> = rectangles(&ring_of_squares()).into_iter().flat_map(Rect::squares).collect();
        covered.sort();
        assert_eq!(covered, Vec::from_iter(ring_of_squares()));
    }
}
