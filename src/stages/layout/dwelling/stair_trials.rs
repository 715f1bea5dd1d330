//! Finds the stair that lets the floors round it be divided best.

use crate::input::plan::{StairShape, Use};
use crate::stages::layout::Stair;
use crate::stages::layout::input::LayoutInput;
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Edge, Square, SquareMap};
use crate::support::sorted::StableSort;

/// How many of the stairs with the least penalty are tried, by dividing the floors round them.
const MAX_TRIALS: usize = 6;
/// The largest ground floor on which stairs are tried, in squares. On a larger floor any stair will do.
const MAX_TRIAL_SQUARES: usize = 400;
/// The cost of each point of a stair's penalty, on the same scale as the costs of tiling.
const PENALTY_COST: f32 = 0.5;
/// The penalty for each chimney over a stair's run.
const CHIMNEY_ON_RUN_PENALTY: i32 = 100;
/// The penalty for each chimney over the row beside a stair's run.
const CHIMNEY_ON_ROW_PENALTY: i32 = 8;
/// The penalty if the street door of a business opens on the stair's hall.
const DOOR_IN_HALL_PENALTY: i32 = 8;
/// How many steps from its street door a business may have its stair with no penalty.
const FREE_BUSINESS_STEPS: i32 = 3;

/// The best of the candidates that `is_allowed` accepts. The candidates all serve the same storeys, and their order
/// settles ties. `division_cost` says how well a storey can be divided.
pub fn best_stair(
    input: LayoutInput,
    doors: &[Edge],
    candidates: &[Stair],
    division_cost: fn(&StoreyContext) -> f32,
    is_allowed: impl Fn(Stair) -> bool,
) -> Option<Stair> {
    let ranked = rank_by_penalty(input, doors.first(), candidates);
    let is_worth_it = ranked.len() > 1 && !doors.is_empty() && input.floor(0).len() <= MAX_TRIAL_SQUARES;
    let (tried, rest) = ranked.split_at(if is_worth_it { MAX_TRIALS.min(ranked.len()) } else { 0 });
    let mut best = None;
    let mut least_cost = f32::INFINITY;
    for (index, &(penalty, stair)) in tried.iter().enumerate() {
        // A stair gives the same rooms whichever way it climbs, so its reverse is not tried again.
        if stair.shape != StairShape::Spiral && tried[..index].contains(&(penalty, stair.reversed())) {
            continue;
        }
        let cost = |storey| division_cost(&StoreyContext::new(input, storey, &[stair], doors));
        let penalty_cost = PENALTY_COST * penalty as f32;
        let ground_cost = cost(stair.lowest.max(0));
        if ground_cost + penalty_cost < least_cost {
            let total = ground_cost + cost(stair.highest) + penalty_cost;
            if total < least_cost && is_allowed(stair) {
                best = Some(stair);
                least_cost = total;
            }
        }
    }
    best.or_else(|| rest.iter().map(|&(_, stair)| stair).find(|&stair| is_allowed(stair)))
}

/// Sorts the candidates by a quick estimate, the best first, and returns each with its penalty.
///
/// A stair should leave no slivers of floor round its hall, keep off the hearths, and be near the street door. In a
/// business, though, the door should open on the business room and not on the hall.
fn rank_by_penalty(input: LayoutInput, door: Option<&Edge>, candidates: &[Stair]) -> Vec<(i32, Stair)> {
    let plan = input.plan;
    let is_business = plan.inside.programme.as_ref().map_or(plan.inside.purpose != Use::Home, |programme| {
        programme.rooms.iter().any(|rule| rule.is_entrance && rule.share > 0.0)
    });
    let width = input.scale.room_width();
    let floors = [0, candidates.first().map_or(0, |stair| stair.highest)].map(|storey| input.floor(storey));
    // The count of slivers is cached by the hall's corner and axis, since four stairs share each hall.
    let mut slivers = SquareMap::filled(plan.massing.bounds, [None; 2]);
    let mut penalty = |stair: Stair| {
        let hall = stair.hall_rect();
        let sliver_count = slivers[hall.min][stair.climbs.axis() as usize]
            .get_or_insert_with(|| floors.iter().map(|floor| floor.slivers_round(hall, width)).sum::<u32>());
        let chimney_count = |square: Square| i32::from(plan.chimneys.contains(&square));
        let chimney_penalty = CHIMNEY_ON_RUN_PENALTY * stair.squares().map(chimney_count).sum::<i32>()
            + CHIMNEY_ON_ROW_PENALTY * stair.row().map(chimney_count).sum::<i32>();
        let steps = door.map_or(0, |door| stair.steps_from(door.square));
        let door_penalty = if !is_business {
            steps
        } else {
            DOOR_IN_HALL_PENALTY * i32::from(steps == 0) + (steps - FREE_BUSINESS_STEPS).max(0)
        };
        chimney_penalty + *sliver_count as i32 + door_penalty
    };
    let mut ranked: Vec<_> = candidates.iter().map(|&stair| (penalty(stair), stair)).collect();
    ranked.stable_sort_by_key(|&(penalty, _)| penalty);
    ranked
}
