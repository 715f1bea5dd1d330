//! Which outer walls have windows.

use super::rhythm::is_window_bay;
use super::storey::StoreyContext;
use super::{Boundary, Floor, Layout, RoomIndex};
use crate::input::plan::LayoutKind;
use crate::input::plan::programme::Glazing;
use crate::support::grid::{self, Edge, Square};
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::SortedMap;

/// The share of the free outer walls that get a window, away from the front, in a layout that follows no programme.
const SIDE_SHARE: f32 = 0.4;

/// Puts windows in a storey's outer walls, unless the storey is drawn `exact`. `layout` has the storey's rooms, and the
/// floors under it.
pub fn glaze(context: &StoreyContext, layout: &Layout, floor: &mut Floor) {
    if context.plan.inside.is_exact(context.storey) {
        return;
    }
    let placer = WindowPlacer { context, below: layout.floors.get(&(context.storey - 1)) };
    let mut rooms = SortedMap::<RoomIndex, Vec<Square>>::new();
    for (square, room) in floor.squares() {
        rooms.entry(room).or_default().push(square);
    }
    for (room, squares) in rooms {
        let rule =
            context.plan.inside.programme.as_ref().and_then(|programme| programme.rule_for(layout.rooms[room.0].kind));
        placer.glaze_room(&squares, rule.map_or(Glazing::Usual, |rule| rule.windows), floor);
    }
    if context.plan.inside.layout != LayoutKind::Rows {
        placer.glaze_blank_walls(floor);
    }
}

struct WindowPlacer<'a> {
    context: &'a StoreyContext<'a>,
    below: Option<&'a Floor>,
}

impl WindowPlacer<'_> {
    /// An edge's random number. Every storey uses the ground floor's, so that windows stand above each other.
    fn draw(&self, edge: Edge) -> f32 {
        self.context.plan.seed.draw(Purpose::Window, RngKey::edge(0, edge))
    }

    /// A sort key that is least for an edge that follows the rhythm, and then for one over an opening.
    fn irregularity(&self, edge: Edge) -> (bool, bool) {
        let is_over_opening =
            self.below.and_then(|below| below.boundary(edge)).is_some_and(|boundary| boundary != Boundary::Wall);
        (!is_window_bay(&self.context.plan.massing, edge), !is_over_opening)
    }

    /// Puts a window on an edge, unless it would be a dormer that has no room.
    fn put(&self, floor: &mut Floor, edge: Edge) {
        if !self.context.plan.massing.is_eave(self.context.storey, edge) || self.context.suits_dormer(floor, edge) {
            floor.set(edge, Boundary::Window);
        }
    }

    fn glaze_room(&self, squares: &[Square], glazing: Glazing, floor: &mut Floor) {
        let context = self.context;
        let layout = context.plan.inside.layout;
        let front = context.street_doors.first().map(|door| door.side);
        let is_free = |&edge: &Edge| context.may_glaze(edge) && !floor.boundary(edge).is_some_and(Boundary::is_way);
        let mut free = Vec::from_iter(squares.iter().flat_map(|square| square.edges()).filter(is_free));
        // A hearth needs a wall at its back. That wall gets no window, as long as the room has daylight elsewhere.
        for &square in squares.iter().filter(|&&square| layout != LayoutKind::Rows && context.hearths.contains(square))
        {
            let walls = square.edges().into_iter().filter(|&edge| floor.boundary(edge) == Some(Boundary::Wall));
            let back = walls.min_by_key(|edge| (free.contains(edge), Some(edge.side) == front));
            if free.iter().any(|&edge| Some(edge) != back && context.has_daylight(edge)) {
                free.retain(|&edge| Some(edge) != back);
            }
        }
        // Every room that can have a window gets at least one, in a wall that no lower roof can cover if possible.
        let has_rhythm = layout == LayoutKind::Programme;
        let surest = free.iter().copied().min_by_key(|&edge| {
            let order = has_rhythm.then(|| (Some(edge.side) != front, self.irregularity(edge)));
            (!context.has_daylight(edge), order, self.draw(edge).to_bits())
        });
        // If a roof might cover any of them, every layout but `rows` tries all the room's walls.
        let tries_all = layout != LayoutKind::Rows && surest.is_some_and(|edge| !context.has_daylight(edge));
        let is_wanted = |edge: Edge| match glazing {
            _ if context.plan.massing.is_eave(context.storey, edge) => is_window_bay(&context.plan.massing, edge),
            Glazing::Few => false,
            Glazing::Many => true,
            Glazing::Usual if Some(edge.side) == front => true,
            Glazing::Usual if has_rhythm => is_window_bay(&context.plan.massing, edge),
            Glazing::Usual => self.draw(edge) < SIDE_SHARE,
        };
        for edge in surest.into_iter().chain(free.into_iter().filter(|&edge| tries_all || is_wanted(edge))) {
            self.put(floor, edge);
        }
    }

    /// Gives a window to each straight wall of a wing of several storeys that has no opening, if it can have one.
    fn glaze_blank_walls(&self, floor: &mut Floor) {
        let context = self.context;
        let massing = &context.plan.massing;
        let is_high = |edge: &Edge| massing.storeys(edge.square) > 1 && !massing.is_eave(context.storey, *edge);
        for run in grid::runs(massing.outer_edges(context.storey).filter(is_high).map(|edge| (edge, ()))) {
            if run.edges().all(|edge| floor.boundary(edge) == Some(Boundary::Wall)) {
                let free =
                    run.edges().filter(|&edge| context.has_daylight(edge) && !context.hearths.contains(edge.square));
                let best = free.min_by_key(|&edge| {
                    let (is_off_rhythm, is_over_wall) = self.irregularity(edge);
                    (is_over_wall, is_off_rhythm, self.draw(edge).to_bits())
                });
                if let Some(edge) = best {
                    self.put(floor, edge);
                }
            }
        }
    }
}
