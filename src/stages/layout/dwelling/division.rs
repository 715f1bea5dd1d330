//! Divides a storey into rooms.

use std::cmp::Reverse;

use super::corridors::{self, CorridorNeeds};
use super::tiling::{self, CELLAR_AREA, CORRIDOR_COST, MIN_TARGET_AREA, RoomTarget};
use super::{MIN_ROOM_AREA, MIN_ROOM_WIDTH, ROOM_SIDE, business};
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Rect, Square, SquareSet};
use crate::support::sorted::StableSort;

/// The least area of ground floor on which the street door of a home opens on a hall, in square metres.
const MIN_AREA_FOR_HALL: f32 = 64.0;
/// The area that a room upstairs should have, in square metres.
const BEDROOM_AREA: f32 = 15.0;
/// The area that a room on a large ground floor should have, in square metres. On a very large one it is twice this.
const PUBLIC_AREA: f32 = 20.0;
/// The area of the smallest room that can give up one end for a store, in square metres.
const AMPLE_AREA: f32 = 24.0;
/// The depth of a store that is split off another room, in metres.
const STORE_DEPTH: f32 = MIN_ROOM_WIDTH * 0.8;

/// Divides the unassigned squares into halls, corridors and rooms, and adds them to `spaces`.
pub fn divide(context: &StoreyContext, spaces: &mut Vec<Space>, unassigned: SquareSet) {
    let (mut rooms, _) = carve_and_tile(context, spaces, unassigned);
    rooms.stable_sort_by_key(|rect| Reverse(rect.area()));
    split_off_store(context, &mut rooms);
    // The first closet stays, to be a store. Other closets, and slivers, become alcoves of a neighbouring space.
    let mut has_closet = false;
    for rect in rooms {
        let room = Space::new(SpaceRole::Room, rect.squares());
        let is_closet = context.area(rect.area()) < MIN_ROOM_AREA;
        let is_sliver = context.sides(rect)[0] < MIN_ROOM_WIDTH / 2.0;
        let is_first_closet = is_closet && !is_sliver && !has_closet && !context.hearths.meets(rect);
        has_closet |= is_first_closet;
        if is_first_closet || !(is_closet || is_sliver) {
            spaces.push(room);
            continue;
        }
        let hosts = spaces.iter_mut().filter(|host| context.may_join(host, &room.squares));
        match hosts.min_by_key(|host| (host.is_hub(), host.squares.len())) {
            Some(host) => host.annex(room.squares),
            None => spaces.push(room),
        }
    }
}

/// The cost of dividing a storey with its stairs where they are. A lower cost means better rooms.
pub fn cost(context: &StoreyContext) -> f32 {
    let (mut spaces, unassigned) = context.fixed_spaces();
    carve_and_tile(context, &mut spaces, unassigned).1
}

/// Adds the spaces that rooms open off, and tiles the rest. Returns the rooms' rectangles, and the cost of the result.
fn carve_and_tile(context: &StoreyContext, spaces: &mut Vec<Space>, mut unassigned: SquareSet) -> (Vec<Rect>, f32) {
    // A tall room is the business room, if the storey has one.
    let has_tall_room = spaces.iter().any(|space| space.role == SpaceRole::Business);
    if !has_tall_room && let Some(rect) = business::room(context, &unassigned) {
        unassigned.remove_all(rect.squares());
        spaces.push(Space::new(SpaceRole::Business, rect.squares()));
    } else {
        widen_cramped_hall(context, spaces, &mut unassigned);
    }
    let before = unassigned.len();
    corridors::carve(context, spaces, &mut unassigned, corridor_needs(context));
    let carved = context.area(before - unassigned.len());
    let target = RoomTarget { area: target_area(context, context.area(unassigned.len())), max_ratio: 2.0 };
    let (rooms, cost) = tiling::tile(context, spaces, unassigned, target);
    (rooms, cost + CORRIDOR_COST * carved)
}

