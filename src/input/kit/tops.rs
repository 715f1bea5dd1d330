//! Finds the level surfaces of a piece of furniture that things can be put on.

use glam::Vec3;

use super::member::Model;
use crate::format::shapes::Aabb;
use crate::support::mesh::{Mesh, area_vector};
use crate::support::tolerance::SAME_SIZE;

/// The cosine within which a face looks up.
const LEVEL: f32 = 0.995;
/// Of its bounds. A round top covers 0.79, and a rim much less.
const COVERED: f32 = 0.6;
// All in metres.
const MARGIN: f32 = 0.02;
const NARROWEST: f32 = 0.12;
const LOWEST: f32 = 0.15;
/// Over a surface with nothing above it.
const OPEN: f32 = 0.9;

/// The free room over each.
pub fn find(model: &Model) -> Vec<Aabb> {
    let mut all = Mesh::default();
    model.parts.iter().for_each(|part| all.append(&part.mesh));
    let level = all.filtered(|face| area_vector(face).normalize_or_zero().y > LEVEL);
    let room_over = |surface: &Mesh| {
        let (bounds, margin) = (surface.bounds(), Vec3::new(MARGIN, 0.0, MARGIN));
        let is_whole = surface.area() >= COVERED * bounds.size().x * bounds.size().z;
        let room = Aabb::new((bounds.min + margin).with_y(bounds.max.y), bounds.max - margin + Vec3::Y * OPEN);
        let probe = Aabb { min: room.min + Vec3::Y * SAME_SIZE, ..room };
        let faces = all.faces().map(|face| Aabb::around(face.map(|corner| corner.position)));
        let ceiling = faces.filter(|face| face.overlaps(probe)).map(|face| face.min.y).fold(room.max.y, f32::min);
        let room = Aabb { max: room.max.with_y(ceiling), ..room };
        (is_whole && room.size().cmpge(Vec3::new(NARROWEST, LOWEST, NARROWEST)).all()).then_some(room)
    };
    level.patches().iter().filter_map(room_over).collect()
}
