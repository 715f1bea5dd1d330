//! Finds the stair that lets the floors round it be divided best.

use super::division;
use crate::input::plan::Use;
use crate::stages::layout::Stair;
use crate::stages::layout::level::{Brief, Level};
use crate::support::grid::{Edge, Square, SquareMap};

/// Of the stairs that look best, so many are tried by dividing the floors round them.
const TRIED: usize = 6;
/// Squares. On a larger floor any stair will do.
const LARGEST_TRIED: usize = 400;
/// In the units of the tiling, for each point against a stair.
const POINT_COST: f32 = 0.5;

/// Of those that are fit. The candidates serve the same storeys, and come in an order that settles ties.
pub fn best_stair(brief: Brief, doors: &[Edge], candidates: &[Stair], is_fit: impl Fn(Stair) -> bool) -> Option<Stair> {
    let ranked = by_looks(brief, doors.first(), candidates);
    let is_worth_it = ranked.len() > 1 && !doors.is_empty() && brief.floor(0).len() <= LARGEST_TRIED;
    let (tried, rest) = ranked.split_at(if is_worth_it { TRIED.min(ranked.len()) } else { 0 });
    let (mut best, mut least) = (None, f32::INFINITY);
    for (index, &(points, stair)) in tried.iter().enumerate() {
        // The way that it climbs makes no difference to the rooms.
        if tried[..index].contains(&(points, stair.reversed())) {
            continue;
        }
        let cost = |storey| division::cost(&Level::new(brief, storey, &[stair], doors));
        let (own, ground) = (POINT_COST * points as f32, cost(0));
        if ground + own < least {
            let total = ground + cost(stair.highest) + own;
            if total < least && is_fit(stair) {
                (best, least) = (Some(stair), total);
            }
        }
    }
    best.or_else(|| rest.iter().map(|&(_, stair)| stair).find(|&stair| is_fit(stair)))
}

/// With the points against each, the fewest first.
///
/// A stair should leave no slivers of floor round its hall, keep off the hearths, and be near the door. In a house
/// of business, the door itself opens on the business.
fn by_looks(brief: Brief, door: Option<&Edge>, candidates: &[Stair]) -> Vec<(i32, Stair)> {
    let (plan, width) = (brief.plan, brief.scale.room_width());
    let floors = [0, candidates.first().map_or(0, |stair| stair.highest)].map(|storey| brief.floor(storey));
    // By a hall's corner and axis, since four stairs share each.
    let mut slivers = SquareMap::filled(plan.massing.bounds, [None; 2]);
    let mut points = |stair: Stair| {
        let hall = stair.hall_rect();
        let cramp = slivers[hall.min][stair.climbs.axis() as usize]
            .get_or_insert_with(|| floors.iter().map(|floor| floor.slivers_round(hall, width)).sum::<u32>());
        let hearths = |square: Square| i32::from(plan.chimneys.contains(&square));
        let hearths = 100 * stair.squares().map(hearths).sum::<i32>() + 8 * stair.row().map(hearths).sum::<i32>();
        let walk = door.map_or(0, |door| stair.steps_from(door.square));
        let walk = if plan.inside.purpose == Use::Home { walk } else { 8 * i32::from(walk == 0) + (walk - 3).max(0) };
        hearths + *cramp as i32 + walk
    };
    let mut ranked: Vec<_> = candidates.iter().map(|&stair| (points(stair), stair)).collect();
    ranked.sort_by_key(|&(points, _)| points);
    ranked
}
