//! Divides a storey into as many rooms as its programme asks for.

use std::cmp::Reverse;

use super::{flat_area, flats, main_room, ratio, walled_rules};
use crate::input::plan::programme::{Form, RoomRule};
use crate::stages::layout::dwelling::corridors::{self, CorridorNeeds};
use crate::stages::layout::dwelling::tiling::{self, CELLAR_AREA, CORRIDOR_COST, MIN_TARGET_AREA, RoomTarget};
use crate::stages::layout::dwelling::{MIN_ROOM_AREA, MIN_ROOM_WIDTH, ROOM_SIDE};
use crate::stages::layout::space::{self, Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{self, Axis, Rect, Square, SquareSet};
use crate::support::sorted::StableSort;

/// The most times as long as wide that a room may be at no cost.
const MAX_RATIO: f32 = 1.5;
/// The longest walk from a flat's door to its far corner, as a multiple of the side of a square flat.
const FLAT_DEPTH: f32 = 1.4;
/// The most rooms of one kind that a house has on a storey. A rule that allows more describes rooms along a corridor.
const FEW_ROOMS: u32 = 8;

/// Divides the unassigned squares into corridors and rooms, and adds them to `spaces`.
pub fn divide(context: &StoreyContext, spaces: &mut Vec<Space>, unassigned: SquareSet) {
    let (mut rects, _) = carve_and_tile(context, spaces, unassigned);
    let required: u32 = unserved_rules(context, spaces).iter().map(|(_, [fewest, _])| fewest).sum();
    match flat_area(context) {
        Some(area) => flats::split_scarce_rooms(context, &mut rects, area),
        None => split_for_required_rooms(context, spaces, &mut rects, required as usize),
    }
    let is_poor = |rect: Rect| context.sides(rect)[0] < MIN_ROOM_WIDTH || context.area(rect.area()) < MIN_ROOM_AREA;
    rects.stable_sort_by_key(|&rect| (is_poor(rect), Reverse(rect.area())));
    let allowed = |is_for_closets: bool| {
        let rules = unserved_rules(context, spaces);
        let of_size = rules.iter().filter(|(rule, _)| !is_for_closets || rule.may_be_narrow);
        let count: u32 = of_size.map(|(_, [_, most])| most).sum();
        match flat_area(context) {
            Some(_) if count > 0 => u32::MAX,
            Some(_) => 0,
            None if walled_rules(context).next().is_none() => u32::MAX,
            None => count,
        }
    };
    let mut required_left = if flat_area(context).is_some() { 0 } else { required };
    let [mut rooms_left, mut closets_left] = [false, true].map(allowed);
    for rect in rects {
        let room = Space::new(SpaceRole::Room, rect.squares());
        // A narrow room is better than none, if the programme requires one more.
        let is_required = required_left > 0 && context.area(rect.area()) >= MIN_ROOM_AREA;
        let is_usable_closet = (closets_left > 0 || is_required)
            && context.sides(rect)[0] >= MIN_ROOM_WIDTH / 2.0
            && !context.hearths.meets(rect);
        let is_spare = rooms_left == 0 || (is_poor(rect) && !is_usable_closet);
        // A spare room becomes an alcove of the neighbour whose shape it spoils least.
        let hosts = spaces.iter_mut().filter(|host| is_spare && context.may_join(host, &room.squares));
        let harm = |host: &&mut Space| {
            let is_long = ratio(context, host.squares.iter().chain(&room.squares).copied()) >= 2.0;
            let is_passage = matches!(host.role, SpaceRole::Hall | SpaceRole::Corridor);
            (is_passage && flat_area(context).is_some(), is_long, is_passage, host.squares.len())
        };
        match hosts.min_by_key(harm) {
            Some(host) => host.annex(room.squares),
            None => {
                rooms_left = rooms_left.saturating_sub(1);
                required_left = required_left.saturating_sub(1);
                closets_left = closets_left.saturating_sub(is_poor(rect).into());
                spaces.push(room);
            }
        }
    }
    if flat_area(context).is_none() && walled_rules(context).any(|rule| rule.is_private) {
        add_lobbies(context, spaces);
    }
}

/// Cuts rooms in two while they are fewer than the `required` number. Both parts must open off a hub, and the cut that
/// leaves the squarest parts wins.
fn split_for_required_rooms(context: &StoreyContext, spaces: &[Space], rooms: &mut Vec<Rect>, required: usize) {
    let by_hub = context.opening_off(space::hubs(spaces));
    let is_usable = |part: &Rect| {
        let is_cramped_hearth = context.hearths.meets(*part) && context.sides(*part)[0] < MIN_ROOM_WIDTH;
        context.area(part.area()) >= MIN_ROOM_AREA
            && context.sides(*part)[0] >= MIN_ROOM_WIDTH / 2.0
            && by_hub.meets(*part)
            && !is_cramped_hearth
    };
    let cuts = |room: Rect| {
        [Axis::X, Axis::Z]
            .into_iter()
            .flat_map(move |axis| (1..room.length(axis)).map(move |length| room.split(axis, length)))
    };
    while rooms.len() < required {
        let all = rooms.iter().enumerate().flat_map(|(index, &room)| cuts(room).map(move |parts| (index, parts)));
        let elongation = |(_, parts): &(usize, [Rect; 2])| {
            parts.iter().map(|part| ratio(context, part.squares())).sum::<f32>().to_bits()
        };
        let Some((index, [low, high])) = all.filter(|(_, parts)| parts.iter().all(is_usable)).min_by_key(elongation)
        else {
            break;
        };
        rooms[index] = low;
        rooms.push(high);
    }
}

/// The cost of dividing a storey with its stairs where they are. A lower cost means better rooms.
pub fn cost(context: &StoreyContext) -> f32 {
    let (mut spaces, unassigned) = context.fixed_spaces();
    carve_and_tile(context, &mut spaces, unassigned).1
}

/// Adds the spaces that rooms open off, and tiles the rest. Returns the rooms' rectangles, and the cost of the result.
fn carve_and_tile(context: &StoreyContext, spaces: &mut Vec<Space>, mut unassigned: SquareSet) -> (Vec<Rect>, f32) {
    let main_cost = main_room::carve(context, spaces, &mut unassigned);
    let before = unassigned.len();
    let side = target_area(context, spaces, before).sqrt().max(ROOM_SIDE);
    // Public rooms may lead to each other, so they need fewer corridors than private ones.
    let has_private_rooms = walled_rules(context).any(|rule| rule.is_private && rule.count[1] > 2);
    let rooms_deep = if has_private_rooms { 2.0 } else { 3.0 };
    let flat = flat_area(context);
    let reach = flat.map_or(side * rooms_deep, |area| FLAT_DEPTH * area.sqrt());
    let needs = CorridorNeeds {
        max_steps: context.scale.squares(reach) as u32,
        has_entrance_hall: flat.is_some(),
        is_common: flat.is_some() || area_to_reach_daylight(context) > 0.0,
    };
    corridors::carve(context, spaces, &mut unassigned, needs);
    let carved = context.area(before - unassigned.len());
    let target = RoomTarget { area: target_area(context, spaces, unassigned.len()), max_ratio: MAX_RATIO };
    let (rooms, cost) = tiling::tile(context, spaces, unassigned, target);
    (rooms, main_cost + cost + CORRIDOR_COST * carved)
}

/// Each rule of the storey, with the fewest and the most rooms that it still needs after these spaces.
fn unserved_rules<'a>(context: &StoreyContext<'a>, spaces: &[Space]) -> Vec<(&'a RoomRule, [u32; 2])> {
    let mut tall_rooms =
        spaces.iter().filter(|space| space.role == SpaceRole::Business && space.drawn_kind.is_none()).count() as u32;
    let unserved = |rule: &'a RoomRule| {
        let tall = if rule.form == Form::Tall { tall_rooms.min(rule.count[1]) } else { 0 };
        tall_rooms -= tall;
        let served = spaces.iter().filter(|space| space.drawn_kind == Some(rule.kind)).count() as u32 + tall;
        (rule, rule.count.map(|count| count.saturating_sub(served)))
    };
    walled_rules(context).map(unserved).collect()
}

