//! Where a raised wing stands on piers.

use super::Massing;
use crate::support::grid::{self, Edge, Side, Square};

/// The most squares between two piers.
const MAX_BAY: i32 = 4;
/// The most squares between two piers along a side that starts at a wall. Such a wing may be a bridge to the next
/// house, with a street under it.
const MAX_BRIDGE_BAY: i32 = 8;

/// A stack of posts from the ground to a raised wing.
#[derive(Clone, Copy)]
pub struct Pier {
    /// The edge at whose +X end the pier stands.
    pub edge: Edge,
    /// Whether the wing's side ends there.
    pub is_corner: bool,
}

impl Massing {
    /// The piers of the raised wings: one at each corner, and more along a long side that ends in one. A side that spans
    /// from wall to wall has none, so that a street can pass under it. What is one square from a lower part of the house
    /// hangs on brackets instead.
    pub fn piers(&self) -> impl Iterator<Item = Pier> {
        let is_hung = |square: Square| {
            let lowest = self.lowest(square).unwrap_or(0);
            Side::ALL.into_iter().any(|side| self.has(lowest - 1, square.beside(side)))
        };
        let is_free = |square: Square, side: Side| {
            self.lowest(square.beside(side)).is_none_or(|beside| Some(beside) > self.lowest(square))
        };
        let has_corner = move |square: Square, toward: Side| is_free(square, toward) && !is_hung(square);
        let raised = self.cover().filter(|&square| self.lowest(square) > Some(0));
        let sides = raised.flat_map(Square::edges).filter(|edge| is_free(edge.square, edge.side));
        grid::runs(sides.map(|edge| (edge, self.lowest(edge.square)))).into_iter().flat_map(move |run| {
            let side = run.first.side;
            let ends_in_corner = has_corner(run.last().square, side.next());

            let starts_in_corner = has_corner(run.first.square, side.previous());
            let bays = match (starts_in_corner, ends_in_corner) {
                (false, false) => 1,
                (true, true) => (run.length + MAX_BAY - 1) / MAX_BAY,
                _ => (run.length + MAX_BRIDGE_BAY - 1) / MAX_BRIDGE_BAY,
            };
            let between = (1..bays).map(move |bay| run.first.along(run.length * bay / bays - 1));
            let between = between.filter(move |edge| !is_hung(edge.square) && !is_hung(edge.along(1).square));
            let corner = ends_in_corner.then(|| Pier { edge: run.last(), is_corner: true });
            between.map(|edge| Pier { edge, is_corner: false }).chain(corner)
        })
    }
}
