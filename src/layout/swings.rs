//! Which way each door opens. A leaf is narrower than a square, so a leaf alone in its square hits nothing.

use super::stairs::covering;
use super::{Boundary, Floor, Stair, Swing};
use crate::fault::{Code, Fault};
use crate::grid::{Edge, Side, Square, Storey};
use crate::plan::Plan;

fn swing(edge: Edge, into: Square) -> Swing {
    Swing { into, hinge: edge.side.previous() }
}

pub fn hang_street_doors(plan: &Plan, doors: &[Edge], floor: &mut Floor, faults: &mut Vec<Fault>) {
    for (index, &edge) in doors.iter().enumerate() {
        let source = plan.doors.get(index).map_or(&plan.source, |door| &door.source);
        let mut report = |code, outcome| {
            let message = format!("two doors of {:?} open into square {}, {outcome}", plan.name, edge.square);
            faults.push(Fault::new(code, message, "move this one to another square").at(source));
        };
        let into = if floor.is_swept(edge.square) { edge.beyond() } else { edge.square };
        if floor.is_swept(into) {
            report(Code::DoorsClash, "and another swings through the ground outside this one");
        } else if into != edge.square {
            report(Code::DoorSwingsOut, "so this one swings outward");
        }
        floor.set(edge, Boundary::Door(swing(edge, into)));
    }
}

/// Toward the house's middle, else the other way, else no door fits.
pub fn inner(plan: &Plan, storey: Storey, stairs: &[Stair], floor: &Floor, edge: Edge) -> Option<Swing> {
    let [min, max] = plan.massing.bounds.corners();
    let middle_is_behind = ((min + max) / 2.0 - edge.middle()).dot(edge.side.direction()) < 0.0;
    let squares = if middle_is_behind { [edge.square, edge.beyond()] } else { [edge.beyond(), edge.square] };
    let is_free = |&square: &Square| covering(stairs, storey, square).is_none() && !floor.is_swept(square);
    squares.into_iter().find(is_free).map(|into| swing(edge, into))
}

/// Puts each hinge where the open leaf is least in the way.
pub fn choose_hinges(storey: Storey, stairs: &[Stair], floor: &mut Floor) {
    for (edge, boundary) in floor.openings.clone() {
        let Boundary::Door(Swing { into, .. }) = boundary else { continue };
        let hindrance = |&side: &Side| match floor.boundary(into.edge(side)) {
            Some(boundary) if boundary.is_way() => 2,
            Some(_) => 0,
            None if covering(stairs, storey, into.beside(side)).is_some() => 3,
            None => 1,
        };
        let facing = if into == edge.square { edge.side } else { edge.side.opposite() };
        let hinge = std::cmp::min_by_key(facing.previous(), facing.next(), hindrance);
        floor.set(edge, Boundary::Door(Swing { into, hinge }));
    }
}
