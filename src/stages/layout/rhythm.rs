//! The rhythm of a wall's windows. It depends on the wing alone, so the windows line up from storey to storey.

use crate::input::plan::Massing;
use crate::support::grid::{Axis, Edge};

/// Whether an edge of an outer wall is a bay for a window. Counted from each end of its wing, every second bay is one.
pub fn is_window_bay(massing: &Massing, edge: Edge) -> bool {
    let Some(rect) = massing.top_wing(edge.square).map(|wing| wing.rect) else { return false };
    let along = edge.side.next().axis();
    let index = if along == Axis::X { edge.square.x - rect.min.x } else { edge.square.z - rect.min.z };
    let length = rect.length(along);
    length <= 2 || index.min(length - 1 - index) % 2 == 1
}
