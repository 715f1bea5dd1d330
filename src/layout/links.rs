//! A spanning tree of ways between the rooms of one storey.

use std::collections::{BTreeMap, BTreeSet};

use super::level::{Level, Space};
use super::stairs::Access;
use super::{Boundary, Floor, swings};
use crate::grid::{Edge, Square};
use crate::plan::PinKind;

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

/// For each space, every edge that a way could lead out by.
pub fn candidates(level: &Level, spaces: &[Space]) -> Vec<Vec<Link>> {
    let owners =
        spaces.iter().enumerate().flat_map(|(index, space)| space.squares.iter().map(move |&own| (own, index)));
    let (owners, is_exact): (BTreeMap<Square, usize>, _) = (owners.collect(), level.plan.inside.is_exact(level.storey));
    let link = |from: usize, edge: Edge| {
        let to = *owners.get(&edge.beyond()).filter(|&&to| to != from)?;
        let is_allowed = level.pin(edge).map_or(!is_exact, PinKind::is_way) && level.access(edge) != Access::Blocked;
        is_allowed.then_some(Link { edge, from, to, depth: 0 })
    };
    spaces.iter().enumerate().map(|(from, space)| space.edges().filter_map(|edge| link(from, edge)).collect()).collect()
}

/// Grows from the spaces that hold `roots`, by the link of the least rank.
pub fn tree<Rank: Ord>(
    level: &Level,
    spaces: &[Space],
    roots: impl Iterator<Item = Square>,
    rank: impl Fn(Link) -> Rank,
) -> Vec<Link> {
    let candidates = candidates(level, spaces);
    let ways_out = |from: usize, depth| {
        candidates[from].iter().map(move |&link| Link { depth, ..link }).map(|link| (rank(link), link))
    };
    let (mut linked, mut tree) = (BTreeSet::new(), Vec::new());
    // A root that an earlier tree has not reached is on a floor that does not meet the others.
    for root in roots.filter_map(|root| spaces.iter().position(|space| space.squares.contains(&root))) {
        if !linked.insert(root) {
            continue;
        }
        let mut frontier: BTreeSet<(Rank, Link)> = ways_out(root, 0).collect();
        while let Some((_, link)) = frontier.pop_first() {
            if linked.insert(link.to) {
                tree.push(link);
                frontier.extend(ways_out(link.to, link.depth + 1));
            }
        }
    }
    tree
}

/// A door that swings into the first of two squares that is free, or else a passage. A pinned way stays as it is.
pub fn open(level: &Level, floor: &mut Floor, edge: Edge, door_into: Option<[Square; 2]>) {
    if level.pin(edge).is_none() {
        let swing = door_into.and_then(|squares| swings::first_free(level, floor, edge, squares));
        floor.set(edge, swing.map_or(Boundary::Passage, Boundary::Door));
    }
}
