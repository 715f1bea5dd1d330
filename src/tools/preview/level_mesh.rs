//! Turns the primitives of a level's file into the baker's meshes.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::format::gltf::level::{Geometry, MeshRole, Primitive, Trace};
use crate::pipeline::render::town::light_leaf;
use crate::runtime::Light;
use crate::support::mesh::{Mesh, Vertex, area_vector};

/// Puts a copy of a primitive wherever its node has one, and traces each triangle to its house. If `has_own_light`, each copy of
/// a leaf or an instance gets its light for [`BakedLight::InVertices`].
pub(crate) fn place(primitive: &Primitive, role: &MeshRole, has_own_light: bool) -> Result<(Mesh, Vec<Trace>), String> {
    let whole = to_mesh(&primitive.geometry);
    // Vertices that no triangle uses are left out, since they would widen the mesh's bounds.
    let source = whole.subset(whole.triangles.iter().copied());
    let mut placed = Mesh::default();
    let mut traces = Vec::new();
    let mut add_copy = |transform: Affine3A, tint: Vec4, light: Option<[Light; 2]>| {
        let mut copy = source.clone();
        if let Some(sides) = light.filter(|_| has_own_light) {
            light_leaf(&mut copy, sides);
        }
        copy.transform(transform);
        for vertex in &mut copy.vertices {
            vertex.color *= tint;
        }
        placed.append(&copy);
    };
    match role {
        MeshRole::Shell | MeshRole::Rooms => {
            let of_vertices = primitive.merged_traces()?;
            add_copy(Affine3A::IDENTITY, Vec4::ONE, None);
            traces = whole.triangles.iter().map(|&[first, ..]| of_vertices[first as usize]).collect();
        }
        MeshRole::Ground | MeshRole::Props => add_copy(Affine3A::IDENTITY, Vec4::ONE, None),
        MeshRole::Instanced(instances) => {
            for instance in instances {
                add_copy(instance.transform, instance.tint, instance.light.map(|light| [light; 2]));
                traces.extend(std::iter::repeat_n(instance.trace, source.triangles.len()));
            }
        }
        MeshRole::Leaf(leaf) => {
            add_copy(
                Affine3A::from_scale_rotation_translation(leaf.scale, leaf.rotation, leaf.translation),
                Vec4::ONE,
                leaf.light,
            );
            traces = vec![Trace { house: leaf.house, pane: None }; source.triangles.len()];
        }
    }
    Ok((placed, traces))
}

/// A mesh of all the vertices in their order, and of the triangles that have any area.
fn to_mesh(geometry: &Geometry) -> Mesh {
    let vertex = |index: usize| Vertex {
        uv: geometry.uvs.each_ref().map(|set| set.get(index).map_or(Vec2::ZERO, |&uv| uv.into())),
        tangent: geometry.tangents.get(index).map_or(Vec4::ZERO, |&tangent| unit_tangent(tangent.into())),
        light_uv: geometry.light_uvs.get(index).map_or(Vec2::ZERO, |&uv| uv.into()),
        color: geometry.colors[index].into(),
        ..Vertex::new(geometry.positions[index].into(), Vec3::from(geometry.normals[index]).normalize_or_zero())
    };
    let mut mesh = Mesh { vertices: (0..geometry.positions.len()).map(vertex).collect(), triangles: Vec::new() };
    let triangles = geometry.indices.as_chunks().0.iter().copied();
    mesh.triangles = triangles.filter(|&triangle| area_vector(mesh.corners(triangle)) != Vec3::ZERO).collect();
    mesh
}

/// Normalizes a tangent, since a compressed one is only nearly of unit length.
fn unit_tangent(tangent: Vec4) -> Vec4 {
    tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum())
}
