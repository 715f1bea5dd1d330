//! Chooses where the stairs go.
//!
//! An island is a connected part of a storey's floor. From the top storey down, each island that no stair passes through
//! gets one, which goes down as far as there are floors under it. So every island is joined to the ground.

use super::input::LayoutInput;
use super::stairs::{Access, access};
use super::{Stair, dwelling, pins, programme};
use crate::input::plan::{Fill, LayoutKind, Plan, StairPin, StairShape};
use crate::support::fault::{Code, Fault, Source};
use crate::support::grid::{Edge, Side, Square, SquareSet, StairSize, Storey};
use crate::support::rng::{Purpose, RngKey};

/// The most stairs that a building gets because it is large.
const MAX_STAIRS: usize = 16;
/// How many places are tried for each stair that a building gets because it is large.
const MAX_FURTHER_TRIES: usize = 64;

/// A part of a storey's floor that needs a stair down.
struct Island {
    storey: Storey,
    squares: SquareSet,
}

/// The stairs of one house, while they are placed.
struct Placer<'a> {
    input: LayoutInput<'a>,
    shapes: &'a [StairShape],
    /// The edges of the doors, which no run may stand in front of.
    doors: &'a [Edge],
    /// The plan's pins that no stair has taken yet.
    pins: Vec<&'a StairPin>,
    stairs: Vec<Stair>,
    faults: Vec<Fault>,
}

/// Places the stairs, each of the first of `shapes` that fits unless the plan pins its shape.
pub fn place(input: LayoutInput, shapes: &[StairShape], doors: &[Edge]) -> Result<Vec<Stair>, Vec<Fault>> {
    let plan = input.plan;
    let mut placer = Placer {
        input,
        shapes,
        doors,
        pins: plan.inside.stairs.iter().collect(),
        stairs: Vec::new(),
        faults: Vec::new(),
    };
    // An island under one that has no room for a stair would only repeat its fault.
    let mut failed: Vec<Square> = Vec::new();
    for storey in (Storey::from(!plan.cellar)..plan.massing.levels()).rev() {
        for squares in input.islands(storey) {
            let leads_down =
                |stair: &Stair| stair.serves(storey) && stair.serves(storey - 1) && squares.contains(stair.foot);
            if !placer.stairs.iter().any(leads_down) && !failed.iter().any(|&square| squares.contains(square)) {
                let first = squares.first();
                if !placer.serve(&Island { storey, squares }) {
                    failed.extend(first);
                }
            }
        }
    }
    placer.add_further_pins();
    if plan.inside.stairs.is_empty() && placer.faults.is_empty() {
        placer.add_for_large_building();
    }
    placer.stairs.shrink_to_fit();
    if placer.faults.is_empty() { Ok(placer.stairs) } else { Err(placer.faults) }
}

fn no_room_fault(message: String, hint: String, source: &Source) -> Fault {
    Fault::new(Code::NoRoomForStair, message, hint).at(source)
}

impl Island {
    /// The place in the plan file of the wing that this island is in.
    fn source<'p>(&self, plan: &'p Plan) -> &'p Source {
        let wing = self.squares.first().and_then(|square| plan.massing.wing_at(self.storey, square));
        wing.map_or(&plan.source, |wing| &plan.massing.wings()[wing].source)
    }
}