/// The area that each room should have, when this many squares are left to divide.
///
/// The rules get their fewest rooms, and then more while there is floor for them. Once they all have their most, a larger
/// floor only makes the rooms larger.
fn target_area(context: &StoreyContext, spaces: &[Space], squares: usize) -> f32 {
    let area = flat_area(context).unwrap_or(context.area(squares));
    let rules = unserved_rules(context, spaces);
    if rules.is_empty() {
        return CELLAR_AREA.max(area / 8.0);
    }
    let fewest: u32 = rules.iter().map(|(_, [fewest, _])| fewest).sum();
    let mut count = fewest;
    let mut spare = area - rules.iter().map(|(rule, [fewest, _])| rule.area * *fewest as f32).sum::<f32>();
    for (rule, [fewest, most]) in rules {
        let more = ((spare / rule.area).round().max(0.0) as u32).min(most - fewest);
        count += more;
        spare -= rule.area * more as f32;
    }
    let even_share = area / count.max(1) as f32;
    even_share.max(MIN_TARGET_AREA).max(area_to_reach_daylight(context).min(area / fewest.max(1) as f32))
}

/// The area that rooms need in order to reach from a corridor in the middle of the floor to its windows. It is 0 for
/// flats, and for a storey that has few rooms which need daylight.
fn area_to_reach_daylight(context: &StoreyContext) -> f32 {
    let has_many = walled_rules(context).any(|rule| rule.needs_daylight && rule.count[1] > FEW_ROOMS);
    if !has_many || flat_area(context).is_some() {
        return 0.0;
    }
    let deepest = context.floor.distances(context.lit().iter()).last().map_or(0, |&(_, steps)| steps);
    let depth = (deepest as f32 + 0.5) * context.scale.square;
    depth * depth / MAX_RATIO
}

