//! Covers an outline with a few rectangles of squares, which become the wings of its house.

use crate::support::grid::{Axis, Rect, Side, Square};
use crate::support::sorted::SortedSet;

/// The least that a wing must add to the overlap of plan and outline, to be worth having.
const WING_COST: f64 = 0.004;
/// A wing is worth having all the same if it adds this many squares' worth, as the arm of a large building does.
const MAX_WING_COST_IN_SQUARES: f64 = 3.0;
const MAX_WINGS: usize = 24;
/// The gain of a square that a wing already covers. It is just below zero, so that a wing reaches into another only if
/// that leads it to more squares.
const COVERED_GAIN: f64 = -1e-3;

/// What a house would gain from each square of a grid over its outline. The squares are listed row by row.
pub struct SquareGains {
    /// The number of squares in a row.
    pub width: usize,
    /// The share of each square that is inside the outline.
    pub inside: Vec<f64>,
    /// The gain from taking each square. It is negative infinity for a square that may not be taken.
    pub gains: Vec<f64>,
    /// The outline's area, in squares.
    pub outline_area: f64,
}

/// The wings that were chosen to cover an outline.
pub struct Cover {
    pub wings: Vec<Rect>,
    /// The intersection of the wings and the outline, over their union.
    pub overlap: f64,
    /// The overlap that each wing must be worth.
    wing_cost: f64,
}

impl Cover {
    /// The overlap, less a cost for each wing.
    pub fn score(&self) -> f64 {
        self.overlap - self.wing_cost * self.wings.len() as f64
    }
}

/// A run of adjacent columns, which ends at the column that a scan has reached.
#[derive(Clone, Copy)]
struct Run {
    gain: f64,
    first_column: usize,
}

impl Run {
    const NONE: Self = Self { gain: f64::NEG_INFINITY, first_column: 0 };

    fn extended(self, gain: f64) -> Self {
        Self { gain: self.gain + gain, ..self }
    }
}

impl SquareGains {
    fn index(&self, square: Square) -> usize {
        square.z as usize * self.width + square.x as usize
    }

    fn depth(&self) -> usize {
        self.gains.len() / self.width
    }

    /// Chooses wings. A large rectangle may take in a few squares that are a loss, which no later wing can give back. So
    /// wings that leave all such squares out are tried too.
    pub fn cover(self) -> Option<Cover> {
        let without_losses = self.gains.iter().map(|&gain| if gain < 0.0 { f64::NEG_INFINITY } else { gain }).collect();
        let strict = Self { gains: without_losses, inside: self.inside.clone(), ..self };
        [strict.cover_greedily(), self.cover_greedily()]
            .into_iter()
            .flatten()
            .max_by(|a, b| a.score().total_cmp(&b.score()))
    }

    /// Each wing is the best rectangle that touches those before, until the next adds too little.
    fn cover_greedily(mut self) -> Option<Cover> {
        let grid = Rect { min: Square::new(0, 0), max: Square::new(self.width as i32 - 1, self.depth() as i32 - 1) };
        // A new wing must hold a square that is marked here. The first wing may go anywhere.
        let mut touches = vec![true; self.gains.len()];
        let mut is_covered = vec![false; self.gains.len()];
        let wing_cost = WING_COST.min(MAX_WING_COST_IN_SQUARES / self.outline_area);
        let mut cover = Cover { wings: Vec::new(), overlap: 0.0, wing_cost };
        let mut intersection = 0.0;
        let mut covered_area = 0.0;
        while cover.wings.len() < MAX_WINGS
            && let Some(rect) = self.best_rect(&touches)
        {
            let new: Vec<usize> =
                rect.squares().map(|square| self.index(square)).filter(|&index| !is_covered[index]).collect();
            intersection += new.iter().map(|&index| self.inside[index]).sum::<f64>();
            covered_area += new.len() as f64;
            let overlap = intersection / (covered_area + self.outline_area - intersection);
            if cover.wings.is_empty() {
                touches.fill(false);
            } else if overlap < cover.overlap + cover.wing_cost {
                break;
            }
            for index in new {
                is_covered[index] = true;
                self.gains[index] = COVERED_GAIN;
            }
            let beside = Side::ALL.into_iter().flat_map(|side| rect.row_beyond(side).squares());
            for square in beside.filter(|&square| grid.contains(square)) {
                touches[self.index(square)] = true;
            }
            cover.wings.push(rect);
            cover.overlap = overlap;
        }
        (cover.overlap > 0.0).then_some(cover)
    }

    /// The rectangle with the greatest gain, of those that hold a square that is marked in `touches`.
    ///
    /// It sums each band of rows into columns, and runs Kadane's maximum subarray algorithm over the columns.
    fn best_rect(&self, touches: &[bool]) -> Option<Rect> {
        let depth = self.depth();
        let mut best_gain = f64::NEG_INFINITY;
        let mut best_rect = None;
        let mut columns = vec![(0.0, false); self.width];
        for north in 0..depth {
            columns.fill((0.0, false));
            for south in north..depth {
                // These are the best run of any kind, and the best run that holds a marked square.
                let mut any = Run::NONE;
                let mut touching = Run::NONE;
                for (east, (gain, column_touches)) in columns.iter_mut().enumerate() {
                    *gain += self.gains[south * self.width + east];
                    *column_touches |= touches[south * self.width + east];
                    any = if any.gain > 0.0 { any.extended(*gain) } else { Run { gain: *gain, first_column: east } };
                    touching = if *column_touches { any } else { touching.extended(*gain) };
                    if touching.gain > best_gain {
                        best_gain = touching.gain;
                        best_rect = Some(Rect {
                            min: Square::new(touching.first_column as i32, north as i32),
                            max: Square::new(east as i32, south as i32),
                        });
                    }
                }
            }
        }
        best_rect
    }
}

/// Divides the same squares into wings again, taking large and wide rectangles first, as a builder would roof them.
///
/// The wings stay as they are if the new division would need more of them.
pub fn widest_first(wings: Vec<Rect>) -> Vec<Rect> {
    if wings.len() <= 1 {
        return wings;
    }
    let mut remaining = SortedSet::from_iter(wings.iter().flat_map(|wing| wing.squares()));
    let mut divided = Vec::new();
    while let Some(rect) = widest_rect(&remaining) {
        if divided.len() == wings.len() {
            return wings;
        }
        remaining.retain(|&square| !rect.contains(square));
        divided.push(rect);
    }
    divided
}

/// The rectangle of the given squares whose area, times its shorter side, is greatest.
pub fn widest_rect(squares: &SortedSet<Square>) -> Option<Rect> {
    let is_on_north_or_west_edge =
        |square: &&Square| [Side::North, Side::West].iter().any(|&side| !squares.contains(&square.beside(side)));
    // From each such square, this finds the widest rectangle of each depth.
    let rects = squares.iter().filter(is_on_north_or_west_edge).flat_map(|&min| {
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
