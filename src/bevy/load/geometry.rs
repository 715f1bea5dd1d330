//! Vertices as the town's shader wants them: untinted, and with their house and pane in the colour's alpha, so that
//! they need no attribute or vertex shader of their own.

use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;

use crate::bevy::panes::PaneRank;
use crate::format::gltf::Document;

/// An attribute that a primitive lacks is empty.
#[derive(Default)]
pub struct Geometry {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    uvs: [Vec<Vec2>; 2],
    pub colors: Vec<Vec4>,
    indices: Vec<u32>,
}

/// Whose a vertex is.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    pub house: usize,
    pub pane: PaneRank,
}

pub fn vectors(document: &Document, accessor: gltf_json::Index<gltf_json::Accessor>) -> Result<Vec<Vec4>, String> {
    Ok(document
        .elements(accessor)?
        .into_iter()
        .map(|[x, y, z, w]| Vec4::new(x as f32, y as f32, z as f32, w as f32))
        .collect())
}

impl Geometry {
    /// With a merged primitive's trace: each vertex's house, and its pane's draw.
    pub fn read(document: &Document, primitive: &Primitive) -> Result<(Self, Option<Vec<Vec2>>), String> {
        let accessor = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = vectors(document, accessor(Semantic::Positions).ok_or("a primitive has no positions")?)?;
        let read = |semantic| {
            let Some(own) = accessor(semantic) else { return Ok(None) };
            let elements = Some(vectors(document, own)?).filter(|own| own.len() == positions.len());
            elements.map(Some).ok_or_else(|| "a primitive's attributes differ in length".to_owned())
        };
        let flat = |set| {
            Ok::<_, String>(read(Semantic::TexCoords(set))?.map(|own| Vec::from_iter(own.iter().map(|uv| uv.xy()))))
        };
        let mut uvs: Vec<Vec<Vec2>> = (0..3).filter_map(|set| flat(set).transpose()).collect::<Result<_, _>>()?;
        let trace = accessor(Semantic::Extras("CUSTOM0".into())).and_then(|_| uvs.pop());
        let indices = document.indices(primitive.indices.ok_or("a primitive has no indices")?)?;
        if indices.iter().any(|&index| index as usize >= positions.len()) || indices.len() % 3 != 0 {
            return Err("an index is out of range".into());
        }
        let mut uvs = uvs.into_iter();
        let geometry = Self {
            normals: read(Semantic::Normals)?
                .ok_or("a primitive has no normals")?
                .iter()
                .map(|own| own.xyz())
                .collect(),
            tangents: read(Semantic::Tangents)?.unwrap_or_default(),
            colors: read(Semantic::Colors(0))?.unwrap_or_else(|| vec![Vec4::ONE; positions.len()]),
            uvs: [(); 2].map(|()| uvs.next().unwrap_or_default()),
            positions: positions.iter().map(|own| own.xyz()).collect(),
            indices,
        };
        Ok((geometry, trace))
    }

    pub fn all(&self) -> Range<usize> {
        0..self.indices.len()
    }

    /// Adds the triangles of a range of `source`'s indices, with the vertices from the first that they use to the last.
    pub fn add(
        &mut self,
        source: &Self,
        range: Range<usize>,
        placed: Affine3A,
        trace: impl Fn(usize) -> Trace,
    ) -> Result<(), String> {
        let indices = source.indices.get(range).ok_or("a room's range is not in its mesh")?;
        let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else { return Ok(()) };
        let (base, used, turn) =
            (self.positions.len() as u32, first as usize..last as usize + 1, placed.matrix3.inverse().transpose());
        self.indices.extend(indices.iter().map(|index| index - first + base));
        self.positions.extend(source.positions[used.clone()].iter().map(|&own| placed.transform_point3(own)));
        self.normals.extend(source.normals[used.clone()].iter().map(|&own| (turn * own).normalize_or(Vec3::Y)));
        let tangents = source.tangents.get(used.clone()).unwrap_or_default().iter();
        self.tangents
            .extend(tangents.map(|own| placed.transform_vector3(own.xyz()).normalize_or(Vec3::X).extend(own.w)));
        for (own, other) in self.uvs.iter_mut().zip(&source.uvs) {
            own.extend_from_slice(other.get(used.clone()).unwrap_or_default());
        }
        self.colors.extend(used.map(|vertex| {
            let Trace { house, pane } = trace(vertex);
            source.colors[vertex] + Vec4::W * 2.0 * (PaneRank::COUNT * house + usize::from(pane.0)) as f32
        }));
        Ok(())
    }

    /// `None` if it is empty.
    pub fn into_mesh(self) -> Option<(Mesh, Aabb)> {
        let Self { positions, normals, tangents, uvs: [first, second], colors, indices } = self;
        let (bounds, count) = (Aabb::enclosing(&positions)?, positions.len());
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_indices(Indices::U32(indices))
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
        for (attribute, uvs) in [(Mesh::ATTRIBUTE_UV_0, first), (Mesh::ATTRIBUTE_UV_1, second)] {
            if uvs.len() == count {
                mesh.insert_attribute(attribute, uvs);
            }
        }
        if tangents.len() == count {
            mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
        }
        Some((mesh, bounds))
    }
}
