//! The room behind the street door of a shop, a workshop or an inn.

use super::MIN_ROOM_WIDTH;
use crate::input::plan::Use;
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Rect, Square, SquareSet};

/// The share of the ground floor that the business room should take.
const FLOOR_SHARE: f32 = 0.45;
/// The greatest length of the business room's sides, in metres.
const MAX_SIDE: f32 = 10.0;
/// The cost of missing the wanted area, for an error as large as that area.
const AREA_COST: f32 = 8.0;
/// The cost for each width by which the room is longer than twice its width.
const ELONGATION_COST: f32 = 3.0;
/// The cost for each square that the room leaves in a strip too narrow to be another room.
const SLIVER_COST: f32 = 0.5;
/// The cost of a room that does not open off a stair's hall or a drawn room.
const NO_HALL_COST: f32 = 3.0;
/// The cost of a room with no hearth.
const NO_HEARTH_COST: f32 = 1.0;

/// The best rectangle for the business room. Returns `None` for a home, off the ground floor, and where no room fits.
pub fn room(context: &StoreyContext, unassigned: &SquareSet) -> Option<Rect> {
    if context.plan.inside.purpose == Use::Home {
        return None;
    }
    let door = context.doors_here().first()?.square;
    let wanted = (FLOOR_SHARE * context.area(context.floor.len())).min(MAX_SIDE * MAX_SIDE);
    let by_hall = context.opening_off(context.floor.iter().filter(|&square| !unassigned.contains(square)));
    // Lists the unassigned lines of squares that pass through the door's square. Each row and column span a rectangle.
    let lines = |square: &dyn Fn(i32) -> Square| {
        let lengths = (1..=context.scale.squares(MAX_SIDE))
            .filter(|&length| length as f32 * context.scale.square >= MIN_ROOM_WIDTH);
        let lines = lengths.flat_map(|length| {
            (1 - length..1).map(move |low| Rect { min: square(low), max: square(low + length - 1) })
        });
        Vec::from_iter(lines.filter(|&line| unassigned.covers(line)))
    };
    let rows = lines(&|x| Square::new(door.x + x, door.z));
    let columns = lines(&|z| Square::new(door.x, door.z + z));
    let mut best = None;
    let mut least_cost = f32::INFINITY;
    for rect in rows.iter().flat_map(|row| columns.iter().map(|&column| row.joined(column))) {
        let [width, length] = context.sides(rect);
        let shape_cost =
            AREA_COST * (width * length / wanted - 1.0).abs() + ELONGATION_COST * (length / width - 2.0).max(0.0);
        if shape_cost < least_cost && unassigned.covers(rect) && !context.is_parted(rect) {
            let slivers = unassigned.slivers_round(rect, context.scale.room_width()) as f32;
            let cost = shape_cost
                + SLIVER_COST * slivers
                + NO_HALL_COST * f32::from(!by_hall.meets(rect))
                + NO_HEARTH_COST * f32::from(!context.hearths.meets(rect));
            if cost < least_cost {
                best = Some(rect);
                least_cost = cost;
            }
        }
    }
    best
}
