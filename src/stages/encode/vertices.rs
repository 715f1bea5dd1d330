//! The attributes of a primitive's vertices.

use std::iter::once;

use glam::{Vec2, Vec3, Vec4};
use gltf_json::accessor::Type;
use gltf_json::mesh::Semantic;

use super::stream::{Stream, snorm8, unorm8, unorm16};
use crate::format::gltf::level::{NO_PANE, look_semantic};
use crate::format::shapes::Aabb;
use crate::input::options::Options;
use crate::stages::bake::{BatchMesh, VertexTag};
use crate::support::mesh::{Mesh, Vertex};

// `--compress` rounds positions and UVs to steps of two to these powers. The numbers stay floats, since 16 bits across a
// cell would sink a wall's trim into the wall. But they are packed as whole numbers of steps.
const POSITION_EXPONENT: i8 = -13;
const UV_EXPONENT: i8 = -15;
/// The steps in a metre.
const POSITION_STEPS: f32 = (1 << -POSITION_EXPONENT) as f32;
/// The steps across a texture.
const UV_STEPS: f32 = (1 << -UV_EXPONENT) as f32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Full,
    Quantized,
}

#[derive(Clone, Copy)]
enum Attribute {
    Position,
    Normal,
    Tangent,
    /// One of the kit's UV sets, as floats.
    Uv(usize),
    /// The same in 16 bits, which hold only the UVs from 0 to 1.
    ShortUv(usize),
    /// The UVs in the lightmap, as the set of this number.
    LightUv(usize),
    Color(ColorDepth),
}

/// The bits in each channel of a vertex colour.
#[derive(Clone, Copy)]
pub enum ColorDepth {
    Eight,
    Sixteen,
}

/// The UV sets of a primitive.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UvSets {
    /// The number of the kit's sets, which come first.
    pub of_kit: usize,
    /// Whether the lightmap's set follows them.
    pub has_lightmap: bool,
}

pub type Streams = Vec<(Semantic, Stream)>;

impl Precision {
    pub fn of(options: &Options) -> Self {
        if options.compress { Self::Quantized } else { Self::Full }
    }
}

impl Attribute {
    /// The attributes of a primitive of these meshes, in the order that they are written.
    fn all<'m>(
        meshes: impl Iterator<Item = &'m Mesh> + Clone,
        sets: UvSets,
        has_tangents: bool,
        colors: Option<ColorDepth>,
    ) -> impl Iterator<Item = Self> {
        let uv = move |set: usize| {
            let is_within =
                |vertex: &Vertex| vertex.uv[set].min_element() >= 0.0 && vertex.uv[set].max_element() <= 1.0;
            if meshes.clone().all(|mesh| mesh.vertices.iter().all(is_within)) {
                Self::ShortUv(set)
            } else {
                Self::Uv(set)
            }
        };
        let tangent = has_tangents.then_some(Self::Tangent);
        let uvs = (0..sets.of_kit).map(uv).chain(sets.has_lightmap.then_some(Self::LightUv(sets.of_kit)));
        [Self::Position, Self::Normal].into_iter().chain(tangent).chain(uvs).chain(colors.map(Self::Color))
    }

    fn semantic(self) -> Semantic {
        match self {
            Self::Position => Semantic::Positions,
            Self::Normal => Semantic::Normals,
            Self::Tangent => Semantic::Tangents,
            Self::Uv(set) | Self::ShortUv(set) | Self::LightUv(set) => Semantic::TexCoords(set as u32),
            Self::Color(_) => Semantic::Colors(0),
        }
    }

    /// An empty stream for this attribute, with room for `count` vertices.
    fn stream(self, count: usize, precision: Precision) -> Stream {
        let step = |exponent: i8| (precision == Precision::Quantized).then_some(exponent);
        match (self, precision) {
            (Self::Position, _) => {
                Stream { step_exponent: step(POSITION_EXPONENT), ..Stream::with_capacity::<f32, 3>(count) }
            }
            (Self::Normal, Precision::Full) => Stream::with_capacity::<f32, 3>(count),
            (Self::Normal, Precision::Quantized) => {
                Stream { shape: Type::Vec3, ..Stream::with_capacity::<i8, 4>(count) }
            }
            (Self::Tangent, Precision::Full) => Stream::with_capacity::<f32, 4>(count),
            (Self::Tangent, Precision::Quantized) => Stream::with_capacity::<i8, 4>(count),
            (Self::Uv(_), _) => Stream { step_exponent: step(UV_EXPONENT), ..Stream::with_capacity::<f32, 2>(count) },
            (Self::ShortUv(_) | Self::LightUv(_), _) => Stream::with_capacity::<u16, 2>(count),
            (Self::Color(ColorDepth::Eight), _) => Stream::with_capacity::<u8, 4>(count),
            (Self::Color(ColorDepth::Sixteen), _) => Stream::with_capacity::<u16, 4>(count),
        }
    }

    fn write(self, vertices: &[Vertex], precision: Precision, stream: &mut Stream) {
        let vertices = vertices.iter();
        let is_full = precision == Precision::Full;
        match self {
            Self::Position => {
                let snap = |at: Vec3| if is_full { at } else { (at * POSITION_STEPS).round() / POSITION_STEPS };
                let points = vertices.map(|vertex| snap(vertex.position));
                stream.bounds = Some(stream.bounds.unwrap_or(Aabb::EMPTY).union(Aabb::around(points.clone())));
                stream.extend(points.map(|point| point.to_array()));
            }
            Self::Normal if is_full => stream.extend(vertices.map(|vertex| vertex.normal.to_array())),
            Self::Normal => stream.extend(vertices.map(|vertex| snorm8(vertex.normal.extend(0.0)))),
            Self::Tangent if is_full => stream.extend(vertices.map(|vertex| vertex.tangent.to_array())),
            Self::Tangent => stream.extend(vertices.map(|vertex| snorm8(vertex.tangent))),
            Self::Uv(set) => {
                let snap = |uv: Vec2| if is_full { uv } else { (uv * UV_STEPS).round() / UV_STEPS };
                stream.extend(vertices.map(|vertex| snap(vertex.uv[set]).to_array()));
            }
            Self::LightUv(_) => stream.extend(vertices.map(|vertex| vertex.light_uv.to_array().map(unorm16))),
            Self::ShortUv(set) => stream.extend(vertices.map(|vertex| vertex.uv[set].to_array().map(unorm16))),
            Self::Color(ColorDepth::Eight) => stream.extend(vertices.map(|vertex| unorm8(vertex.color.to_array()))),
            Self::Color(ColorDepth::Sixteen) => {
                stream.extend(vertices.map(|Vertex { color, .. }| {
                    [unorm16(color.x), unorm16(color.y), unorm16(color.z), unorm16(color.w)]
                }))
            }
        }
    }

    fn of(self, mesh: &Mesh, precision: Precision) -> (Semantic, Stream) {
        let mut stream = self.stream(mesh.vertices.len(), precision);
        self.write(&mesh.vertices, precision, &mut stream);
        (self.semantic(), stream)
    }
}

