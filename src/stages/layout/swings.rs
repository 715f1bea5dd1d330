//! Chooses which way each door opens. A leaf is narrower than a square, so it hits nothing if it has a square to
//! itself.

use super::storey::StoreyContext;
use super::{Boundary, Floor, Swing};
use crate::input::plan::{PinKind, Plan};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Axis, Edge, Side, Square};

fn swing(edge: Edge, into: Square) -> Swing {
    Swing { into, hinge: edge.side.previous(), is_locked: false }
}

/// Hangs each street door to swing inward, or outward if another leaf has taken the square inside it. A porch's
/// entry has no leaf.
pub fn hang_street_doors(context: &StoreyContext, floor: &mut Floor, faults: &mut Vec<Fault>) {
    let plan = context.plan;
    for &edge in context.entries_here() {
        if !context.floor.contains(edge.square) {
            floor.set(edge, Boundary::Passage);
            continue;
        }
        let source = plan.door_on(edge).map_or(&plan.source, |door| &door.source);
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
        let is_locked = plan.door_on(edge).is_some_and(|door| door.is_locked);
        floor.set(edge, Boundary::Door(Swing { is_locked, ..swing(edge, into) }));
    }
}

/// The squares on either side of an edge, the one nearer the house's middle first.
pub fn toward_middle(plan: &Plan, edge: Edge) -> [Square; 2] {
    let [min, max] = plan.massing.bounds.corners();
    let middle_is_behind = ((min + max) / 2.0 - edge.middle()).dot(edge.side.direction()) < 0.0;
    if middle_is_behind { [edge.square, edge.beyond()] } else { [edge.beyond(), edge.square] }
}

/// A swing into the first of `squares` that holds no stair and no other leaf, if there is one.
pub fn first_free(context: &StoreyContext, floor: &Floor, edge: Edge, squares: [Square; 2]) -> Option<Swing> {
    let is_free = |&square: &Square| context.stair_at(square).is_none() && !floor.is_swept(square);
    squares.into_iter().find(is_free).map(|into| swing(edge, into))
}

/// Puts each hinge where the open leaf is least in the way, unless the plan pins the hinge.
pub fn choose_hinges(context: &StoreyContext, floor: &mut Floor) {
    for (edge, boundary) in Vec::from_iter(floor.openings()) {
        let Boundary::Door(swing @ Swing { into, .. }) = boundary else { continue };
        // An open leaf is best against a wall, then out in the room, then across another way, and worst beside a stair.
        let hindrance = |&side: &Side| match floor.boundary(into.edge(side)) {
            Some(boundary) if boundary.is_way() => 2,
            Some(_) => 0,
            None if context.stair_at(into.beside(side)).is_some() => 3,
            None => 1,
        };
        let facing = if into == edge.square { edge.side } else { edge.side.opposite() };
        let double = context.plan.doors.iter().filter(|door| context.storey == 0 && door.is_double).find_map(|door| {
            // The leaves of a double door meet in its middle.
            let first_hinge = if door.edge.side.axis() == Axis::Z { Side::West } else { Side::North };
            let mut hinges = door.leaves().zip([first_hinge, first_hinge.opposite()]);
            hinges.find_map(|(leaf, hinge)| {
                (leaf.shared() == edge).then_some(PinKind::Door { hinge: Some(hinge), is_locked: false })
            })
        });
        let hinge = match double.or(context.pin(edge)) {
            Some(PinKind::Door { hinge: Some(hinge), .. }) => hinge,
            _ => std::cmp::min_by_key(facing.previous(), facing.next(), hindrance),
        };
        floor.set(edge, Boundary::Door(Swing { hinge, ..swing }));
    }
}
