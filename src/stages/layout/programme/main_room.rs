//! The room of a storey that the street door opens on, or that the stair stands in. It is chosen before all others.

use super::{flat_area, walled_rules};
use crate::input::plan::programme::{Form, RoomRule};
use crate::stages::layout::dwelling::{MIN_ROOM_AREA, MIN_ROOM_WIDTH};
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Axis, Rect, Side, Square, SquareSet};

/// The most different distances by which a room is grown toward each side.
const MAX_GROWTH_STEPS: i32 = 7;
/// The cost of missing the wanted area, for an error as large as that area.
const AREA_COST: f32 = 5.0;
/// The share of its storey above which a room's area costs more than [`AREA_COST`] to miss.
const USUAL_SHARE: f32 = 0.4;
/// The most times as long as wide that a room may be at no cost.
const MAX_RATIO: f32 = 1.6;
/// The cost for each width by which the room is longer than that.
const ELONGATION_COST: f32 = 6.0;
/// The cost for each square that the room leaves in a strip too narrow to be another room.
const SLIVER_COST: f32 = 0.6;
/// The cost of a room that the street door should open on, and does not.
const NO_DOOR_COST: f32 = 3.0;
/// The cost of a room that does not open off a stair's hall or a drawn room.
const NO_HALL_COST: f32 = 3.0;
/// The cost of a room that takes all the free floor, when other rooms are needed.
const CROWDING_COST: f32 = 2.5;
/// The largest that a room may grow in order to take all of its street front, as a multiple of its wanted area.
const MAX_FRONT_GROWTH: f32 = 1.6;
/// The cost of a room that should have a hearth, and has none.
const NO_HEARTH_COST: f32 = 1.0;

/// Takes the main room out of `unassigned`, if the storey has one. Returns its cost.
pub fn carve(context: &StoreyContext, spaces: &mut Vec<Space>, unassigned: &mut SquareSet) -> f32 {
    let floor_area = context.area(context.floor.len());
    let is_small = context.plan.inside.programme.as_ref().is_some_and(|programme| floor_area < programme.hall_from);
    let has_tall_room = spaces.iter().any(|space| space.role == SpaceRole::Business);
    let is_drawn = |rule: &RoomRule| spaces.iter().any(|space| space.drawn_kind == Some(rule.kind));
    let is_wanted = |rule: &&RoomRule| {
        let is_tall_room = has_tall_room && rule.form == Form::Tall;
        rule.count[0] > 0 && !rule.is_private && !is_tall_room && !is_drawn(rule) && flat_area(context).is_none()
    };
    let rules = Vec::from_iter(walled_rules(context).filter(is_wanted)).into_iter();
    let hall = spaces.iter().position(|space| is_small && space.role == SpaceRole::Hall && !space.is_drawn);
    let mut rules = rules.filter(|rule| hall.is_some() || (rule.is_entrance && context.storey == 0));
    let held = hall.map_or(Vec::new(), |hall| spaces[hall].squares.clone());
    let mut room_for = || rules.next().and_then(|rule| Some((rule, choose_squares(context, rule, unassigned, &held)?)));
    let Some(first) = room_for() else { return 0.0 };
    // If the stair is far from the street door, it stands in the next room, and leaves the first one to the door.
    let misses_door = |(rule, (squares, _)): &(&RoomRule, (Vec<Square>, f32))| {
        rule.is_entrance && context.doors_here().first().is_some_and(|door| !squares.contains(&door.square))
    };
    let second = (hall.is_some() && misses_door(&first)).then(room_for).flatten();
    let (rule, (squares, cost)) =
        second.map_or(first, |(rule, (squares, cost))| (rule, (squares, cost + NO_DOOR_COST / 2.0)));

    unassigned.remove_all(squares.iter().copied());
    let room = Space { drawn_kind: Some(rule.kind), ..Space::new(SpaceRole::Business, squares) };
    match hall {
        Some(hall) => spaces[hall] = room,
        None => spaces.push(room),
    }
    cost
}

