//! Cheaper ways to draw each member, made once for a kit.
//!
//! A simplifier alone stalls on kit art, which is all seams and small closed parts. So each member is also given a
//! **proxy**: a few flat panels, painted with what the member looks like from in front of each.
//!
//! ```text
//! walls, sheets, sweep ─► proxy ─► painting (easel, atlas) ─► lower levels, and the ladder that `--budget` climbs
//! ```

mod atlas;
mod deviation;
mod easel;
mod ladder;
mod lower;
mod occluders;
mod painting;
mod proxy;
mod sheets;
mod sweep;
#[cfg(test)]
mod tests;
mod walls;

use std::collections::BTreeSet;

use glam::Vec3;

pub use atlas::Atlas;
pub use easel::{Chart, Easel, Panel};

use crate::format::cell::Distances;
use crate::input::kit::{Kit, Materials, Member, Model, Part};
use crate::support::mesh::{Mesh, simplified};
use crate::support::tolerance::SAME_SIZE;

/// The screen that errors are judged on.
pub const SCREEN_LINES: u32 = 1080;
pub const SCREEN_DEGREES: f64 = 60.0;

/// Metres. However far away a level starts, it keeps the shape of a house.
const COARSEST: f32 = 0.5;

/// Metres across a pixel of that screen, at a distance.
pub fn pixel_at(distance: f32) -> f32 {
    let height = 2.0 * libm::tan(SCREEN_DEGREES.to_radians() / 2.0) as f32;
    (distance * height / SCREEN_LINES as f32).clamp(SAME_SIZE, COARSEST)
}

/// Fills in the members' lower levels and ladders. Without a budget, a ladder has only its first rung.
pub fn prepare(kit: &mut Kit, distances: Distances, has_budget: bool) {
    let lines = proxy::Lines::of(kit);
    ladder::fill(kit, &lines, has_budget);
    lower::fill(kit, &lines, [distances.levels[0], distances.levels[1]].map(pixel_at));
    kit.take_fingerprints();
}

/// Through meshopt, with the metres that it moved.
fn simplify(member: &Member, parts: &[Part], error: f32, materials: &Materials) -> (Model, f32) {
    let is_at = |metres: f32| (metres.abs() - member.joint).abs() < SAME_SIZE;
    let is_tile = sheets::is_tile(member.spec.kind);
    let is_joint = |point: Vec3| is_at(point.x) || (is_tile && is_at(point.z));
    let (meshes, moved) = simplified(&parts.iter().map(|part| &part.mesh).collect::<Vec<&Mesh>>(), error, is_joint);
    let part = |(part, mesh): (&Part, Mesh)| {
        // A thin part folds flat, and its two sides would flicker if both showed both ways.
        let (twins, mut seen) = (mesh.twins(), BTreeSet::new());
        let is_new = |triangle: &[u32; 3]| {
            let mut places = triangle.map(|index| twins[index as usize]);
            places.sort_unstable();
            seen.insert(places) || !materials[part.material].is_double_sided
        };
        Part { mesh: mesh.subset(mesh.triangles.iter().copied().filter(is_new)), ..*part }
    };
    (Model::new(parts.iter().zip(meshes).map(part).collect()), moved)
}
