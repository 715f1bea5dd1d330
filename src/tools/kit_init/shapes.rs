//! Tests of a model's shape that need no grid: whether it is a panel, a block, or a piece that sticks on a wall.

use glam::Vec3;

use super::depth_map::RESOLUTION;
use super::holes::{self, Cutout};
use super::part::{Part, near};
use super::scan::{Model, Wish};
use crate::format::shapes::Aabb;
use crate::support::mesh::Dim;

/// How much larger trim may make one wall than the next, as a share of its size.
pub const TRIM_TOLERANCE: f32 = 0.08;
/// The thickness that is given to a wall which is a single sheet, as a share of a square.
pub const SHEET_THICKNESS: f32 = 0.06;
/// The deepest recess in the face of a block, as a share of the block's width.
const MAX_RECESS: f32 = 0.125;
/// The share of its outline that a block must cover, as seen from above.
const MIN_BLOCK_COVERAGE: f32 = 0.85;
/// The least height of a block, as a share of its width. A lower one is a step or a roof.
const MIN_BLOCK_HEIGHT: f32 = 0.55;

/// The height that a part stands on. It is 0 if the part's bottom is near that, for something of this `height`.
pub fn floor_level(bounds: Aabb, height: f32) -> f32 {
    if bounds.min.y.abs() < TRIM_TOLERANCE * height { 0.0 } else { bounds.min.y }
}

/// Whether a part that runs along X is upright and thin, as a wall or a leaf is.
pub fn is_panel(part: Part) -> bool {
    let size = part.size();
    size.z <= 0.4 * size.x.min(size.y) && size.y >= 0.4 * size.x
}

/// The model turned to run along X, if it is upright and thin. A block of one square gives its most detailed side.
pub fn upright(model: &Model) -> Option<Part<'_>> {
    Some(Part::lengthwise(model)).filter(|&part| is_panel(part)).or_else(|| side_of_block(model))
}

/// Whether a model is a whole square of a storey, with walls on all its sides.
pub fn is_block(model: &Model) -> bool {
    let size = model.bounds.size();
    near(size.x, size.z, 2.0 * TRIM_TOLERANCE)
        && size.y > MIN_BLOCK_HEIGHT * size.x
        && Part::of(model).top().coverage() > MIN_BLOCK_COVERAGE
}

fn side_of_block(model: &Model) -> Option<Part<'_>> {
    let is_ragged = |side: Part| matches!(holes::cutout(&[side], side.bounds()), Cutout::Ragged);
    if !is_block(model) || Part::each_way(model).take(2).any(is_ragged) {
        return None;
    }
    let reach = MAX_RECESS * model.bounds.size().x;
    let front = |part: &Part| part.front().median_depth().unwrap_or(part.bounds().max.z);
    let detail = |part: &Part| {
        let back = front(part) - reach;
        part.triangles().filter(|triangle| triangle.corners.iter().all(|corner| corner.z > back)).count()
    };
    let part = Part::each_way(model).min_by_key(|part| std::cmp::Reverse(detail(part)))?;
    // The cut is just behind the deepest door or window in the side.
    let face = front(&part);
    let depth_map = part.front();
    let depths =
        (0..RESOLUTION * RESOLUTION).filter_map(|index| depth_map.depth(index % RESOLUTION, index / RESOLUTION));
    let deepest = depths.filter(|&depth| depth > face - reach).fold(face, f32::min);
    (part.bounds().max.z - face < reach).then(|| {
        part.sliced(Dim::Z, (deepest - reach / 8.0).min(face - SHEET_THICKNESS / 2.0 * model.bounds.size().x), f32::MAX)
    })
}

/// A door or a window that has no back, turned to face +Z.
pub fn stick_on(model: &Model) -> Option<Part<'_>> {
    Part::each_way(model).find(|&part| part.size().z < part.size().x / 2.0 && is_one_sided(part, Vec3::Z))
}

/// Whether little of a part's surface faces away from `front`.
pub fn is_one_sided(part: Part, front: Vec3) -> bool {
    let area_facing =
        |toward: Vec3| -> f32 { part.triangles().map(|triangle| triangle.area_vector().dot(toward).max(0.0)).sum() };
    area_facing(-front) < area_facing(front) / 4.0
}

/// The model stretched to `size` and standing on the origin, if the user has asked for it by name. Along the axis `free`
/// it is only kept within that size.
pub fn forced(model: &Model, size: Vec3, free: Vec3) -> Option<Part<'_>> {
    let part = Part::lengthwise(model);
    let size = Vec3::select(free.cmpgt(Vec3::ZERO), size.min(part.size()), size);
    (model.wish == Wish::Use).then(|| part.stretched(size / part.size()).standing())
}

/// The model turned so that its top climbs the most toward -Z, if the user has asked for it by name.
pub fn forced_to_climb(model: &Model) -> Option<Part<'_>> {
    let climb = |part: &Part| {
        let [near, far] = [[0.0, 0.5], [0.5, 1.0]].map(|half| part.top().depth_in([0.0, 1.0], half));
        far.zip(near).map_or(0.0, |(far, near)| far - near)
    };
    Part::each_way(model).filter(|_| model.wish == Wish::Use).max_by(|a, b| climb(a).total_cmp(&climb(b)))
}
