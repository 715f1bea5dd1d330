//! The `rows` layout: a hall round each stair, and the other squares paired along x.

use super::level::{Level, Role, Space};
use super::links::{self, Link, Links};
use super::stairs::Access;
use super::{Floor, swings};
use crate::input::plan::RoomKind;
use crate::support::grid::{Edge, Side, SquareSet};
use crate::support::rng::{Purpose, Spot};

/// Of the links upstairs.
const DOOR_SHARE: f32 = 0.6;

pub fn divide(level: &Level, mut left: SquareSet) -> Vec<Space> {
    let mut spaces = Vec::new();
    while let Some(first) = left.first() {
        let east = first.edge(Side::East);
        let squares = [first].into_iter().chain(level.pin(east).is_none().then(|| east.beyond()));
        spaces.push(Space::new(Role::Room, squares.filter(|&square| left.remove(square))));
    }
    spaces
}

/// Opens the ways between the rooms, and gives their kinds.
pub fn link(level: &Level, spaces: &[Space], floor: &mut Floor) -> Vec<RoomKind> {
    let (seed, storey) = (level.plan.seed, level.storey);
    let spot = |edge: Edge| Spot::edge(storey, edge.shared());
    let roots = level.own_stairs().map(|stair| stair.foot).chain(level.own_doors().first().map(|door| door.square));
    // The shallowest first, which keeps walks from the hall short.
    let rank = |link: Link| {
        (level.pin(link.edge).is_none(), level.access(link.edge), link.depth, seed.rank(Purpose::Link, spot(link.edge)))
    };
    for Link { edge, .. } in Links::new(level, spaces).tree(roots, rank) {
        let wants_door = storey > 0
            && seed.draw(Purpose::Door, spot(edge)) < DOOR_SHARE
            && level.access(edge) != Access::LandingSide;
        links::open(level, floor, edge, wants_door.then(|| swings::toward_middle(level.plan, edge)));
    }
    let kind = |space: &Space| match (storey, space.role) {
        (..0, _) => RoomKind::Cellar,
        (0, Role::Hall) => RoomKind::Hall,
        (_, Role::Hall) => RoomKind::Landing,
        _ => RoomKind::Room,
    };
    spaces.iter().map(|space| space.drawn_kind.unwrap_or(kind(space))).collect()
}
