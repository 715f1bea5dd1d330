//! Where a house's chimney, sign and lamp may go, once its door is chosen.

use super::draft::{HouseDraft, WantedParts};
use crate::stages::site::Site;
use crate::support::grid::{Edge, Square};

/// The squares where the chimney may go, best first. There are none if the house wants no chimney.
///
/// They lie along the walls of the main wing. Those along the wall that has the door come last.
pub fn chimney_candidates(draft: &HouseDraft, door: Edge) -> Vec<Square> {
    if !draft.wanted.chimney {
        return Vec::new();
    }
    let main = draft.wings[0].rect;
    let is_by_wall = |square: &Square| square.edges().iter().any(|edge| !main.contains(edge.beyond()));
    let mut squares: Vec<Square> =
        main.squares().filter(|square| *square != door.square && is_by_wall(square)).collect();
    squares.sort_by_cached_key(|square| {
        let is_in_front = !main.contains(square.beside(door.side));
        let draw = draft.rng.nth(square.x as usize).nth(square.z as usize).fraction("chimney");
        (is_in_front, draw.to_bits())
    });
    squares
}

/// The sockets that a house wants: a sign beside the door, and a lamp at the far end of the same wall. A
/// porch has no wall to hang them on.
pub fn sockets(wanted: WantedParts, site: &Site, door: Edge) -> Vec<(&'static str, Edge)> {
    let free_walls_toward = |side| {
        let walls = (1..).map(move |steps| door.square.steps(side, steps).edge(door.side));
        walls.take_while(|wall| site.plan.massing.is_outer(0, *wall) && !site.blind.contains(wall))
    };
    let mut sockets = Vec::new();
    if !site.plan.massing.is_indoors(0, door.square) {
        return sockets;
    }
    if wanted.sign {
        sockets.push(("sign", free_walls_toward(door.side.previous()).next().unwrap_or(door)));
    }
    if wanted.lamp
        && let Some(wall) = free_walls_toward(door.side.next()).skip(1).last()
    {
        sockets.push(("lamp", wall));
    }
    sockets
}
