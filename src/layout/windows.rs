//! Which outer walls have windows.

use super::level::{Level, Space};
use super::{Boundary, Floor};
use crate::draw::{Purpose, Spot};
use crate::grid::Edge;
use crate::plan::LayoutKind;

/// Of the free walls that are not on the entrance's side. On that side they all have one.
const SIDE_SHARE: f32 = 0.4;

pub fn glaze(level: &Level, spaces: &[Space], floor: &mut Floor) {
    let (plan, front) = (level.plan, level.street_doors.first().map(|door| door.side));
    // The same draw on every storey, so that windows stand above each other.
    let draw = |edge: Edge| plan.seed.draw(Purpose::Window, Spot::edge(0, edge));
    let is_dwelling = plan.inside.layout == LayoutKind::Dwelling;
    for space in spaces.iter().filter(|_| !plan.inside.is_exact(level.storey)) {
        let mut free: Vec<Edge> = space.edges().filter(|&edge| level.may_glaze(edge)).collect();
        for &square in space.squares.iter().filter(|&&square| is_dwelling && level.has_hearth(square)) {
            let walls = square.edges().into_iter().filter(|&edge| floor.boundary(edge) == Some(Boundary::Wall));
            let back = walls.min_by_key(|edge| (free.contains(edge), Some(edge.side) == front));
            if free.iter().any(|&edge| Some(edge) != back && level.has_daylight(edge)) {
                free.retain(|&edge| Some(edge) != back);
            }
        }
        // Every room that can have one gets one, for choice where no lower roof may cover it.
        let surest = free.iter().copied().min_by_key(|&edge| (!level.has_daylight(edge), draw(edge).to_bits()));
        let tries_all = is_dwelling && surest.is_some_and(|edge| !level.has_daylight(edge));
        for edge in free {
            if Some(edge.side) == front || draw(edge) < SIDE_SHARE || Some(edge) == surest || tries_all {
                floor.set(edge, Boundary::Window);
            }
        }
    }
}
