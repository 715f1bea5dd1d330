//! What each room of a linked storey is for.

use std::cmp::Reverse;

use super::SMALLEST_ROOM;
use crate::input::plan::{RoomKind, Use};
use crate::stages::layout::level::{Level, Role, Space};
use crate::stages::layout::links::Link;

/// Square metres of open floor from which a hall can be the main room.
const GREAT_HALL: f32 = 20.0;
/// Square metres. In a smaller room a hearth leaves no place for a bed.
const BED_AND_HEARTH: u32 = 12;
/// On one storey.
const MOST_LIVING: usize = 2;

struct Candidate {
    kind: Option<RoomKind>,
    role: Role,
    /// Square metres, without any stair.
    area: u32,
    /// Links from the street door, or from the stair.
    depth: u32,
    is_lit: bool,
    has_hearth: bool,
    /// It is the way to some other room, or to the street.
    is_through: bool,
}

impl Candidate {
    fn is_room(&self) -> bool {
        matches!(self.role, Role::Room | Role::Business) && self.area as f32 >= SMALLEST_ROOM
    }

    fn suits_bed(&self) -> bool {
        self.is_room() && self.is_lit && !self.is_through && (!self.has_hearth || self.area >= BED_AND_HEARTH)
    }
}

struct Rooms(Vec<Candidate>);

impl Rooms {
    /// Gives a kind to the free room with the least key, unless the designer has given it to one.
    fn give<Key: Ord>(&mut self, kind: RoomKind, key: impl Fn(&Candidate) -> Option<Key>) {
        if self.0.iter().all(|room| room.kind != Some(kind)) {
            let free = self.0.iter_mut().filter(|room| room.kind.is_none()).filter_map(|room| Some((key(room)?, room)));
            free.min_by(|a, b| a.0.cmp(&b.0)).into_iter().for_each(|(_, room)| room.kind = Some(kind));
        }
    }
}

pub fn choose(level: &Level, spaces: &[Space], tree: &[Link]) -> Vec<RoomKind> {
    let mut rooms = Rooms(spaces.iter().map(|space| candidate(level, space)).collect());
    for link in tree {
        (rooms.0[link.from].is_through, rooms.0[link.to].depth) = (true, link.depth + 1);
    }
    let (purpose, sleeps_here) = (level.plan.inside.purpose, level.storey > 0 || level.plan.massing.tallest() == 1);
    let business = match purpose {
        Use::Home => RoomKind::Living,
        Use::Shop => RoomKind::Shop,
        Use::Workshop => RoomKind::Workshop,
        Use::Inn => RoomKind::Inn,
    };
    if level.storey == 0 {
        let largest = rooms.0.iter().filter(|room| room.is_room()).map(|room| room.area).max();
        let is_great =
            |hall: &Candidate| largest.is_none_or(|area| hall.area as f32 >= GREAT_HALL.max(1.5 * area as f32));
        rooms.give(business, |room| {
            let is_fit = room.is_room() || (room.role == Role::Hall && is_great(room));
            // A customer comes straight in. A family takes the best room that opens off its hall.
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
        let spare = rooms.0.iter().filter(|room| room.kind.is_none() && room.role == Role::Room).count();
        rooms.give(RoomKind::Store, |room| {
            let is_free = room.role == Role::Room && !room.is_through && !room.has_hearth;
            (is_free && (spare > 1 || !sleeps_here || !room.suits_bed())).then_some((room.suits_bed(), room.area))
        });
    } else if level.storey == 1 && matches!(purpose, Use::Shop | Use::Workshop) {
        let has_spare = rooms.0.iter().filter(|room| room.suits_bed()).count() > 1;
        rooms.give(RoomKind::Living, |room| {
            (room.is_room() && room.is_lit && (has_spare || room.is_through))
                .then_some((!room.is_through, Reverse(room.area)))
        });
    }
    let mut livings = rooms.0.iter().filter(|room| room.kind == Some(RoomKind::Living)).count();
    let mut otherwise = |room: &Candidate| match (room.role, level.storey) {
        (Role::Room, ..0) if !room.is_through => RoomKind::Store,
        (_, ..0) => RoomKind::Cellar,
        (Role::Corridor, _) => RoomKind::Corridor,
        (Role::Hall, 1..) if !room.is_through && room.is_lit => RoomKind::Bedroom,
        _ if sleeps_here && room.suits_bed() => RoomKind::Bedroom,
        (_, 0) if room.is_room() && purpose != Use::Home && room.depth <= 1 && room.is_through => business,
        _ if room.is_room() && room.is_lit && livings < MOST_LIVING => {
            livings += 1;
            RoomKind::Living
        }
        (Role::Room, _) if !room.is_through => RoomKind::Store,
        (_, 0) => RoomKind::Hall,
        (_, 1..) => RoomKind::Landing,
    };
    rooms.0.iter().map(|room| room.kind.unwrap_or_else(|| otherwise(room))).collect()
}

fn candidate(level: &Level, space: &Space) -> Candidate {
    let squares = || space.squares.iter().copied();
    let leads_on = squares().filter_map(|square| level.stair_at(square)).any(|stair| stair.highest > level.storey);
    Candidate {
        kind: space.drawn_kind,
        role: space.role,
        area: level.area(squares().filter(|&square| level.stair_at(square).is_none()).count()) as u32,
        depth: 0,
        is_lit: squares().any(|square| level.lit().contains(square)),
        has_hearth: squares().any(|square| level.hearths.contains(square)),
        is_through: leads_on || level.own_doors().iter().any(|door| space.contains(door.square)),
    }
}
