//! A spanning tree of ways between the rooms of one storey.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::level::{self, Level, Space};
use super::stairs::Access;
use super::{Boundary, Floor, swings};
use crate::input::plan::PinKind;
use crate::support::grid::{Edge, Square, SquareMap};

/// A way from one space into another. Both are indices into the storey's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Seen from `from`.
    pub edge: Edge,
    pub from: usize,
    pub to: usize,
    /// Links between the root and `from`.
    pub depth: u32,
}

/// Every edge that a way could lead through, seen from both sides.
pub struct Links {
    /// In the order of `from`.
    pub all: Vec<Link>,
    owners: SquareMap<Option<usize>>,
    spaces: usize,
}

impl Links {
    pub fn new(level: &Level, spaces: &[Space]) -> Self {
        let mut owners = SquareMap::filled(level.plan.massing.bounds, None);
        level::owners(spaces).for_each(|(square, index)| owners[square] = Some(index));
        let (mut all, is_exact) = (Vec::with_capacity(2 * level.floor.len()), level.plan.inside.is_exact(level.storey));
        for (square, from) in level::owners(spaces) {
            for edge in square.edges() {
                if let Some(to) = owners.get(edge.beyond()).flatten().filter(|&to| to != from)
                    && level.pin(edge).map_or(!is_exact, PinKind::is_way)
                    && level.access(edge) != Access::Blocked
                    && !level.avoided.ways.contains(&(level.storey, edge.shared()))
                {
                    all.push(Link { edge, from, to, depth: 0 });
                }
            }
        }
        Self { all, owners, spaces: spaces.len() }
    }

    fn out_of(&self, space: usize) -> impl Iterator<Item = Link> {
        let first = self.all.partition_point(|link| link.from < space);
        self.all[first..].iter().copied().take_while(move |link| link.from == space)
    }

    /// Grows from the spaces that hold `roots`, by the link of the least rank.
    pub fn tree<Rank: Ord>(&self, roots: impl Iterator<Item = Square>, rank: impl Fn(Link) -> Rank) -> Vec<Link> {
        let (mut is_linked, mut tree) = (vec![false; self.spaces], Vec::with_capacity(self.spaces));
        let mut frontier = BinaryHeap::with_capacity(self.all.len() / 2);
        // A root that an earlier tree has not reached is on a floor that does not meet the others.
        for root in roots.filter_map(|root| self.owners[root]) {
            let mut newest = (!is_linked[root]).then_some((root, 0));
            while let Some((space, depth)) = newest {
                is_linked[space] = true;
                let onward = self.out_of(space).filter(|link| !is_linked[link.to]).map(|link| Link { depth, ..link });
                onward.for_each(|link| frontier.push(Reverse((rank(link), link))));
                let next = std::iter::from_fn(|| Some(frontier.pop()?.0.1)).find(|link| !is_linked[link.to]);
                tree.extend(next);
                newest = next.map(|link| (link.to, link.depth + 1));
            }
        }
        tree
    }
}

/// A door that swings into the first of two squares that is free, or else a passage. A pinned way stays as it is.
pub fn open(level: &Level, floor: &mut Floor, edge: Edge, door_into: Option<[Square; 2]>) {
    if level.pin(edge).is_none() {
        let swing = door_into.and_then(|squares| swings::first_free(level, floor, edge, squares));
        floor.set(edge, swing.map_or(Boundary::Passage, Boundary::Door));
    }
}