fn corridor_needs(context: &StoreyContext) -> CorridorNeeds {
    // Public rooms may lead to each other, so a ground floor with bedrooms above it needs fewer corridors.
    let rooms_deep = if context.storey == 0 && context.plan.massing.tallest() > 1 { 3 } else { 2 };
    CorridorNeeds {
        is_common: false,
        max_steps: context.scale.squares(ROOM_SIDE) as u32 * rooms_deep,
        has_entrance_hall: context.area(context.floor.len()) >= MIN_AREA_FOR_HALL,
    }
}

/// The area that each room should have, when `area` square metres are left to divide.
fn target_area(context: &StoreyContext, area: f32) -> f32 {
    match context.storey {
        ..0 => CELLAR_AREA,
        // The target area lets a small ground floor hold a few rooms, and keeps a large one from having too many.
        0 => {
            let few_rooms = if context.plan.massing.tallest() > 1 { 3.0 } else { 4.5 };
            let many_rooms = 6.0;
            let max_target = (area / many_rooms).clamp(PUBLIC_AREA, 2.0 * PUBLIC_AREA);
            (area / few_rooms).clamp(MIN_TARGET_AREA, max_target)
        }
        1.. => BEDROOM_AREA,
    }
}

/// If a ground floor has just two rooms, and both are large, splits a store off one end of the larger. The end farther
/// from the street door is preferred. `rooms` is sorted with the largest first.
fn split_off_store(context: &StoreyContext, rooms: &mut Vec<Rect>) {
    let area = |rect: &Rect| context.area(rect.area());
    let depth = context.scale.squares(STORE_DEPTH);
    let lacks_store = context.storey == 0 && rooms.len() == 2 && rooms.iter().all(|rect| area(rect) > AMPLE_AREA / 2.0);
    let Some(&largest) = rooms.first().filter(|rect| lacks_store && area(rect) >= AMPLE_AREA) else { return };
    let axis = largest.longer_axis();
    let [near, rest] = largest.split(axis, depth);
    let [other_rest, far] = largest.split(axis, largest.length(axis) - depth);
    let suits = |[store, rest]: &[Rect; 2]| {
        let is_needed =
            context.hearths.meets(*store) || context.doors_here().iter().any(|door| store.contains(door.square));
        context.lit().meets(*rest) && !is_needed && context.sides(*rest)[0] >= MIN_ROOM_WIDTH
    };
    let door = context.doors_here().first().map_or(largest.min, |door| door.square).middle();
    let cuts = [[near, rest], [far, other_rest]].into_iter().filter(|_| largest.length(axis) > depth).filter(suits);
    if let Some([store, rest]) =
        cuts.max_by_key(|[store, _]| (store.min.middle() + store.max.middle()).distance(2.0 * door).to_bits())
    {
        rooms[0] = rest;
        rooms.push(store);
    }
}

/// If the stairs leave only slivers of the ground floor, adds the strip beside each stair's hall to that hall, so that
/// the hall can be the main room.
fn widen_cramped_hall(context: &StoreyContext, spaces: &mut [Space], unassigned: &mut SquareSet) {
    let reach = context.scale.room_width() - 1;
    let starts_room = |min: Square| unassigned.covers(Rect { min, max: Square::new(min.x + reach, min.z + reach) });
    if context.storey != 0 || unassigned.iter().any(starts_room) {
        return;
    }
    for stair in context.stairs_here() {
        let strip = stair.row().map(|square| square.beside(stair.hall)).filter(|&square| unassigned.contains(square));
        for strip in context.set_of(strip).islands().map(|island| Vec::from_iter(island.iter())) {
            let hall = spaces.iter_mut().find(|hall| hall.contains(stair.foot));
            if let Some(hall) = hall.filter(|hall| context.may_join(hall, &strip)) {
                unassigned.remove_all(strip.iter().copied());
                hall.annex(strip);
            }
        }
    }
}
