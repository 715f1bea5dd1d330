//! The squares of a storey that have no floor, and the rails round them.

use super::stairs::Access;
use super::storey::StoreyContext;
use super::{Boundary, Floor, Room, RoomIndex};
use crate::support::grid::Square;

/// Each void of a storey, with the room that it is the upper part of. `below` is the storey under it.
pub fn of_storey(context: &StoreyContext, below: Option<&Floor>) -> Vec<(Square, RoomIndex)> {
    let massing = &context.plan.massing;
    below.into_iter().flat_map(Floor::squares).filter(|&(square, _)| massing.is_void(context.storey, square)).collect()
}

/// Opens the walls between the voids and the rooms beside them, and puts rails there. A private room keeps its walls,
/// and so does a stair.
pub fn rail(context: &StoreyContext, voids: &[(Square, RoomIndex)], rooms: &[Room], floor: &mut Floor) {
    let indoors = voids.iter().filter(|&&(square, _)| context.plan.massing.is_indoors(context.storey, square));
    for edge in indoors.flat_map(|(square, _)| square.edges()).filter(|edge| context.floor.contains(edge.beyond())) {
        let is_public =
            floor.room(edge.beyond()).is_some_and(|room| !context.plan.inside.is_private(rooms[room.0].kind));
        let has_headroom = context.plan.massing.has_headroom(context.storey, edge);
        if is_public && has_headroom && context.pin(edge).is_none() && context.access(edge) == Access::Clear {
            floor.set(edge, Boundary::Rail);
        }
    }
}
