//! The solid that a plan's wings add up to: which squares each storey fills, and with what.

mod piers;
mod roofs;

pub use piers::Pier;
pub use roofs::RoofPlan;

use super::{RoofShape, Sides, Wing};
use crate::support::grid::{self, Edge, Rect, Square, SquareMap, Storey};
use crate::support::sorted::{SortedMap, SortedSet};

/// The wings that stand on one square, with no gap between them.
#[derive(Clone, Copy, Debug)]
struct Column {
    /// The index of the wing whose roof is over the square.
    top_wing: u16,
    lowest: u8,
}

/// What fills one square of one storey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// The square is no part of the house.
    Outdoors,
    /// The square is in a room that has walls.
    Indoors,
    /// The square is in a porch, on a balcony or on a terrace.
    Open,
}

/// A box of the solid. It holds the storeys from `lowest` up to, but not including, `storeys`.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub rect: Rect,
    pub lowest: Storey,
    pub storeys: Storey,
}

/// A house's volume.
#[derive(Clone, Debug)]
pub struct Massing {
    wings: Vec<Wing>,
    columns: SquareMap<Option<Column>>,
    /// The squares on which a drawing has left the floor out (`true`), or has put one into a tall wing (`false`).
    drawn_voids: SortedMap<(Storey, Square), bool>,
    /// The open squares that have been walled in, because a stair stands on them.
    enclosed: SortedSet<(Storey, Square)>,
    /// The edges of attic squares at which the roof comes down to its eaves.
    eaves: SortedSet<Edge>,
    pub bounds: Rect,
}

impl Massing {
    /// Joins the wings, or returns `None` if there are none. A shared square goes to the wing with more storeys, and
    /// between equals to the earlier wing.
    pub fn new(wings: &[Wing]) -> Option<Self> {
        let bounds = wings.iter().map(|wing| wing.rect).reduce(Rect::joined)?;
        let mut columns = SquareMap::filled(bounds, None::<Column>);
        for (index, wing) in (0..).zip(wings) {
            for square in wing.rect.squares() {
                let column = columns[square].get_or_insert(Column { top_wing: index, lowest: u8::MAX });
                column.lowest = column.lowest.min(wing.lowest as u8);
                if wing.precedence() > wings[usize::from(column.top_wing)].precedence() {
                    column.top_wing = index;
                }
            }
        }
        let mut massing = Self {
            wings: wings.to_vec(),
            columns,
            drawn_voids: SortedMap::new(),
            enclosed: SortedSet::new(),
            eaves: SortedSet::new(),
            bounds,
        };
        massing.eaves = roofs::attic_eaves(&massing);
        Some(massing)
    }

    /// Records whether a drawing leaves the floor out of a square.
    pub(super) fn draw_void(&mut self, storey: Storey, square: Square, is_void: bool) {
        if self.is_void(storey, square) != is_void {
            self.drawn_voids.insert((storey, square), is_void);
        }
    }

    /// Gives a rectangle on one storey the floor and the walls that a stair needs to stand there. On a terrace its squares
    /// become a stair head, which is a wing with its own roof.
    pub fn enclose(&mut self, storey: Storey, rect: Rect) {
        for square in rect.squares() {
            self.draw_void(storey, square, false);
        }
        let on_terrace = Vec::from_iter(rect.squares().filter(|&square| self.is_terrace(storey, square)));
        for rect in grid::rectangles(&on_terrace) {
            let source = self.top_wing(rect.min).unwrap_or(&self.wings[0]).source.clone();
            for square in rect.squares() {
                self.columns[square] =
                    self.columns[square].map(|column| Column { top_wing: self.wings.len() as u16, ..column });
            }
            self.wings.push(Wing { lowest: storey, ..Wing::new(rect, storey + 1, RoofShape::Hip, source) });
        }
        let open = Vec::from_iter(rect.squares().filter(|&square| self.fill(storey, square) == Fill::Open));
        self.enclosed.extend(open.into_iter().map(|square| (storey, square)));
    }

    /// The plan's wings, and after them any stair heads.
    pub fn wings(&self) -> &[Wing] {
        &self.wings
    }

    /// The index of the wing whose roof is over a square.
    pub fn wing(&self, square: Square) -> Option<usize> {
        Some(self.columns.get(square)??.top_wing.into())
    }

    pub fn top_wing(&self, square: Square) -> Option<&Wing> {
        Some(&self.wings[self.wing(square)?])
    }

