//! Finds the level surfaces of a piece of furniture that things can be put on.

use glam::Vec3;

use super::member::Model;
use crate::format::shapes::Aabb;
use crate::support::mesh::{Mesh, area_vector};
use crate::support::tolerance::SAME_SIZE;

/// A face counts as level if the Y of its normal is greater than this.
const LEVEL_COSINE: f32 = 0.995;
/// The least share of its bounding rectangle that a surface must cover. A round top covers 0.79, and a rim much less.
const MIN_COVERAGE: f32 = 0.6;
/// The metres that are kept free along each edge of a surface.
const MARGIN: f32 = 0.02;
/// The least width and depth of a usable surface, in metres.
const MIN_WIDTH: f32 = 0.12;
/// The least free height over a usable surface, in metres.
const MIN_HEADROOM: f32 = 0.15;
/// The free height that is given to a surface with nothing above it, in metres.
const MAX_HEADROOM: f32 = 0.9;

/// Returns a box of free room over each usable surface of the model.
pub fn find(model: &Model) -> Vec<Aabb> {
    let mut all = Mesh::default();
    for part in &model.parts {
        all.append(&part.mesh);
    }
    let level = all.filtered(|face| area_vector(face).normalize_or_zero().y > LEVEL_COSINE);
    let room_over = |surface: &Mesh| {
        let bounds = surface.bounds();
        let margin = Vec3::new(MARGIN, 0.0, MARGIN);
        let is_whole = surface.area() >= MIN_COVERAGE * bounds.size().x * bounds.size().z;
        let room = Aabb::new((bounds.min + margin).with_y(bounds.max.y), bounds.max - margin + Vec3::Y * MAX_HEADROOM);
        let probe = Aabb { min: room.min + Vec3::Y * SAME_SIZE, ..room };
        let faces = all.faces().map(|face| Aabb::around(face.map(|corner| corner.position)));
        let ceiling = faces.filter(|face| face.overlaps(probe)).map(|face| face.min.y).fold(room.max.y, f32::min);
        let room = Aabb { max: room.max.with_y(ceiling), ..room };
        (is_whole && room.size().cmpge(Vec3::new(MIN_WIDTH, MIN_HEADROOM, MIN_WIDTH)).all()).then_some(room)
    };
    level.connected_components().iter().filter_map(room_over).collect()
}