/// Gives each room that opens off no hub one square of a neighbour that does, as a lobby. Without it, the way to that
/// room would lead through the neighbour.
fn add_lobbies(context: &StoreyContext, spaces: &mut [Space]) {
    let by_hub = context.opening_off(space::hubs(spaces));
    let is_free_room = |space: &Space| space.role == SpaceRole::Room && !space.is_drawn;
    let is_served = |squares: &[Square]| squares.iter().any(|&square| by_hub.contains(square));
    for index in 0..spaces.len() {
        if !is_free_room(&spaces[index]) || is_served(&spaces[index].squares) {
            continue;
        }
        let lobby_from = |square: Square| {
            let donor = spaces.iter().position(|space| is_free_room(space) && space.contains(square))?;
            let rest = Vec::from_iter(spaces[donor].squares.iter().copied().filter(|&other| other != square));
            let is_sound =
                context.area(rest.len()) >= MIN_TARGET_AREA && is_served(&rest) && grid::islands(&rest).len() == 1;
            let is_shapely = ratio(context, spaces[index].squares.iter().copied().chain([square])) < 2.0;
            (is_sound && is_shapely && context.may_join(&spaces[index], &[square])).then_some((donor, rest, square))
        };
        let beside = spaces[index].edges().map(|edge| edge.beyond());
        let found =
            beside.filter(|&square| by_hub.contains(square) && !context.hearths.contains(square)).find_map(lobby_from);
        if let Some((donor, rest, square)) = found {
            spaces[donor].squares = rest;
            spaces[index].annex([square]);
        }
    }
}
