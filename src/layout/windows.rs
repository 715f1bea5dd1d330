//! Which outer walls have windows.

use std::collections::BTreeSet;

use super::{Boundary, Floor, Layout};
use crate::draw::{Purpose, Spot};
use crate::grid::{Edge, Storey};
use crate::plan::Plan;

/// Of the free walls that are not on the entrance's side. On that side they all have one.
const SIDE_SHARE: f32 = 0.4;

pub fn glaze(plan: &Plan, storey: Storey, blind: &BTreeSet<Edge>, layout: &Layout, floor: &mut Floor) {
    if storey < 0 {
        return;
    }
    let front = layout.street_doors.first().map(|door| door.side);
    // The same draw on every storey, so that windows stand above each other.
    let draw = |edge: Edge| plan.seed.draw(Purpose::Window, Spot::edge(0, edge));
    for room in layout.rooms.iter().filter(|room| room.storey == storey) {
        let is_free = |&edge: &Edge| {
            let stair = layout.stair_at(storey, edge.square);
            plan.massing.is_outer(storey, edge)
                && floor.boundary(edge) == Some(Boundary::Wall)
                && !blind.contains(&edge)
                && !plan.chimneys.contains(&edge.beyond())
                && !stair.is_some_and(|stair| storey < stair.highest && edge.side == stair.hall.opposite())
                && !plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge))
        };
        let free: Vec<Edge> = room.squares.iter().flat_map(|square| square.edges()).filter(is_free).collect();
        // Every room that can have one gets one, for choice where no lower roof may cover it.
        let surest =
            free.iter().copied().min_by_key(|&edge| (plan.massing.has(0, edge.beyond()), draw(edge).to_bits()));

        for edge in
            free.into_iter().filter(|&edge| Some(edge.side) == front || draw(edge) < SIDE_SHARE || Some(edge) == surest)
        {
            floor.set(edge, Boundary::Window);
        }
    }
}
