//! Finds the window or doorway that is cut out of an upright panel.

use glam::{Vec2, Vec3};

use super::depth_map::{DepthMap, RESOLUTION};
use super::numbers::millimetres;
use super::part::Part;
use crate::format::shapes::Aabb;
use crate::input::kit::Opening;
use crate::support::stats::median;

/// The smallest hole, in cells of a depth map. A smaller one is a chink between boards.
const MIN_HOLE_CELLS: usize = RESOLUTION * RESOLUTION / 300;
/// The highest row of a depth map at which a doorway may start, above its threshold.
const MAX_THRESHOLD_ROW: usize = RESOLUTION / 12;
/// The highest threshold of a doorway whose name does not say that it is one, as a share of its wall's height.
const MAX_THRESHOLD: f32 = 0.06;
/// The row of a depth map that a doorway must reach up to.
const MIN_LINTEL_ROW: usize = RESOLUTION * 2 / 5;
/// The most cells that may be open at a whole panel's sides and top. Trim that juts out leaves a thin strip there.
const MAX_OPEN_EDGE_CELLS: usize = RESOLUTION * RESOLUTION / 16;
/// A hole is arched if its top is narrower than this share of its full width.
const ARCH_TOP_WIDTH: f32 = 0.8;

#[derive(Clone, Copy)]
pub struct Hole {
    /// The hole's rectangle, as a box with no depth along Z.
    pub bounds: Aabb,
    pub is_arched: bool,
    pub is_glazed: bool,
}

impl Hole {
    /// The hole that a face leaves when it is cut out, or that it fills as glass.
    pub fn rectangle(face: Aabb, is_glazed: bool) -> Self {
        Self { bounds: Aabb::new(face.min.with_z(0.0), face.max.with_z(0.0)), is_arched: false, is_glazed }
    }

    /// Whether a hole starts so far above the floor of a wall of this height that only a name could make it a doorway.
    pub fn has_sill(&self, wall_height: f32) -> bool {
        self.bounds.min.y > MAX_THRESHOLD * wall_height
    }

    pub fn opening(&self) -> Opening {
        Opening { width: millimetres(self.bounds.size().x), height: millimetres(self.bounds.max.y) }
    }
}

/// What is cut out of a panel.
#[derive(Clone, Copy)]
pub enum Cutout {
    None,
    Window(Hole),
    Door(Hole),
    /// Much of the panel's side or top is missing.
    Ragged,
}

/// The cells of a connected region in a depth map, each as `[x, y]`.
type Patch = Vec<[usize; 2]>;

/// Finds the hole that `parts` leave when they are seen together, within the X and Y ranges of `face`.
pub fn cutout(parts: &[Part], face: Aabb) -> Cutout {
    let depth_map = DepthMap::of(parts.iter().flat_map(|part| part.triangles()), face);
    let Some(patches) = inner_patches(&depth_map) else { return Cutout::Ragged };
    let is_door = |patch: &&Patch| {
        let rows = || patch.iter().map(|&[_, y]| y);
        rows().min() <= Some(MAX_THRESHOLD_ROW)
            && rows().max() >= Some(MIN_LINTEL_ROW)
            && !hole(&depth_map, patch, parts).is_glazed
    };
    match patches.iter().filter(is_door).max_by_key(|patch| patch.len()) {
        Some(door) => Cutout::Door(doorway_hole(&depth_map, door, parts)),
        None if patches.is_empty() => Cutout::None,
        None => Cutout::Window(hole(&depth_map, &patches.concat(), parts)),
    }
}

/// The hole that covers all the windows beside and over a doorway's `door`, if there are any.
pub fn sidelights(parts: &[Part], face: Aabb, door: Hole) -> Option<Hole> {
    let depth_map = DepthMap::of(parts.iter().flat_map(|part| part.triangles()), face);
    let is_of_door = |&[x, y]: &[usize; 2]| door.bounds.contains(depth_map.point(x, y).extend(0.0));
    let mut patches = inner_patches(&depth_map)?;
    patches.retain(|patch| !patch.iter().any(is_of_door));
    (!patches.is_empty()).then(|| hole(&depth_map, &patches.concat(), parts))
}

