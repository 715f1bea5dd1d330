//! A model seen square on, as a grid of depths. Every shape that drafting recognises is read off one.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};

use super::scan::Triangle;
use crate::format::shapes::Aabb;
use crate::input::kit::MaterialId;
use crate::support::stats::median;

/// Cells along each side.
pub const CELLS: usize = 64;
/// Where in its cell each sample is: off the middle, and off the diagonals that triangles share.
const SAMPLE: Vec2 = Vec2::new(0.503, 0.497);

#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// The nearest surface but glass: how far toward the eye it is, and what it is made of.
    pub solid: Option<(f32, MaterialId)>,
    pub has_glass: bool,
}

pub struct Relief {
    low: Vec2,
    step: Vec2,
    cells: Vec<Cell>,
}

impl Relief {
    /// Seen from +Z, over the x and y of `bounds`.
    pub fn of(triangles: impl Iterator<Item = Triangle>, bounds: Aabb) -> Self {
        let (low, step) = (bounds.min.xy(), (bounds.size().xy() / CELLS as f32).max(Vec2::splat(f32::EPSILON)));
        let mut cells = vec![Cell::default(); CELLS * CELLS];
        for triangle in triangles {
            let [a, b, c] = triangle.corners.map(|corner| (corner.xy() - low) / step - SAMPLE);
            let area = (b - a).perp_dot(c - a);
            let (first, last) =
                (a.min(b).min(c).ceil().max(Vec2::ZERO), a.max(b).max(c).min(Vec2::splat((CELLS - 1) as f32)));
            if area == 0.0 || first.cmpgt(last).any() {
                continue;
            }
            for (x, y) in (first.y as usize..=last.y as usize)
                .flat_map(|y| (first.x as usize..=last.x as usize).map(move |x| (x, y)))
            {
                let at = Vec2::new(x as f32, y as f32);
                let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from) / area);
                if weights.iter().all(|&weight| weight >= 0.0) {
                    let depth: f32 =
                        weights.iter().zip(triangle.corners).map(|(weight, corner)| weight * corner.z).sum();
                    let cell = &mut cells[y * CELLS + x];
                    cell.has_glass |= triangle.is_glass;
                    if !triangle.is_glass && cell.solid.is_none_or(|(known, _)| depth > known) {
                        cell.solid = Some((depth, triangle.material));
                    }
                }
            }
        }
        Self { low, step, cells }
    }

    pub fn cell(&self, x: usize, y: usize) -> Cell {
        self.cells[y * CELLS + x]
    }

    pub fn depth(&self, x: usize, y: usize) -> Option<f32> {
        self.cell(x, y).solid.map(|(depth, _)| depth)
    }

    /// Where a cell was sampled.
    pub fn point(&self, x: usize, y: usize) -> Vec2 {
        self.low + self.step * (Vec2::new(x as f32, y as f32) + SAMPLE)
    }

    pub fn step(&self) -> Vec2 {
        self.step
    }

    /// The share of the cells that hold anything.
    pub fn coverage(&self) -> f32 {
        self.cells.iter().filter(|cell| cell.solid.is_some() || cell.has_glass).count() as f32 / self.cells.len() as f32
    }

    /// The median depth of a block of cells, whose sides are given as shares of the whole.
    pub fn depth_in(&self, across: [f32; 2], up: [f32; 2]) -> Option<f32> {
        let range =
            |[from, to]: [f32; 2]| (from * CELLS as f32) as usize..((to * CELLS as f32).ceil() as usize).min(CELLS);
        median(range(up).flat_map(|y| range(across).filter_map(move |x| self.depth(x, y))))
    }

    /// The median depth round a point, which is given as shares of the whole.
    pub fn depth_near(&self, across: f32, up: f32) -> Option<f32> {
        const REACH: f32 = 0.04;
        self.depth_in([across - REACH, across + REACH], [up - REACH, up + REACH])
    }

    /// Whether both its top corners are cut away.
    pub fn is_arched(&self) -> bool {
        [[0.0, 0.07], [0.93, 1.0]].iter().all(|&side| self.depth_in(side, [0.97, 1.0]).is_none())
    }

    /// The one that covers most.
    pub fn material(&self) -> Option<MaterialId> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.cells
            .iter()
            .filter_map(|cell| cell.solid)
            .for_each(|(_, material)| *counts.entry(material).or_default() += 1);
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(material, _)| material)
    }
}
