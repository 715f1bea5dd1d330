//! Gathers vertices as the town's shader wants them. Each one's house and pane are packed into its colour's alpha, so
//! that the town needs no custom attribute and no vertex shader.

use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use crate::bevy::panes::PaneRank;
use crate::format::gltf::level::Geometry;
use crate::format::light::Light;

/// The house and the pane of a vertex, as the shader reads them.
#[derive(Clone, Copy, Default)]
pub struct VertexTag {
    /// The index of the vertex's house. It is 0 in a room, whose mesh names its space and so its house. On a leaf
    /// it is the number of the vertex's side, since the sides' spaces follow each other.
    pub house: usize,
    pub pane: PaneRank,
}

impl VertexTag {
    /// The even number that is added to a vertex's alpha, which is from 0 to 1. `town.wgsl` takes the two apart.
    fn packed(self) -> f32 {
        2.0 * (PaneRank::COUNT * self.house + usize::from(self.pane.0)) as f32
    }
}

/// Adds the triangles in a range of `source`'s indices to `target`, moved by `transform`. It copies the vertices from the
/// first that they use to the last. `tag_of` is given each vertex's index in `source`.
pub fn append(
    target: &mut Geometry,
    source: &Geometry,
    range: Range<usize>,
    transform: Affine3A,
    tag_of: impl Fn(usize) -> VertexTag,
) -> Result<(), String> {
    let indices = source.indices.get(range).ok_or("a room's range is not in its mesh")?;
    let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else { return Ok(()) };
    let base = target.positions.len() as u32;
    target.indices.extend(indices.iter().map(|index| index - first + base));

    let used = first as usize..last as usize + 1;
    let normal_matrix = transform.matrix3.inverse().transpose();
    let position = |&position: &[f32; 3]| transform.transform_point3(position.into()).to_array();
    let normal = |&normal: &[f32; 3]| (normal_matrix * Vec3::from(normal)).normalize_or(Vec3::Y).to_array();
    let tangent = |&[x, y, z, sign]: &[f32; 4]| {
        transform.transform_vector3(Vec3::new(x, y, z)).normalize_or(Vec3::X).extend(sign).to_array()
    };
    target.positions.extend(source.positions[used.clone()].iter().map(position));
    target.normals.extend(source.normals[used.clone()].iter().map(normal));
    target.tangents.extend(source.tangents.get(used.clone()).unwrap_or_default().iter().map(tangent));
    for (target_set, source_set) in target.uvs.iter_mut().zip(&source.uvs) {
        target_set.extend_from_slice(source_set.get(used.clone()).unwrap_or_default());
    }
    target.light_uvs.extend_from_slice(source.light_uvs.get(used.clone()).unwrap_or_default());
    target.colors.extend(used.map(|vertex| {
        let [red, green, blue, alpha] = source.colors[vertex];
        [red, green, blue, alpha + tag_of(vertex).packed()]
    }));
    Ok(())
}

/// Packs an instance's light into its lightmap UVs, which it has no other use for. `town.wgsl` detects the negative u.
pub fn light_as_uv(Light { sky, lamps }: Light) -> [f32; 2] {
    [-1.0 - sky, Vec3::from(lamps).max_element()]
}

/// Makes Bevy's mesh, with its bounds. Returns `None` if there are no vertices. If `has_light_uvs`, those are its second UV set.
pub fn into_mesh(geometry: Geometry, has_light_uvs: bool) -> Option<(Mesh, Aabb)> {
    let Geometry { positions, normals, tangents, uvs: [first_uvs, second_uvs], light_uvs, colors, indices } = geometry;
    let second_uvs = if has_light_uvs { light_uvs } else { second_uvs };
    let bounds = Aabb::enclosing(positions.iter().copied().map(Vec3::from))?;
    let count = positions.len();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_indices(Indices::U32(indices))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    // An attribute that only some of the merged sources had is left out.
    for (attribute, uvs) in [(Mesh::ATTRIBUTE_UV_0, first_uvs), (Mesh::ATTRIBUTE_UV_1, second_uvs)] {
        if uvs.len() == count {
            mesh.insert_attribute(attribute, uvs);
        }
    }
    if tangents.len() == count {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
    }
    Some((mesh, bounds))
}
