//! Cuts the free ground of one tile into trapezoids, by a sweep along x.

use glam::DVec2;

use super::Outline;
use crate::support::geometry::Extent;

/// The sweep's tolerance, in metres. Narrower ground cannot be passed, and lines that cross by less count as not
/// crossing.
const HAIRLINE: f64 = 1e-7;

/// A convex piece of free ground, whose west and east sides are parallel to the z axis.
#[derive(Clone, Debug)]
pub struct Trapezoid {
    /// The x of the west side and of the east side.
    pub xs: [f64; 2],
    /// The least and the greatest z, on the west side and on the east side.
    pub zs: [[f64; 2]; 2],
    /// Whether the trapezoid lies along its tile's north border, and whether it lies along the south border.
    pub on_border: [bool; 2],
    /// The indices of the trapezoids in the same tile that share a side with this one.
    pub neighbours: Vec<usize>,
}

impl Trapezoid {
    pub fn middle(&self) -> DVec2 {
        DVec2::new(self.xs[0].midpoint(self.xs[1]), self.zs.as_flattened().iter().sum::<f64>() / 4.0)
    }

    pub fn extent(&self) -> Extent {
        Extent::around([0, 1].into_iter().flat_map(|end| self.zs[end].map(|z| DVec2::new(self.xs[end], z))))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let share = (point.x - self.xs[0]) / (self.xs[1] - self.xs[0]);
        let z = |side: usize| self.zs[0][side] + (self.zs[1][side] - self.zs[0][side]) * share;
        (0.0..=1.0).contains(&share) && (z(0)..=z(1)).contains(&point.y)
    }

    /// The middle of the side that this trapezoid shares with `other`, which may be in the next tile. `None` if they
    /// share no side.
    pub fn portal_to(&self, other: &Self) -> Option<DVec2> {
        let along_x = (0..2).find_map(|end| {
            let z = shared_middle(self.zs[end], other.zs[1 - end]).filter(|_| self.xs[end] == other.xs[1 - end])?;
            Some(DVec2::new(self.xs[end], z))
        });
        along_x.or_else(|| {
            let meets = |&side: &usize| {
                self.on_border[side] && other.on_border[1 - side] && self.zs[0][side] == other.zs[0][1 - side]
            };
            Some(DVec2::new(shared_middle(self.xs, other.xs)?, self.zs[0][(0..2).find(meets)?]))
        })
    }
}

/// The middle of the overlap of two ranges. `None` if they overlap by no more than a hairline.
fn shared_middle(a: [f64; 2], b: [f64; 2]) -> Option<f64> {
    let low = a[0].max(b[0]);
    let high = a[1].min(b[1]);
    (high - low > HAIRLINE).then(|| low.midpoint(high))
}

/// An edge of an obstacle, or a side of the tile.
#[derive(Clone, Copy)]
struct Line {
    /// The end with the least x.
    from: DVec2,
    to_x: f64,
    slope: f64,
    /// The change in winding number when the line is crossed toward +z: 1 on entering an obstacle, and -1 on leaving.
    winding: i32,
}

impl Line {
    fn z(&self, x: f64) -> f64 {
        self.from.y + (x - self.from.x) * self.slope
    }
}

struct Sweep {
    /// Every line in the tile. The first two are the tile's north and south borders.
    lines: Vec<Line>,
    trapezoids: Vec<Trapezoid>,
    /// The trapezoids that reach the sweep's x, each with the two lines that bound it.
    open: Vec<([usize; 2], usize)>,
}

