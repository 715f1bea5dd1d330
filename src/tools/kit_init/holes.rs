//! What an upright panel has cut out of it.

use glam::{Vec2, Vec3};

use super::part::{Part, millimetres};
use super::relief::{CELLS, Relief};
use crate::format::shapes::Aabb;
use crate::input::kit::Opening;
use crate::support::stats::median;

/// Cells. A smaller hole is a chink between boards.
const SMALLEST: usize = CELLS * CELLS / 300;
/// Rows. A doorway's threshold is no higher.
const THRESHOLD: usize = CELLS / 12;

#[derive(Clone, Copy)]
pub struct Hole {
    /// Flat in z.
    pub bounds: Aabb,
    pub is_arched: bool,
    pub is_glazed: bool,
}

impl Hole {
    pub fn opening(&self) -> Opening {
        Opening { width: millimetres(self.bounds.size().x), height: millimetres(self.bounds.max.y) }
    }
}

#[derive(Clone, Copy)]
pub enum Cut {
    None,
    Window(Hole),
    Door(Hole),
    /// Much of a side or of the top is missing.
    Ragged,
}

type Patch = Vec<[usize; 2]>;

/// Of some parts together, within the x and y of `face`.
pub fn cut(parts: &[Part], face: Aabb) -> Cut {
    let relief = Relief::of(parts.iter().flat_map(|part| part.triangles()), face);
    let mut patches = open_patches(&relief);
    patches.retain(|patch| patch.len() >= SMALLEST);
    let is_at_edge = |patch: &Patch| patch.iter().any(|&[x, y]| x == 0 || x == CELLS - 1 || y == CELLS - 1);
    // Trim that stands proud of a wall leaves a thin strip beside it.
    if patches.extract_if(.., |patch| is_at_edge(patch)).map(|patch| patch.len()).sum::<usize>() > CELLS * CELLS / 16 {
        return Cut::Ragged;
    }
    let is_door = |patch: &&Patch| {
        let rows = || patch.iter().map(|&[_, y]| y);
        rows().min() <= Some(THRESHOLD) && rows().max() >= Some(CELLS * 2 / 5) && !hole(&relief, patch, parts).is_glazed
    };
    match patches.iter().filter(is_door).max_by_key(|patch| patch.len()) {
        Some(door) => Cut::Door(clear_way(&relief, door, parts)),
        None if patches.is_empty() => Cut::None,
        None => Cut::Window(hole(&relief, &patches.concat(), parts)),
    }
}

fn open_patches(relief: &Relief) -> Vec<Patch> {
    let mut is_open: Vec<bool> =
        (0..CELLS * CELLS).map(|index| relief.depth(index % CELLS, index / CELLS).is_none()).collect();
    let mut patches = Vec::new();
    for start in 0..CELLS * CELLS {
        let (mut patch, mut pending) = (Vec::new(), vec![[start % CELLS, start / CELLS]]);
        while let Some([x, y]) = pending.pop() {
            if x < CELLS && y < CELLS && std::mem::take(&mut is_open[y * CELLS + x]) {
                patch.push([x, y]);
                pending.extend([[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]]);
            }
        }
        patches.extend((!patch.is_empty()).then_some(patch));
    }
    patches
}

/// A hole's edge lies within a cell of its last sample, and nearly always at a corner of the model.
fn edge(relief: &Relief, parts: &[Part], sample: Vec2, toward: Vec2) -> f32 {
    let (from, reach) = (sample.dot(toward), relief.step().dot(toward.abs()));
    let corners = parts.iter().flat_map(|part| part.triangles()).flat_map(|triangle| triangle.corners);
    let gaps = corners.map(|corner| corner.truncate().dot(toward) - from).filter(|gap| (0.0..=reach).contains(gap));
    (from + gaps.reduce(f32::min).unwrap_or(reach / 2.0)) * toward.element_sum()
}

fn hole(relief: &Relief, patch: &[[usize; 2]], parts: &[Part]) -> Hole {
    let points = || patch.iter().map(|&[x, y]| relief.point(x, y));
    let (low, high) = (points().fold(Vec2::INFINITY, Vec2::min), points().fold(Vec2::NEG_INFINITY, Vec2::max));
    let corner = |sample, sign: f32| {
        Vec3::new(edge(relief, parts, sample, Vec2::X * sign), edge(relief, parts, sample, Vec2::Y * sign), 0.0)
    };
    let width_above = |height: f32| {
        let across = || points().filter(|point| point.y >= height).map(|point| point.x);
        across().fold(f32::NEG_INFINITY, f32::max) - across().fold(f32::INFINITY, f32::min)
    };
    Hole {
        bounds: Aabb::new(corner(low, -1.0), corner(high, 1.0)),
        is_arched: width_above(high.y) < 0.8 * width_above(low.y),
        is_glazed: patch.iter().filter(|&&[x, y]| relief.cell(x, y).has_glass).count() * 2 > patch.len(),
    }
}

/// As wide as it is for most of its height, whatever stones or brackets stand back from that.
fn clear_way(relief: &Relief, patch: &Patch, parts: &[Part]) -> Hole {
    let row = |y: usize| patch.iter().filter(move |cell| cell[1] == y).map(|cell| cell[0] as f32);
    let side =
        |pick: fn(f32, f32) -> f32| median((0..CELLS).filter_map(|y| row(y).reduce(pick))).unwrap_or(0.0) as usize;
    let columns = side(f32::min)..=side(f32::max);
    let clear: Patch = patch.iter().copied().filter(|[x, _]| columns.contains(x)).collect();
    hole(relief, if clear.is_empty() { patch } else { &clear }, parts)
}
