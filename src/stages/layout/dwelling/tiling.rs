//! Cuts what is left of a floor into rectangles: the cheapest of all the ways to halve it again and again.

use super::{NARROW, SMALLEST_ROOM};
use crate::stages::layout::level::{self, Level, Space};
use crate::support::grid::{Axis, Rect, SquareSet};
use crate::support::rng::{Purpose, Spot};

/// Squares. A longer piece is just halved, since the ways to cut it grow with the fifth power.
const LONGEST_TRIED: i32 = 6;
/// Square metres that a room should have: in a cellar, upstairs, and on a large ground floor.
const CELLAR: f32 = 28.0;
const BEDROOM: f32 = 15.0;
const PUBLIC: f32 = 20.0;
/// The most that chance adds to the cost of a room.
const WHIM: f32 = 0.6;

struct Tiler<'a> {
    level: &'a Level<'a>,
    /// The squares that can open off a hub, if there is any hub.
    by_hub: Option<&'a SquareSet>,
    island: SquareSet,
    usual_area: f32,
    /// The piece whose cuts are being tried, and the best for each rectangle in it.
    piece: Rect,
    known: Vec<Option<Best>>,
    /// Each with its cost.
    rooms: &'a mut Vec<(Rect, f32)>,
}

#[derive(Clone, Copy)]
struct Best {
    cost: f32,
    /// As for [`Rect::split`]. `None`: it is one room, or nothing.
    cut: Option<(Axis, u8)>,
}

/// What a room costs, but for chance. One that is twice too large costs 2.5.
#[derive(Clone, Copy)]
struct Flaws {
    shape: f32,
    faults: f32,
}

impl Flaws {
    fn cost(self, draw: f32) -> f32 {
        self.shape + WHIM * draw + self.faults
    }
}

/// With what they cost in all.
pub fn tile(level: &Level, spaces: &[Space], left: SquareSet) -> (Vec<Rect>, f32) {
    let by_hub = level::hubs(spaces).next().map(|_| level.opening_off(level::hubs(spaces)));
    let usual_area = match level.storey {
        ..0 => CELLAR,
        // A small floor must still hold a few rooms, and a large one has no use for many.
        0 => {
            let (area, few) = (level.area(left.len()), if level.plan.massing.tallest() > 1 { 3.0 } else { 4.5 });
            (area / few).clamp(SMALLEST_ROOM * 1.3, (area / 6.0).clamp(PUBLIC, 2.0 * PUBLIC))
        }
        1.. => BEDROOM,
    };
    let (mut rooms, piece) = (Vec::with_capacity(left.len()), level.plan.massing.bounds);
    for island in left.islands() {
        Tiler { level, by_hub: by_hub.as_ref(), island, usual_area, piece, known: Vec::new(), rooms: &mut rooms }
            .tile(piece);
    }
    let cost = rooms.iter().fold(0.0, |sum, (_, cost)| sum + cost);
    (rooms.into_iter().map(|(room, _)| room).collect(), cost)
}

/// How many stretches a row of squares has.
fn stretches(length: i32) -> i32 {
    length * (length + 1) / 2
}

