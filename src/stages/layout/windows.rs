//! Which outer walls have windows.

use super::level::{Level, Space};
use super::{Boundary, Floor};
use crate::input::plan::LayoutKind;
use crate::support::grid::Edge;
use crate::support::rng::{Purpose, Spot};

/// Of the free walls that are not on the entrance's side. On that side they all have one.
const SIDE_SHARE: f32 = 0.4;

pub fn glaze(level: &Level, spaces: &[Space], floor: &mut Floor) {
    let (plan, front) = (level.plan, level.street_doors.first().map(|door| door.side));
    // The same draw on every storey, so that windows stand above each other.
    let draw = |edge: Edge| plan.seed.draw(Purpose::Window, Spot::edge(0, edge));
    let is_dwelling = plan.inside.layout == LayoutKind::Dwelling;
    let mut free: Vec<(Edge, f32)> = Vec::new();
    for space in spaces.iter().filter(|_| !plan.inside.is_exact(level.storey)) {
        free.extend(space.edges().filter(|&edge| level.may_glaze(edge)).map(|edge| (edge, draw(edge))));
        for &square in space.squares.iter().filter(|&&square| is_dwelling && level.hearths.contains(square)) {
            let walls = square.edges().into_iter().filter(|&edge| floor.boundary(edge) == Some(Boundary::Wall));
            let back = walls.min_by_key(|&edge| (free.iter().any(|&(own, _)| own == edge), Some(edge.side) == front));
            if free.iter().any(|&(edge, _)| Some(edge) != back && level.has_daylight(edge)) {
                free.retain(|&(edge, _)| Some(edge) != back);
            }
        }
        // Every room that can have one gets one, for choice where no lower roof may cover it.
        let surest =
            free.iter().min_by_key(|&&(edge, draw)| (!level.has_daylight(edge), draw.to_bits())).map(|own| own.0);
        let tries_all = is_dwelling && surest.is_some_and(|edge| !level.has_daylight(edge));
        for (edge, draw) in free.drain(..) {
            if Some(edge.side) == front || draw < SIDE_SHARE || Some(edge) == surest || tries_all {
                floor.set(edge, Boundary::Window);
            }
        }
    }
}
