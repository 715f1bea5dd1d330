//! Some of a house's squares, as a row of bits for each z.

use super::{Axis, Edge, Rect, Square};

/// Bit 0 is the westernmost square. No house is wider than this.
type Row = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SquareSet {
    /// No square outside them is ever in the set.
    bounds: Rect,
    rows: Vec<Row>,
}

impl SquareSet {
    pub fn empty(bounds: Rect) -> Self {
        assert!(bounds.length(Axis::X) <= Row::BITS as i32, "wider than any house");
        Self { bounds, rows: std::iter::repeat_n(0, bounds.length(Axis::Z) as usize).collect() }
    }

    /// Those of the squares that are within the bounds.
    pub fn within(bounds: Rect, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut set = Self::empty(bounds);
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }

    /// With bounds that just hold them.
    pub fn of(squares: impl Iterator<Item = Square> + Clone) -> Self {
        Self::within(Rect::around(squares.clone()).unwrap_or(Square::new(0, 0).into()), squares)
    }

    fn row(&self, z: i32) -> Row {
        self.rows.get((z - self.bounds.min.z) as usize).copied().unwrap_or(0)
    }

    fn row_mut(&mut self, z: i32) -> &mut Row {
        &mut self.rows[(z - self.bounds.min.z) as usize]
    }

    /// The bits of a rectangle's columns, as far as they are within the bounds.
    fn columns(&self, rect: Rect) -> Row {
        let (west, east) = (rect.min.x.max(self.bounds.min.x), rect.max.x.min(self.bounds.max.x));
        if west > east { 0 } else { Row::MAX >> (Row::BITS as i32 - 1 - (east - west)) << (west - self.bounds.min.x) }
    }

    pub fn contains(&self, square: Square) -> bool {
        self.bounds.contains(square) && self.row(square.z) >> (square.x - self.bounds.min.x) & 1 != 0
    }

    /// A square outside the bounds is left out.
    pub fn insert(&mut self, square: Square) {
        if self.bounds.contains(square) {
            *self.row_mut(square.z) |= 1 << (square.x - self.bounds.min.x);
        }
    }

    /// Whether it was there.
    pub fn remove(&mut self, square: Square) -> bool {
        let was_there = self.contains(square);
        if was_there {
            *self.row_mut(square.z) ^= 1 << (square.x - self.bounds.min.x);
        }
        was_there
    }

    pub fn remove_all(&mut self, squares: impl IntoIterator<Item = Square>) {
        squares.into_iter().for_each(|square| _ = self.remove(square));
    }

    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// As text is read.
    pub fn iter(&self) -> impl Iterator<Item = Square> {
        let (corner, mut z, mut rest) = (self.bounds.min, 0, self.rows[0]);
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

    /// Whether it has all of a rectangle's squares.
    pub fn covers(&self, rect: Rect) -> bool {
        let columns = self.columns(rect);
        self.bounds.contains(rect.min)
            && self.bounds.contains(rect.max)
            && rect.rows().all(|z| self.row(z) & columns == columns)
    }

    /// Whether it has any of them.
    pub fn meets(&self, rect: Rect) -> bool {
        let columns = self.columns(rect);
        rect.rows().any(|z| self.row(z) & columns != 0)
    }

    /// The smallest rectangle round those of them that it has.
    pub fn trim(&self, rect: Rect) -> Option<Rect> {
        let (columns, corner) = (self.columns(rect), self.bounds.min);
        let is_used = |&z: &i32| self.row(z) & columns != 0;
        let (north, south) = (rect.rows().find(is_used)?, rect.rows().rfind(is_used)?);
        let used = rect.rows().fold(0, |used, z| used | self.row(z)) & columns;
        let [west, east] = [used.trailing_zeros(), used.ilog2()];
        Some(Rect { min: Square::new(corner.x + west as i32, north), max: Square::new(corner.x + east as i32, south) })
    }

    /// With `hole` taken out, how many of the squares round it lie in no block of `width` by `width`.
    pub fn slivers_round(&self, hole: Rect, width: i32) -> u32 {
        let (taken, round) = (self.columns(hole), hole.grown(1));
        let free = |z: i32| self.row(z) & !if hole.rows().contains(&z) { taken } else { 0 };
        let blocks_from = |north: i32| {
            let tall = (north..north + width).fold(Row::MAX, |tall, z| tall & free(z));
            let corners = (1..width).fold(tall, |corners, _| corners & corners >> 1);
            (1..width).fold(corners, |blocks, _| blocks | blocks << 1)
        };
        let narrow = |z: i32| (z + 1 - width..z + 1).fold(free(z), |narrow, north| narrow & !blocks_from(north));
        let columns = self.columns(round);
        round.rows().map(|z| (narrow(z) & columns).count_ones()).sum()
    }

    /// Those of its squares that steps across `passable` edges reach from `start`.
    pub fn flood(&self, start: Square, passable: impl Fn(Edge) -> bool) -> Self {
        let (mut unreached, mut pending) = (self.clone(), Vec::with_capacity(self.len()));
        pending.extend(unreached.remove(start).then_some(start));
        while let Some(square) = pending.pop() {
            for edge in square.edges() {
                if unreached.contains(edge.beyond()) && passable(edge) {
                    unreached.remove(edge.beyond());
                    pending.push(edge.beyond());
                }
            }
        }
        unreached.rows.iter_mut().zip(&self.rows).for_each(|(row, all)| *row ^= all);
        unreached
    }

    /// The same with every edge passable, a row at a time.
    pub fn island(&self, start: Square) -> Self {
        let (mut island, mut is_growing) = (Self::within(self.bounds, self.contains(start).then_some(start)), true);
        while std::mem::take(&mut is_growing) {
            for z in self.bounds.rows() {
                let own = island.row(z);
                let grown = (own | own << 1 | own >> 1 | island.row(z - 1) | island.row(z + 1)) & self.row(z);
                is_growing |= grown != own;
                *island.row_mut(z) = grown;
            }
        }
        island
    }

    /// The groups that share edges, in the order of their first squares.
    pub fn islands(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let island = self.island(self.first()?);
            self.rows.iter_mut().zip(&island.rows).for_each(|(row, taken)| *row ^= taken);
            Some(island)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::plans;

    /// As wide as a set can be.
    const BOUNDS: Rect = Rect { min: Square::new(-120, -2), max: Square::new(7, 3) };

    /// They may reach past either end of the bounds.
    fn rect() -> impl Strategy<Value = Rect> {
        (prop_oneof![-123..-114, 0..9], -4..5, 0..5, 0..5)
            .prop_map(|(x, z, wide, deep)| Rect { min: Square::new(x, z), max: Square::new(x + wide, z + deep) })
    }

    proptest! {
        #![proptest_config(plans::config(300))]

        #[test]
        fn it_agrees_with_a_plain_set(parts in prop::collection::vec(rect(), 0..12), rect in rect(), width in 1..4) {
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
