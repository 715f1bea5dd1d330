//! Matches the rooms of a storey to the rules of its programme, once the rooms are linked.

use super::{flat_area, ratio, walled_rules};
use crate::input::plan::RoomKind;
use crate::input::plan::programme::{Form, RoomRule};
use crate::stages::layout::links::Link;
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;
use crate::support::sorted::SortedMap;

// The costs of giving a room a kind. A room that has twice or half the area of its rule costs 1.
/// The cost for each way between the street door and a room that it should open on.
const DEPTH_COST: f32 = 1.5;
/// The cost of a room that is tall and should not be, or the reverse.
const FORM_COST: f32 = 6.0;
/// The cost of a room that should have a hearth and has none, or has one that another rule wants.
const HEARTH_COST: f32 = 0.8;
/// The cost of a room that does not adjoin the room that it should.
const APART_COST: f32 = 1.0;
/// The cost of a room that is twice as long as wide, and should not be narrow.
const LONG_COST: f32 = 1.5;
/// The cost of a room that needs daylight, and has none. Only a rule's fewest rooms may be so.
const DARK_COST: f32 = 20.0;
/// The cost of one room more than a rule's most.
const SURPLUS_COST: f32 = 10.0;

/// The facts about a space that decide its kind.
struct RoomTraits {
    kind: Option<RoomKind>,
    /// The floor area without any stair, in square metres.
    area: f32,
    is_long: bool,
    /// The number of ways between the room and the street door, or the stair.
    depth: u32,
    is_lit: bool,
    is_tall: bool,
    has_hearth: bool,
    /// Whether people must walk through the room to reach another room, the storey above or the street.
    is_through: bool,
    neighbours: Vec<usize>,
}

/// The kind of each space. `links` are all the ways that could be opened, `tree` holds those that are, and `flats` gives
/// each space's flat.
pub fn choose(
    context: &StoreyContext,
    spaces: &[Space],
    links: &[Link],
    tree: &[Link],
    flats: &[Option<usize>],
) -> Vec<RoomKind> {
    let mut rooms: Vec<RoomTraits> = spaces.iter().map(|space| traits_of(context, space)).collect();
    for link in tree {
        // The way to a balcony may lead through a private room.
        rooms[link.from].is_through |= spaces[link.to].role != SpaceRole::Open;
        rooms[link.to].depth = link.depth + 1;
    }
    for link in links {
        rooms[link.from].neighbours.push(link.to);
    }
    let mut groups = SortedMap::<Option<usize>, Vec<usize>>::new();
    for (space, &flat) in flats.iter().enumerate().filter(|(_, flat)| flat.is_some() || flat_area(context).is_none()) {
        groups.entry(flat).or_default().push(space);
    }
    for group in groups.values() {
        match_rules(context, &mut rooms, group);
    }
    let unmatched = |room: &RoomTraits| match context.storey {
        ..0 if room.is_through => RoomKind::Cellar,
        0.. if room.is_through || (room.is_lit && flat_area(context).is_none()) => RoomKind::Room,
        _ => RoomKind::Store,
    };
    rooms.iter().map(|room| room.kind.unwrap_or_else(|| unmatched(room))).collect()
}

/// Gives kinds to a group of rooms. Each rule takes its fewest rooms, and each room that is left then takes a rule.
fn match_rules(context: &StoreyContext, rooms: &mut [RoomTraits], group: &[usize]) {
    let count = |rooms: &[RoomTraits], rule: &RoomRule| {
        group.iter().filter(|&&room| rooms[room].kind == Some(rule.kind)).count() as u32
    };
    for rule in walled_rules(context) {
        for _ in count(rooms, rule)..rule.count[0] {
            let free = group.iter().copied().filter(|&room| rooms[room].kind.is_none());
            let suits_private = |later: &RoomRule, room: usize| {
                later.is_private && count(rooms, later) < later.count[0] && cost(later, rooms, room).is_some()
            };
            let for_private = |&room: &usize| walled_rules(context).any(|later| suits_private(later, room));
            // A private rule needs a room that no way leads through, so a public rule leaves it the last such room.
            let last_private = match Vec::from_iter(free.clone().filter(for_private))[..] {
                [room] if !rule.is_private && !rule.is_entrance => Some(room),
                _ => None,
            };
            let rank = |room: usize| Some(((Some(room) == last_private, cost(rule, rooms, room)?.to_bits()), room));
            let best = free.filter_map(rank).min();
            let Some((_, room)) = best else { break };
            rooms[room].kind = Some(rule.kind);
        }
    }
    for &room in group {
        let costs =
            walled_rules(context).filter(|rule| rooms[room].is_lit || !rule.needs_daylight).filter_map(|rule| {
                let is_surplus = count(rooms, rule) >= rule.count[1];
                // A rule for one room, such as a kitchen, never gets a second.
                let surplus_cost = if is_surplus { (rule.count[1] > 1).then_some(SURPLUS_COST)? } else { 0.0 };
                Some(((cost(rule, rooms, room)? + surplus_cost).to_bits(), rule.kind))
            });
        rooms[room].kind = rooms[room].kind.or(costs.min_by_key(|&(cost, _)| cost).map(|(_, kind)| kind));
    }
}

/// How badly a room suits a rule, or `None` if it cannot be such a room.
fn cost(rule: &RoomRule, rooms: &[RoomTraits], index: usize) -> Option<f32> {
    let room = &rooms[index];
    if room.area < rule.min_area || (rule.is_private && room.is_through) {
        return None;
    }
    let size_error = libm::log2f(room.area.max(1.0) / rule.area);
    let is_wanted_neighbour = |&other: &usize| rooms[other].kind.is_some_and(|kind| rule.next_to.contains(&kind));
    let penalties = [
        (room.is_tall != (rule.form == Form::Tall), FORM_COST),
        (room.has_hearth != rule.wants_hearth, HEARTH_COST),
        (!rule.next_to.is_empty() && !room.neighbours.iter().any(is_wanted_neighbour), APART_COST),
        (!rule.may_be_narrow && room.is_long, LONG_COST),
        (rule.needs_daylight && !room.is_lit, DARK_COST),
    ];
    // A room that should take a share of its storey is better the larger it is.
    let size_cost = if rule.share > 0.0 { rule.area / room.area.max(1.0) } else { size_error.abs() };
    let depth_cost = if rule.is_entrance { DEPTH_COST * room.depth as f32 } else { 0.0 };
    Some(size_cost + depth_cost + penalties.iter().map(|&(has, cost)| f32::from(has) * cost).sum::<f32>())
}

fn traits_of(context: &StoreyContext, space: &Space) -> RoomTraits {
    let squares = || space.squares.iter().copied();
    let circulation = match (space.role, context.storey) {
        (SpaceRole::Hall, ..0) => Some(RoomKind::Cellar),
        (SpaceRole::Hall, 0) => Some(RoomKind::Hall),
        (SpaceRole::Hall, 1..) => Some(RoomKind::Landing),
        (SpaceRole::Corridor, _) => Some(RoomKind::Corridor),
        _ => None,
    };
    let has_stair = squares().any(|square| context.stair_at(square).is_some());
    RoomTraits {
        kind: space.drawn_kind.or(circulation),
        area: context.area_off_stairs(space),
        is_long: ratio(context, squares()) >= 2.0,
        depth: 0,
        is_lit: squares().any(|square| context.lit().contains(square)),
        is_tall: squares().any(|square| context.is_tall(square)),
        has_hearth: squares().any(|square| context.hearths.contains(square)),
        is_through: has_stair || context.has_door_into(space),
        neighbours: Vec::new(),
    }
}
