//! Chooses the street doors and the stairs together, since the stairs must keep clear of the doors.

use super::input::LayoutInput;
use super::{Stair, stair_places};
use crate::input::plan::{LayoutKind, Plan, RoomKind, StairShape};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Axis, Edge, SquareSet};
use crate::support::rng::{Purpose, RngKey};

/// The squares of open ground that the house encloses.
fn courtyards(plan: &Plan) -> SquareSet {
    let bounds = plan.massing.bounds;
    let inner = plan.massing.bounds.grown(-1);
    let ground = SquareSet::within(bounds, bounds.squares().filter(|&square| !plan.massing.has(0, square)));
    let closed = ground.islands().filter(|island| island.iter().all(|square| inner.contains(square)));
    SquareSet::within(bounds, closed.flat_map(|island| Vec::from_iter(island.iter())))
}

/// The street doors and the stairs.
///
/// Unless the plan asks for a shape, a stair turns only in a house that cannot be laid out with straight ones at all. That
/// is judged with any door and nothing avoided, so a house whose first door fails tries its others before its stair changes.
pub fn doors_and_stairs(input: LayoutInput) -> Result<(Vec<Edge>, Vec<Stair>), Vec<Fault>> {
    if let Some(shape) = input.plan.inside.stair_shape {
        return with_shapes(input, &[shape]);
    }
    with_shapes(input, &[StairShape::Straight]).or_else(|faults| {
        let unconstrained = LayoutInput::new(input.plan, input.blind, input.scale);
        if with_shapes(unconstrained, &[StairShape::Straight]).is_ok() {
            return Err(faults);
        }
        // A designer who pinned a stair, and gave no shape, meant a straight one and wants to know why it failed.
        let is_pinned = !input.plan.inside.stairs.is_empty();
        with_shapes(input, &[StairShape::Straight, StairShape::Turning])
            .map_err(|of_turning| if is_pinned { faults } else { of_turning })
    })
}

/// Places the doors, and stairs of the first of `shapes` that fits. A plan with no door gets one, in the best wall that
/// leaves room for the stairs.
fn with_shapes(input: LayoutInput, shapes: &[StairShape]) -> Result<(Vec<Edge>, Vec<Stair>), Vec<Fault>> {
    let plan = input.plan;
    if !plan.doors.is_empty() {
        let doors: Vec<Edge> = plan.doors.iter().map(|door| door.edge).collect();
        return stair_places::place(input, shapes, &doors).map(|stairs| (doors, stairs));
    }
    // If the stairs do not fit even with no door, that is the fault to report.
    stair_places::place(input, shapes, &[])?;
    let walls = input.door.map_or_else(|| door_walls(input), |door| vec![door]);
    let found =
        walls.into_iter().find_map(|door| Some((vec![door], stair_places::place(input, shapes, &[door]).ok()?)));
    found.ok_or_else(|| {
        let message = format!("{:?} has no free wall for a door", plan.name);
        vec![
            Fault::new(Code::BlindDoor, message, "leave more than 1 m of ground beside one wall")
                .at(&plan.position_source),
        ]
    })
}

/// The walls that could take the street door of a plan that gives none, best first.
pub fn door_walls(LayoutInput { plan, blind, .. }: LayoutInput) -> Vec<Edge> {
    let yards = courtyards(plan);
    let bounds = plan.massing.bounds;
    let is_free = |edge: &Edge| !blind.contains(edge) && plan.inside.pin(0, *edge).is_none();
    let mut walls: Vec<Edge> = plan.massing.outer_edges(0).filter(is_free).collect();
    walls.sort_by_cached_key(|&edge| {
        let off_middle = match edge.side.axis() {
            Axis::Z => 2 * edge.square.x - bounds.min.x - bounds.max.x,
            Axis::X => 2 * edge.square.z - bounds.min.z - bounds.max.z,
        };
        let recess = -edge.middle().dot(edge.side.direction()) as i32;
        let draw = plan.seed.rank(Purpose::StreetDoor, RngKey::edge(0, edge));
        let is_private = plan.inside.drawn_kind(0, edge.square).is_some_and(RoomKind::is_private);
        let has_hearth = plan.inside.layout == LayoutKind::Dwelling && plan.chimneys.contains(&edge.square);
        (yards.contains(edge.beyond()), is_private, edge.side, has_hearth, recess, off_middle.abs(), draw)
    });
    walls
}
