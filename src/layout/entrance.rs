//! The street doors, which the stairs must keep clear of.

use std::collections::BTreeSet;

use super::{Scale, Stair, stair_places};
use crate::draw::{Purpose, Spot};
use crate::fault::{Code, Fault};
use crate::grid::{self, Axis, Edge, Side, Square};
use crate::plan::{LayoutKind, Plan, RoomKind};

pub fn check(plan: &Plan, doors: &[Edge]) -> Option<Fault> {
    let street = open_air(plan);
    doors.iter().all(|door| !street.contains(&door.beyond())).then(|| {
        let message = format!("every door of {:?} opens on a closed courtyard", plan.name);
        Fault::new(Code::NoWayIn, message, "add a door in a wall on the street").at(&plan.source)
    })
}

/// The squares round the house that are not in a courtyard.
fn open_air(plan: &Plan) -> BTreeSet<Square> {
    let bounds = Side::ALL.into_iter().fold(plan.massing.bounds, |bounds, side| bounds.joined(bounds.row_beyond(side)));
    grid::flood(bounds.min, |edge| bounds.contains(edge.beyond()) && !plan.massing.has(0, edge.beyond()))
}

pub fn doors_and_stairs(
    plan: &Plan,
    blind: &BTreeSet<Edge>,
    scale: Scale,
) -> Result<(Vec<Edge>, Vec<Stair>), Vec<Fault>> {
    if !plan.doors.is_empty() {
        let doors: Vec<Edge> = plan.doors.iter().map(|door| door.edge).collect();
        return stair_places::place(plan, blind, scale, &doors).map(|stairs| (doors, stairs));
    }
    stair_places::place(plan, blind, scale, &[])?;
    let (street, bounds) = (open_air(plan), plan.massing.bounds);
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
        (!street.contains(&edge.beyond()), is_private, edge.side, has_hearth, recess, off_middle.abs(), draw)
    });
    let found =
        walls.into_iter().find_map(|door| Some((vec![door], stair_places::place(plan, blind, scale, &[door]).ok()?)));
    found.ok_or_else(|| {
        let message = format!("{:?} has no free wall for a door", plan.name);
        vec![
            Fault::new(Code::BlindDoor, message, "leave more than 1 m of ground beside one wall")
                .at(&plan.position_source),
        ]
    })
}
