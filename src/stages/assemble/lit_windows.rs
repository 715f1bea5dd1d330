//! Which of a house's windows will be lit at night, as far as its layout tells without assembling it.
//!
//! The ground and the walls nearby are lit by these. A window that only an override makes lights nothing.

use glam::{Vec3, Vec3Swizzles};

use super::GridPlace;
use super::roof::WINDOW_CLEARANCE;
use crate::format::shapes::Frame;
use crate::input::kit::{Dimensions, Kind, Kit};
use crate::input::plan::{Change, Massing, Plan};
use crate::stages::layout::{Boundary, Layout};
use crate::support::grid::{Edge, Square, Storey};
use crate::support::rng::Purpose;

/// Draws the random number that decides whether the panes of the member at `at` are lit at night. All the panes of one
/// member share it, so they are lit together.
pub fn pane_draw(plan: &Plan, at: GridPlace) -> f32 {
    plan.seed.draw(Purpose::Pane, at.spot().and(0))
}

/// A frame for each lit window, in the house's frame. Its origin is on the wall at the height of the glass, and its +Z
/// points outdoors.
pub fn lit_windows(plan: &Plan, layout: &Layout, kit: &Kit) -> Vec<Frame> {
    let mut windows = kit.all_members().filter(|member| member.spec.kind == Kind::Window);
    let Some(pane) = windows.find_map(|window| window.panes.first()) else { return Vec::new() };
    let massing = layout.massing(&plan.massing);
    let is_wall =
        |name: &String| kit.named_members().any(|member| member.spec.name == *name && member.spec.kind == Kind::Wall);
    let is_forced_wall = |at: GridPlace| {
        let mut here = plan.inside.overrides.iter().filter(|entry| entry.is_at(at));
        here.any(|entry| matches!(&entry.change, Change::Force(name) if is_wall(name)))
    };
    let mut lit = Vec::new();
    for (&storey, floor) in layout.floors.iter() {
        for (edge, _) in floor.openings().filter(|&(_, boundary)| boundary == Boundary::Window) {
            let edge = if massing.is_indoors(storey, edge.square) { edge } else { edge.twin() };
            let at = GridPlace::edge(storey, edge);
            if pane_draw(plan, at) < plan.look.lit_share()
                && !is_forced_wall(at)
                && is_clear_of_roofs(&massing, storey, edge, kit.size)
            {
                let jetty = if massing.is_jettied(storey, edge) { kit.size.jetty() } else { 0.0 };
                let middle = edge.middle() * kit.size.square + edge.side.direction() * jetty;
                let origin = middle.extend(kit.size.floor_height(storey)).xzy() + Vec3::Y * pane.y;
                lit.push(Frame::new(origin, edge.side.degrees()));
            }
        }
    }
    lit
}

/// Whether no roof can cross a window. Assembly walls up one that a roof crosses, and a frozen plan leaves it out, so any that
/// is in doubt must cast no light.
fn is_clear_of_roofs(massing: &Massing, storey: Storey, edge: Edge, size: Dimensions) -> bool {
    let reach = ((size.eaves + size.jetty() + WINDOW_CLEARANCE) / size.square).ceil() as i32;
    let mut ahead =
        (-reach..=reach).flat_map(|along| (0..=reach).map(move |out| edge.along(along).square.steps(edge.side, out)));
    let has_lower_roof = |square: Square| massing.wing(square).is_some() && massing.storeys(square) <= storey;
    !massing.is_attic(storey, edge.square) && !ahead.any(has_lower_roof)
}