/// The holes in a panel, or `None` if much of its side or top is missing.
fn inner_patches(depth_map: &DepthMap) -> Option<Vec<Patch>> {
    let mut patches = open_patches(depth_map);
    patches.retain(|patch| patch.len() >= MIN_HOLE_CELLS);
    let is_at_edge = |patch: &Patch| patch.iter().any(|&[x, y]| x == 0 || x == RESOLUTION - 1 || y == RESOLUTION - 1);
    let open_edge_cells: usize = patches.extract_if(.., |patch| is_at_edge(patch)).map(|patch| patch.len()).sum();
    (open_edge_cells <= MAX_OPEN_EDGE_CELLS && depth_map.material().is_some()).then_some(patches)
}

/// Flood-fills the cells that show no solid surface.
fn open_patches(depth_map: &DepthMap) -> Vec<Patch> {
    let mut is_open: Vec<bool> = (0..RESOLUTION * RESOLUTION)
        .map(|index| depth_map.depth(index % RESOLUTION, index / RESOLUTION).is_none())
        .collect();
    let mut patches = Vec::new();
    for start in 0..RESOLUTION * RESOLUTION {
        let mut patch = Vec::new();
        let mut pending = vec![[start % RESOLUTION, start / RESOLUTION]];
        while let Some([x, y]) = pending.pop() {
            if x < RESOLUTION && y < RESOLUTION && std::mem::take(&mut is_open[y * RESOLUTION + x]) {
                patch.push([x, y]);
                pending.extend([[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]]);
            }
        }
        if !patch.is_empty() {
            patches.push(patch);
        }
    }
    patches
}

/// The exact coordinate of a hole's edge in the direction `toward`. The edge lies within one cell of the hole's last
/// `sample`, and nearly always at a vertex of the model.
fn edge(depth_map: &DepthMap, parts: &[Part], sample: Vec2, toward: Vec2) -> f32 {
    let from = sample.dot(toward);
    let reach = depth_map.step().dot(toward.abs());
    let corners = parts.iter().flat_map(|part| part.triangles()).flat_map(|triangle| triangle.corners);
    let gaps = corners.map(|corner| corner.truncate().dot(toward) - from).filter(|gap| (0.0..=reach).contains(gap));
    (from + gaps.reduce(f32::min).unwrap_or(reach / 2.0)) * toward.element_sum()
}

/// Measures the hole that covers a patch of open cells.
fn hole(depth_map: &DepthMap, patch: &[[usize; 2]], parts: &[Part]) -> Hole {
    let points = || patch.iter().map(|&[x, y]| depth_map.point(x, y));
    let low = points().fold(Vec2::INFINITY, Vec2::min);
    let high = points().fold(Vec2::NEG_INFINITY, Vec2::max);
    let corner = |sample, sign: f32| {
        Vec3::new(edge(depth_map, parts, sample, Vec2::X * sign), edge(depth_map, parts, sample, Vec2::Y * sign), 0.0)
    };
    let width_above = |height: f32| {
        let across = || points().filter(|point| point.y >= height).map(|point| point.x);
        across().fold(f32::NEG_INFINITY, f32::max) - across().fold(f32::INFINITY, f32::min)
    };
    Hole {
        bounds: Aabb::new(corner(low, -1.0), corner(high, 1.0)),
        is_arched: width_above(high.y) < ARCH_TOP_WIDTH * width_above(low.y),
        is_glazed: patch.iter().filter(|&&[x, y]| depth_map.cell(x, y).has_glass).count() * 2 > patch.len(),
    }
}

/// Measures a doorway between the median positions of its jambs, so that recessed stones or brackets do not widen it.
fn doorway_hole(depth_map: &DepthMap, patch: &Patch, parts: &[Part]) -> Hole {
    let row = |y: usize| patch.iter().filter(move |cell| cell[1] == y).map(|cell| cell[0] as f32);
    let jamb =
        |pick: fn(f32, f32) -> f32| median((0..RESOLUTION).filter_map(|y| row(y).reduce(pick))).unwrap_or(0.0) as usize;
    let columns = jamb(f32::min)..=jamb(f32::max);
    let clear: Patch = patch.iter().copied().filter(|[x, _]| columns.contains(x)).collect();
    hole(depth_map, if clear.is_empty() { patch } else { &clear }, parts)
}