impl Tiler<'_> {
    /// Adds the rooms for the island's part of a rectangle, and gives their cost.
    fn tile(&mut self, asked: Rect) -> f32 {
        let Some(rect) = self.island.trim(asked) else { return 0.0 };
        let axis = rect.longer_axis();
        if rect.length(axis) <= LONGEST_TRIED {
            self.piece = rect;
            self.known.clear();
            self.known.resize((stretches(rect.length(Axis::X)) * stretches(rect.length(Axis::Z))) as usize, None);
            self.add_best(rect);
            return self.best(rect).cost;
        }
        // At an even square, which suits rooms of two and of four.
        let (first, [low, high]) = (self.rooms.len(), rect.split(axis, (rect.length(axis) + 2) / 4 * 2));
        let halved = self.tile(high) + self.tile(low);
        let Some(whole) = self.flaws(rect).and_then(|flaws| self.cost_within(rect, flaws, halved)) else {
            return halved;
        };
        self.rooms.truncate(first);
        self.rooms.push((rect, whole));
        whole
    }

    fn add_best(&mut self, asked: Rect) {
        let Some(rect) = self.island.trim(asked) else { return };
        match self.best(rect) {
            Best { cost, cut: None } => self.rooms.push((rect, cost)),
            Best { cut: Some((axis, at)), .. } => {
                rect.split(axis, at.into()).into_iter().rev().for_each(|half| self.add_best(half));
            }
        }
    }

    fn best(&mut self, rect: Rect) -> Best {
        let corner = self.piece.min;
        let x = stretches(rect.max.x - corner.x) + rect.min.x - corner.x;
        let z = stretches(rect.max.z - corner.z) + rect.min.z - corner.z;
        let index = (z * stretches(self.piece.length(Axis::X)) + x) as usize;
        self.known[index].unwrap_or_else(|| {
            let best = self.try_cuts(rect);
            *self.known[index].insert(best)
        })
    }

    fn try_cuts(&mut self, rect: Rect) -> Best {
        match self.island.trim(rect) {
            None => return Best { cost: 0.0, cut: None },
            Some(trimmed) if trimmed != rect => return self.best(trimmed),
            Some(_) => {}
        }
        let (flaws, mut best) = (self.flaws(rect), Best { cost: f32::INFINITY, cut: None });
        let whole = flaws.map_or(f32::INFINITY, |flaws| flaws.cost(1.0));
        for axis in [Axis::X, Axis::Z] {
            for at in 1..rect.length(axis) {
                // Most cuts leave a sliver, and lose before their halves are tried.
                let ([low, high], most) = (rect.split(axis, at), best.cost.min(whole));
                let least_high = self.smallness(high).cost(0.0);
                if self.smallness(low).cost(0.0) + least_high > most || self.best(low).cost + least_high > most {
                    continue;
                }
                let cost = self.best(low).cost + self.best(high).cost;
                if cost < best.cost {
                    best = Best { cost, cut: Some((axis, at as u8)) };
                }
            }
        }
        flaws.and_then(|flaws| self.cost_within(rect, flaws, best.cost)).map_or(best, |cost| Best { cost, cut: None })
    }

    /// The flaws of being too small, which any room within it has too.
    fn smallness(&self, rect: Rect) -> Flaws {
        let [width, length] = self.level.sides(rect);
        let misfit = (width * length / self.usual_area - 1.0).min(0.0);
        Flaws {
            shape: 2.5 * misfit * misfit,
            faults: 2.0 * f32::from(width < NARROW) + 2.0 * f32::from(width * length < SMALLEST_ROOM),
        }
    }

    /// `None` if it cannot be one room.
    fn flaws(&self, rect: Rect) -> Option<Flaws> {
        let (level, [width, length]) = (self.level, self.level.sides(rect));
        if !self.island.covers(rect) || level.is_parted(rect) {
            return None;
        }
        let (area, small) = (width * length, self.smallness(rect));
        let excess = (area / self.usual_area - 1.0).max(0.0);
        // A hearth needs a room of some size, and a wall.
        let is_hearth_amiss =
            level.storey == 0 && level.hearths.meets(if area < SMALLEST_ROOM { rect } else { rect.grown(-1) });
        let faults = [
            (self.by_hub.is_some_and(|by_hub| !by_hub.meets(rect)), if level.storey > 0 { 3.0 } else { 1.0 }),
            (level.storey >= 0 && !level.lit().meets(rect), 1.5),
            (is_hearth_amiss, 4.0),
        ];
        Some(Flaws {
            shape: small.shape + 2.5 * excess * excess + 3.0 * (length / width - 2.0).max(0.0),
            faults: small.faults + faults.iter().map(|&(has, cost)| f32::from(has) * cost).sum::<f32>(),
        })
    }

    /// As one room, if that is no more than `most`. The draw is dear, so it is made only if it can matter.
    fn cost_within(&self, rect: Rect, flaws: Flaws, most: f32) -> Option<f32> {
        let spot = || Spot::square(self.level.storey, rect.min).and(rect.max.x).and(rect.max.z);
        let cost = (flaws.cost(0.0) <= most).then(|| flaws.cost(self.level.plan.seed.draw(Purpose::Room, spot())));
        cost.filter(|&cost| cost <= most)
    }
}
