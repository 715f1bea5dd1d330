//! Holds a layout to what the designer has drawn, or says why that is impossible.
//!
//! A pin is a wall, window, passage or door that the plan fixes on one edge.

use super::space::Space;
use super::stairs::{Access, access};
use super::storey::StoreyContext;
use super::{Boundary, Floor, Layout, Stair, Swing, swings};
use crate::input::plan::{LayoutKind, PinKind, Plan};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{self, Edge, Square};

/// Puts a storey's pinned openings into its floor. Returns a fault for each pin that cannot be built.
pub fn set(context: &StoreyContext, spaces: &[Space], floor: &mut Floor) -> Vec<Fault> {
    let pins = context.plan.inside.floors.get(&context.storey).into_iter().flat_map(|drawing| drawing.pins.values());
    let refused = pins.filter_map(|pin| {
        let (why, hint) = set_one(context, floor, pin.edge, pin.kind).err()?;
        let message = format!("the {} on {} {why}", pin.kind.noun(), pin.edge);
        Some(Fault::new(Code::BadLayout, message, hint).at(&pin.source))
    });
    let mut faults: Vec<Fault> = refused.collect();
    faults.extend(divided_rooms(context, spaces, floor));
    faults
}

/// A fault for each drawn room that open squares cut in two, and for each double door that drawn rooms divide.
fn divided_rooms(context: &StoreyContext, spaces: &[Space], floor: &Floor) -> Vec<Fault> {
    let plan = context.plan;
    let Some(drawing) = plan.inside.floors.get(&context.storey) else { return Vec::new() };
    let mut faults = Vec::new();
    for space in spaces.iter().filter(|space| grid::islands(&space.squares).len() > 1) {
        let message = format!("the room at {} is in two pieces, with open squares between them", space.squares[0]);
        faults.push(Fault::new(Code::BadLayout, message, "give each piece its own letter").at(&drawing.source));
    }
    for door in plan.doors.iter().filter(|_| context.storey == 0) {
        if door.leaves().any(|leaf| floor.room(leaf.square) != floor.room(door.edge.square)) {
            let message = "the leaves of this door open into two rooms";
            faults.push(Fault::new(Code::BadLayout, message, "draw one room behind both").at(&door.source));
        }
    }
    faults
}

/// Puts one pin into the floor. An error holds the end of a sentence that starts with the pin, and then a hint.
fn set_one(
    context: &StoreyContext,
    floor: &mut Floor,
    edge: Edge,
    kind: PinKind,
) -> Result<(), (&'static str, &'static str)> {
    if floor.boundary(edge).is_none() {
        return Err(("is in the middle of a room", "move it, or draw two rooms that meet there"));
    }
    if context.doors_here().contains(&edge) {
        return Err(("is where a street door is", "remove or move one"));
    }
    let massing = &context.plan.massing;
    let storey = context.storey;
    let is_outer = massing.is_outer(storey, edge) || massing.is_outer(storey, edge.twin());
    if kind.is_passable() && [edge.square, edge.beyond()].into_iter().any(|square| massing.is_void(storey, square)) {
        return Err(("opens on a void", "move it, or draw a room on both of its sides"));
    }
    if kind.is_passable() && !massing.has_headroom(storey, edge) {
        return Err(("is under the slope of the attic's roof", "move it toward the ridge"));
    }
    match kind {
        PinKind::Wall if !is_outer && !massing.is_indoors(storey, edge.square) => {
            return Err(("is on an open side", "give the wing walls, or remove the pin"));
        }
        PinKind::Wall => {}
        PinKind::Passage if is_outer => return Err(("is in an outer wall", "make it a door")),
        PinKind::Window if !massing.is_outer(storey, edge) => {
            return Err(("is in no outer wall", "name the wall from the square indoors"));
        }
        PinKind::Window if massing.is_eave(storey, edge) && !context.suits_dormer(floor, edge) => {
            return Err((
                "has no room for its dormer",
                "a dormer needs a square of plain eaves on each side, and no chimney",
            ));
        }
        PinKind::Window if context.blind.contains(&edge) => {
            return Err(("faces another house", "put it in another wall, or leave more than 1 m between the houses"));
        }
        PinKind::Window => floor.set(edge, Boundary::Window),
        PinKind::Passage => floor.set(edge, Boundary::Passage),
        PinKind::Door { is_locked, .. } => {
            let swing = swings::first_free(context, floor, edge, [edge.square, edge.beyond()]).ok_or((
                "has nowhere to swing: each of its squares holds a stair or another leaf",
                "move it, or make it a passage",
            ))?;
            floor.set(edge, Boundary::Door(Swing { is_locked, ..swing }));
        }
    }
    Ok(())
}

/// The reason that the drawn storeys rule out a stair, if they do. It ends a sentence that starts with the stair.
///
/// A stair that `is_pinned` may have its own room behind it, and then gets a wall that stands free in that room.
pub fn objection(plan: &Plan, stair: Stair, is_pinned: bool) -> Option<String> {
    let mut drawings = plan.inside.floors.iter().filter(|(storey, _)| (stair.lowest..=stair.highest).contains(storey));
    drawings.find_map(|(&storey, drawing)| {
        let letter = |square: Square| drawing.letters.get(&square).copied();
        let hall_letter = stair.hall_squares().find_map(letter);
        if let Some(other) = stair.hall_squares().filter_map(letter).find(|&other| Some(other) != hall_letter) {
            return Some(format!("lies in both {:?} and {other:?} on storey {storey}", hall_letter?));
        }
        let mut behind =
            stair.walls().map(Edge::beyond).filter(|_| !is_pinned && plan.inside.layout != LayoutKind::Programme);
        if let Some(square) = behind.find(|&square| hall_letter.is_some() && letter(square) == hall_letter) {
            return Some(format!(
                "has no wall beside its flight on storey {storey}, where square {square} is in its room"
            ));
        }
        stair.hall_squares().flat_map(Square::edges).find_map(|edge| {
            let kind = drawing.pins.get(&edge.shared())?.kind;
            let is_in_the_way = match access(&[stair], storey, edge) {
                _ if stair.hall_rect().contains(edge.beyond()) => true,
                Access::Blocked => kind.is_passable(),
                Access::LandingSide => matches!(kind, PinKind::Door { .. }),
                Access::Clear | Access::LandingEnd => false,
            };
            is_in_the_way.then(|| format!("is in the way of the {} on {edge}, on storey {storey}", kind.noun()))
        })
    })
}

/// A fault for the first room that no way leads to, if there is one.
pub fn unreached(plan: &Plan, layout: &Layout) -> Option<Fault> {
    let room = layout.first_unlinked_room()?;
    let drawing = plan.inside.floors.get(&room.storey);
    let name =
        plan.inside.letter(room.storey, room.anchor).map_or("the room".into(), |letter| format!("room {letter:?}"));
    let hint = match plan.inside.is_exact(room.storey) {
        true => "the storey is `exact`, so give it a door or a passage",
        false => "each of its edges is a pinned wall, beside a flight, or toward another such room: free one",
    };
    let message = format!("no way leads to {name} at {} on storey {}", room.anchor, room.storey);
    Some(Fault::new(Code::BadLayout, message, hint).at(drawing.map_or(&plan.source, |drawing| &drawing.source)))
}
