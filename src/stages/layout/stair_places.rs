//! Where the stairs go.
//!
//! Each floor lies on the one below, so a stair that fits a topmost floor can be stacked all the way down.
//! One stack for each topmost floor therefore joins every storey.

use super::level::Brief;
use super::stairs::{Access, access};
use super::{Scale, Stair, dwelling, pins};
use crate::input::plan::{LayoutKind, Plan, StairPin};
use crate::support::fault::{Code, Fault, Source};
use crate::support::grid::{Edge, Side, Square, SquareSet, Storey};
use crate::support::rng::{Purpose, Spot};

/// A topmost floor, which needs a stack of its own.
struct Summit {
    storey: Storey,
    squares: SquareSet,
}

/// `doors` are the street doors, which no run may stand in front of.
pub fn place(brief: Brief, doors: &[Edge]) -> Result<Vec<Stair>, Vec<Fault>> {
    let Brief { plan, scale, .. } = brief;
    let (mut stairs, mut faults, mut pins) = (Vec::new(), Vec::new(), Vec::from_iter(&plan.inside.stairs));
    for (index, summit) in summits(brief).iter().enumerate() {
        let stack = Stair { lowest: if plan.cellar && index == 0 { -1 } else { 0 }, ..unplaced(scale, summit.storey) };
        let pin = pins.iter().position(|pin| summit.squares.contains(pin.foot)).map(|index| pins.remove(index));
        let chosen =
            allowed(plan, summit, stack, pin, doors).and_then(|own| choose(brief, summit, own, &stairs, doors));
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

fn unplaced(scale: Scale, highest: Storey) -> Stair {
    Stair { foot: Square::new(0, 0), climbs: Side::East, hall: Side::South, run: scale.stair_run, lowest: 0, highest }
}

/// The highest first.
fn summits(brief: Brief) -> Vec<Summit> {
    let plan = brief.plan;
    let lowest = if plan.cellar && plan.massing.tallest() == 1 { 0 } else { 1 };
    let mut found = Vec::new();
    for storey in (lowest..plan.massing.tallest()).rev() {
        let islands = brief.floor(storey).islands();
        let topmost = islands.filter(|island| !island.iter().any(|square| plan.massing.has(storey + 1, square)));
        found.extend(topmost.map(|squares| Summit { storey, squares }));
    }
    found
}

fn refuse(message: String, hint: String, source: &Source) -> Fault {
    Fault::new(Code::NoRoomForStair, message, hint).at(source)
}

impl Summit {
    fn source<'p>(&self, plan: &'p Plan) -> &'p Source {
        let wing = self.squares.first().and_then(|square| plan.massing.wing(square));
        wing.map_or(&plan.source, |wing| &plan.wings[wing].source)
    }
}

