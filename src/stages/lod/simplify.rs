//! Reduces a member's triangles with meshopt's simplifier.

use glam::Vec3;

use super::kinds::is_tile;
use crate::input::kit::{Materials, Member, Model, Part};
use crate::support::mesh::{Mesh, simplified};
use crate::support::sorted::SortedSet;
use crate::support::tolerance::SAME_SIZE;

/// Simplifies some parts of a member to within `max_error` metres, and returns the model with the error that it has.
/// The vertices where the member meets its neighbours stay in place.
pub fn simplify(member: &Member, parts: &[Part], max_error: f32, materials: &Materials) -> (Model, f32) {
    let is_at_joint = |metres: f32| (metres.abs() - member.joint).abs() < SAME_SIZE;
    let is_tile = is_tile(member.spec.kind);
    let is_pinned = |point: Vec3| is_at_joint(point.x) || (is_tile && is_at_joint(point.z));
    let meshes: Vec<&Mesh> = parts.iter().map(|part| &part.mesh).collect();
    let (meshes, error) = simplified(&meshes, max_error, is_pinned);
    let part = |(part, mesh): (&Part, Mesh)| {
        // A thin part can fold flat. If it is double-sided, its two sides would then z-fight, so only one is kept.
        let welded = mesh.position_remap();
        let mut seen = SortedSet::new();
        let is_kept = |triangle: &[u32; 3]| {
            let mut corners = triangle.map(|index| welded[index as usize]);
            corners.sort_unstable();
            seen.insert(corners) || !materials[part.material].is_double_sided
        };
        Part { mesh: mesh.subset(mesh.triangles.iter().copied().filter(is_kept)), ..*part }
    };
    (Model::new(parts.iter().zip(meshes).map(part).collect()), error)
}
