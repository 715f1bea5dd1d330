//! Where the stairs go.
//!
//! Each floor lies on the one below, so a stair that fits a topmost floor can be stacked all the way down.
//! One stack for each topmost floor therefore joins every storey.

use std::collections::BTreeSet;

use crate::draw::{Purpose, Spot};
use crate::fault::{Code, Fault, Source};
use crate::grid::{self, Edge, Side, Square, Storey};
use crate::plan::Plan;

/// A stack of flights, one above the other, that all climb the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stair {
    /// The first square of the run, with the lower landing.
    pub foot: Square,
    pub climbs: Side,
    /// The side of the run that the hall's row is on.
    pub hall: Side,
    /// Squares.
    pub run: i32,
    pub lowest: Storey,
    pub highest: Storey,
}

impl Stair {
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.run).map(move |i| self.foot.steps(self.climbs, i))
    }

    pub fn row(self) -> impl Iterator<Item = Square> {
        self.squares().map(move |square| square.beside(self.hall))
    }

    pub fn head(self) -> Square {
        self.foot.steps(self.climbs, self.run - 1)
    }

    pub fn serves(self, storey: Storey) -> bool {
        (self.lowest..=self.highest).contains(&storey)
    }
}

pub fn covering(stairs: &[Stair], storey: Storey, square: Square) -> Option<&Stair> {
    stairs.iter().find(|stair| stair.serves(storey) && stair.squares().any(|own| own == square))
}

/// How good a place an edge is for a way between two rooms; the least is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Clear,
    /// Straight off a landing.
    LandingEnd,
    /// Off a landing's side, where only a narrow passage fits.
    LandingSide,
    Blocked,
}

pub fn access(stairs: &[Stair], storey: Storey, edge: Edge) -> Access {
    let (stair, edge) = match [edge.square, edge.beyond()].map(|square| covering(stairs, storey, square)) {
        [None, None] => return Access::Clear,
        [Some(one), Some(other)] => return if one == other { Access::Clear } else { Access::Blocked },
        [Some(stair), None] => (stair, edge),
        [None, Some(stair)] => (stair, edge.twin()),
    };
    if edge.side == stair.hall {
        Access::Clear
    } else if edge.side.axis() == stair.climbs.axis() {
        Access::LandingEnd
    } else if edge.square == stair.foot || edge.square == stair.head() {
        Access::LandingSide
    } else {
        Access::Blocked
    }
}

/// A topmost floor, which needs a stack of its own.
struct Summit {
    storey: Storey,
    squares: BTreeSet<Square>,
}

/// `doors` are the street doors, which no run may stand in front of.
pub fn place(plan: &Plan, run: i32, doors: &[Edge]) -> Result<Vec<Stair>, Vec<Fault>> {
    let (mut stairs, mut faults) = (Vec::new(), Vec::new());
    for (index, summit) in summits(plan).iter().enumerate() {
        let lowest = if plan.cellar && index == 0 { -1 } else { 0 };
        match choose(plan, summit, Stair { lowest, ..unplaced(run, summit.storey) }, doors, &stairs) {
            Ok(stair) => stairs.push(stair),
            Err(fault) => faults.push(fault),
        }
    }
    if faults.is_empty() { Ok(stairs) } else { Err(faults) }
}

fn unplaced(run: i32, highest: Storey) -> Stair {
    Stair { foot: Square::new(0, 0), climbs: Side::East, hall: Side::South, run, lowest: 0, highest }
}

/// The highest first.
fn summits(plan: &Plan) -> Vec<Summit> {
    let lowest = if plan.cellar && plan.massing.tallest() == 1 { 0 } else { 1 };
    let mut found = Vec::new();
    for storey in (lowest..plan.massing.tallest()).rev() {
        let islands = grid::islands(&plan.massing.floor(storey)).into_iter();
        let topmost = islands.filter(|island| !island.iter().any(|&square| plan.massing.has(storey + 1, square)));
        found.extend(topmost.map(|squares| Summit { storey, squares }));
    }
    found
}

