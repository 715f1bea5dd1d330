//! Divides a storey into rooms, and finds the stair that lets it be divided best.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{NARROW, SMALLEST_ROOM, corridors, tiling};
use crate::grid::{self, Axis, Edge, Rect, Side, Square};
use crate::layout::level::{Level, Role, Space};
use crate::layout::stairs::Access;
use crate::layout::{Scale, Stair};
use crate::plan::{Plan, Use};

/// Of the stairs that look best, so many are tried by dividing the floors round them.
const STAIRS_TRIED: usize = 6;
/// Squares. On a larger floor any stair will do.
const LARGEST_TRIED: usize = 400;
/// In the units of the tiling: for each square metre of corridor, and for each point of a stair's own cost.
const CORRIDOR_COST: f32 = 0.3;
const STAIR_COST: f32 = 0.5;
/// The share of the ground floor that a business takes, and the most metres along it.
const BUSINESS_SHARE: f32 = 0.45;
const LONGEST_BUSINESS: f32 = 10.0;
/// Square metres. A room this large can give up a corner for a store.
const AMPLE: f32 = 24.0;

/// Puts the best first. They come in an order that settles ties.
pub fn rank_stairs(plan: &Plan, blind: &BTreeSet<Edge>, scale: Scale, doors: &[Edge], candidates: &mut [Stair]) {
    candidates.sort_by_cached_key(|&stair| stair_cost(plan, stair, scale, doors.first()));
    let is_worth_it = !doors.is_empty() && plan.massing.floor(0).len() <= LARGEST_TRIED;
    let tried = if is_worth_it { STAIRS_TRIED.min(candidates.len()) } else { 0 };
    candidates[..tried].sort_by_cached_key(|&stair| {
        let cost = |storey| {
            let level = Level { plan, storey, blind, scale, stairs: &[stair], street_doors: doors };
            let (mut spaces, left) = level.fixed_spaces();
            divide(&level, &mut spaces, left)
        };
        (cost(0) + cost(stair.highest) + STAIR_COST * stair_cost(plan, stair, scale, doors.first()) as f32).to_bits()
    });
}

/// A stair should leave no slivers of floor round its hall, keep off the hearths, and be near the door. In a house
/// of business, the door itself opens on the business.
fn stair_cost(plan: &Plan, stair: Stair, scale: Scale, door: Option<&Edge>) -> i32 {
    let Some(hall) = Rect::around(stair.hall_squares()) else { return 0 };
    let cramp = |storey| slivers(hall, scale, |square| plan.massing.has(storey, square));
    let hearths = |square: Square| i32::from(plan.chimneys.contains(&square));
    let hearths = 100 * stair.squares().map(hearths).sum::<i32>() + 8 * stair.row().map(hearths).sum::<i32>();
    let walk = door.map_or(0, |door| stair.steps_from(door.square));
    let walk = if plan.inside.purpose == Use::Home { walk } else { 8 * i32::from(walk == 0) + (walk - 3).max(0) };
    hearths + cramp(0) + cramp(stair.highest) + walk
}

/// How many squares of the floor round a room would be too narrow for another.
fn slivers(room: Rect, scale: Scale, is_floor: impl Fn(Square) -> bool) -> i32 {
    let round = Side::ALL.into_iter().fold(room, |round, side| round.joined(round.row_beyond(side)));
    let is_free = |square| is_floor(square) && !room.contains(square);
    round.squares().filter(|&square| is_free(square) && !scale.is_roomy(square, is_free)).count() as i32
}

/// Gives how poor the result is.
pub fn divide(level: &Level, spaces: &mut Vec<Space>, mut left: BTreeSet<Square>) -> f32 {
    if let Some(squares) = business(level, spaces, &left).map(|rect| BTreeSet::from_iter(rect.squares())) {
        left.retain(|square| !squares.contains(square));
        spaces.push(Space::new(Role::Business, squares));
    } else {
        widen_cramped_hall(level, spaces, &mut left);
    }
    let before = left.len();
    corridors::carve(level, spaces, &mut left);
    let (mut rooms, cost) = tiling::tile(level, spaces, &left);
    rooms.sort_by_key(|rect| Reverse(rect.squares().count()));
    part_off_store(level, &mut rooms);
    // One closet is a store. Others become alcoves.
    let mut has_closet = false;
    for rect in rooms {
        let squares: BTreeSet<Square> = rect.squares().collect();
        let is_closet = level.area(squares.len()) < SMALLEST_ROOM;
        let is_sliver = tiling::sides(level, rect)[0] < NARROW / 2.0;
        let has_hearth = squares.iter().any(|&square| level.has_hearth(square));
        let stays = !is_sliver && (!is_closet || (!has_hearth && !std::mem::replace(&mut has_closet, true)));
        let hosts = spaces.iter_mut().filter(|host| !stays && may_join(level, host, &squares));
        match hosts.min_by_key(|host| (host.is_hub(), host.squares.len())) {
            Some(host) => host.squares.extend(squares),
            None => spaces.push(Space::new(Role::Room, squares)),
        }
    }
    cost + CORRIDOR_COST * level.area(before - left.len())
}