/// The squares of a rule's room, with their cost. The room holds the `held` squares of a stair or, with none, the street door.
fn choose_squares(
    context: &StoreyContext,
    rule: &RoomRule,
    unassigned: &SquareSet,
    held: &[Square],
) -> Option<(Vec<Square>, f32)> {
    let door = context.doors_here().first().map(|door| door.square).filter(|&square| unassigned.contains(square));
    let anchor = Rect::around(held.iter().copied()).or(door.map(Rect::from))?;
    let mut free = unassigned.clone();
    for &square in held {
        free.insert(square);
    }

    let flights = context.area(held.iter().filter(|&&square| context.stair_at(square).is_some()).count());
    let wanted = (rule.area + flights).max(rule.share * context.area(context.floor.len()));
    let whole = free.flood(anchor.min, |edge| context.plan.massing.has_headroom(context.storey, edge));
    let is_pinned = whole
        .iter()
        .flat_map(|square| square.edges())
        .any(|edge| whole.contains(edge.beyond()) && context.pin(edge).is_some());
    if context.area(whole.len()) < wanted + MIN_ROOM_AREA / 2.0 && !is_pinned {
        return Some((whole.iter().collect(), 0.0));
    }
    let (rect, cost) = best_rect(context, rule, &free, anchor, wanted)?;
    let mut squares = Vec::from_iter(rect.squares());
    let front = rest_of_front(context, rule, &free, rect);
    let leaves_a_room = context.area(whole.len().saturating_sub(squares.len() + front.len())) >= MIN_ROOM_AREA;
    if leaves_a_room && context.area(squares.len() + front.len()) <= MAX_FRONT_GROWTH * wanted && !is_pinned {
        squares.extend(front);
    }
    Some((squares, cost))
}

/// The `free` squares that would carry a room on along its street front, in a strip as deep as a room is wide. There are
/// none unless the room's rule has a `front`.
fn rest_of_front(context: &StoreyContext, rule: &RoomRule, free: &SquareSet, room: Rect) -> Vec<Square> {
    let door = context.doors_here().first().copied().filter(|door| rule.front.is_some() && room.contains(door.square));
    let Some(door) = door else { return Vec::new() };
    let column = |step: i32| {
        let start = door.along(step).square;
        Rect::from(start).joined(start.steps(door.side, 1 - context.scale.room_width()).into())
    };
    let is_open = |&step: &i32| {
        let joined = column(step).joined(column(0));
        !context.floor.contains(door.along(step).beyond()) && free.covers(joined) && !context.is_parted(joined)
    };
    let steps = [-1, 1].into_iter().flat_map(|sign| (1..).map(move |count| sign * count).take_while(is_open));
    steps.flat_map(|step| column(step).squares()).filter(|&square| !room.contains(square)).collect()
}

/// The cheapest rectangle of `free` squares that holds `anchor`, with its cost.
fn best_rect(
    context: &StoreyContext,
    rule: &RoomRule,
    free: &SquareSet,
    anchor: Rect,
    wanted: f32,
) -> Option<(Rect, f32)> {
    let longest = context.scale.squares((3.0 * wanted).sqrt());
    // The rectangles that `anchor` can grow into along one axis.
    let strips = |axis: Axis| {
        let [low, high] =
            if axis == Axis::X { [Side::West, Side::East] } else { [Side::North, Side::South] }.map(|side| {
                let grown = std::iter::successors(Some(anchor), |rect| {
                    Some(rect.joined(rect.row_beyond(side))).filter(|&rect| free.covers(rect))
                });
                let grown = Vec::from_iter(grown.take(longest as usize + 1));
                let stride = (grown.len() as i32 / MAX_GROWTH_STEPS + 1) as usize;
                Vec::from_iter(grown.iter().copied().rev().step_by(stride).chain([anchor]))
            });
        Vec::from_iter(low.iter().flat_map(|&low| high.iter().map(move |&high| low.joined(high))))
    };
    let by_hall = context.opening_off(context.floor.iter().filter(|&square| !free.contains(square)));
    let door = context.doors_here().first().filter(|_| rule.is_entrance);
    let has_other_rooms = walled_rules(context).filter(|rule| rule.count[0] > 0).count() > 1;
    // A room that should take much of its storey is better long than small.
    let area_cost = AREA_COST * (rule.share / USUAL_SHARE).max(1.0);
    let columns = strips(Axis::Z);
    let mut best: Option<(Rect, f32)> = None;
    for rect in strips(Axis::X).into_iter().flat_map(|row| columns.iter().map(move |&column| row.joined(column))) {
        let [width, length] = context.sides(rect);
        let shape_cost =
            area_cost * (width * length / wanted - 1.0).abs() + ELONGATION_COST * (length / width - MAX_RATIO).max(0.0);
        let is_cheaper = |cost: f32| best.is_none_or(|(_, least)| cost < least);
        if width >= MIN_ROOM_WIDTH && is_cheaper(shape_cost) && free.covers(rect) && !context.is_parted(rect) {
            let cost = shape_cost
                + SLIVER_COST * free.slivers_round(rect, context.scale.room_width()) as f32
                + NO_DOOR_COST * f32::from(door.is_some_and(|door| !rect.contains(door.square)))
                + NO_HALL_COST * f32::from(by_hall.first().is_some() && !by_hall.meets(rect))
                + CROWDING_COST * f32::from(has_other_rooms && rect.area() == free.len())
                + NO_HEARTH_COST * f32::from(rule.wants_hearth && !context.hearths.meets(rect));
            if is_cheaper(cost) {
                best = Some((rect, cost));
            }
        }
    }
    best
}