/// Cuts the ground of a tile that is outside all the obstacles into trapezoids.
pub fn free_ground(tile: Extent, obstacles: &[Outline]) -> Vec<Trapezoid> {
    let side = |z: f64, winding| Line { from: tile.min.with_y(z), to_x: tile.max.x, slope: 0.0, winding };
    let mut lines = vec![side(tile.min.y, -1), side(tile.max.y, 1)];
    for [a, b] in obstacles.iter().flat_map(Outline::edges).filter(|[a, b]| a.x != b.x) {
        let (from, to, winding) = if a.x < b.x { (a, b, 1) } else { (b, a, -1) };
        if from.x < tile.max.x && to.x > tile.min.x {
            lines.push(Line { from, to_x: to.x, slope: (to.y - from.y) / (to.x - from.x), winding });
        }
    }
    let ends = lines.iter().flat_map(|line| [line.from.x, line.to_x]);
    let mut stops: Vec<f64> = ends.map(|x| x.clamp(tile.min.x, tile.max.x)).collect();
    stops.sort_by(f64::total_cmp);
    // Stops that are very close are merged. A hairline trapezoid has no usable side, and would disconnect the ground on
    // either side of it.
    stops.dedup_by(|next, last| *next - *last < 10.0 * HAIRLINE);
    stops.pop();
    stops.push(tile.max.x);

    let mut sweep = Sweep { lines, trapezoids: Vec::new(), open: Vec::new() };
    let mut active = Vec::new();
    for &[from, to] in stops.array_windows() {
        let middle = from.midpoint(to);
        active.clear();
        let spans_middle = |line: &Line| (line.from.x..line.to_x).contains(&middle);
        active.extend((0..sweep.lines.len()).filter(|&index| spans_middle(&sweep.lines[index])));
        for &span in sweep.crossings(&active, [from, to]).array_windows() {
            sweep.advance(&mut active, span);
        }
    }
    sweep.trapezoids
}

impl Sweep {
    /// The xs at which two of the lines cross, in order, with both ends of the span.
    fn crossings(&self, active: &[usize], span @ [from, to]: [f64; 2]) -> Vec<f64> {
        let ends: Vec<[f64; 2]> = active.iter().map(|&line| span.map(|x| self.lines[line].z(x))).collect();
        let mut xs = vec![from, to];
        for (index, a) in ends.iter().enumerate() {
            for b in &ends[..index] {
                let before = a[0] - b[0];
                let after = a[1] - b[1];
                if before.min(after) < -HAIRLINE && before.max(after) > HAIRLINE {
                    xs.push(from + (to - from) * before / (before - after));
                }
            }
        }
        xs.sort_by(f64::total_cmp);
        xs.dedup_by(|next, last| *next - *last < HAIRLINE);
        xs.pop();
        xs.push(to);
        xs
    }

    /// Sweeps over a span of x in which no lines cross. Each free gap between two lines lengthens an open trapezoid or
    /// starts a new one.
    fn advance(&mut self, active: &mut [usize], xs: [f64; 2]) {
        let middle = xs[0].midpoint(xs[1]);
        let lines = &self.lines;
        active.sort_by(|&a, &b| lines[a].z(middle).total_cmp(&lines[b].z(middle)));
        let before = std::mem::take(&mut self.open);
        // `depth` counts the obstacles that cover the ground. Everything outside the tile counts as one obstacle.
        let mut depth = 1;
        for &bounds in active.array_windows() {
            depth += lines[bounds[0]].winding;
            if depth > 0 || lines[bounds[1]].z(middle) - lines[bounds[0]].z(middle) < HAIRLINE {
                continue;
            }
            let zs = xs.map(|x| bounds.map(|line| lines[line].z(x)));
            if let Some(&(_, index)) = before.iter().find(|(known, _)| *known == bounds) {
                let longer = &mut self.trapezoids[index];
                longer.xs[1] = xs[1];
                longer.zs[1] = zs[1];
                self.open.push((bounds, index));
                continue;
            }
            let index = self.trapezoids.len();
            let mut added = Trapezoid { xs, zs, on_border: [bounds[0] == 0, bounds[1] == 1], neighbours: Vec::new() };
            for &(_, earlier) in &before {
                if self.trapezoids[earlier].portal_to(&added).is_some() {
                    self.trapezoids[earlier].neighbours.push(index);
                    added.neighbours.push(earlier);
                }
            }
            self.trapezoids.push(added);
            self.open.push((bounds, index));
        }
    }
}
