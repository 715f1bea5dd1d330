//! Chooses where the stairs go.
//!
//! A topmost floor is a connected part of a storey with nothing above it. Each floor lies on the one below, so a stair
//! that fits a topmost floor can be stacked all the way down. One stack for each topmost floor joins every storey.

use super::input::LayoutInput;
use super::stairs::{Access, access};
use super::{Scale, Stair, dwelling, pins};
use crate::input::plan::{LayoutKind, Plan, StairPin, StairShape};
use crate::support::fault::{Code, Fault, Source};
use crate::support::grid::{Edge, Side, Square, SquareSet, StairSize, Storey};
use crate::support::rng::{Purpose, RngKey};

/// A topmost floor, which needs its own stack of flights.
struct TopFloor {
    storey: Storey,
    squares: SquareSet,
}

/// Places a stair for each topmost floor, of the first of `shapes` that fits unless the plan pins its shape. `doors` are
/// the street doors, which no run may stand in front of.
pub fn place(input: LayoutInput, shapes: &[StairShape], doors: &[Edge]) -> Result<Vec<Stair>, Vec<Fault>> {
    let LayoutInput { plan, scale, .. } = input;
    let mut stairs = Vec::new();
    let mut faults = Vec::new();
    let mut pins = Vec::from_iter(&plan.inside.stairs);
    for (index, top_floor) in top_floors(input).iter().enumerate() {
        let lowest = if plan.cellar && index == 0 { -1 } else { 0 };
        let pin = pins.iter().position(|pin| top_floor.squares.contains(pin.foot)).map(|index| pins.remove(index));
        let with_shape = |shape: StairShape| {
            let stack = Stair { lowest, ..unplaced(scale, shape, top_floor.storey) };
            choose(input, top_floor, allowed(plan, top_floor, stack, pin, doors)?, &stairs, doors)
        };
        // If no shape fits, the fault is about the last one, which is the smallest.
        let chosen = match pin.and_then(|pin| pin.shape) {
            Some(shape) => with_shape(shape),
            None => {
                shapes[1..].iter().fold(with_shape(shapes[0]), |chosen, &next| chosen.or_else(|_| with_shape(next)))
            }
        };
        match chosen {
            Ok(stair) => stairs.push(stair),
            Err(fault) => faults.push(fault),
        }
    }
    faults.extend(pins.into_iter().map(|pin| {
        let hint = "each topmost floor has one stair, which goes all the way down: put its `foot` under that floor";
        Fault::new(Code::BadLayout, format!("no floor needs the stair at {}", pin.foot), hint).at(&pin.source)
    }));
    stairs.shrink_to_fit();
    if faults.is_empty() { Ok(stairs) } else { Err(faults) }
}

/// A stair with the right size and height, whose position and direction are still to be chosen.
fn unplaced(scale: Scale, shape: StairShape, highest: Storey) -> Stair {
    let size = match shape {
        StairShape::Straight => StairSize::straight(scale.stair_run),
        StairShape::Turning => scale.turning_stair,
    };
    Stair { shape, foot: Square::new(0, 0), climbs: Side::East, hall: Side::South, size, lowest: 0, highest }
}

/// The topmost floors that need a stair, the highest first. The ground floor is one only if it is the sole storey over
/// a cellar.
fn top_floors(input: LayoutInput) -> Vec<TopFloor> {
    let plan = input.plan;
    let lowest = if plan.cellar && plan.massing.tallest() == 1 { 0 } else { 1 };
    let mut found = Vec::new();
    for storey in (lowest..plan.massing.tallest()).rev() {
        let islands = input.floor(storey).islands();
        let topmost = islands.filter(|island| !island.iter().any(|square| plan.massing.has(storey + 1, square)));
        found.extend(topmost.map(|squares| TopFloor { storey, squares }));
    }
    found
}

fn no_room_fault(message: String, hint: String, source: &Source) -> Fault {
    Fault::new(Code::NoRoomForStair, message, hint).at(source)
}

impl TopFloor {
    /// The place in the plan file of the wing that this floor is in.
    fn source<'p>(&self, plan: &'p Plan) -> &'p Source {
        let wing = self.squares.first().and_then(|square| plan.massing.wing(square));
        wing.map_or(&plan.source, |wing| &plan.wings[wing].source)
    }
}