/// The places that the floor, the designer and the doors leave. There is at least one.
fn allowed(
    plan: &Plan,
    summit: &Summit,
    stack: Stair,
    pin: Option<&StairPin>,
    doors: &[Edge],
) -> Result<Vec<Stair>, Fault> {
    let wing = summit.source(plan);
    let (name, run) = (&plan.name, stack.run);

    let mut candidates: Vec<Stair> = (summit.squares.iter().flat_map(Square::edges))
        .flat_map(|edge| {
            [edge.side.next(), edge.side.previous()].map(|hall| Stair {
                foot: edge.square,
                climbs: edge.side,
                hall,
                ..stack
            })
        })
        .filter(|stair| summit.squares.covers(stair.hall_rect()))
        .collect();
    let Some(mut example) = candidates.first().copied() else {
        let (place, remedy) = match summit.storey {
            0 => ("the cellar".to_owned(), "remove `cellar`"),
            storey => (format!("storey {storey}"), "give this wing fewer storeys"),
        };
        let hint =
            format!("a stair needs {run} x 2 or 2 x {run} squares of that height: enlarge the wing, or {remedy}");
        return Err(refuse(format!("{name:?} has no room for a stair to {place}"), hint, wing));
    };

    if let Some(StairPin { foot, climbs, hall, source }) = pin {
        let suits = |wanted: &Option<Side>, side| wanted.is_none_or(|wanted| wanted == side);
        candidates.retain(|own| own.foot == *foot && suits(climbs, own.climbs) && suits(hall, own.hall));
        example = *candidates.first().ok_or_else(|| {
            let message = format!("the stair at {foot} does not fit on storey {}", summit.storey);
            let Stair { foot, climbs, .. } = example;
            let hint = format!("it needs a run of {run} squares and a row beside it, as from {foot} climbing {climbs}");
            refuse(message, hint, source)
        })?;
    }

    let blocks = |stair: &Stair, door: &Edge| stair.covers(door.square);
    candidates.retain(|stair| !doors.iter().any(|door| blocks(stair, door)));
    if candidates.is_empty() {
        let door = plan.doors.iter().find(|door| blocks(&example, &door.edge)).map_or(wing, |door| &door.source);
        let hint = format!("keep doors off a row of {run} squares, such as {} to {}", example.foot, example.head());
        return Err(refuse(format!("the doors of {name:?} block every place for its stair"), hint, door));
    }

    let (allowed, refused): (Vec<Stair>, _) = candidates.iter().partition(|own| pins::objection(plan, **own).is_none());
    // The one that lies most within a drawn hall is likely the one that was meant.
    let in_hall = |stair: &Stair| {
        let kinds = stair.hall_squares().filter_map(|square| plan.inside.drawn_kind(stair.lowest.max(0), square));
        kinds.filter(|kind| kind.is_way()).count()
    };
    let Some(nearest) = refused.into_iter().rev().max_by_key(in_hall).filter(|_| allowed.is_empty()) else {
        return Ok(allowed);
    };
    let (Stair { foot, climbs, .. }, why) = (nearest, pins::objection(plan, nearest).unwrap_or_default());
    let start =
        if pin.is_some() { "the".to_owned() } else { format!("the floors of {name:?} leave no place for a stair: a") };
    let hint = format!(
        "a run of {run} squares and the row beside it need one room on every storey, with a wall along the run"
    );
    let drawing = plan.inside.floors.values().next().map_or(wing, |drawing| &drawing.source);
    Err(refuse(
        format!("{start} stair from {foot} climbing {climbs} {why}"),
        hint,
        pin.map_or(drawing, |pin| &pin.source),
    ))
}

/// The best of the candidates that wall nothing off.
fn choose(
    brief: Brief,
    summit: &Summit,
    mut candidates: Vec<Stair>,
    placed: &[Stair],
    doors: &[Edge],
) -> Result<Stair, Fault> {
    let (plan, name, wing) = (brief.plan, &brief.plan.name, summit.source(brief.plan));
    candidates.retain(|stair| !brief.avoided.stairs.contains(stair));
    candidates.sort_by_cached_key(|&stair| preference(plan, stair, doors.first()));
    let chosen = [Access::Clear, Access::LandingEnd, Access::LandingSide].into_iter().find_map(|worst| {
        let is_fit = |stair: Stair| keeps_floors_whole(brief, &[placed, &[stair]].concat(), stair, worst);
        match plan.inside.layout {
            LayoutKind::Rows => candidates.iter().copied().find(|&stair| is_fit(stair)),
            LayoutKind::Dwelling => dwelling::best_stair(brief, doors, &candidates, is_fit),
        }
    });
    chosen.ok_or_else(|| {
        let hint = "widen this wing, or join the wings beside it away from the middle of its long side".to_owned();
        refuse(format!("wherever the stair of {name:?} goes, it walls off part of the house"), hint, wing)
    })
}

/// The entrance opens into the hall, and the flight keeps off the front, which wants windows.
fn preference(plan: &Plan, stair: Stair, entrance: Option<&Edge>) -> (i32, bool, u32) {
    let on_front = entrance.is_some_and(|door| door.side == stair.hall.opposite());
    let spot = Spot::edge(0, stair.foot.edge(stair.climbs)).and(stair.hall as i32);
    (entrance.map_or(0, |door| stair.steps_from(door.square)), on_front, plan.seed.rank(Purpose::Stair, spot))
}

fn keeps_floors_whole(brief: Brief, stairs: &[Stair], added: Stair, worst: Access) -> bool {
    (added.lowest..=added.highest).all(|storey| {
        let floor = brief.floor(storey);
        floor.flood(added.foot, |edge| access(stairs, storey, edge) <= worst) == floor.island(added.foot)
    })
}
