//! Which outer walls have windows.

use super::space::Space;
use super::storey::StoreyContext;
use super::{Boundary, Floor};
use crate::input::plan::LayoutKind;
use crate::support::grid::Edge;
use crate::support::rng::{Purpose, RngKey};

/// The share of the free outer walls that get a window, away from the front. On the entrance's side, every free wall
/// gets one.
const SIDE_SHARE: f32 = 0.4;

/// Puts windows in a storey's outer walls, unless the storey is drawn `exact`.
pub fn glaze(context: &StoreyContext, spaces: &[Space], floor: &mut Floor) {
    if context.plan.inside.is_exact(context.storey) {
        return;
    }
    let plan = context.plan;
    let front = context.street_doors.first().map(|door| door.side);
    // Every storey uses the ground floor's draws, so that windows stand above each other.
    let draw = |edge: Edge| plan.seed.draw(Purpose::Window, RngKey::edge(0, edge));
    let is_dwelling = plan.inside.layout == LayoutKind::Dwelling;
    let mut free: Vec<(Edge, f32)> = Vec::new();
    for space in spaces {
        free.extend(space.edges().filter(|&edge| context.may_glaze(edge)).map(|edge| (edge, draw(edge))));
        // A hearth needs a wall at its back. That wall gets no window, as long as the room has daylight elsewhere.
        for &square in space.squares.iter().filter(|&&square| is_dwelling && context.hearths.contains(square)) {
            let walls = square.edges().into_iter().filter(|&edge| floor.boundary(edge) == Some(Boundary::Wall));
            let back =
                walls.min_by_key(|&edge| (free.iter().any(|&(other, _)| other == edge), Some(edge.side) == front));
            if free.iter().any(|&(edge, _)| Some(edge) != back && context.has_daylight(edge)) {
                free.retain(|&(edge, _)| Some(edge) != back);
            }
        }
        // Every room that can have a window gets at least one, in a wall that no lower roof can cover if possible.
        let surest = free.iter().min_by_key(|&&(edge, draw)| (!context.has_daylight(edge), draw.to_bits()));
        let surest = surest.map(|&(edge, _)| edge);
        // If a roof might cover any of them, a dwelling tries all the room's walls.
        let tries_all = is_dwelling && surest.is_some_and(|edge| !context.has_daylight(edge));
        for (edge, draw) in free.drain(..) {
            if Some(edge.side) == front || draw < SIDE_SHARE || Some(edge) == surest || tries_all {
                floor.set(edge, Boundary::Window);
            }
        }
    }
}
