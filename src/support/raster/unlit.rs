//! Finds the depth, colour and normal that each pixel shows, with no lighting. Lower levels of detail are painted from
//! these.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::camera::Camera;
use super::material::Alpha;
use super::scan::{self, Triangle};
use super::scene::{Face, Scene, Surface};

/// The most samples along each side of a pixel.
const MAX_GRID: u32 = 4;

/// A point of one of the scene's surfaces.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    pub surface: usize,
    /// The material's base colour at the point, as linear RGBA.
    pub color: Vec4,
    pub normal: Vec3,
    /// The share of a lit pane's light that the point gives off. `None` unless the surface is a pane.
    pub glow: Option<Vec3>,
}

/// The part of a pixel whose samples all see the same triangles.
pub struct PixelFragment {
    /// The pixel's index, in row-major order.
    pub pixel: usize,
    /// The share of the pixel that the fragment covers.
    pub share: f32,
    /// The nearest surface that is not blended.
    pub solid: Option<SurfacePoint>,
    /// The nearest blended surface in front of the solid surface.
    pub glass: Option<SurfacePoint>,
}

/// How far rounding may move a sample out of its surface's bounds, in metres.
const LEEWAY: f32 = 0.01;

/// What one sample sees.
#[derive(Clone, Copy)]
struct Sample {
    /// An index into the triangles in view, or [`NOTHING`].
    triangle: u32,
    depth: f32,
}

const NOTHING: u32 = u32::MAX;

/// The nearest solid sample and the nearest blended sample along each ray of an orthographic camera, in row-major
/// order.
struct DepthBuffer {
    triangles: Vec<Triangle>,
    solid: Vec<Sample>,
    /// The blended samples. The list is empty if nothing in view is blended.
    glass: Vec<Sample>,
}

impl DepthBuffer {
    /// Draws the parts of the scene whose depth is within `depths`.
    fn new(scene: &Scene, camera: &Camera, depths: Range<f32>) -> Self {
        let size = camera.size();
        let mut triangles = Vec::new();
        let is_within = |[near, far]: [f32; 2]| far + LEEWAY >= depths.start && near - LEEWAY < depths.end;
        let shows = |surface: &Surface, face: Face, is_back: bool| {
            let [a, b, c] = scene.corners(face).map(|corner| camera.depth_along_axis(corner.position));
            (surface.material.is_double_sided || !is_back) && is_within([a.min(b).min(c), a.max(b).max(c)])
        };
        for (index, surface) in scene.surfaces.iter().enumerate() {
            if is_within(camera.depths_of(surface.bounds)) {
                scan::add_triangles(scene, index, camera, shows, &mut triangles);
            }
        }
        let count = size.element_product() as usize;
        let blank = Sample { triangle: NOTHING, depth: depths.end };
        let mut solid = vec![blank; count];
        let mut glass = Vec::new();
        for (index, triangle) in (0..).zip(&triangles) {
            let alpha = scene.material(triangle.face).alpha;
            let samples = if alpha == Alpha::Blend { &mut glass } else { &mut solid };
            samples.resize(count, blank);
            let has_gaps = matches!(alpha, Alpha::Mask(_));
            for (row, columns) in triangle.spans(0..size.y, size.x).filter(|(_, columns)| !columns.is_empty()) {
                let nearness = triangle.nearness(row);
                let first = (row * size.x + columns.start) as usize;
                for (sample, column) in samples[first..][..columns.len()].iter_mut().zip(columns) {
                    let depth = -nearness(column);
                    let is_nearer = (depths.start <= depth) & (depth < sample.depth);
                    let shows = if has_gaps {
                        is_nearer && !scene.is_cut_out(triangle.face, camera, column, row)
                    } else {
                        is_nearer
                    };
                    // A branch here would be mispredicted half the time.
                    *sample = std::hint::select_unpredictable(shows, Sample { triangle: index, depth }, *sample);
                }
            }
        }
        Self { triangles, solid, glass }
    }

    /// The indices of the solid triangle that a sample sees and of the blended triangle in front of it. Either may be
    /// [`NOTHING`].
    #[inline]
    fn at(&self, index: usize) -> [u32; 2] {
        let solid = self.solid[index];
        let glass = self.glass.get(index).filter(|glass| glass.depth < solid.depth);
        [solid.triangle, glass.map_or(NOTHING, |glass| glass.triangle)]
    }
}

/// How far each ray of an orthographic camera goes before it meets something that is neither blended nor a pane.
pub fn depths(scene: &Scene, camera: &Camera) -> Vec<Option<f32>> {
    let DepthBuffer { triangles, solid, .. } = DepthBuffer::new(scene, camera, f32::NEG_INFINITY..f32::INFINITY);
    let depth_of = |sample: Sample| {
        let triangle = triangles.get(sample.triangle as usize)?;
        (!scene.material(triangle.face).is_pane).then_some(sample.depth)
    };
    solid.into_iter().map(depth_of).collect()
}

/// Calls `visit` with each fragment that an orthographic camera sees within `depths`. A pixel has `grid` samples along
/// each side. If `has_normals` is false, every normal is zero.
pub fn visit_fragments(
    scene: &Scene,
    camera: &Camera,
    grid: u32,
    depths: Range<f32>,
    has_normals: bool,
    mut visit: impl FnMut(PixelFragment),
) {
    let size = camera.size();
    let grid = grid.min(MAX_GRID);
    let buffer = DepthBuffer::new(scene, &camera.supersampled(grid), depths);
    // Textures are filtered over half a pixel, since the coarse mip-maps of an atlas mix its tiles.
    let sharper = camera.supersampled(2);
    let point_on = |index: u32, at: Vec2| {
        let &Triangle { face, is_back, .. } = buffer.triangles.get(index as usize)?;
        let material = scene.material(face);
        let hit = scene.hit(face, &sharper, at * 2.0);
        let color = material.color_at(&hit);
        let side = if is_back { -1.0 } else { 1.0 };
        let normal = if has_normals { material.normal_at(&hit) * side } else { Vec3::ZERO };
        let glow = material.is_pane.then(|| material.glow_at(&hit, color.w));
        Some(SurfacePoint { surface: face.surface(), color, normal, glow })
    };
    // Each fragment is evaluated once, at the centroid of its samples. For each pair of triangles that the pixel shows,
    // `seen` has the sum of the samples' positions in x and y, and their number in z.
    let mut seen = ArrayVec::<([u32; 2], UVec3), { (MAX_GRID * MAX_GRID) as usize }>::new();
    for (pixel, corner) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y) * grid)).enumerate() {
        for y in corner.y..corner.y + grid {
            for x in corner.x..corner.x + grid {
                let pair = buffer.at((y * size.x * grid + x) as usize);
                let at = UVec3::new(x, y, 1);
                match seen.iter_mut().rev().find(|(known, _)| *known == pair) {
                    Some((_, sum)) => *sum += at,
                    None if pair == [NOTHING; 2] => {}
                    None => seen.push((pair, at)),
                }
            }
        }
        for &([solid, glass], sum) in &seen {
            let count = sum.z as f32;
            let middle = (sum.truncate().as_vec2() + 0.5 * count) / grid as f32 / count;
            let share = count / (grid * grid) as f32;
            visit(PixelFragment { pixel, share, solid: point_on(solid, middle), glass: point_on(glass, middle) });
        }
        seen.clear();
    }
}
