//! Links the rooms of a storey: a tree of ways, and a few loops.

use std::cmp::Reverse;

use super::{MIN_ROOM_AREA, kinds};
use crate::input::plan::RoomKind;
use crate::stages::layout::Floor;
use crate::stages::layout::links::{self, Link, Links};
use crate::stages::layout::space::Space;
use crate::stages::layout::stairs::Access;
use crate::stages::layout::storey::StoreyContext;
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::SortedSet;

/// The floor area that gives a storey one chance of a loop, in square metres. A loop is a way beyond those of the tree.
const AREA_PER_LOOP: f32 = 80.0;
/// The probability that each chance of a loop is taken.
const LOOP_CHANCE: f32 = 0.5;

/// Opens the ways between the spaces, and returns the kind of each space.
pub fn link(context: &StoreyContext, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let roots = links::roots(context);
    let rank = |link: Link| {
        let from = &spaces[link.from];
        let access = context.access(link.edge);
        let is_from_private = from.drawn_kind.is_some_and(|kind| context.plan.inside.is_private(kind));
        // A way out of a hub is best. Failing that, people should walk through the largest room.
        let through = (!from.is_hub()).then_some(Reverse(from.squares.len()));
        let is_awkward = access == Access::LandingSide || is_by_hearth(context, link);
        (
            links::leads_in(context, spaces, link),
            is_from_private,
            context.pin(link.edge).is_none(),
            is_awkward,
            through,
            links::off_middle(spaces, link),
            link.depth,
            context.is_under_slope(link.edge),
            access,
            draw(context, Purpose::Link, link),
        )
    };
    let candidates = Links::new(context, spaces);
    let tree = candidates.tree(roots, rank);
    let kinds = kinds::choose(context, spaces, &tree);
    for &link in &tree {
        open(context, spaces, link, context.plan.inside.is_private(kinds[link.to]), floor);
    }
    open_loops(context, candidates.all, &tree, &kinds, floor);
    kinds
}

/// Opens the way of a link, with a door if it `wants_door` and has room for one.
pub fn open(context: &StoreyContext, spaces: &[Space], link: Link, wants_door: bool, floor: &mut Floor) {
    let Link { edge, to, .. } = link;
    let wants_door = wants_door && context.access(edge) != Access::LandingSide;
    let is_tight = context.area(spaces[to].squares.len()) < MIN_ROOM_AREA || is_by_hearth(context, link);
    // A door swings into the room that it closes, unless that room is tight and the square outside has no hearth.
    let into = if is_tight && !context.hearths.contains(edge.square) { edge } else { edge.twin() };
    links::open(context, floor, edge, wants_door.then_some([into.square, into.beyond()]));
}

/// Opens a few more passages, between public rooms that the tree does not join directly.
fn open_loops(context: &StoreyContext, mut spare: Vec<Link>, tree: &[Link], kinds: &[RoomKind], floor: &mut Floor) {
    let chances = (context.area(context.floor.len()) / AREA_PER_LOOP) as i32;
    let is_lucky = |&index: &i32| {
        context.plan.seed.draw(Purpose::Loop, RngKey::HOUSE.and(context.storey).and(index)) < LOOP_CHANCE
    };
    let loops = (0..chances).filter(is_lucky).count();
    if loops == 0 {
        return;
    }
    spare.retain(|&link| {
        let is_public = [link.from, link.to].into_iter().all(|space| !context.plan.inside.is_private(kinds[space]));
        let is_public = is_public && !context.is_outer_way(link.edge);
        is_public && context.access(link.edge) == Access::Clear && !is_by_hearth(context, link)
    });
    spare.sort_by_cached_key(|&link| draw(context, Purpose::Loop, link));
    let mut joined: SortedSet<_> = tree.iter().map(Link::pair).collect();
    for link in spare.into_iter().filter(|link| joined.insert(link.pair())).take(loops) {
        links::open(context, floor, link.edge, None);
    }
}

pub fn draw(context: &StoreyContext, purpose: Purpose, link: Link) -> u32 {
    context.plan.seed.rank(purpose, RngKey::edge(context.storey, link.edge.shared()))
}

pub fn is_by_hearth(context: &StoreyContext, link: Link) -> bool {
    context.hearths.contains(link.edge.square) || context.hearths.contains(link.edge.beyond())
}
