//! A set of a house's squares, stored as a row of bits for each z.

use super::{Axis, Edge, Rect, Square};

/// One row of a set. Bit 0 is the westernmost square. No house is more squares wide than this type has bits.
type Row = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SquareSet {
    /// The rectangle that the rows cover. No square outside it is ever in the set.
    bounds: Rect,
    rows: Vec<Row>,
}

impl SquareSet {
    pub fn empty(bounds: Rect) -> Self {
        assert!(bounds.length(Axis::X) <= Row::BITS as i32, "wider than any house");
        Self { bounds, rows: std::iter::repeat_n(0, bounds.length(Axis::Z) as usize).collect() }
    }

    /// A set of the given squares, leaving out any that are outside `bounds`.
    pub fn within(bounds: Rect, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut set = Self::empty(bounds);
        for square in squares {
            set.insert(square);
        }
        set
    }

    /// A set of the given squares, with bounds that just hold them.
    pub fn of(squares: impl Iterator<Item = Square> + Clone) -> Self {
        Self::within(Rect::around(squares.clone()).unwrap_or(Square::new(0, 0).into()), squares)
    }

    fn row(&self, z: i32) -> Row {
        self.rows.get((z - self.bounds.min.z) as usize).copied().unwrap_or(0)
    }

    fn row_mut(&mut self, z: i32) -> &mut Row {
        &mut self.rows[(z - self.bounds.min.z) as usize]
    }

    /// A mask of the bits of a rectangle's columns, as far as they are within the bounds.
    fn columns(&self, rect: Rect) -> Row {
        let west = rect.min.x.max(self.bounds.min.x);
        let east = rect.max.x.min(self.bounds.max.x);
        if west > east {
            return 0;
        }
        let width = east - west + 1;
        (Row::MAX >> (Row::BITS as i32 - width)) << (west - self.bounds.min.x)
    }

    pub fn contains(&self, square: Square) -> bool {
        self.bounds.contains(square) && self.row(square.z) >> (square.x - self.bounds.min.x) & 1 != 0
    }

    /// Adds a square, unless it is outside the set's bounds.
    pub fn insert(&mut self, square: Square) {
        if self.bounds.contains(square) {
            *self.row_mut(square.z) |= 1 << (square.x - self.bounds.min.x);
        }
    }

    /// Removes a square, and returns whether it was in the set.
    pub fn remove(&mut self, square: Square) -> bool {
        let was_there = self.contains(square);
        if was_there {
            *self.row_mut(square.z) ^= 1 << (square.x - self.bounds.min.x);
        }
        was_there
    }

    pub fn remove_all(&mut self, squares: impl IntoIterator<Item = Square>) {
        for square in squares {
            self.remove(square);
        }
    }

    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// The set's squares in row-major order, starting in the north-west.
    pub fn iter(&self) -> impl Iterator<Item = Square> {
        let corner = self.bounds.min;
        let mut z = 0;
        let mut rest = self.rows[0];
        std::iter::from_fn(move || {
            while rest == 0 {
                z += 1;
                rest = *self.rows.get(z)?;
            }
            let x = rest.trailing_zeros();
            rest &= rest - 1;
            Some(Square::new(corner.x + x as i32, corner.z + z as i32))
        })
    }

    pub fn first(&self) -> Option<Square> {
        self.iter().next()
    }

    /// Whether the set has all of a rectangle's squares.
    pub fn covers(&self, rect: Rect) -> bool {
        let columns = self.columns(rect);
        self.bounds.contains(rect.min)
            && self.bounds.contains(rect.max)
            && rect.rows().all(|z| self.row(z) & columns == columns)
    }

    /// Whether the set has any of a rectangle's squares.
    pub fn meets(&self, rect: Rect) -> bool {
        let columns = self.columns(rect);
        rect.rows().any(|z| self.row(z) & columns != 0)
    }

    /// Shrinks `rect` to fit the squares of the set that are inside it. `None` if there are no such squares.
    pub fn trim(&self, rect: Rect) -> Option<Rect> {
        let columns = self.columns(rect);
        let is_used = |&z: &i32| self.row(z) & columns != 0;
        let north = rect.rows().find(is_used)?;
        let south = rect.rows().rfind(is_used)?;
        let used = rect.rows().fold(0, |used, z| used | self.row(z)) & columns;
        let west = self.bounds.min.x + used.trailing_zeros() as i32;
        let east = self.bounds.min.x + used.ilog2() as i32;
        Some(Rect { min: Square::new(west, north), max: Square::new(east, south) })
    }

    /// Counts the slivers that taking `hole` out of the set would leave next to it. A sliver is a remaining square that
    /// lies in no remaining block of `width` by `width` squares.
    pub fn slivers_round(&self, hole: Rect, width: i32) -> u32 {
        let taken = self.columns(hole);
        let free = |z: i32| if hole.rows().contains(&z) { self.row(z) & !taken } else { self.row(z) };
        // This gives the columns of all the free blocks whose northernmost row is `north`.
        let blocks_from = |north: i32| {
            let tall = (north..north + width).fold(Row::MAX, |tall, z| tall & free(z));
            let corners = (1..width).fold(tall, |corners, _| corners & corners >> 1);
            (1..width).fold(corners, |blocks, _| blocks | blocks << 1)
        };
        let narrow = |z: i32| (z + 1 - width..z + 1).fold(free(z), |narrow, north| narrow & !blocks_from(north));
        let around = hole.grown(1);
        let columns = self.columns(around);
        around.rows().map(|z| (narrow(z) & columns).count_ones()).sum()
    }

