//! Decides what each room of a storey is for, once the rooms are linked.

use std::cmp::Reverse;

use super::MIN_ROOM_AREA;
use crate::input::plan::{RoomKind, Use};
use crate::stages::layout::links::Link;
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;

/// The least open floor that lets a hall be the main room, in square metres.
const MIN_GREAT_HALL_AREA: f32 = 20.0;
/// How many times as large as the largest room a hall must be, to be the main room.
const MIN_GREAT_HALL_RATIO: f32 = 1.5;
/// The area of the smallest room that holds both a bed and a hearth, in square metres.
const MIN_BED_AND_HEARTH_AREA: u32 = 12;
/// The most living rooms that the layout makes on one storey.
const MAX_LIVING_ROOMS: usize = 2;

/// The facts about a space that decide its kind.
struct RoomTraits {
    kind: Option<RoomKind>,
    role: SpaceRole,
    /// The floor area without any stair, in square metres.
    area: u32,
    /// The number of ways between the room and the street door, or the stair.
    depth: u32,
    is_lit: bool,
    has_hearth: bool,
    /// Whether people must walk through the room to reach another room, the storey above or the street.
    is_through: bool,
}

impl RoomTraits {
    /// Whether this is a proper room, and not a hall, a corridor or a closet.
    fn is_room(&self) -> bool {
        matches!(self.role, SpaceRole::Room | SpaceRole::Business) && self.area as f32 >= MIN_ROOM_AREA
    }

    fn suits_bed(&self) -> bool {
        self.is_room() && self.is_lit && !self.is_through && (!self.has_hearth || self.area >= MIN_BED_AND_HEARTH_AREA)
    }
}

struct Rooms(Vec<RoomTraits>);

impl Rooms {
    /// Gives `kind` to the room with the least key among those that have no kind yet. A room whose key is `None` is
    /// passed over. Nothing happens if a room has that kind already, as a drawn one may.
    fn give<Key: Ord>(&mut self, kind: RoomKind, key: impl Fn(&RoomTraits) -> Option<Key>) {
        if self.0.iter().any(|room| room.kind == Some(kind)) {
            return;
        }
        let free = self.0.iter_mut().filter(|room| room.kind.is_none()).filter_map(|room| Some((key(room)?, room)));
        if let Some((_, room)) = free.min_by(|a, b| a.0.cmp(&b.0)) {
            room.kind = Some(kind);
        }
    }
}

/// The kind of each space. The kinds that a storey needs go to the rooms that suit them best, and the other rooms then
/// get whatever kind fits.
pub fn choose(context: &StoreyContext, spaces: &[Space], tree: &[Link]) -> Vec<RoomKind> {
    let mut rooms = Rooms(spaces.iter().map(|space| traits_of(context, space)).collect());
    for link in tree {
        rooms.0[link.from].is_through = true;
        rooms.0[link.to].depth = link.depth + 1;
    }
    let purpose = context.plan.inside.purpose;
    let sleeps_here = context.storey > 0 || context.plan.massing.tallest() == 1;
    let main_kind = match purpose {
        Use::Home | Use::Named(_) => RoomKind::Living,
        Use::Shop => RoomKind::Shop,
        Use::Workshop => RoomKind::Workshop,
        Use::Inn => RoomKind::Inn,
    };
    if context.storey == 0 {
        let largest = rooms.0.iter().filter(|room| room.is_room()).map(|room| room.area).max();
        let is_great = |hall: &RoomTraits| {
            largest.is_none_or(|area| hall.area as f32 >= MIN_GREAT_HALL_AREA.max(MIN_GREAT_HALL_RATIO * area as f32))
        };
        rooms.give(main_kind, |room| {
            let is_fit = room.is_room() || (room.role == SpaceRole::Hall && is_great(room));
            // A business takes the room nearest the street door. A home's living room may equally be one room farther
            // in, off the hall.
            let distance = if purpose == Use::Home { room.depth.max(1) } else { room.depth };
            Some((!is_fit, purpose == Use::Home && !room.is_lit, distance, Reverse(room.area)))
        });
        if sleeps_here {
            rooms.give(RoomKind::Bedroom, |room| room.suits_bed().then_some((room.has_hearth, Reverse(room.depth))));
        }
        rooms.give(RoomKind::Kitchen, |room| {
            room.is_room().then_some((!room.has_hearth, room.depth, Reverse(room.area)))
        });
        if sleeps_here && matches!(purpose, Use::Shop | Use::Workshop) {
            rooms.give(RoomKind::Living, |room| {
                (room.is_room() && room.is_lit).then_some((room.depth, Reverse(room.area)))
            });
        }
        let spare = rooms.0.iter().filter(|room| room.kind.is_none() && room.role == SpaceRole::Room).count();
        rooms.give(RoomKind::Store, |room| {
            let is_free = room.role == SpaceRole::Room && !room.is_through && !room.has_hearth;
            (is_free && (spare > 1 || !sleeps_here || !room.suits_bed())).then_some((room.suits_bed(), room.area))
        });
    } else if context.storey == 1 && matches!(purpose, Use::Shop | Use::Workshop) {
        let has_spare = rooms.0.iter().filter(|room| room.suits_bed()).count() > 1;
        rooms.give(RoomKind::Living, |room| {
            (room.is_room() && room.is_lit && (has_spare || room.is_through))
                .then_some((!room.is_through, Reverse(room.area)))
        });
    }
    let mut living_rooms = rooms.0.iter().filter(|room| room.kind == Some(RoomKind::Living)).count();
    let mut default_kind = |room: &RoomTraits| match (room.role, context.storey) {
        (SpaceRole::Room, ..0) if !room.is_through => RoomKind::Store,
        (_, ..0) => RoomKind::Cellar,
        (SpaceRole::Corridor, _) => RoomKind::Corridor,
        (SpaceRole::Hall, 1..) if !room.is_through && room.is_lit => RoomKind::Bedroom,
        _ if sleeps_here && room.suits_bed() => RoomKind::Bedroom,
        (_, 0) if room.is_room() && purpose != Use::Home && room.depth <= 1 && room.is_through => main_kind,
        _ if room.is_room() && room.is_lit && living_rooms < MAX_LIVING_ROOMS => {
            living_rooms += 1;
            RoomKind::Living
        }
        (SpaceRole::Room, _) if !room.is_through => RoomKind::Store,
        (_, 0) => RoomKind::Hall,
        (_, 1..) => RoomKind::Landing,
    };
    rooms.0.iter().map(|room| room.kind.unwrap_or_else(|| default_kind(room))).collect()
}

fn traits_of(context: &StoreyContext, space: &Space) -> RoomTraits {
    let squares = || space.squares.iter().copied();
    let leads_on = squares().filter_map(|square| context.stair_at(square)).any(|stair| stair.highest > context.storey);
    RoomTraits {
        kind: space.drawn_kind,
        role: space.role,
        area: context.area_off_stairs(space) as u32,
        depth: 0,
        is_lit: squares().any(|square| context.lit().contains(square)),
        has_hearth: squares().any(|square| context.hearths.contains(square)),
        is_through: leads_on || context.has_door_into(space),
    }
}