fn has_tangents(mesh: &Mesh) -> bool {
    mesh.vertices.iter().all(|vertex| vertex.tangent != Vec4::ZERO)
}

/// A mesh's positions and normals alone.
pub fn bare(mesh: &Mesh) -> Streams {
    Attribute::all(once(mesh), UvSets::default(), false, None)
        .map(|attribute| attribute.of(mesh, Precision::Full))
        .collect()
}

/// A mesh's positions, normals and colours.
pub fn colored(mesh: &Mesh, uv_sets: UvSets, precision: Precision) -> Streams {
    Attribute::all(once(mesh), uv_sets, false, Some(ColorDepth::Sixteen))
        .map(|attribute| attribute.of(mesh, precision))
        .collect()
}

/// The attributes of a member's mesh, which several houses share.
pub fn of_member(mesh: &Mesh, uv_sets: UvSets, precision: Precision) -> Streams {
    let has_colors = mesh.vertices.iter().any(|vertex| vertex.color != Vec4::ONE);
    Attribute::all(once(mesh), uv_sets, has_tangents(mesh), has_colors.then_some(ColorDepth::Sixteen))
        .map(|attribute| attribute.of(mesh, precision))
        .collect()
}

/// The attributes of merged meshes, with each vertex's look and trace. All the attributes of one mesh are written
/// together, while its vertices are in the processor's cache.
pub fn of_batch(batch: &[BatchMesh], uv_sets: UvSets, colors: ColorDepth, precision: Precision) -> Streams {
    let count = batch.iter().map(|placed| placed.mesh.vertices.len()).sum();
    let meshes = batch.iter().map(|placed| placed.mesh);
    let attributes = Attribute::all(meshes.clone(), uv_sets, meshes.clone().all(has_tangents), Some(colors));
    let mut streams: Vec<_> = attributes.map(|attribute| (attribute, attribute.stream(count, precision))).collect();
    let mut looks = Stream::with_capacity::<u8, 4>(count);
    let mut traces = Stream::with_capacity::<f32, 2>(count);
    let mut vertices = Vec::new();
    for placed @ BatchMesh { tag: VertexTag { look, house, pane }, .. } in batch {
        vertices.clear();
        vertices.extend(placed.vertices());
        for (attribute, stream) in &mut streams {
            attribute.write(&vertices, precision, stream);
        }
        looks.extend(std::iter::repeat_n(unorm8(look.to_array()), vertices.len()));
        traces.extend(std::iter::repeat_n([*house as f32, pane.unwrap_or(NO_PANE)], vertices.len()));
    }
    // The trace is a UV set, and not a second custom attribute, because Blender's importer mixes two of those up or fails.
    let tags = [
        (look_semantic(), looks),
        (Semantic::TexCoords(uv_sets.of_kit as u32 + u32::from(uv_sets.has_lightmap)), traces),
    ];
    streams.into_iter().map(|(attribute, stream)| (attribute.semantic(), stream)).chain(tags).collect()
}