/// The room behind the street door, for a shop, a workshop or an inn.
fn business(level: &Level, spaces: &[Space], left: &BTreeSet<Square>) -> Option<Rect> {
    let door = level.own_doors().first().filter(|_| level.plan.inside.purpose != Use::Home)?.square;
    let wanted = BUSINESS_SHARE * level.area(level.plan.massing.floor(0).len());
    let (longest, wanted) = (level.scale.squares(LONGEST_BUSINESS), wanted.min(LONGEST_BUSINESS * LONGEST_BUSINESS));
    let spans =
        |at: i32| (1..=longest).flat_map(move |length| (at + 1 - length..=at).map(move |low| [low, low + length - 1]));
    let rects = spans(door.x).flat_map(|[west, east]| {
        spans(door.z).map(move |[north, south]| Rect { min: Square::new(west, north), max: Square::new(east, south) })
    });
    let is_free = |rect: &Rect| {
        let is_open = |edge: Edge| !rect.contains(edge.beyond()) || level.pin(edge).is_none();
        let corners = [rect.min, rect.max].iter().all(|square| left.contains(square));
        corners && rect.squares().all(|square| left.contains(&square) && square.edges().into_iter().all(is_open))
    };
    let cost = |&rect: &Rect| {
        let ([width, length], mut edges) = (tiling::sides(level, rect), rect.squares().flat_map(Square::edges));
        let is_on_hall = edges.any(|edge| {
            level.access(edge) <= Access::LandingEnd && spaces.iter().any(|hall| hall.squares.contains(&edge.beyond()))
        });
        let has_hearth = rect.squares().any(|square| level.has_hearth(square));
        let shape = 8.0 * (width * length / wanted - 1.0).abs() + 3.0 * (length / width - 2.0).max(0.0);
        let cramp = slivers(rect, level.scale, |square| left.contains(&square)) as f32;
        (shape + 0.5 * cramp + 3.0 * f32::from(!is_on_hall) + f32::from(!has_hearth)).to_bits()
    };
    rects.filter(|&rect| tiling::sides(level, rect)[0] >= NARROW).filter(is_free).min_by_key(cost)
}

/// A ground floor with only a few rooms, all large, takes its store from the end of the largest.
fn part_off_store(level: &Level, rooms: &mut Vec<Rect>) {
    let (area, depth) = (|rect: &Rect| level.area(rect.squares().count()), level.scale.squares(NARROW * 0.8));
    let lacks_one = level.storey == 0 && rooms.len() == 2 && rooms.iter().all(|rect| area(rect) > AMPLE / 2.0);
    let Some(&largest) = rooms.first().filter(|rect| lacks_one && area(rect) >= AMPLE) else { return };
    let axis = std::cmp::max_by_key(Axis::X, Axis::Z, |&axis| largest.length(axis));
    let ([near, rest], [other_rest, far]) =
        (tiling::halves(largest, axis, depth), tiling::halves(largest, axis, largest.length(axis) - depth));
    let suits = |[store, rest]: &[Rect; 2]| {
        let is_needed = |square| level.has_hearth(square) || level.own_doors().iter().any(|door| door.square == square);
        let is_lit = rest.squares().flat_map(Square::edges).any(|edge| level.has_daylight(edge));
        is_lit && !store.squares().any(is_needed) && tiling::sides(level, *rest)[0] >= NARROW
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
fn widen_cramped_hall(level: &Level, spaces: &mut [Space], left: &mut BTreeSet<Square>) {
    if level.storey != 0 || left.iter().any(|&square| level.scale.is_roomy(square, |own| left.contains(&own))) {
        return;
    }
    for stair in level.own_stairs() {
        let strip = stair.row().map(|square| square.beside(stair.hall)).filter(|square| left.contains(square));
        for strip in grid::islands(&strip.collect()) {
            let hall = spaces.iter_mut().find(|hall| hall.squares.contains(&stair.foot));
            if let Some(hall) = hall.filter(|hall| may_join(level, hall, &strip)) {
                left.retain(|square| !strip.contains(square));
                hall.squares.extend(strip);
            }
        }
    }
}

/// They must touch, and no pin or flight may need a wall between them.
pub fn may_join(level: &Level, host: &Space, squares: &BTreeSet<Square>) -> bool {
    let edges = squares.iter().flat_map(|square| square.edges());
    let mut seam = edges.filter(|edge| host.squares.contains(&edge.beyond())).peekable();
    !host.is_drawn
        && seam.peek().is_some()
        && seam.all(|edge| level.pin(edge).is_none() && level.access(edge) <= Access::LandingEnd)
}
