//! Links the rooms of a storey: a tree of ways, and a way between each two rooms that should adjoin.

use std::cmp::Reverse;

use super::{flat_area, flats, kinds};
use crate::input::plan::RoomKind;
use crate::stages::layout::Floor;
use crate::stages::layout::dwelling::ways::{draw, is_by_hearth, open};
use crate::stages::layout::links::{self, Link, Links};
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::stairs::Access;
use crate::stages::layout::storey::StoreyContext;
use crate::support::rng::Purpose;
use crate::support::sorted::SortedSet;

/// What a link joins, from the best to the worst. A flat's rooms are all linked before a second way can lead into it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Crossing {
    /// The link is within one flat, or between two common rooms.
    Within,
    /// The link is a flat's own door.
    IntoFlat,
    OutOfFlat,
}

/// Opens the ways between the spaces, and returns the kind of each space.
pub fn link(context: &StoreyContext, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let inside = &context.plan.inside;
    let candidates = Links::new(context, spaces);
    let flats =
        flat_area(context).map_or(vec![None; spaces.len()], |area| flats::group(context, spaces, &candidates, area));
    let crossing = |link: Link| match (flats[link.from], flats[link.to]) {
        (from, to) if from == to || spaces[link.to].role == SpaceRole::Open => Crossing::Within,
        (None, Some(_)) => Crossing::IntoFlat,
        _ => Crossing::OutOfFlat,
    };
    let rank = |link: Link| {
        let from = &spaces[link.from];
        let access = context.access(link.edge);
        let is_from_private = from.drawn_kind.is_some_and(|kind| inside.is_private(kind));
        let last_resorts = (links::leads_in(context, spaces, link), is_from_private, context.pin(link.edge).is_none());
        // A way out of a hub is best. Failing that, people should walk through the largest room. In a flat, they should
        // come in by the largest room, and go on from there.
        let through = (!from.is_hub() && flats[link.from].is_none()).then_some(Reverse(from.squares.len()));
        let entrance = (crossing(link) == Crossing::IntoFlat).then_some(Reverse(spaces[link.to].squares.len()));
        let awkwardness = (is_by_hearth(context, link), context.is_under_slope(link.edge), access);
        let is_narrow = access == Access::LandingSide;
        let order = (links::off_middle(spaces, link), link.depth, awkwardness, draw(context, Purpose::Link, link));
        (last_resorts, crossing(link), is_narrow, through, entrance, order)
    };
    let tree = candidates.tree(links::roots(context), rank);
    let kinds = kinds::choose(context, spaces, &candidates.all, &tree, &flats);
    for &link in &tree {
        open(context, spaces, link, inside.is_private(kinds[link.to]) || crossing(link) != Crossing::Within, floor);
    }

    let mut joined: SortedSet<_> = tree.iter().map(Link::pair).collect();
    let should_adjoin = |link: &&Link| {
        let is_wanted =
            context.rules().any(|rule| rule.kind == kinds[link.to] && rule.next_to.contains(&kinds[link.from]));
        let is_free = context.access(link.edge) == Access::Clear && !is_by_hearth(context, **link);
        // A second way into a private room would make it a way through.
        let is_public = !inside.is_private(kinds[link.from]) && !inside.is_private(kinds[link.to]);
        is_wanted && is_free && is_public && crossing(**link) == Crossing::Within
    };
    for &link in candidates.all.iter().filter(should_adjoin).filter(|link| joined.insert(link.pair())) {
        open(context, spaces, link, false, floor);
    }
    kinds
}
