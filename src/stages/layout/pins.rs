//! Holds a layout to what the designer has drawn, or says why it cannot be.

use super::level::Level;
use super::stairs::{Access, access};
use super::{Boundary, Floor, Layout, Stair, Swing, swings};
use crate::input::plan::{PinKind, Plan};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Edge, Square};

/// Sets the pinned openings. Gives a fault for each that cannot be.
pub fn set(level: &Level, floor: &mut Floor) -> Vec<Fault> {
    let pins = level.plan.inside.floors.get(&level.storey).into_iter().flat_map(|drawing| drawing.pins.values());
    let refused = pins.filter_map(|pin| {
        let (why, hint) = set_one(level, floor, pin.edge, pin.kind).err()?;
        let message = format!("the {} on {} {why}", pin.kind.noun(), pin.edge);
        Some(Fault::new(Code::BadLayout, message, hint).at(&pin.source))
    });
    refused.collect()
}

/// An error ends a sentence that starts with the pin, and has a hint.
fn set_one(level: &Level, floor: &mut Floor, edge: Edge, kind: PinKind) -> Result<(), (&'static str, &'static str)> {
    if floor.boundary(edge).is_none() {
        return Err(("is in the middle of a room", "move it, or draw two rooms that meet there"));
    }
    if level.own_doors().contains(&edge) {
        return Err(("is where a street door is", "remove or move one"));
    }
    match kind {
        PinKind::Wall => {}
        PinKind::Window if level.blind.contains(&edge) => {
            return Err(("faces another house", "put it in another wall, or leave more than 1 m between the houses"));
        }
        PinKind::Window => floor.set(edge, Boundary::Window),
        PinKind::Passage => floor.set(edge, Boundary::Passage),
        PinKind::Door { is_locked, .. } => {
            let swing = swings::first_free(level, floor, edge, [edge.square, edge.beyond()]).ok_or((
                "has nowhere to swing: each of its squares holds a stair or another leaf",
                "move it, or make it a passage",
            ))?;
            floor.set(edge, Boundary::Door(Swing { is_locked, ..swing }));
        }
    }
    Ok(())
}

/// What the drawings have against a stair. It ends a sentence that starts with the stair.
pub fn objection(plan: &Plan, stair: Stair) -> Option<String> {
    let mut drawings = plan.inside.floors.range(stair.lowest..=stair.highest);
    drawings.find_map(|(&storey, drawing)| {
        let letter = |square: Square| drawing.letters.get(&square).copied();
        let own = stair.hall_squares().find_map(letter);
        if let Some(other) = stair.hall_squares().filter_map(letter).find(|&other| Some(other) != own) {
            return Some(format!("lies in both {:?} and {other:?} on storey {storey}", own?));
        }
        let mut behind = stair.squares().map(|square| square.beside(stair.hall.opposite()));
        if let Some(square) = behind.find(|&square| own.is_some() && letter(square) == own) {
            return Some(format!(
                "has no wall beside its flight on storey {storey}, where square {square} is in its room"
            ));
        }
        stair.hall_squares().flat_map(Square::edges).find_map(|edge| {
            let kind = drawing.pins.get(&edge.shared())?.kind;
            let is_in_the_way = match access(&[stair], storey, edge) {
                _ if stair.hall_rect().contains(edge.beyond()) => true,
                Access::Blocked => kind.is_way(),
                Access::LandingSide => matches!(kind, PinKind::Door { .. }),
                Access::Clear | Access::LandingEnd => false,
            };
            is_in_the_way.then(|| format!("is in the way of the {} on {edge}, on storey {storey}", kind.noun()))
        })
    })
}

pub fn unreached(plan: &Plan, layout: &Layout) -> Option<Fault> {
    let room = layout.first_unlinked_room()?;
    let drawing = plan.inside.floors.get(&room.storey);
    let name = plan.inside.letter(room.storey, room.anchor).map_or("the room".into(), |own| format!("room {own:?}"));
    let hint = match plan.inside.is_exact(room.storey) {
        true => "the storey is `exact`, so give it a door or a passage",
        false => "each of its edges is a pinned wall, beside a flight, or toward another such room: free one",
    };
    let message = format!("no way leads to {name} at {} on storey {}", room.anchor, room.storey);
    Some(Fault::new(Code::BadLayout, message, hint).at(drawing.map_or(&plan.source, |drawing| &drawing.source)))
}
