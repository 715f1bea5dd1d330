//! Links the rooms of a storey: a tree of ways, and a few loops.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{SMALLEST_ROOM, kinds};
use crate::input::plan::RoomKind;
use crate::stages::layout::Floor;
use crate::stages::layout::level::{Level, Space};
use crate::stages::layout::links::{self, Link, Links};
use crate::stages::layout::stairs::Access;
use crate::support::rng::{Purpose, Spot};

/// Square metres of floor for each loop that it may have, and the share of those that it gets.
const LOOP_AREA: f32 = 80.0;
const LOOP_SHARE: f32 = 0.5;

/// Opens the ways between the rooms, and gives their kinds.
pub fn link(level: &Level, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let roots = level.own_doors().iter().map(|door| door.square).chain(level.own_stairs().map(|stair| stair.foot));
    let rank = |link: Link| {
        let (from, access) = (&spaces[link.from], level.access(link.edge));
        let is_unwelcome = from.drawn_kind.is_some_and(RoomKind::is_private);
        let through = (!from.is_hub()).then_some(Reverse(from.squares.len()));
        let is_awkward = access == Access::LandingSide || is_by_hearth(level, link);
        (
            is_unwelcome,
            level.pin(link.edge).is_none(),
            is_awkward,
            through,
            link.depth,
            access,
            draw(level, Purpose::Link, link),
        )
    };
    let candidates = Links::new(level, spaces);
    let tree = candidates.tree(roots, rank);
    let kinds = kinds::choose(level, spaces, &tree);
    for link @ &Link { edge, to, .. } in &tree {
        let wants_door = kinds[to].is_private() && level.access(edge) != Access::LandingSide;
        let is_tight = level.area(spaces[to].squares.len()) < SMALLEST_ROOM || is_by_hearth(level, *link);
        let into = if is_tight && !level.hearths.contains(edge.square) { edge } else { edge.twin() };
        links::open(level, floor, edge, wants_door.then_some([into.square, into.beyond()]));
    }
    open_loops(level, candidates.all, &tree, &kinds, floor);
    kinds
}

fn open_loops(level: &Level, mut spare: Vec<Link>, tree: &[Link], kinds: &[RoomKind], floor: &mut Floor) {
    let chances = (level.area(level.floor.len()) / LOOP_AREA) as i32;
    let is_lucky =
        |&index: &i32| level.plan.seed.draw(Purpose::Loop, Spot::HOUSE.and(level.storey).and(index)) < LOOP_SHARE;
    let loops = (0..chances).filter(is_lucky).count();
    if loops == 0 {
        return;
    }
    spare.retain(|&link| {
        let is_open = !kinds[link.from].is_private() && !kinds[link.to].is_private();
        is_open && level.access(link.edge) == Access::Clear && !is_by_hearth(level, link)
    });
    spare.sort_by_cached_key(|&link| draw(level, Purpose::Loop, link));
    let pair = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut joined: BTreeSet<_> = tree.iter().map(pair).collect();
    for link in spare.into_iter().filter(|link| joined.insert(pair(link))).take(loops) {
        links::open(level, floor, link.edge, None);
    }
}

fn draw(level: &Level, purpose: Purpose, link: Link) -> u32 {
    level.plan.seed.rank(purpose, Spot::edge(level.storey, link.edge.shared()))
}

fn is_by_hearth(level: &Level, link: Link) -> bool {
    level.hearths.contains(link.edge.square) || level.hearths.contains(link.edge.beyond())
}