impl Placer<'_> {
    /// Gives an island a stair down, or records a fault and returns `false`.
    fn serve(&mut self, island: &Island) -> bool {
        let pin =
            self.pins.iter().position(|pin| island.squares.contains(pin.foot)).map(|index| self.pins.remove(index));
        let placed = self.first_shape(pin, |shape| self.choose(island, self.allowed(island, shape, pin)?));
        let is_placed = placed.is_ok();
        self.record(placed);
        is_placed
    }

    fn record(&mut self, placed: Result<Stair, Fault>) {
        match placed {
            Ok(stair) => self.stairs.push(stair),
            Err(fault) => self.faults.push(fault),
        }
    }

    /// The stair of the first shape that fits. If none does, the fault is about a turning stair, which is the smallest.
    fn first_shape(
        &self,
        pin: Option<&StairPin>,
        with_shape: impl Fn(StairShape) -> Result<Stair, Fault>,
    ) -> Result<Stair, Fault> {
        if let Some(shape) = pin.and_then(|pin| pin.shape) {
            return with_shape(shape);
        }
        self.shapes[1..].iter().fold(with_shape(self.shapes[0]), |chosen, &next| {
            chosen.or_else(|earlier| {
                with_shape(next).map_err(|fault| if next == StairShape::Turning { fault } else { earlier })
            })
        })
    }

    /// The highest island that a stair of this shape and position could reach without any new walls.
    fn top_island(&self, stair: Stair) -> Option<Island> {
        let massing = &self.input.plan.massing;
        let fits = |&storey: &Storey| {
            stair
                .hall_rect()
                .squares()
                .all(|square| massing.is_indoors(storey, square) && !massing.is_void(storey, square))
        };
        let storey = (0..massing.tallest()).rev().find(fits)?;
        let squares = self.input.islands(storey).into_iter().find(|island| island.contains(stair.foot))?;
        Some(Island { storey, squares })
    }

    /// Places a stair for each pin that is left. It reaches every storey that has room for it.
    fn add_further_pins(&mut self) {
        for pin in std::mem::take(&mut self.pins) {
            let placed = self.first_shape(Some(pin), |shape| {
                let pinned = self.positions(shape, pin.foot).filter(|&stair| suits(pin, stair));
                let island = pinned.filter_map(|stair| self.top_island(stair)).max_by_key(|island| island.storey);
                let island = island.filter(|island| island.storey > 0).ok_or_else(|| {
                    let hint = "put its `foot` under an upper floor that has room for it";
                    Fault::new(Code::BadLayout, format!("no floor needs the stair at {}", pin.foot), hint)
                        .at(&pin.source)
                })?;
                self.choose(&island, self.allowed(&island, shape, Some(pin))?)
            });
            self.record(placed);
        }
    }

    /// Adds stairs until no upper floor has a square that is beyond the programme's reach from one.
    fn add_for_large_building(&mut self) {
        let Some(reach) = self.input.reach() else { return };
        for storey in (1..self.input.plan.massing.tallest()).rev() {
            while self.stairs.len() < MAX_STAIRS
                && let Some(stair) = self.further_stair(storey, reach)
            {
                self.stairs.push(stair);
            }
        }
    }

    /// A stair for the part of a storey that is more than `reach` steps from those that it has.
    fn further_stair(&self, storey: Storey, reach: u32) -> Option<Stair> {
        let floor = self.input.floor(storey);
        let mut distances =
            floor.distances(self.stairs.iter().filter(|stair| stair.serves(storey)).map(|stair| stair.foot));
        let farthest = distances.last().map(|&(_, steps)| steps).filter(|&steps| steps > reach)?;
        let wanted = (farthest - reach / 3).min(3 * reach / 2);
        distances.retain(|&(_, steps)| steps > reach / 2);
        distances.sort_by_cached_key(|&(_, steps)| steps.abs_diff(wanted));
        let feet = distances.into_iter().take(MAX_FURTHER_TRIES).map(|(square, _)| square);
        let positions =
            feet.flat_map(|foot| self.positions(self.shapes[0], foot)).filter(|stair| floor.covers(stair.hall_rect()));
        let spanned = positions.filter_map(|stair| self.spanning(&self.top_island(stair)?, stair));
        let mut free = spanned.filter(|&stair| {
            stair.serves(storey) && !self.is_blocked(stair) && !self.input.avoided.stairs.contains(&stair)
        });
        free.find(|&stair| {
            pins::objection(self.input.plan, stair, false).is_none() && self.keeps_floors_whole(stair, Access::Clear)
        })
    }

    fn size_of(&self, shape: StairShape) -> StairSize {
        let scale = self.input.scale;
        match shape {
            StairShape::Straight => StairSize::straight(scale.stair_run),
            StairShape::Turning => scale.turning_stair,
            StairShape::Spiral => scale.spiral_stair,
        }
    }

    /// The eight ways to turn a stair that has this foot. Their storeys are still to be set.
    fn positions(&self, shape: StairShape, foot: Square) -> impl Iterator<Item = Stair> + use<> {
        let size = self.size_of(shape);
        let stair = move |climbs: Side, hall| Stair { shape, foot, climbs, hall, size, lowest: 0, highest: 0 };
        Side::ALL.into_iter().flat_map(move |climbs| [stair(climbs, climbs.next()), stair(climbs, climbs.previous())])
    }

    /// A stair in this position that leads from an island as far down as it can, or `None` if it cannot be built there.
    fn spanning(&self, island: &Island, stair: Stair) -> Option<Stair> {
        let plan = self.input.plan;
        let massing = &plan.massing;
        let hall = stair.hall_rect();
        if !island.squares.covers(hall) {
            return None;
        }
        let fits = |&storey: &Storey| hall.squares().all(|square| massing.admits_stair(storey, square));
        let has_floor = |&storey: &Storey| hall.squares().all(|square| massing.has_floor(storey, square));
        let mut lowest = (0..=island.storey).rev().take_while(fits).filter(has_floor).last()?;
        if lowest == 0 && plan.cellar && !self.has_cellar_stair(stair.foot) {
            lowest = -1;
        }
        let stair = Stair { lowest, highest: island.storey, ..stair };
        let mut inner_edges = hall.squares().flat_map(Square::edges).filter(|edge| hall.contains(edge.beyond()));
        let is_clashing = |other: &Stair| {
            other.lowest <= stair.highest && stair.lowest <= other.highest && other.hall_rect().overlaps(hall)
        };
        let is_sound = lowest < island.storey
            && inner_edges.all(|edge| massing.has_headroom(island.storey, edge))
            // The flights need a wall on the grid line.
            && !stair.walls().any(|wall| massing.is_jettied(island.storey, wall))
            && !self.stairs.iter().any(is_clashing);
        is_sound.then_some(stair)
    }

    /// Whether a stair leads down to the part of the cellar that has this square.
    fn has_cellar_stair(&self, square: Square) -> bool {
        let mut to_cellar = self.stairs.iter().filter(|stair| stair.lowest < 0);
        to_cellar.any(|stair| self.input.walkable(0).island(stair.foot).contains(square))
    }

    /// Whether a door opens on a stair's run, or on a porch that the stair would wall in.
    fn is_in_the_way(stair: Stair, door: Edge) -> bool {
        stair.serves(0) && (stair.covers(door.square) || stair.hall_rect().contains(door.beyond()))
    }

    fn is_blocked(&self, stair: Stair) -> bool {
        self.doors.iter().any(|&door| Self::is_in_the_way(stair, door))
    }

    /// The places for a stair that the island, the designer and the doors allow. If there are none, the fault says why.
    fn allowed(&self, island: &Island, shape: StairShape, pin: Option<&StairPin>) -> Result<Vec<Stair>, Fault> {
        let plan = self.input.plan;
        let wing = island.source(plan);
        let name = &plan.name;
        let positions = island.squares.iter().flat_map(|foot| self.positions(shape, foot));
        let mut candidates: Vec<Stair> = positions.filter_map(|stair| self.spanning(island, stair)).collect();
        let is_terrace = island.squares.iter().all(|square| plan.massing.is_terrace(island.storey, square));
        candidates.retain(|stair| !is_terrace || stair.hall_rect().area() < island.squares.len());
        let size = self.size_of(shape);
        let run = size.length;
        let Some(mut example) = candidates.first().copied() else {
            let is_raised = island.squares.iter().any(|square| !plan.massing.has_floor(island.storey - 1, square));
            let (place, remedy) = match island.storey {
                0 => ("the cellar".to_owned(), "enlarge the wing, or remove `cellar`"),
                _ if is_terrace && island.squares.iter().all(|square| plan.massing.lowest(square) > Some(0)) => (
                    "its terrace".to_owned(),
                    "a balcony lies on top of its `storeys`, so make those equal to its `lowest`",
                ),
                _ if is_terrace => {
                    ("its terrace".to_owned(), "enlarge the terrace beyond that, or put it beside an upper storey")
                }
                storey if is_raised => (
                    format!("storey {storey}"),
                    "they must have a floor under them, so join this part to a wing that does",
                ),
                storey => (format!("storey {storey}"), "enlarge the wing, or give this wing fewer storeys"),
            };
            let hint = format!(
                "a {shape} stair needs {run} x {} squares of that height, either way round: {remedy}",
                size.depth()
            );
            return Err(no_room_fault(format!("{name:?} has no room for a stair to {place}"), hint, wing));
        };
        if let Some(pin @ StairPin { foot, source, .. }) = pin {
            candidates.retain(|&stair| suits(pin, stair));
            example = *candidates.first().ok_or_else(|| {
                let message = format!("the stair at {foot} does not fit on storey {}", island.storey);
                let Stair { foot, climbs, .. } = example;
                let hint =
                    format!("it needs a run of {run} squares and a row beside it, as from {foot} climbing {climbs}");
                no_room_fault(message, hint, source)
            })?;
        }
        candidates.retain(|&stair| !self.is_blocked(stair));
        if candidates.is_empty() {
            let door = plan.doors.iter().find(|door| door.leaves().any(|leaf| Self::is_in_the_way(example, leaf)));
            let hint = format!("keep doors off a row of {run} squares, such as {} to {}", example.foot, example.head());
            let message = format!("the doors of {name:?} block every place for its stair");
            return Err(no_room_fault(message, hint, door.map_or(wing, |door| &door.source)));
        }
        let objection = |stair: Stair| pins::objection(plan, stair, pin.is_some());
        let (allowed, refused): (Vec<Stair>, _) = candidates.iter().partition(|&&stair| objection(stair).is_none());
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
        let why = objection(nearest).unwrap_or_default();
        let start = if pin.is_some() {
            "the".to_owned()
        } else {
            format!("the floors of {name:?} leave no place for a stair: a")
        };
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
    /// resort among those of its [`Drawbacks`].
    fn choose(&self, island: &Island, mut candidates: Vec<Stair>) -> Result<Stair, Fault> {
        let input = self.input;
        let plan = input.plan;
        candidates.retain(|stair| !input.avoided.stairs.contains(stair));
        candidates
            .sort_by_cached_key(|&stair| (Drawbacks::of(plan, stair), preference(plan, stair, self.doors.first())));
        let best_of = |equals: &[Stair]| {
            let is_walled_in = Drawbacks::of(plan, equals[0]).open_storeys > 0;
            [Access::Clear, Access::LandingEnd, Access::LandingSide].into_iter().find_map(|worst| {
                let keeps_access = |stair: Stair| self.keeps_floors_whole(stair, worst);
                match plan.inside.layout {
                    LayoutKind::Dwelling if !is_walled_in => {
                        dwelling::best_stair(input, self.doors, equals, dwelling::cost, keeps_access)
                    }
                    LayoutKind::Programme if !is_walled_in => {
                        dwelling::best_stair(input, self.doors, equals, programme::cost, keeps_access)
                    }
                    _ => equals.iter().copied().find(|&stair| keeps_access(stair)),
                }
            })
        };
        let chosen = candidates.chunk_by(|&a, &b| Drawbacks::of(plan, a) == Drawbacks::of(plan, b)).find_map(best_of);
        chosen.ok_or_else(|| {
            let hint = "widen this wing, or join the wings beside it away from the middle of its long side".to_owned();
            let message = format!("wherever the stair of {:?} goes, it walls off part of the house", plan.name);
            no_room_fault(message, hint, island.source(plan))
        })
    }

    /// Whether each floor that the `added` stair serves stays connected, by edges whose access is no worse than `worst`.
    fn keeps_floors_whole(&self, added: Stair, worst: Access) -> bool {
        let massing = &self.input.plan.massing;
        let stairs = [&self.stairs[..], &[added]].concat();
        (added.lowest..=added.highest).all(|storey| {
            let mut floor = self.input.walkable(storey);
            // A stair that rises through a void brings its own floor.
            for square in stairs.iter().filter(|stair| stair.serves(storey)).flat_map(|stair| stair.hall_squares()) {
                floor.insert(square);
            }
            let has_headroom = |edge| massing.has_headroom(storey, edge);
            // An outer door is too wide for the side of a landing.
            let worst_at = |edge: Edge| {
                let is_outer =
                    || [edge.square, edge.beyond()].into_iter().any(|square| !massing.is_indoors(storey, square));
                if worst == Access::LandingSide && is_outer() { Access::LandingEnd } else { worst }
            };
            let passable = |edge| has_headroom(edge) && access(&stairs, storey, edge) <= worst_at(edge);
            floor.flood(added.foot, passable) == floor.flood(added.foot, has_headroom)
        })
    }
}

