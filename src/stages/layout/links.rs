//! A spanning tree of ways between the rooms of one storey.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::space::{self, Space};
use super::stairs::Access;
use super::storey::StoreyContext;
use super::{Boundary, Floor, swings};
use crate::input::plan::PinKind;
use crate::support::grid::{Edge, Square, SquareMap};

/// A possible way from one space into another. `from` and `to` are indices into the storey's spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The edge that the way leads through, as a side of a square in `from`.
    pub edge: Edge,
    pub from: usize,
    pub to: usize,
    /// The number of links between the tree's root and `from`.
    pub depth: u32,
}

/// Every edge that a way could lead through, seen from both sides.
pub struct Links {
    /// The links, sorted by `from`.
    pub all: Vec<Link>,
    /// The index of the space that each square is in.
    owners: SquareMap<Option<usize>>,
    space_count: usize,
}

impl Links {
    pub fn new(context: &StoreyContext, spaces: &[Space]) -> Self {
        let mut owners = SquareMap::filled(context.plan.massing.bounds, None);
        for (square, index) in space::owners(spaces) {
            owners[square] = Some(index);
        }
        let mut all = Vec::with_capacity(2 * context.floor.len());
        let is_exact = context.plan.inside.is_exact(context.storey);
        for (square, from) in space::owners(spaces) {
            for edge in square.edges() {
                if let Some(to) = owners.get(edge.beyond()).flatten().filter(|&to| to != from)
                    && context.pin(edge).map_or(!is_exact, PinKind::is_passable)
                    && context.access(edge) != Access::Blocked
                    && !context.avoided.ways.contains(&(context.storey, edge.shared()))
                {
                    all.push(Link { edge, from, to, depth: 0 });
                }
            }
        }
        Self { all, owners, space_count: spaces.len() }
    }

    fn out_of(&self, space: usize) -> impl Iterator<Item = Link> {
        let first = self.all.partition_point(|link| link.from < space);
        self.all[first..].iter().copied().take_while(move |link| link.from == space)
    }

    /// Grows a spanning tree from the spaces that hold `roots`, always by the link of the least `rank`, as Prim's
    /// algorithm does.
    pub fn tree<Rank: Ord>(&self, roots: impl Iterator<Item = Square>, rank: impl Fn(Link) -> Rank) -> Vec<Link> {
        let mut is_linked = vec![false; self.space_count];
        let mut tree = Vec::with_capacity(self.space_count);
        let mut frontier = BinaryHeap::with_capacity(self.all.len() / 2);
        // A root that no earlier tree has reached starts a new tree. It is on a part of the storey that is cut off from
        // the rest.
        for root in roots.filter_map(|root| self.owners[root]) {
            if is_linked[root] {
                continue;
            }
            let mut space = root;
            let mut depth = 0;
            loop {
                is_linked[space] = true;
                let onward = self.out_of(space).filter(|link| !is_linked[link.to]).map(|link| Link { depth, ..link });
                for link in onward {
                    frontier.push(Reverse((rank(link), link)));
                }
                let mut by_rank = std::iter::from_fn(|| frontier.pop()).map(|Reverse((_, link))| link);
                let Some(next) = by_rank.find(|link| !is_linked[link.to]) else { break };
                tree.push(next);
                space = next.to;
                depth = next.depth + 1;
            }
        }
        tree
    }
}

/// Opens a way on an edge, unless one is pinned there. It is a door that swings into the first free square of
/// `door_into`, or a passage if there is no such square.
pub fn open(context: &StoreyContext, floor: &mut Floor, edge: Edge, door_into: Option<[Square; 2]>) {
    if context.pin(edge).is_none() {
        let swing = door_into.and_then(|squares| swings::first_free(context, floor, edge, squares));
        floor.set(edge, swing.map_or(Boundary::Passage, Boundary::Door));
    }
}