fn choose(plan: &Plan, summit: &Summit, stack: Stair, doors: &[Edge], placed: &[Stair]) -> Result<Stair, Fault> {
    let refuse =
        |message: String, hint: String, source: &Source| Fault::new(Code::NoRoomForStair, message, hint).at(source);
    let wing = summit.squares.first().and_then(|&square| plan.massing.wing(square));
    let wing = wing.map_or(&plan.source, |wing| &plan.wings[wing].source);
    let (name, run) = (&plan.name, stack.run);

    let mut candidates: Vec<Stair> = (summit.squares.iter().flat_map(|square| square.edges()))
        .flat_map(|edge| {
            [edge.side.next(), edge.side.previous()].map(|hall| Stair {
                foot: edge.square,
                climbs: edge.side,
                hall,
                ..stack
            })
        })
        .filter(|stair| stair.squares().chain(stair.row()).all(|square| summit.squares.contains(&square)))
        .collect();
    let Some(&example) = candidates.first() else {
        let (place, remedy) = match summit.storey {
            0 => ("the cellar".to_owned(), "remove `cellar`"),
            storey => (format!("storey {storey}"), "give this wing fewer storeys"),
        };
        let hint =
            format!("a stair needs {run} x 2 or 2 x {run} squares of that height: enlarge the wing, or {remedy}");
        return Err(refuse(format!("{name:?} has no room for a stair to {place}"), hint, wing));
    };

    let blocks = |stair: &Stair, door: &Edge| stair.squares().any(|square| square == door.square);
    candidates.retain(|stair| !doors.iter().any(|door| blocks(stair, door)));
    if candidates.is_empty() {
        let door = plan.doors.iter().find(|door| blocks(&example, &door.edge)).map_or(wing, |door| &door.source);
        let hint = format!("keep doors off a row of {run} squares, such as {} to {}", example.foot, example.head());
        return Err(refuse(format!("the doors of {name:?} block every place for its stair"), hint, door));
    }

    candidates.sort_by_cached_key(|stair| preference(plan, *stair, doors.first()));
    let mut worst_allowed = [Access::Clear, Access::LandingEnd, Access::LandingSide].into_iter();
    let chosen = worst_allowed.find_map(|worst| {
        candidates.iter().copied().find(|&stair| keeps_floors_whole(plan, &[placed, &[stair]].concat(), stair, worst))
    });
    chosen.ok_or_else(|| {
        let hint = "widen this wing, or join the wings beside it away from the middle of its long side".to_owned();
        refuse(format!("wherever the stair of {name:?} goes, it walls off part of the house"), hint, wing)
    })
}

/// The entrance opens into the hall, and the flight keeps off the front, which wants windows.
fn preference(plan: &Plan, stair: Stair, entrance: Option<&Edge>) -> (i32, bool, u32) {
    let walk = |door: &Edge| {
        stair.row().map(|square| (square.x - door.square.x).abs() + (square.z - door.square.z).abs()).min()
    };
    let on_front = entrance.is_some_and(|door| door.side == stair.hall.opposite());
    let spot = Spot::edge(0, stair.foot.edge(stair.climbs)).and(stair.hall as i32);
    (entrance.and_then(walk).unwrap_or(0), on_front, plan.seed.rank(Purpose::Stair, spot))
}

fn keeps_floors_whole(plan: &Plan, stairs: &[Stair], added: Stair, worst: Access) -> bool {
    (added.lowest..=added.highest).all(|storey| {
        let inside = |edge: Edge| plan.massing.has(storey, edge.beyond());
        let reached = grid::flood(added.foot, |edge| inside(edge) && access(stairs, storey, edge) <= worst);
        reached.iter().flat_map(|square| square.edges()).all(|edge| !inside(edge) || reached.contains(&edge.beyond()))
    })
}