/// The places for a stack that the floor, the designer and the doors allow. If there are none, the fault says why.
fn allowed(
    plan: &Plan,
    top_floor: &TopFloor,
    stack: Stair,
    pin: Option<&StairPin>,
    doors: &[Edge],
) -> Result<Vec<Stair>, Fault> {
    let wing = top_floor.source(plan);
    let name = &plan.name;
    let Stair { shape, size: size @ StairSize { length: run, .. }, .. } = stack;

    let mut candidates: Vec<Stair> = top_floor
        .squares
        .iter()
        .flat_map(Square::edges)
        .flat_map(|edge| {
            [edge.side.next(), edge.side.previous()].map(|hall| Stair {
                foot: edge.square,
                climbs: edge.side,
                hall,
                ..stack
            })
        })
        .filter(|stair| top_floor.squares.covers(stair.hall_rect()))
        .collect();
    let Some(mut example) = candidates.first().copied() else {
        let (place, remedy) = match top_floor.storey {
            0 => ("the cellar".to_owned(), "remove `cellar`"),
            storey => (format!("storey {storey}"), "give this wing fewer storeys"),
        };
        let hint = format!(
            "a {shape} stair needs {run} x {} squares of that height, either way round: enlarge the wing, or {remedy}",
            size.depth()
        );
        return Err(no_room_fault(format!("{name:?} has no room for a stair to {place}"), hint, wing));
    };

    if let Some(StairPin { foot, climbs, hall, source, .. }) = pin {
        let suits = |wanted: &Option<Side>, side| wanted.is_none_or(|wanted| wanted == side);
        candidates.retain(|stair| stair.foot == *foot && suits(climbs, stair.climbs) && suits(hall, stair.hall));
        example = *candidates.first().ok_or_else(|| {
            let message = format!("the stair at {foot} does not fit on storey {}", top_floor.storey);
            let Stair { foot, climbs, .. } = example;
            let hint = format!("it needs a run of {run} squares and a row beside it, as from {foot} climbing {climbs}");
            no_room_fault(message, hint, source)
        })?;
    }

    let blocks = |stair: &Stair, door: &Edge| stair.covers(door.square);
    candidates.retain(|stair| !doors.iter().any(|door| blocks(stair, door)));
    if candidates.is_empty() {
        let door = plan.doors.iter().find(|door| blocks(&example, &door.edge)).map_or(wing, |door| &door.source);
        let hint = format!("keep doors off a row of {run} squares, such as {} to {}", example.foot, example.head());
        return Err(no_room_fault(format!("the doors of {name:?} block every place for its stair"), hint, door));
    }

    let (allowed, refused): (Vec<Stair>, _) =
        candidates.iter().partition(|stair| pins::objection(plan, **stair).is_none());
    // If the drawings refuse every stair, the fault names the one that lies most within a drawn hall. That is likely
    // the one that the designer meant.
    let in_hall = |stair: &Stair| {
        let kinds = stair.hall_squares().filter_map(|square| plan.inside.drawn_kind(stair.lowest.max(0), square));
        kinds.filter(|kind| kind.is_circulation()).count()
    };
    let nearest = match refused.into_iter().rev().max_by_key(in_hall) {
        Some(nearest) if allowed.is_empty() => nearest,
        _ => return Ok(allowed),
    };
    let Stair { foot, climbs, .. } = nearest;
    let why = pins::objection(plan, nearest).unwrap_or_default();
    let start =
        if pin.is_some() { "the".to_owned() } else { format!("the floors of {name:?} leave no place for a stair: a") };
    let hint = format!(
        "a run of {run} squares and the row beside it need one room on every storey, with a wall along the run"
    );
    let drawing = plan.inside.floors.values().next().map_or(wing, |drawing| &drawing.source);
    Err(no_room_fault(
        format!("{start} stair from {foot} climbing {climbs} {why}"),
        hint,
        pin.map_or(drawing, |pin| &pin.source),
    ))
}

/// Chooses the best candidate that walls off no part of the house. One that forces a way onto a landing is a last
/// resort.
fn choose(
    input: LayoutInput,
    top_floor: &TopFloor,
    mut candidates: Vec<Stair>,
    placed: &[Stair],
    doors: &[Edge],
) -> Result<Stair, Fault> {
    let plan = input.plan;
    let name = &input.plan.name;
    let wing = top_floor.source(input.plan);
    candidates.retain(|stair| !input.avoided.stairs.contains(stair));
    candidates.sort_by_cached_key(|&stair| preference(plan, stair, doors.first()));
    let chosen = [Access::Clear, Access::LandingEnd, Access::LandingSide].into_iter().find_map(|worst| {
        let keeps_access = |stair: Stair| keeps_floors_whole(input, &[placed, &[stair]].concat(), stair, worst);
        match plan.inside.layout {
            LayoutKind::Rows => candidates.iter().copied().find(|&stair| keeps_access(stair)),
            LayoutKind::Dwelling => dwelling::best_stair(input, doors, &candidates, keeps_access),
        }
    });
    chosen.ok_or_else(|| {
        let hint = "widen this wing, or join the wings beside it away from the middle of its long side".to_owned();
        no_room_fault(format!("wherever the stair of {name:?} goes, it walls off part of the house"), hint, wing)
    })
}

/// A sort key, least for the best stair. The entrance should open into the stair's hall, and the flight should keep off
/// the front wall, which needs windows.
fn preference(plan: &Plan, stair: Stair, entrance: Option<&Edge>) -> (i32, bool, u32) {
    let on_front = entrance.is_some_and(|door| door.side == stair.hall.opposite());
    let spot = RngKey::edge(0, stair.foot.edge(stair.climbs)).and(stair.hall as i32);
    (entrance.map_or(0, |door| stair.steps_from(door.square)), on_front, plan.seed.rank(Purpose::Stair, spot))
}

/// Whether each floor that the `added` stair serves stays connected, by edges whose access is no worse than `worst`.
fn keeps_floors_whole(input: LayoutInput, stairs: &[Stair], added: Stair, worst: Access) -> bool {
    (added.lowest..=added.highest).all(|storey| {
        let floor = input.floor(storey);
        floor.flood(added.foot, |edge| access(stairs, storey, edge) <= worst) == floor.island(added.foot)
    })
}