    /// The index of the wing that a square of one storey is in. An attic or a terrace is in the wing under it, and a
    /// cellar is in the wing over it.
    pub fn wing_at(&self, storey: Storey, square: Square) -> Option<usize> {
        let storey = storey.max(0);
        let column = self.columns.get(square)??;
        let top = &self.wings[usize::from(column.top_wing)];
        if storey >= top.lowest || storey < column.lowest.into() {
            return (top.lowest..top.levels()).contains(&storey).then_some(column.top_wing.into());
        }
        let holds = |wing: &Wing| wing.rect.contains(square) && (wing.lowest..wing.storeys).contains(&storey);
        let holding = self.wings.iter().enumerate().filter(|(_, wing)| holds(wing));
        holding.rev().max_by_key(|(_, wing)| wing.precedence()).map(|(index, _)| index)
    }

    /// What fills a square of one storey. A cellar lies under all of the ground floor.
    pub fn fill(&self, storey: Storey, square: Square) -> Fill {
        let Some(wing) = self.wing_at(storey, square).map(|index| &self.wings[index]) else { return Fill::Outdoors };
        let is_open = if storey == wing.storeys { !wing.has_attic } else { storey >= 0 && wing.sides == Sides::Open };
        if is_open && !self.enclosed.contains(&(storey, square)) { Fill::Open } else { Fill::Indoors }
    }

    /// Whether a square of one storey is in any room, with walls or without.
    pub fn has(&self, storey: Storey, square: Square) -> bool {
        self.wing_at(storey, square).is_some()
    }

    pub fn is_indoors(&self, storey: Storey, square: Square) -> bool {
        self.fill(storey, square) == Fill::Indoors
    }

    /// Whether a square has no floor on this storey, and so is the upper part of the room below.
    pub fn is_void(&self, storey: Storey, square: Square) -> bool {
        if let Some(&is_void) = self.drawn_voids.get(&(storey, square)) {
            return is_void;
        }
        let Some(wing) = self.wing_at(storey, square).map(|index| &self.wings[index]) else { return false };
        wing.is_tall && (wing.lowest + 1..wing.storeys).contains(&storey)
    }

    pub fn has_floor(&self, storey: Storey, square: Square) -> bool {
        self.has(storey, square) && !self.is_void(storey, square)
    }

    /// Whether a stair may pass through a square. It brings its own landings into a tall wing, but not into a drawn void.
    pub fn admits_stair(&self, storey: Storey, square: Square) -> bool {
        self.has(storey, square) && self.drawn_voids.get(&(storey, square)) != Some(&true)
    }

    pub fn is_attic(&self, storey: Storey, square: Square) -> bool {
        self.top_wing(square).is_some_and(|wing| wing.has_attic && storey == wing.storeys)
    }

    pub fn is_terrace(&self, storey: Storey, square: Square) -> bool {
        self.top_wing(square).is_some_and(|wing| wing.roof == RoofShape::Terrace && storey == wing.storeys)
    }

    /// Whether the room on a square of this storey is open to the pitched roof over it.
    pub fn is_vaulted(&self, storey: Storey, square: Square) -> bool {
        self.top_wing(square).is_some_and(|wing| wing.is_tall && wing.roof.is_pitched() && storey + 1 == wing.storeys)
    }

    /// Whether the roof comes down to its eaves at this edge of an attic's square.
    pub fn is_eave(&self, storey: Storey, edge: Edge) -> bool {
        self.eaves.contains(&edge) && self.is_attic(storey, edge.square)
    }

    /// Whether a square of an attic lies along the eaves, where the ceiling slopes.
    pub fn is_under_slope(&self, storey: Storey, square: Square) -> bool {
        !self.eaves.is_empty() && square.edges().into_iter().any(|edge| self.is_eave(storey, edge))
    }

    /// Whether an attic's roof leaves room for a way through an edge. An outer door cannot be cut down to fit a slope.
    pub fn has_headroom(&self, storey: Storey, edge: Edge) -> bool {
        let is_too_low = |edge: Edge| {
            self.is_eave(storey, edge) || (self.is_under_slope(storey, edge.square) && self.is_outer(storey, edge))
        };
        self.eaves.is_empty() || !(is_too_low(edge) || is_too_low(edge.twin()))
    }

    /// Whether a dormer can stand on an edge. It must be in a straight run of eaves, and not at its end.
    pub fn suits_dormer(&self, storey: Storey, edge: Edge) -> bool {
        let is_free_eave = |edge: Edge| {
            self.is_eave(storey, edge) && self.storeys(edge.beyond()) < storey && !self.has(storey, edge.beyond())
        };
        let eave_count = edge.square.edges().into_iter().filter(|&edge| self.is_eave(storey, edge)).count();
        eave_count == 1
            && (-1..=1).all(|steps| {
                is_free_eave(edge.along(steps)) && self.wing(edge.along(steps).square) == self.wing(edge.square)
            })
    }