    /// The squares of the set that can be reached from `start` by steps across `passable` edges.
    pub fn flood(&self, start: Square, passable: impl Fn(Edge) -> bool) -> Self {
        let mut unreached = self.clone();
        let mut pending = Vec::with_capacity(self.len());
        if unreached.remove(start) {
            pending.push(start);
        }
        while let Some(square) = pending.pop() {
            for edge in square.edges() {
                if unreached.contains(edge.beyond()) && passable(edge) {
                    unreached.remove(edge.beyond());
                    pending.push(edge.beyond());
                }
            }
        }
        let mut reached = unreached;
        reached.toggle(self);
        reached
    }

    /// Each square of the set that is connected to one of `starts`, with its number of steps from the nearest. The
    /// nearest squares come first.
    pub fn distances(&self, starts: impl IntoIterator<Item = Square>) -> Vec<(Square, u32)> {
        let mut unreached = self.clone();
        let mut found =
            Vec::from_iter(starts.into_iter().filter(|&start| unreached.remove(start)).map(|start| (start, 0)));
        let mut next = 0;
        while let Some(&(square, steps)) = found.get(next) {
            found.extend(
                square
                    .edges()
                    .map(Edge::beyond)
                    .into_iter()
                    .filter(|&beyond| unreached.remove(beyond))
                    .map(|beyond| (beyond, steps + 1)),
            );
            next += 1;
        }
        found
    }

    /// Flips each square that is in `other`, which must have the same bounds.
    fn toggle(&mut self, other: &Self) {
        for (row, other_row) in self.rows.iter_mut().zip(&other.rows) {
            *row ^= other_row;
        }
    }

    /// The squares of the set that are connected to `start`. This is [`flood`](Self::flood) with every edge passable,
    /// done a whole row at a time.
    pub fn island(&self, start: Square) -> Self {
        let mut island = Self::within(self.bounds, self.contains(start).then_some(start));
        let mut is_growing = true;
        while is_growing {
            is_growing = false;
            for z in self.bounds.rows() {
                let row = island.row(z);
                let grown = (row | row << 1 | row >> 1 | island.row(z - 1) | island.row(z + 1)) & self.row(z);
                is_growing |= grown != row;
                *island.row_mut(z) = grown;
            }
        }
        island
    }

    /// Splits the set into groups of squares that are joined by their edges, in the order of their first squares.
    pub fn islands(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let island = self.island(self.first()?);
            self.toggle(&island);
            Some(island)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    /// Bounds that are as wide as a set can be.
    const BOUNDS: Rect = Rect { min: Square::new(-120, -2), max: Square::new(7, 3) };

    /// Random rectangles, which may reach past either end of [`BOUNDS`].
    fn rect() -> impl Strategy<Value = Rect> {
        (prop_oneof![-123..-114, 0..9], -4..5, 0..5, 0..5)
            .prop_map(|(x, z, wide, deep)| Rect { min: Square::new(x, z), max: Square::new(x + wide, z + deep) })
    }

    proptest! {
        #![proptest_config(crate::seeded::config(300))]

        #[test]
        fn bits_agree_with_a_plain_set(parts in prop::collection::vec(rect(), 0..12), rect in rect(), width in 1..4) {
            let squares = || parts.iter().flat_map(|part| part.squares());
            let set = SquareSet::within(BOUNDS, squares());
            let plain: BTreeSet<Square> = squares().filter(|&square| BOUNDS.contains(square)).collect();
            prop_assert!(set.iter().eq(plain.iter().copied()) && set.len() == plain.len());
            prop_assert_eq!(set.covers(rect), rect.squares().all(|square| plain.contains(&square)));
            prop_assert_eq!(set.trim(rect), Rect::around(rect.squares().filter(|square| plain.contains(square))));
            prop_assert_eq!(set.meets(rect), set.trim(rect).is_some());

            let is_free = |square: Square| plain.contains(&square) && !rect.contains(square);
            let block = |min: Square| Rect { min, max: Square::new(min.x + width - 1, min.z + width - 1) };
            let is_sliver = |&square: &Square| {
                let mut corners = block(Square::new(square.x + 1 - width, square.z + 1 - width)).squares();
                is_free(square) && !corners.any(|corner| block(corner).squares().all(is_free))
            };
            prop_assert_eq!(set.slivers_round(rect, width) as usize, rect.grown(1).squares().filter(is_sliver).count());

            for island in set.clone().islands() {
                prop_assert_eq!(&island, &set.flood(island.first().unwrap(), |_| true));
            }
        }
    }
}
