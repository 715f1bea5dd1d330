//! Divides a storey into rooms.

use std::cmp::Reverse;

use super::{NARROW, SMALLEST_ROOM, business, corridors, tiling};
use crate::stages::layout::level::{Level, Role, Space};
use crate::support::grid::{Rect, Square, SquareSet};

/// In the units of the tiling, for each square metre of corridor.
const CORRIDOR_COST: f32 = 0.3;
/// Square metres. A room this large can give up a corner for a store.
const AMPLE: f32 = 24.0;

pub fn divide(level: &Level, spaces: &mut Vec<Space>, left: SquareSet) {
    let (mut rooms, _) = carve_and_tile(level, spaces, left);
    rooms.sort_by_key(|rect| Reverse(rect.area()));
    part_off_store(level, &mut rooms);
    // One closet is a store. Others become alcoves.
    let mut has_closet = false;
    for rect in rooms {
        let room = Space::new(Role::Room, rect.squares());
        let is_closet = level.area(rect.area()) < SMALLEST_ROOM;
        let is_sliver = level.sides(rect)[0] < NARROW / 2.0;
        let stays =
            !is_sliver && (!is_closet || (!level.hearths.meets(rect) && !std::mem::replace(&mut has_closet, true)));
        let hosts = spaces.iter_mut().take_while(|_| !stays).filter(|host| level.may_join(host, &room.squares));
        match hosts.min_by_key(|host| (host.is_hub(), host.squares.len())) {
            Some(host) => host.annex(room.squares),
            None => spaces.push(room),
        }
    }
}

/// How poorly it would be divided.
pub fn cost(level: &Level) -> f32 {
    let (mut spaces, left) = level.fixed_spaces();
    carve_and_tile(level, &mut spaces, left).1
}

/// Adds the spaces that rooms open off. Gives the rooms, and how poor the result is.
fn carve_and_tile(level: &Level, spaces: &mut Vec<Space>, mut left: SquareSet) -> (Vec<Rect>, f32) {
    if let Some(rect) = business::room(level, &left) {
        left.remove_all(rect.squares());
        spaces.push(Space::new(Role::Business, rect.squares()));
    } else {
        widen_cramped_hall(level, spaces, &mut left);
    }
    let before = left.len();
    corridors::carve(level, spaces, &mut left);
    let carved = level.area(before - left.len());
    let (rooms, cost) = tiling::tile(level, spaces, left);
    (rooms, cost + CORRIDOR_COST * carved)
}

/// A ground floor with only a few rooms, all large, takes its store from the end of the largest.
fn part_off_store(level: &Level, rooms: &mut Vec<Rect>) {
    let (area, depth) = (|rect: &Rect| level.area(rect.area()), level.scale.squares(NARROW * 0.8));
    let lacks_one = level.storey == 0 && rooms.len() == 2 && rooms.iter().all(|rect| area(rect) > AMPLE / 2.0);
    let Some(&largest) = rooms.first().filter(|rect| lacks_one && area(rect) >= AMPLE) else { return };
    let axis = largest.longer_axis();
    let ([near, rest], [other_rest, far]) =
        (largest.split(axis, depth), largest.split(axis, largest.length(axis) - depth));
    let suits = |[store, rest]: &[Rect; 2]| {
        let is_needed = level.hearths.meets(*store) || level.own_doors().iter().any(|door| store.contains(door.square));
        level.lit().meets(*rest) && !is_needed && level.sides(*rest)[0] >= NARROW
    };
    let door = level.own_doors().first().map_or(largest.min, |door| door.square).middle();
    let cuts = [[near, rest], [far, other_rest]].into_iter().filter(|_| largest.length(axis) > depth).filter(suits);
    if let Some([store, rest]) =
        cuts.max_by_key(|[store, _]| (store.min.middle() + store.max.middle()).distance(2.0 * door).to_bits())
    {
        rooms[0] = rest;
        rooms.push(store);
    }
}

/// Where a stair leaves only slivers of the ground floor, its hall takes one of them and is the main room.
fn widen_cramped_hall(level: &Level, spaces: &mut [Space], left: &mut SquareSet) {
    let reach = level.scale.room_width() - 1;
    let starts_room = |min: Square| left.covers(Rect { min, max: Square::new(min.x + reach, min.z + reach) });
    if level.storey != 0 || left.iter().any(starts_room) {
        return;
    }
    for stair in level.own_stairs() {
        let strip = stair.row().map(|square| square.beside(stair.hall)).filter(|&square| left.contains(square));
        for strip in level.set_of(strip).islands().map(|island| Vec::from_iter(island.iter())) {
            let hall = spaces.iter_mut().find(|hall| hall.contains(stair.foot));
            if let Some(hall) = hall.filter(|hall| level.may_join(hall, &strip)) {
                left.remove_all(strip.iter().copied());
                hall.annex(strip);
            }
        }
    }
}
