//! A spanning tree of ways between the rooms of one storey.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::space::{self, Space, SpaceRole};
use super::stairs::Access;
use super::storey::StoreyContext;
use super::{Boundary, Floor, swings};
use crate::input::plan::PinKind;
use crate::support::grid::{Edge, Rect, Square, SquareMap};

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

impl Link {
    /// The two spaces that the link joins, in an order that is the same from either side.
    pub fn pair(&self) -> (usize, usize) {
        (self.from.min(self.to), self.from.max(self.to))
    }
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
                    && context.access(edge)
                        <= if context.is_outer_way(edge) { Access::LandingEnd } else { Access::LandingSide }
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
/// `door_into`, or a passage if there is no such square. A way through an outer wall is always a door.
pub fn open(context: &StoreyContext, floor: &mut Floor, edge: Edge, door_into: Option<[Square; 2]>) {
    if context.pin(edge).is_some() {
        return;
    }
    if context.is_outer_way(edge) {
        let wall = if context.floor.contains(edge.square) { edge } else { edge.twin() };
        if let Some(swing) = swings::first_free(context, floor, wall, [wall.square, wall.beyond()]) {
            floor.set(wall, Boundary::Door(swing));
        }
        return;
    }
    let swing = door_into.and_then(|squares| swings::first_free(context, floor, edge, squares));
    floor.set(edge, swing.map_or(Boundary::Passage, Boundary::Door));
}

/// The squares that a storey's tree of ways may start from, the best first.
pub fn roots(context: &StoreyContext) -> impl Iterator<Item = Square> {
    let doors = context.doors_here().iter().map(|door| door.square);
    doors
        .chain(context.stairs_here().map(|stair| stair.foot))
        .chain(context.entries_here().iter().map(|entry| entry.square))
}

/// Whether a link leads in from the open. Such a link comes last, so that the rooms indoors are linked to each other where
/// they can be, and not by way of a balcony.
pub fn leads_in(context: &StoreyContext, spaces: &[Space], link: Link) -> bool {
    spaces[link.from].role == SpaceRole::Open && context.pin(link.edge).is_none()
}

/// A sort key for the door to a balcony or a terrace, which is least for an edge in the middle of it.
pub fn off_middle(spaces: &[Space], link: Link) -> u32 {
    let space = &spaces[link.to];
    let bounds = Rect::around(space.squares.iter().copied().filter(|_| space.role == SpaceRole::Open));
    bounds.map_or(0, |bounds| (bounds.min.middle() + bounds.max.middle()).distance(2.0 * link.edge.middle()).to_bits())
}
