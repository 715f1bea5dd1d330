//! What each pixel shows, with no light on it: for painting one surface's looks onto another.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::lens::Lens;
use super::material::Alpha;
use super::scan::{self, Triangle};
use super::scene::{Scene, Surface};

/// Samples each way in a pixel, at the most.
const FINEST: u32 = 4;

/// A point of one of the scene's surfaces.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub surface: usize,
    /// Linear.
    pub color: Vec4,
    pub normal: Vec3,
    /// For a pane: the share of a lit pane's light that it gives off.
    pub glow: Option<Vec3>,
}

/// What some of a pixel shows.
pub struct Glimpse {
    /// Row by row.
    pub pixel: usize,
    pub share: f32,
    pub solid: Option<Spot>,
    /// The nearest blended surface in front of that.
    pub glass: Option<Spot>,
}

/// Metres that rounding may move a sample out of its surface's bounds.
const LEEWAY: f32 = 0.01;

/// What one sample sees.
#[derive(Clone, Copy)]
struct Sample {
    /// An index, or [`NOTHING`].
    triangle: u32,
    depth: f32,
}

const NOTHING: u32 = u32::MAX;

/// The nearest samples along a parallel lens's rays, row by row.
struct Nearest {
    triangles: Vec<Triangle>,
    solid: Vec<Sample>,
    /// Empty if nothing in view is blended.
    glass: Vec<Sample>,
}

impl Nearest {
    /// Of those that are within `depths`.
    fn new(scene: &Scene, lens: &Lens, depths: Range<f32>) -> Self {
        let (size, mut triangles) = (lens.size(), Vec::new());
        for (index, surface) in scene.surfaces.iter().enumerate() {
            let [near, far] = lens.depths_of(surface.bounds);
            if far + LEEWAY >= depths.start && near - LEEWAY < depths.end {
                let shows = |surface: &Surface, _, is_back: bool| surface.material.is_double_sided || !is_back;
                scan::add_triangles(scene, index, lens, shows, &mut triangles);
            }
        }
        let (count, blank) = (size.element_product() as usize, Sample { triangle: NOTHING, depth: depths.end });
        let (mut solid, mut glass) = (vec![blank; count], Vec::new());
        for (index, triangle) in (0..).zip(&triangles) {
            let alpha = scene.material(triangle.face).alpha;
            let samples = if alpha == Alpha::Blend { &mut glass } else { &mut solid };
            samples.resize(count, blank);
            let has_gaps = matches!(alpha, Alpha::Mask(_));
            for (row, columns) in triangle.spans(0..size.y, size.x).filter(|(_, columns)| !columns.is_empty()) {
                let (nearness, first) = (triangle.nearness(row), (row * size.x + columns.start) as usize);
                for (sample, column) in samples[first..][..columns.len()].iter_mut().zip(columns) {
                    let depth = -nearness(column);
                    let is_nearer = (depths.start <= depth) & (depth < sample.depth);
                    let shows = if has_gaps {
                        is_nearer && !scene.is_cut_out(triangle.face, lens, column, row)
                    } else {
                        is_nearer
                    };
                    // With no branch, which would be guessed wrong half the time.
                    *sample = std::hint::select_unpredictable(shows, Sample { triangle: index, depth }, *sample);
                }
            }
        }
        Self { triangles, solid, glass }
    }

    /// The solid triangle, and the blended one in front of it.
    #[inline]
    fn at(&self, index: usize) -> [u32; 2] {
        let solid = self.solid[index];
        let glass = self.glass.get(index).filter(|glass| glass.depth < solid.depth);
        [solid.triangle, glass.map_or(NOTHING, |glass| glass.triangle)]
    }
}

/// How far each ray of a parallel lens goes before it meets something that is neither blended nor a pane.
pub fn depths(scene: &Scene, lens: &Lens) -> Vec<Option<f32>> {
    let Nearest { triangles, solid, .. } = Nearest::new(scene, lens, f32::NEG_INFINITY..f32::INFINITY);
    let is_matter = |own: &Triangle| !scene.material(own.face).is_pane;
    solid
        .into_iter()
        .map(|own| triangles.get(own.triangle as usize).is_some_and(is_matter).then_some(own.depth))
        .collect()
}

/// Calls `visit` with each part of each pixel of a parallel lens that shows something within `depths`. A pixel has
/// `grid` samples each way. Without `has_normals`, each normal is zero.
pub fn survey(
    scene: &Scene,
    lens: &Lens,
    grid: u32,
    depths: Range<f32>,
    has_normals: bool,
    mut visit: impl FnMut(Glimpse),
) {
    let (size, grid) = (lens.size(), grid.min(FINEST));
    // Half as blurred as a pixel, since the coarse mip-maps of an atlas mix its tiles.
    let (nearest, sharper) = (Nearest::new(scene, &lens.finer(grid), depths), lens.finer(2));
    let spot = |index: u32, at: Vec2| {
        let &Triangle { face, is_back, .. } = nearest.triangles.get(index as usize)?;
        let (material, hit) = (scene.material(face), scene.hit(face, &sharper, at * 2.0));
        let (color, side) = (material.color_at(&hit), if is_back { -1.0 } else { 1.0 });
        let normal = if has_normals { material.normal_at(&hit) * side } else { Vec3::ZERO };
        let glow = material.is_pane.then(|| material.glow_at(&hit, color.w));
        Some(Spot { surface: face.surface(), color, normal, glow })
    };
    // Each triangle is read once, in the middle of the samples that see it: by their places' sum, and their number.
    let mut seen = ArrayVec::<([u32; 2], UVec3), { (FINEST * FINEST) as usize }>::new();
    for (pixel, corner) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y) * grid)).enumerate() {
        for y in corner.y..corner.y + grid {
            for x in corner.x..corner.x + grid {
                let (own, at) = (nearest.at((y * size.x * grid + x) as usize), UVec3::new(x, y, 1));
                match seen.iter_mut().rev().find(|(known, _)| *known == own) {
                    Some((_, sum)) => *sum += at,
                    None if own == [NOTHING; 2] => {}
                    None => seen.push((own, at)),
                }
            }
        }
        for &([solid, glass], sum) in &seen {
            let count = sum.z as f32;
            let middle = (sum.truncate().as_vec2() + 0.5 * count) / grid as f32 / count;
            let share = count / (grid * grid) as f32;
            visit(Glimpse { pixel, share, solid: spot(solid, middle), glass: spot(glass, middle) });
        }
        seen.clear();
    }
}
