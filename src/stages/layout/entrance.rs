//! The street doors, which the stairs must keep clear of.

use super::level::Brief;
use super::{Stair, stair_places};
use crate::input::plan::{LayoutKind, Plan, RoomKind};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Axis, Edge, SquareSet};
use crate::support::rng::{Purpose, Spot};

/// The ground that the house closes in.
fn courtyards(plan: &Plan) -> SquareSet {
    let (bounds, inner) = (plan.massing.bounds, plan.massing.bounds.grown(-1));
    let ground = SquareSet::within(bounds, bounds.squares().filter(|&square| !plan.massing.has(0, square)));
    let closed = ground.islands().filter(|island| island.iter().all(|square| inner.contains(square)));
    SquareSet::within(bounds, closed.flat_map(|island| Vec::from_iter(island.iter())))
}

pub fn doors_and_stairs(brief: Brief) -> Result<(Vec<Edge>, Vec<Stair>), Vec<Fault>> {
    let plan = brief.plan;
    if !plan.doors.is_empty() {
        let doors: Vec<Edge> = plan.doors.iter().map(|door| door.edge).collect();
        return stair_places::place(brief, &doors).map(|stairs| (doors, stairs));
    }
    stair_places::place(brief, &[])?;
    let walls = brief.door.map_or_else(|| door_walls(brief), |door| vec![door]);
    let found = walls.into_iter().find_map(|door| Some((vec![door], stair_places::place(brief, &[door]).ok()?)));
    found.ok_or_else(|| {
        let message = format!("{:?} has no free wall for a door", plan.name);
        vec![
            Fault::new(Code::BlindDoor, message, "leave more than 1 m of ground beside one wall")
                .at(&plan.position_source),
        ]
    })
}

/// Where the door of a plan that gives none may go, the best first.
pub fn door_walls(Brief { plan, blind, .. }: Brief) -> Vec<Edge> {
    let (yards, bounds) = (courtyards(plan), plan.massing.bounds);
    let is_free = |edge: &Edge| !blind.contains(edge) && plan.inside.pin(0, *edge).is_none();
    let mut walls: Vec<Edge> = plan.massing.outer_edges(0).filter(is_free).collect();
    walls.sort_by_cached_key(|&edge| {
        let off_middle = match edge.side.axis() {
            Axis::Z => 2 * edge.square.x - bounds.min.x - bounds.max.x,
            Axis::X => 2 * edge.square.z - bounds.min.z - bounds.max.z,
        };
        let recess = -edge.middle().dot(edge.side.direction()) as i32;
        let draw = plan.seed.rank(Purpose::StreetDoor, Spot::edge(0, edge));
        let is_private = plan.inside.drawn_kind(0, edge.square).is_some_and(RoomKind::is_private);
        let has_hearth = plan.inside.layout == LayoutKind::Dwelling && plan.chimneys.contains(&edge.square);
        (yards.contains(edge.beyond()), is_private, edge.side, has_hearth, recess, off_middle.abs(), draw)
    });
    walls
}
