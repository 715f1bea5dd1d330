//! An orthographic depth map of a model. The recognisers read most shapes from one.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::scan::Triangle;
use crate::format::shapes::Aabb;
use crate::input::kit::MaterialId;
use crate::support::sorted::SortedMap;
use crate::support::stats::median;

/// The number of cells along each side of a depth map.
pub const RESOLUTION: usize = 64;
/// Where each cell is sampled. The point is a little off the cell's middle, so that it misses the diagonals that
/// triangles share.
const SAMPLE_POINT: Vec2 = Vec2::new(0.503, 0.497);

/// What is seen at one cell of a depth map.
#[derive(Clone, Copy, Default)]
pub struct DepthCell {
    /// The depth and the material of the nearest surface that is not glass. Depth grows toward the viewer.
    pub solid: Option<(f32, MaterialId)>,
    pub has_glass: bool,
    /// The linear colour of the solid surface.
    pub color: Vec3,
}

/// A square grid of depths that covers a model's bounds.
pub struct DepthMap {
    /// The corner of the first cell.
    low: Vec2,
    /// The width and height of one cell.
    step: Vec2,
    cells: Vec<DepthCell>,
}

impl DepthMap {
    /// Rasterises triangles as seen from +Z, over the X and Y ranges of `bounds`.
    pub fn of(triangles: impl Iterator<Item = Triangle>, bounds: Aabb) -> Self {
        let low = bounds.min.xy();
        let step = (bounds.size().xy() / RESOLUTION as f32).max(Vec2::splat(f32::EPSILON));
        let mut cells = vec![DepthCell::default(); RESOLUTION * RESOLUTION];
        for triangle in triangles.filter(|triangle| !triangle.is_see_through) {
            let [a, b, c] = triangle.corners.map(|corner| (corner.xy() - low) / step - SAMPLE_POINT);
            let area = (b - a).perp_dot(c - a);
            let first = a.min(b).min(c).ceil().max(Vec2::ZERO);
            let last = a.max(b).max(c).min(Vec2::splat((RESOLUTION - 1) as f32));
            if area == 0.0 || first.cmpgt(last).any() {
                continue;
            }
            for y in first.y as usize..=last.y as usize {
                for x in first.x as usize..=last.x as usize {
                    let at = Vec2::new(x as f32, y as f32);
                    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from) / area);
                    if weights.iter().all(|&weight| weight >= 0.0) {
                        let depth: f32 =
                            weights.iter().zip(triangle.corners).map(|(weight, corner)| weight * corner.z).sum();
                        let cell = &mut cells[y * RESOLUTION + x];
                        cell.has_glass |= triangle.is_glass;
                        if !triangle.is_glass && cell.solid.is_none_or(|(known, _)| depth > known) {
                            cell.solid = Some((depth, triangle.material));
                            cell.color = triangle.color;
                        }
                    }
                }
            }
        }
        Self { low, step, cells }
    }

    pub fn cell(&self, x: usize, y: usize) -> DepthCell {
        self.cells[y * RESOLUTION + x]
    }

    pub fn depth(&self, x: usize, y: usize) -> Option<f32> {
        self.cell(x, y).solid.map(|(depth, _)| depth)
    }

    /// The point at which a cell was sampled.
    pub fn point(&self, x: usize, y: usize) -> Vec2 {
        self.low + self.step * (Vec2::new(x as f32, y as f32) + SAMPLE_POINT)
    }

    pub fn step(&self) -> Vec2 {
        self.step
    }

    /// The share of the cells that show any surface, glass included.
    pub fn coverage(&self) -> f32 {
        self.cells.iter().filter(|cell| cell.solid.is_some() || cell.has_glass).count() as f32 / self.cells.len() as f32
    }

    /// The median depth of the whole map.
    pub fn median_depth(&self) -> Option<f32> {
        self.depth_in([0.0, 1.0], [0.0, 1.0])
    }

    /// The median depth in a block of cells. `across` and `up` give the block's range as shares of the map's width and
    /// height.
    pub fn depth_in(&self, across: [f32; 2], up: [f32; 2]) -> Option<f32> {
        let range = |[from, to]: [f32; 2]| {
            (from * RESOLUTION as f32) as usize..((to * RESOLUTION as f32).ceil() as usize).min(RESOLUTION)
        };
        median(range(up).flat_map(|y| range(across).filter_map(move |x| self.depth(x, y))))
    }

    /// The median depth around a point, which is given as shares of the map's width and height.
    pub fn depth_near(&self, across: f32, up: f32) -> Option<f32> {
        const RADIUS: f32 = 0.04;
        self.depth_in([across - RADIUS, across + RADIUS], [up - RADIUS, up + RADIUS])
    }

    /// Whether both top corners of the outline are cut away.
    pub fn is_arched(&self) -> bool {
        [[0.0, 0.07], [0.93, 1.0]].iter().all(|&side| self.depth_in(side, [0.97, 1.0]).is_none())
    }

    /// The material that covers the most cells.
    pub fn material(&self) -> Option<MaterialId> {
        most_common(self.cells.iter())
    }

    /// The look of the bands near the map's left and right sides, which no door or window covers.
    pub fn look_at_sides(&self) -> Option<Look> {
        let is_in_band = |x: usize| (RESOLUTION / 12..RESOLUTION / 5).contains(&x.min(RESOLUTION - 1 - x));
        let cells =
            self.cells.iter().enumerate().filter(|(index, _)| is_in_band(index % RESOLUTION)).map(|(_, cell)| cell);
        let material = most_common(cells.clone())?;
        let colors = Vec::from_iter(
            cells.filter(|cell| cell.solid.is_some_and(|(_, has)| has == material)).map(|cell| cell.color),
        );
        Some(Look { material, color: colors.iter().sum::<Vec3>() / colors.len() as f32 })
    }

    /// The share of the cells that have the look of the middle one.
    pub fn uniformity(&self) -> f32 {
        let look = |cell: &DepthCell| cell.solid.map(|(_, material)| Look { material, color: cell.color });
        let middle = look(&self.cell(RESOLUTION / 2, RESOLUTION / 2));
        let is_alike = |cell: &&DepthCell| look(cell).zip(middle).is_some_and(|(look, middle)| look.is_like(middle));
        self.cells.iter().filter(is_alike).count() as f32 / self.cells.len() as f32
    }
}

fn most_common<'a>(cells: impl Iterator<Item = &'a DepthCell>) -> Option<MaterialId> {
    let mut counts = SortedMap::<_, usize>::new();
    for (_, material) in cells.filter_map(|cell| cell.solid) {
        *counts.entry(material).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(material, _)| material)
}

/// What a surface seems to be made of. In a kit with one atlas, only the colour tells surfaces apart.
#[derive(Clone, Copy)]
pub struct Look {
    pub material: MaterialId,
    color: Vec3,
}

impl Look {
    /// How unlike two looks are. It is over 1 for different materials.
    pub fn distance(self, other: Self) -> f32 {
        f32::from(self.material != other.material) + self.color.map(f32::sqrt).distance(other.color.map(f32::sqrt))
    }

    pub fn is_like(self, other: Self) -> bool {
        const MAX_DISTANCE: f32 = 0.12;
        self.distance(other) < MAX_DISTANCE
    }
}
