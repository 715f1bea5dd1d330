//! Covers an outline with a few rectangles of squares.

use std::collections::BTreeSet;

use crate::support::grid::{Axis, Rect, Side, Square};

/// What a wing must add to the overlap of plan and outline, to be worth having.
pub const WING_COST: f64 = 0.02;
const MOST_WINGS: usize = 12;
/// Next to nothing, so that a wing reaches into another only if that gains it more.
const COVERED: f64 = -1e-3;

/// What each square of a window offers, row by row.
pub struct Offer {
    pub width: usize,
    /// The share of it that is inside the outline.
    pub inside: Vec<f64>,
    /// For taking it; negative infinity where it may not be taken.
    pub gains: Vec<f64>,
    /// Of the outline, in squares.
    pub area: f64,
}

pub struct Cover {
    pub wings: Vec<Rect>,
    /// Intersection over union.
    pub overlap: f64,
}

impl Cover {
    pub fn worth(&self) -> f64 {
        self.overlap - WING_COST * self.wings.len() as f64
    }
}

impl Offer {
    fn index(&self, square: Square) -> usize {
        square.z as usize * self.width + square.x as usize
    }

    /// Takes the best rectangle that joins those before, for as long as one is worth it.
    pub fn cover(mut self) -> Option<Cover> {
        let depth = self.gains.len() / self.width;
        let window = Rect { min: Square::new(0, 0), max: Square::new(self.width as i32 - 1, depth as i32 - 1) };
        let (mut joins, mut taken) = (vec![true; self.gains.len()], vec![false; self.gains.len()]);
        let (mut cover, mut inside, mut squares) = (Cover { wings: Vec::new(), overlap: 0.0 }, 0.0, 0.0);
        while let Some(rect) = self.best(&joins).filter(|_| cover.wings.len() < MOST_WINGS) {
            let new: Vec<usize> = rect.squares().map(|own| self.index(own)).filter(|&own| !taken[own]).collect();
            inside += new.iter().map(|&own| self.inside[own]).sum::<f64>();
            squares += new.len() as f64;
            let overlap = inside / (squares + self.area - inside);
            if !cover.wings.is_empty() && (overlap < cover.overlap + WING_COST || new.len() < 2) {
                break;
            }
            if cover.wings.is_empty() {
                joins.fill(false);
            }
            new.into_iter().for_each(|own| (taken[own], self.gains[own]) = (true, COVERED));
            let beside = Side::ALL.into_iter().flat_map(|side| rect.row_beyond(side).squares());
            beside.filter(|&own| window.contains(own)).for_each(|own| joins[self.index(own)] = true);
            cover.wings.push(rect);
            cover.overlap = overlap;
        }
        (cover.overlap > 0.0).then_some(cover)
    }

    /// The rectangle with the most gain, of those with a square that `joins`: Kadane's scan of each band of rows.
    fn best(&self, joins: &[bool]) -> Option<Rect> {
        let (depth, mut best) = (self.gains.len() / self.width, (f64::NEG_INFINITY, None));
        let mut columns = vec![(0.0, false); self.width];
        for north in 0..depth {
            columns.fill((0.0, false));
            for south in north..depth {
                // The best runs that end here, each with its start: of any sort, and joined.
                let [mut any, mut joined] = [(f64::NEG_INFINITY, 0); 2];
                for (east, (gain, is_joined)) in columns.iter_mut().enumerate() {
                    *gain += self.gains[south * self.width + east];
                    *is_joined |= joins[south * self.width + east];
                    any = if any.0 > 0.0 { (any.0 + *gain, any.1) } else { (*gain, east) };
                    joined = if *is_joined { any } else { (joined.0 + *gain, joined.1) };
                    if joined.0 > best.0 {
                        let (min, max) =
                            (Square::new(joined.1 as i32, north as i32), Square::new(east as i32, south as i32));
                        best = (joined.0, Some(Rect { min, max }));
                    }
                }
            }
        }
        best.1
    }
}

/// The same squares with the stoutest rectangle first, as a builder would roof them, unless that takes more.
pub fn restacked(wings: Vec<Rect>) -> Vec<Rect> {
    let (mut left, mut found) = (BTreeSet::from_iter(wings.iter().flat_map(|wing| wing.squares())), Vec::new());
    while let Some(rect) = stoutest(&left).filter(|_| wings.len() > 1) {
        left.retain(|&square| !rect.contains(square));
        found.push(rect);
        if found.len() > wings.len() {
            break;
        }
    }
    if (1..=wings.len()).contains(&found.len()) { found } else { wings }
}

fn stoutest(squares: &BTreeSet<Square>) -> Option<Rect> {
    let is_corner = |own: &&Square| [Side::North, Side::West].iter().any(|&side| !squares.contains(&own.beside(side)));
    let rects = squares.iter().filter(is_corner).flat_map(|&min| {
        let mut width = i32::MAX;
        (0..).map_while(move |depth| {
            let start = min.steps(Side::South, depth);
            width = (0..width).take_while(|&steps| squares.contains(&start.steps(Side::East, steps))).count() as i32;
            (width > 0).then(|| Rect { min, max: start.steps(Side::East, width - 1) })
        })
    });
    rects.max_by_key(|rect| {
        let [x, z] = [Axis::X, Axis::Z].map(|axis| rect.length(axis));
        x * z * x.min(z)
    })
}
