//! The `rows` layout: a hall round each stair, and the other squares paired along x.

use super::links::{self, Link, Links};
use super::space::{Space, SpaceRole};
use super::stairs::Access;
use super::storey::StoreyContext;
use super::{Floor, swings};
use crate::input::plan::RoomKind;
use crate::support::grid::{Edge, Side, Square, SquareSet};
use crate::support::rng::{Purpose, RngKey};

/// The share of the ways upstairs that get a door.
const DOOR_SHARE: f32 = 0.6;

/// Pairs each unassigned square with the one to its east, unless a pin lies between them.
pub fn divide(context: &StoreyContext, mut unassigned: SquareSet) -> Vec<Space> {
    let mut spaces = Vec::new();
    while let Some(first) = unassigned.first() {
        let east = first.edge(Side::East);
        let squares: &[Square] =
            if context.pin(east).is_none() && context.plan.massing.has_headroom(context.storey, east) {
                &[first, east.beyond()]
            } else {
                &[first]
            };
        spaces.push(Space::new(SpaceRole::Room, squares.iter().copied().filter(|&square| unassigned.remove(square))));
    }
    spaces
}

/// Opens the ways between the spaces, and returns the kind of each space.
pub fn link(context: &StoreyContext, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let seed = context.plan.seed;
    let storey = context.storey;
    let spot = |edge: Edge| RngKey::edge(storey, edge.shared());
    let roots =
        context.stairs_here().map(|stair| stair.foot).chain(context.entries_here().iter().map(|door| door.square));
    // Pinned ways come first, and then those clear of stairs. Next come those nearest the root, which keeps walks from
    // the hall short.
    let rank = |link: Link| {
        (
            links::leads_in(context, spaces, link),
            context.pin(link.edge).is_none(),
            context.access(link.edge),
            links::off_middle(spaces, link),
            link.depth,
            context.is_under_slope(link.edge),
            seed.rank(Purpose::Link, spot(link.edge)),
        )
    };
    for Link { edge, .. } in Links::new(context, spaces).tree(roots, rank) {
        let wants_door = storey > 0
            && seed.draw(Purpose::Door, spot(edge)) < DOOR_SHARE
            && context.access(edge) != Access::LandingSide;
        links::open(context, floor, edge, wants_door.then(|| swings::toward_middle(context.plan, edge)));
    }
    let kind = |space: &Space| match (storey, space.role) {
        (..0, _) => RoomKind::Cellar,
        (0, SpaceRole::Hall) => RoomKind::Hall,
        (_, SpaceRole::Hall) => RoomKind::Landing,
        _ => RoomKind::Room,
    };
    spaces.iter().map(|space| space.drawn_kind.unwrap_or(kind(space))).collect()
}