fn suits(pin: &StairPin, stair: Stair) -> bool {
    stair.foot == pin.foot
        && pin.climbs.is_none_or(|side| side == stair.climbs)
        && pin.hall.is_none_or(|side| side == stair.hall)
}

/// What is wrong with a place for a stair, the worst first. Only places with the least drawbacks are compared further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    /// The number of storeys on which the stair stands in the open or in a void, and needs walls or a floor.
    open_storeys: usize,
    /// The stair's lowest storey. A stair that stops short of the ground needs another under it.
    lowest: Storey,
    /// Whether the stair arrives under an attic's eaves.
    is_cramped: bool,
}

impl Drawbacks {
    fn of(plan: &Plan, stair: Stair) -> Self {
        let massing = &plan.massing;
        let is_open = |&storey: &Storey| {
            stair
                .hall_rect()
                .squares()
                .any(|square| massing.fill(storey, square) == Fill::Open || massing.is_void(storey, square))
        };
        let is_eave = |square: Square, side: Side| massing.is_eave(stair.highest, square.edge(side));
        let is_cramped = match stair.shape {
            StairShape::Straight => is_eave(stair.head(), stair.climbs) || is_eave(stair.head(), stair.hall.opposite()),
            StairShape::Turning => is_eave(stair.head(), stair.climbs),
            StairShape::Spiral => is_eave(stair.head().steps(stair.hall, stair.size.row_depth), stair.hall),
        };
        Self { open_storeys: (stair.lowest..=stair.highest).filter(is_open).count(), lowest: stair.lowest, is_cramped }
    }
}

/// A sort key, least for the best stair. The entrance should open into the stair's hall, and the flight should keep off
/// the front wall, which needs windows.
fn preference(plan: &Plan, stair: Stair, entrance: Option<&Edge>) -> (i32, bool, u32) {
    let on_front = entrance.is_some_and(|door| door.side == stair.hall.opposite());
    let spot = RngKey::edge(0, stair.foot.edge(stair.climbs)).and(stair.hall as i32);
    (entrance.map_or(0, |door| stair.steps_from(door.square)), on_front, plan.seed.rank(Purpose::Stair, spot))
}
