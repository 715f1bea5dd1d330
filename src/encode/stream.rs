//! The bytes of one vertex or instance attribute.

use glam::{Vec2, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::mesh::Semantic;

use crate::bake::Tag;
use crate::geometry::Aabb;
use crate::mesh::Mesh;

// What `--compress` keeps. The numbers stay floats, since 16 bits across a cell would sink a wall's trim into it; but
// their low bits are zero, and those take no room.
/// Steps in a metre.
const POSITION_STEPS: f32 = 8192.0;
/// Steps across a texture.
const UV_STEPS: f32 = 32768.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Full,
    Quantized,
}

pub struct Stream {
    pub component: ComponentType,
    pub shape: Type,
    pub is_normalized: bool,
    /// Bytes from one element to the next.
    pub stride: usize,
    pub bytes: Vec<u8>,
    /// Of positions.
    pub bounds: Option<Aabb>,
}

impl Stream {
    fn new<T: Copy, const N: usize, const SIZE: usize>(
        component: ComponentType,
        elements: impl Iterator<Item = [T; N]>,
        to_bytes: impl Fn(T) -> [u8; SIZE] + Copy,
    ) -> Self {
        let mut bytes = Vec::with_capacity(elements.size_hint().0 * N * SIZE);
        elements.for_each(|element| bytes.extend_from_slice(element.map(to_bytes).as_flattened()));
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1];
        Self { component, shape, is_normalized: component != ComponentType::F32, stride: N * SIZE, bytes, bounds: None }
    }

    pub fn floats<const N: usize>(elements: impl Iterator<Item = [f32; N]>) -> Self {
        Self::new(ComponentType::F32, elements, f32::to_le_bytes)
    }

    /// From 0 to 1, in 16 bits.
    pub fn shares<const N: usize>(elements: impl Iterator<Item = [f32; N]>) -> Self {
        Self::new(ComponentType::U16, elements, |share| ((share * f32::from(u16::MAX)).round() as u16).to_le_bytes())
    }

    /// From -1 to 1, in 16 bits.
    pub fn signed_shares<const N: usize>(elements: impl Iterator<Item = [f32; N]>) -> Self {
        Self::new(ComponentType::I16, elements, |share| ((share * f32::from(i16::MAX)).round() as i16).to_le_bytes())
    }

    pub fn numbers<const N: usize>(elements: impl Iterator<Item = [u16; N]>) -> Self {
        Self { is_normalized: false, ..Self::new(ComponentType::U16, elements, u16::to_le_bytes) }
    }

    /// In 8 bits, and padded to four as a vertex must be.
    fn directions(elements: impl Iterator<Item = Vec4>, shape: Type) -> Self {
        let byte = |part: f32| ((part * f32::from(i8::MAX)).round() as i8).to_le_bytes();
        Self { shape, ..Self::new(ComponentType::I8, elements.map(|element| element.to_array()), byte) }
    }

    pub fn positions(mesh: &Mesh, precision: Precision) -> Self {
        let snap = |point: Vec3| (point * POSITION_STEPS).round() / POSITION_STEPS;
        let points = mesh.vertices.iter().map(|vertex| vertex.position);
        let points = points.map(|point| if precision == Precision::Quantized { snap(point) } else { point });
        Self { bounds: Some(Aabb::around(points.clone())), ..Self::floats(points.map(|point| point.to_array())) }
    }

    pub fn normals(mesh: &Mesh, precision: Precision) -> Self {
        let normals = mesh.vertices.iter().map(|vertex| vertex.normal);
        match precision {
            Precision::Full => Self::floats(normals.map(|normal| normal.to_array())),
            Precision::Quantized => Self::directions(normals.map(|normal| normal.extend(0.0)), Type::Vec3),
        }
    }

    /// 65535 itself would mean "restart the strip".
    pub fn indices(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let indices = triangles.as_flattened().iter();
        if vertices <= usize::from(u16::MAX) {
            return Self::numbers(indices.map(|&index| [index as u16]));
        }
        Self { is_normalized: false, ..Self::new(ComponentType::U32, indices.map(|&index| [index]), u32::to_le_bytes) }
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.stride
    }
}

/// A mesh's attributes. `tags` is empty for one that several houses share.
pub fn attributes(mesh: &Mesh, tags: &[Tag], uv_sets: usize, precision: Precision) -> Vec<(Semantic, Stream)> {
    let vertices = &mesh.vertices;
    let mut streams = vec![
        (Semantic::Positions, Stream::positions(mesh, precision)),
        (Semantic::Normals, Stream::normals(mesh, precision)),
    ];
    if vertices.iter().all(|vertex| vertex.tangent != Vec4::ZERO) {
        let tangents = vertices.iter().map(|vertex| vertex.tangent);
        streams.push(match precision {
            Precision::Full => (Semantic::Tangents, Stream::floats(tangents.map(|tangent| tangent.to_array()))),
            Precision::Quantized => (Semantic::Tangents, Stream::directions(tangents, Type::Vec4)),
        });
    }
    let snap = |uv: Vec2| if precision == Precision::Quantized { (uv * UV_STEPS).round() / UV_STEPS } else { uv };
    for set in 0..uv_sets {
        let uvs = vertices.iter().map(|vertex| snap(vertex.uv[set]).to_array());
        streams.push((Semantic::TexCoords(set as u32), Stream::floats(uvs)));
    }
    if !tags.is_empty() || vertices.iter().any(|vertex| vertex.color != Vec4::ONE) {
        streams.push((Semantic::Colors(0), Stream::shares(vertices.iter().map(|vertex| vertex.color.to_array()))));
    }
    if !tags.is_empty() {
        streams.push((Semantic::Extras("CUSTOM0".into()), Stream::floats(tags.iter().map(|tag| tag.look.to_array()))));
        // Not a second custom attribute: Blender's importer mixes two of those up, or fails, from run to run.
        let traces = tags.iter().map(|tag| [tag.house as f32, tag.pane.unwrap_or(1.0)]);
        streams.push((Semantic::TexCoords(uv_sets as u32), Stream::floats(traces)));
    }
    streams
}
