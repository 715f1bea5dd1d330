//! Cuts what is left of a floor into rectangles: the cheapest of all the ways to halve it again and again.

use std::collections::{BTreeMap, BTreeSet};

use super::{NARROW, SMALLEST_ROOM};
use crate::draw::{Purpose, Spot};
use crate::grid::{self, Axis, Rect, Side, Square};
use crate::layout::level::{Level, Space};
use crate::layout::stairs::Access;

/// Squares. A longer piece is just halved, since the ways to cut it grow with the fifth power.
const LONGEST_TRIED: i32 = 6;
/// Square metres that a room should have: in a cellar, upstairs, and on a large ground floor.
const CELLAR: f32 = 28.0;
const BEDROOM: f32 = 15.0;
const PUBLIC: f32 = 20.0;

struct Tiler<'a> {
    level: &'a Level<'a>,
    hubs: &'a BTreeSet<Square>,
    squares: BTreeSet<Square>,
    usual_area: f32,
    known: BTreeMap<[Square; 2], (f32, Cut)>,
}

#[derive(Clone, Copy)]
enum Cut {
    Nothing,
    Room(Rect),
    Halves([Rect; 2]),
}

/// With what they cost in all.
pub fn tile(level: &Level, spaces: &[Space], left: &BTreeSet<Square>) -> (Vec<Rect>, f32) {
    let hubs = spaces.iter().filter(|space| space.is_hub()).flat_map(|space| space.squares.iter().copied()).collect();
    let usual_area = match level.storey {
        ..0 => CELLAR,
        // A small floor must still hold a few rooms, and a large one has no use for many.
        0 => {
            let (area, few) = (level.area(left.len()), if level.plan.massing.tallest() > 1 { 3.0 } else { 4.5 });
            (area / few).clamp(SMALLEST_ROOM * 1.3, (area / 6.0).clamp(PUBLIC, 2.0 * PUBLIC))
        }
        1.. => BEDROOM,
    };
    let (mut rooms, mut cost) = (Vec::new(), 0.0);
    for squares in grid::islands(left) {
        let mut pending = Vec::from_iter(Rect::around(squares.iter().copied()));
        let mut tiler = Tiler { level, hubs: &hubs, squares, usual_area, known: BTreeMap::new() };
        while let Some(rect) = pending.pop() {
            match tiler.best(rect) {
                (_, Cut::Nothing) => {}
                (own, Cut::Room(room)) => {
                    rooms.push(room);
                    cost += own;
                }
                (_, Cut::Halves(halves)) => pending.extend(halves),
            }
        }
    }
    (rooms, cost)
}

/// Metres: the shorter, and the longer.
pub fn sides(level: &Level, rect: Rect) -> [f32; 2] {
    let [x, z] = [Axis::X, Axis::Z].map(|axis| rect.length(axis) as f32 * level.scale.square);
    [x.min(z), x.max(z)]
}

pub fn halves(rect: Rect, axis: Axis, first: i32) -> [Rect; 2] {
    let (mut low, mut high) = (rect, rect);
    match axis {
        Axis::X => (low.max.x, high.min.x) = (rect.min.x + first - 1, rect.min.x + first),
        Axis::Z => (low.max.z, high.min.z) = (rect.min.z + first - 1, rect.min.z + first),
    }
    [low, high]
}

impl Tiler<'_> {
    fn best(&mut self, asked: Rect) -> (f32, Cut) {
        if let Some(&known) = self.known.get(&[asked.min, asked.max]) {
            return known;
        }
        let Some(rect) = Rect::around(asked.squares().filter(|square| self.squares.contains(square))) else {
            return (0.0, Cut::Nothing);
        };
        let longer = std::cmp::max_by_key(Axis::X, Axis::Z, |&axis| rect.length(axis));
        let cuts: Vec<[Rect; 2]> = match rect.length(longer) {
            // At an even square, which suits rooms of two and of four.
            length if length > LONGEST_TRIED => vec![halves(rect, longer, (length + 2) / 4 * 2)],
            _ => [Axis::X, Axis::Z]
                .into_iter()
                .flat_map(|axis| (1..rect.length(axis)).map(move |at| halves(rect, axis, at)))
                .collect(),
        };
        let mut best = (self.cost(rect).unwrap_or(f32::INFINITY), Cut::Room(rect));
        for [low, high] in cuts {
            let cost = self.best(low).0 + self.best(high).0;
            if cost < best.0 {
                best = (cost, Cut::Halves([low, high]));
            }
        }
        *self.known.entry([asked.min, asked.max]).or_insert(best)
    }

    /// `None` if it cannot be one room. A room that is twice too large costs 2.5.
    fn cost(&self, rect: Rect) -> Option<f32> {
        let (level, [width, length]) = (self.level, sides(self.level, rect));
        let edges = || rect.squares().flat_map(Square::edges);
        let is_pinned = || edges().any(|edge| rect.contains(edge.beyond()) && level.pin(edge).is_some());
        if !rect.squares().all(|square| self.squares.contains(&square)) || is_pinned() {
            return None;
        }
        let (area, walls) = (width * length, || edges().filter(|edge| !rect.contains(edge.beyond())));
        let misfit = area / self.usual_area - 1.0;
        let is_on_hub =
            walls().any(|edge| self.hubs.contains(&edge.beyond()) && level.access(edge) <= Access::LandingEnd);
        let mut hearths = rect.squares().filter(|&square| level.has_hearth(square));
        let is_hearth_amiss = hearths
            .any(|square| area < SMALLEST_ROOM || Side::ALL.iter().all(|&side| rect.contains(square.beside(side))));
        let faults = [
            (width < NARROW, 2.0),
            (area < SMALLEST_ROOM, 2.0),
            (!is_on_hub && !self.hubs.is_empty(), if level.storey > 0 { 3.0 } else { 1.0 }),
            (level.storey >= 0 && !walls().any(|edge| level.has_daylight(edge)), 1.5),
            (is_hearth_amiss, 4.0),
        ];
        let spot = Spot::square(level.storey, rect.min).and(rect.max.x).and(rect.max.z);
        let shape = 2.5 * misfit * misfit + 3.0 * (length / width - 2.0).max(0.0);
        let whim = 0.6 * level.plan.seed.draw(Purpose::Room, spot);
        Some(shape + whim + faults.iter().filter(|(has, _)| *has).map(|(_, cost)| cost).sum::<f32>())
    }
}
