//! Simplifies meshes with meshopt.

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, VertexFlags, simplify_with_attributes,
};

use super::Mesh;
use crate::format::gltf::meshopt_workspace;

/// How much a change of normal, texture coordinate and colour count, against metres of movement.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.02, 0.02, 0.02, 0.2, 0.2, 0.1, 0.1, 0.1];

/// Removes as many triangles as meshopt can while moving the surface by at most `error` metres. Returns the simplified
/// meshes, and how far the surface moved.
///
/// The meshes are simplified as one, so no crack opens between them. Vertices for which `pinned` holds do not move, so
/// that neighbouring members still meet.
pub fn simplified(meshes: &[&Mesh], error: f32, pinned: impl Fn(Vec3) -> bool) -> (Vec<Mesh>, f32) {
    let mut whole = Mesh::default();
    // For each vertex of `whole`, this has the index of the mesh that it came from.
    let mut owners = Vec::new();
    for (owner, mesh) in meshes.iter().enumerate() {
        whole.append(mesh);
        owners.resize(whole.vertices.len(), owner);
    }
    let positions: Vec<[f32; 3]> = whole.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let attributes: Vec<[f32; 8]> = (whole.vertices.iter())
        .map(|v| [v.normal.x, v.normal.y, v.normal.z, v.uv[0].x, v.uv[0].y, v.color.x, v.color.y, v.color.z])
        .collect();
    let twins = whole.position_remap();
    // A position is on a border if two of the meshes have a vertex there.
    let mut is_border = vec![false; twins.len()];
    for (&twin, &owner) in twins.iter().zip(&owners) {
        is_border[twin as usize] |= owners[twin as usize] != owner;
    }
    let lock = |(&position, &twin): (&[f32; 3], &u32)| match (pinned(position.into()), is_border[twin as usize]) {
        (true, _) => VertexFlags::LOCK,
        (_, true) => VertexFlags::PROTECT,
        _ => VertexFlags::EMPTY,
    };
    let flags: Vec<VertexFlags> = positions.iter().zip(&twins).map(lock).collect();
    // Flat-shaded meshes are all seams, and barely simplify unless seams may collapse.
    let options = SimplifyOptions::ERROR_ABSOLUTE
        | SimplifyOptions::PERMISSIVE
        | SimplifyOptions::PRUNE
        | SimplifyOptions::PRESERVE_FOLDS;
    let width = ATTRIBUTE_WEIGHTS.len();
    let attributes = Attributes::from_interleaved(attributes.as_flattened(), positions.len(), width, width, 0);
    let result = attributes.and_then(|attributes| {
        simplify_with_attributes(
            whole.triangles.as_flattened(),
            Positions::from_packed(&positions),
            attributes,
            &ATTRIBUTE_WEIGHTS,
            Some(&flags),
            SimplifySettings { target_index_count: 0, target_error: error, options },
            &mut meshopt_workspace(),
        )
    });
    // meshopt refuses numbers that overflow. The meshes are then returned unchanged, which is within any error.
    let Ok(result) = result else { return (meshes.iter().copied().cloned().collect(), 0.0) };
    let triangles = result.indices.as_chunks::<3>().0.iter().copied();
    let mesh_of = |owner| whole.subset(triangles.clone().filter(|&[corner, ..]| owners[corner as usize] == owner));
    ((0..meshes.len()).map(mesh_of).collect(), result.error)
}
