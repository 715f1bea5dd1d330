//! The solid that a plan's wings add up to.

use std::collections::{BTreeMap, BTreeSet};

use super::Wing;
use crate::grid::{self, Edge, Rect, Square, Storey};

#[derive(Clone, Copy, Debug)]
struct Column {
    wing: usize,
    storeys: Storey,
}

#[derive(Clone, Debug)]
pub struct Massing {
    columns: BTreeMap<Square, Column>,
    pub bounds: Rect,
}

impl Massing {
    /// On a shared square the wing with more storeys wins, then the earlier one.
    pub fn new(wings: &[Wing]) -> Option<Self> {
        let mut columns = BTreeMap::<Square, Column>::new();
        for (index, wing) in wings.iter().enumerate() {
            let column = Column { wing: index, storeys: wing.storeys };
            for square in wing.rect.squares() {
                let held = columns.entry(square).or_insert(column);
                if column.storeys > held.storeys {
                    *held = column;
                }
            }
        }
        Some(Self { bounds: Rect::around(columns.keys().copied())?, columns })
    }

    /// Above the ground; 0 outdoors.
    pub fn storeys(&self, square: Square) -> Storey {
        self.columns.get(&square).map_or(0, |column| column.storeys)
    }

    pub fn wing(&self, square: Square) -> Option<usize> {
        self.columns.get(&square).map(|column| column.wing)
    }

    pub fn tallest(&self) -> Storey {
        self.columns.values().map(|column| column.storeys).max().unwrap_or(0)
    }

    /// A cellar has the ground floor's shape.
    pub fn has(&self, storey: Storey, square: Square) -> bool {
        self.storeys(square) > storey.max(0)
    }

    pub fn floor(&self, storey: Storey) -> BTreeSet<Square> {
        self.columns.keys().copied().filter(|&square| self.has(storey, square)).collect()
    }

    /// The whole solid as boxes: rectangles, each with its number of storeys.
    pub fn blocks(&self) -> Vec<(Rect, Storey)> {
        let mut by_height = BTreeMap::<Storey, BTreeSet<Square>>::new();
        for (&square, column) in &self.columns {
            by_height.entry(column.storeys).or_default().insert(square);
        }
        let boxes = |(storeys, squares)| grid::rectangles(&squares).into_iter().map(move |rect| (rect, storeys));
        by_height.into_iter().flat_map(boxes).collect()
    }

    /// The smallest rectangle round the squares that a wing has not lost to others.
    pub fn held_by(&self, wing: usize) -> Option<Rect> {
        Rect::around(self.columns.iter().filter(|(_, column)| column.wing == wing).map(|(&square, _)| square))
    }

    pub fn is_outer(&self, storey: Storey, edge: Edge) -> bool {
        self.has(storey, edge.square) && !self.has(storey, edge.beyond())
    }

    pub fn outer_edges(&self, storey: Storey) -> impl Iterator<Item = Edge> {
        self.columns.keys().flat_map(|square| square.edges()).filter(move |&edge| self.is_outer(storey, edge))
    }
}