    /// Whether the wall on this edge stands out from the grid, as the front of a jetty does.
    pub fn is_jettied(&self, storey: Storey, edge: Edge) -> bool {
        self.top_wing(edge.square).is_some_and(|wing| {
            wing.jetty == Some(edge.side) && !wing.rect.contains(edge.beyond()) && storey >= wing.lowest.max(1)
        })
    }

    /// The number of storeys from the ground to the eaves over a square, which is 0 outdoors.
    pub fn storeys(&self, square: Square) -> Storey {
        self.top_wing(square).map_or(0, |wing| wing.storeys)
    }

    /// The storey that the house starts at over a square, or `None` if it does not cover the square.
    pub fn lowest(&self, square: Square) -> Option<Storey> {
        Some(self.columns.get(square)??.lowest.into())
    }

    /// The number of storeys in the tallest wing, with its attic.
    pub fn tallest(&self) -> Storey {
        self.wings.iter().map(|wing| wing.storeys + Storey::from(wing.has_attic)).max().unwrap_or(0)
    }

    /// The number of storeys up to the highest that a body can be on, which may be a terrace.
    pub fn levels(&self) -> Storey {
        self.wings.iter().map(Wing::levels).max().unwrap_or(0)
    }

    /// A storey's squares, row by row from the north-west. They include its open squares and its voids.
    pub fn squares(&self, storey: Storey) -> impl Iterator<Item = Square> {
        self.bounds.squares().filter(move |&square| self.has(storey, square))
    }

    pub fn floor(&self, storey: Storey) -> SortedSet<Square> {
        self.squares(storey).collect()
    }

    /// The squares that the house covers, seen from above.
    pub fn cover(&self) -> impl Iterator<Item = Square> {
        self.bounds.squares().filter(|&square| self.wing(square).is_some())
    }

    /// The whole solid as boxes.
    pub fn blocks(&self) -> Vec<Block> {
        let mut by_height = SortedMap::<(Storey, Storey), Vec<Square>>::new();
        for square in self.cover() {
            by_height.entry((self.storeys(square), self.lowest(square).unwrap_or(0))).or_default().push(square);
        }
        let boxes = |((storeys, lowest), squares): (_, Vec<_>)| {
            grid::rectangles(&squares).into_iter().map(move |rect| Block { rect, lowest, storeys })
        };
        by_height.into_iter().flat_map(boxes).collect()
    }

    /// The rectangles on which the house stands on the ground.
    pub fn standing_rects(&self) -> impl Iterator<Item = Rect> + use<> {
        self.blocks().into_iter().filter(|block| block.lowest == 0).map(|block| block.rect)
    }

    /// The smallest rectangle round the squares that a wing's roof is over.
    pub fn wing_bounds(&self, wing: usize) -> Option<Rect> {
        Rect::around(self.wings[wing].rect.squares().filter(|&square| self.wing(square) == Some(wing)))
    }

    /// The plan of each pitched roof, in the order of the wings.
    pub fn roofs(&self) -> impl Iterator<Item = RoofPlan> {
        (0..self.wings.len()).filter_map(|wing| RoofPlan::of_wing(self, wing))
    }

    /// Whether an edge is in an outer wall, and is named from the indoor side. A porch or a terrace may lie beyond it.
    pub fn is_outer(&self, storey: Storey, edge: Edge) -> bool {
        self.is_indoors(storey, edge.square) && !self.is_indoors(storey, edge.beyond())
    }

    pub fn outer_edges(&self, storey: Storey) -> impl Iterator<Item = Edge> {
        let indoors = self.bounds.squares().filter(move |&square| self.is_indoors(storey, square));
        indoors.flat_map(Square::edges).filter(move |edge| !self.is_indoors(storey, edge.beyond()))
    }

    /// Whether an edge is on a storey's outline, and is named from inside it. It is an outer wall or an open side.
    pub fn is_on_outline(&self, storey: Storey, edge: Edge) -> bool {
        self.has(storey, edge.square) && !self.has(storey, edge.beyond())
    }

    pub fn outline_edges(&self, storey: Storey) -> impl Iterator<Item = Edge> {
        self.squares(storey).flat_map(Square::edges).filter(move |edge| !self.has(storey, edge.beyond()))
    }
}
