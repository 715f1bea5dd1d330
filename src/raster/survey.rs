//! What each pixel shows, with no light on it: for painting one surface's looks onto another.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::lens::Lens;
use super::material::Alpha;
use super::scan::{self, Triangle};
use super::scene::Scene;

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

/// What one sample sees: a triangle, and how far away it is.
type Sample = Option<(u32, f32)>;

/// The nearest solid and blended samples, of those that are within `depths` along a parallel lens's rays.
fn nearest(scene: &Scene, lens: &Lens, depths: Range<f32>) -> (Vec<Triangle>, Vec<[Sample; 2]>) {
    let triangles = scan::triangles(scene, lens, |surface, _, is_back| surface.material.is_double_sided || !is_back);
    let size = lens.size();
    let mut samples = vec![[None; 2]; size.element_product() as usize];
    for (index, triangle) in (0..).zip(&triangles) {
        let alpha = scene.material(triangle.face).alpha;
        triangle.cover(0..size.y, size.x, |column, row, nearness| {
            let sample: &mut Sample =
                &mut samples[(row * size.x + column) as usize][usize::from(alpha == Alpha::Blend)];
            if depths.contains(&-nearness)
                && sample.is_none_or(|(_, depth)| -nearness < depth)
                && !scene.is_cut_out(triangle.face, lens, column, row)
            {
                *sample = Some((index, -nearness));
            }
        });
    }
    (triangles, samples)
}

/// How far each ray of a parallel lens goes before it meets something that is neither blended nor a pane.
pub fn depths(scene: &Scene, lens: &Lens) -> Vec<Option<f32>> {
    let (triangles, samples) = nearest(scene, lens, f32::NEG_INFINITY..f32::INFINITY);
    let is_matter = |&(index, _): &(u32, f32)| !scene.material(triangles[index as usize].face).is_pane;
    samples.into_iter().map(|[solid, _]| solid.filter(is_matter).map(|(_, depth)| depth)).collect()
}

/// Calls `visit` with each part of each pixel of a parallel lens that shows something within `depths`. A pixel has
/// `grid` samples each way.
pub fn survey(scene: &Scene, lens: &Lens, grid: u32, depths: Range<f32>, mut visit: impl FnMut(Glimpse)) {
    let (size, grid) = (lens.size(), grid.min(FINEST));
    let (triangles, samples) = nearest(scene, &lens.finer(grid), depths);
    let spot = |index: u32, at: Vec2| {
        let Triangle { face, is_back, .. } = triangles[index as usize];
        // Half as blurred as a pixel, since the coarse mip-maps of an atlas mix its tiles.
        let (material, hit) = (scene.material(face), scene.hit(face, &lens.finer(2), at * 2.0));
        let (color, normal) = (material.color_at(&hit), material.normal_at(&hit) * if is_back { -1.0 } else { 1.0 });
        Spot { surface: face.surface(), color, normal, glow: material.is_pane.then(|| material.glow_at(&hit, color.w)) }
    };
    for pixel in 0..size.element_product() {
        // Each triangle is read once, in the middle of the samples that see it.
        let mut seen = ArrayVec::<([Option<u32>; 2], Vec3), { (FINEST * FINEST) as usize }>::new();
        let corner = UVec2::new(pixel % size.x, pixel / size.x) * grid;
        for place in (0..grid * grid).map(|sample| corner + UVec2::new(sample % grid, sample / grid)) {
            let [solid, glass] = samples[(place.y * size.x * grid + place.x) as usize];
            let glass = glass.filter(|(_, depth)| solid.is_none_or(|(_, behind)| *depth < behind));
            let own = [solid, glass].map(|sample| sample.map(|(index, _)| index));
            let at = ((place.as_vec2() + 0.5) / grid as f32).extend(1.0);
            match seen.iter_mut().find(|(known, _)| *known == own) {
                Some((_, sum)) => *sum += at,
                None => seen.extend((own != [None; 2]).then_some((own, at))),
            }
        }
        for (own, sum) in seen {
            let [solid, glass] = own.map(|index| index.map(|index| spot(index, sum.truncate() / sum.z)));
            visit(Glimpse { pixel: pixel as usize, share: sum.z / (grid * grid) as f32, solid, glass });
        }
    }
}
