//! Which of a house's windows will be lit at night, as far as its layout tells without assembling it.
//!
//! The ground and the walls nearby are lit by these. A window that assembly walls up, or spans over several edges, is not known here.

use glam::{Vec3, Vec3Swizzles};

use super::GridPlace;
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Kit};
use crate::input::plan::Plan;
use crate::stages::layout::{Boundary, Layout};
use crate::support::rng::Purpose;

/// Draws the random number that decides whether the panes of the member at `at` are lit at night. All the panes of one
/// member share it, so they are lit together.
pub fn pane_draw(plan: &Plan, at: GridPlace) -> f32 {
    plan.seed.draw(Purpose::Pane, at.spot().and(0))
}

/// A frame for each lit window, in the house's frame. Its origin is on the wall at the height of the glass, and its +Z
/// points outdoors. Dormers are left out, since they face only the sky.
pub fn lit_windows(plan: &Plan, layout: &Layout, kit: &Kit) -> Vec<Frame> {
    let mut windows = kit.all_members().filter(|member| member.spec.kind == Kind::Window);
    let Some(pane) = windows.find_map(|window| window.panes.first()) else { return Vec::new() };
    let massing = layout.massing(&plan.massing);
    let mut lit = Vec::new();
    for (&storey, floor) in layout.floors.iter() {
        for (edge, _) in floor.openings().filter(|&(_, boundary)| boundary == Boundary::Window) {
            let edge = if massing.is_indoors(storey, edge.square) { edge } else { edge.twin() };
            let is_lit = pane_draw(plan, GridPlace::edge(storey, edge)) < plan.look.lit_share();
            if is_lit && !massing.is_eave(storey, edge) {
                let jetty = if massing.is_jettied(storey, edge) { kit.size.jetty() } else { 0.0 };
                let middle = edge.middle() * kit.size.square + edge.side.direction() * jetty;
                let origin = middle.extend(kit.size.floor_height(storey)).xzy() + Vec3::Y * pane.y;
                lit.push(Frame::new(origin, edge.side.degrees()));
            }
        }
    }
    lit
}
