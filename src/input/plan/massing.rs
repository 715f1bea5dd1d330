//! The solid that a plan's wings add up to.

use super::Wing;
use crate::support::grid::{self, Edge, Rect, Square, SquareMap, Storey};
use crate::support::sorted::{SortedMap, SortedSet};

/// The wing that stands on one square, and its height. A square outdoors has 0 storeys.
#[derive(Clone, Copy, Debug, Default)]
struct Column {
    wing: u16,
    storeys: u16,
}

/// A house's volume: the wing and the number of storeys on each square.
#[derive(Clone, Debug)]
pub struct Massing {
    columns: SquareMap<Column>,
    tallest: Storey,
    pub bounds: Rect,
}

impl Massing {
    /// Joins the wings, or returns `None` if there are none. A shared square goes to the wing with more storeys, and
    /// between equals to the earlier wing.
    pub fn new(wings: &[Wing]) -> Option<Self> {
        let bounds = wings.iter().map(|wing| wing.rect).reduce(Rect::joined)?;
        let mut columns = SquareMap::filled(bounds, Column::default());
        for (index, wing) in (0..).zip(wings) {
            let column = Column { wing: index, storeys: wing.storeys as u16 };
            for square in wing.rect.squares() {
                if column.storeys > columns[square].storeys {
                    columns[square] = column;
                }
            }
        }
        Some(Self { columns, tallest: wings.iter().map(|wing| wing.storeys).max()?, bounds })
    }

    /// The number of storeys above the ground on a square, which is 0 outdoors.
    pub fn storeys(&self, square: Square) -> Storey {
        self.columns.get(square).map_or(0, |column| column.storeys.into())
    }

    /// The index of the wing that a square belongs to, or `None` outdoors.
    pub fn wing(&self, square: Square) -> Option<usize> {
        self.columns.get(square).filter(|column| column.storeys > 0).map(|column| column.wing.into())
    }

    /// The number of storeys in the tallest wing.
    pub fn tallest(&self) -> Storey {
        self.tallest
    }

    /// Whether a storey has this square. A cellar has the ground floor's shape.
    pub fn has(&self, storey: Storey, square: Square) -> bool {
        self.storeys(square) > storey.max(0)
    }

    /// A storey's squares, row by row from the north-west.
    pub fn squares(&self, storey: Storey) -> impl Iterator<Item = Square> {
        self.bounds.squares().filter(move |&square| self.has(storey, square))
    }

    pub fn floor(&self, storey: Storey) -> SortedSet<Square> {
        self.squares(storey).collect()
    }

    /// The whole solid as boxes: rectangles, each with its number of storeys.
    pub fn blocks(&self) -> Vec<(Rect, Storey)> {
        let mut by_height = SortedMap::<Storey, Vec<Square>>::new();
        for square in self.squares(0) {
            by_height.entry(self.storeys(square)).or_default().push(square);
        }
        let boxes =
            |(storeys, squares): (_, Vec<_>)| grid::rectangles(&squares).into_iter().map(move |rect| (rect, storeys));
        by_height.into_iter().flat_map(boxes).collect()
    }

    /// The smallest rectangle round the squares that a wing has not lost to others.
    pub fn wing_bounds(&self, wing: usize) -> Option<Rect> {
        Rect::around(self.bounds.squares().filter(|&square| self.wing(square) == Some(wing)))
    }

    /// Whether an edge is in a storey's outer wall, and is named from the indoor side.
    pub fn is_outer(&self, storey: Storey, edge: Edge) -> bool {
        self.has(storey, edge.square) && !self.has(storey, edge.beyond())
    }

    pub fn outer_edges(&self, storey: Storey) -> impl Iterator<Item = Edge> {
        self.squares(storey).flat_map(Square::edges).filter(move |edge| !self.has(storey, edge.beyond()))
    }
}
