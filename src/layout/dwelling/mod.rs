//! The `dwelling` layout: rooms that people could live in.
//!
//! Halls and corridors come first, and the rest is tiled with rooms of good shapes. Rooms get their kinds only once
//! they are linked, so one that must be walked through, or that has no daylight, is never made a bedroom.

mod corridors;
mod division;
mod kinds;
#[cfg(test)]
mod tests;
mod tiling;

use std::cmp::Reverse;
use std::collections::BTreeSet;

pub use division::{divide, rank_stairs};

use super::level::{Level, Space};
use super::links::{self, Link};
use super::stairs::Access;
use super::{Floor, Scale};
use crate::draw::{Purpose, Spot};
use crate::grid::{Rect, Square};
use crate::plan::RoomKind;

/// Metres along a usual room, and across the narrowest that feels like one.
const ROOM_SIDE: f32 = 4.0;
const NARROW: f32 = 2.5;
/// Square metres. A smaller room is a closet: no bed fits in it.
const SMALLEST_ROOM: f32 = 7.5;
/// Square metres of floor for each loop that it may have, and the share of those that it gets.
const LOOP_AREA: f32 = 80.0;
const LOOP_SHARE: f32 = 0.5;

impl Scale {
    /// The whole squares nearest to a length.
    fn squares(self, metres: f32) -> i32 {
        ((metres / self.square).round() as i32).max(1)
    }

    /// Whether a square lies in some block of free ones that is wide enough for a room.
    fn is_roomy(self, square: Square, is_free: impl Fn(Square) -> bool) -> bool {
        let reach = (NARROW / self.square).ceil() as i32 - 1;
        let block = |min: Square| Rect { min, max: Square::new(min.x + reach, min.z + reach) };
        block(Square::new(square.x - reach, square.z - reach)).squares().any(|min| block(min).squares().all(&is_free))
    }
}

/// Opens the ways between the rooms, and gives their kinds.
pub fn link(level: &Level, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let draw = |purpose, link: Link| level.plan.seed.rank(purpose, Spot::edge(level.storey, link.edge.shared()));
    let is_by_hearth = |link: Link| level.has_hearth(link.edge.square) || level.has_hearth(link.edge.beyond());
    let roots = level.own_doors().iter().map(|door| door.square).chain(level.own_stairs().map(|stair| stair.foot));
    let rank = |link: Link| {
        let (from, access) = (&spaces[link.from], level.access(link.edge));
        let is_unwelcome = from.drawn_kind.is_some_and(RoomKind::is_private);
        let through = (!from.is_hub()).then_some(Reverse(from.squares.len()));
        let is_awkward = access == Access::LandingSide || is_by_hearth(link);
        (
            is_unwelcome,
            level.pin(link.edge).is_none(),
            is_awkward,
            through,
            link.depth,
            access,
            draw(Purpose::Link, link),
        )
    };
    let tree = links::tree(level, spaces, roots, rank);
    let kinds = kinds::choose(level, spaces, &tree);
    for link @ &Link { edge, to, .. } in &tree {
        let wants_door = kinds[to].is_private() && level.access(edge) != Access::LandingSide;
        let is_tight = level.area(spaces[to].squares.len()) < SMALLEST_ROOM || is_by_hearth(*link);
        let into = if is_tight && !level.has_hearth(edge.square) { edge } else { edge.twin() };
        links::open(level, floor, edge, wants_door.then_some([into.square, into.beyond()]));
    }

    let pair = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut joined: BTreeSet<_> = tree.iter().map(pair).collect();
    let mut spare: Vec<Link> = links::candidates(level, spaces).into_iter().flatten().collect();
    spare.retain(|&link| {
        let is_open = !kinds[link.from].is_private() && !kinds[link.to].is_private();
        is_open && level.access(link.edge) == Access::Clear && !is_by_hearth(link)
    });
    spare.sort_by_cached_key(|&link| draw(Purpose::Loop, link));
    let chances = (level.area(floor.rooms.len()) / LOOP_AREA) as i32;
    let is_lucky =
        |&index: &i32| level.plan.seed.draw(Purpose::Loop, Spot::HOUSE.and(level.storey).and(index)) < LOOP_SHARE;
    for link in spare.into_iter().filter(|link| joined.insert(pair(link))).take((0..chances).filter(is_lucky).count()) {
        links::open(level, floor, link.edge, None);
    }
    kinds
}
