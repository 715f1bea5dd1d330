//! Writes one binary glTF file.

use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root};
use serde_json::Value;

use super::buffers::{Buffers, Content, MESHOPT, OpenBuffer, accessor};
use super::materials::{LightmapSlot, MaterialWriter};
use super::stream::Stream;
use super::vertices::{self, Precision, Streams, UvSets};
use super::{Rope, SharedFiles};
use crate::format::gltf::Material;
use crate::format::gltf::node::INSTANCING;
use crate::input::kit::Texture;
use crate::support::mesh::Mesh;
use crate::support::sorted::SortedSet;

const QUANTIZATION: &str = "KHR_mesh_quantization";
/// The bytes of a GLB that are neither JSON nor binary data: its header, and those of its two chunks.
const GLB_HEADERS: usize = 28;

pub fn extras(value: &Value) -> gltf_json::Extras {
    serde_json::value::to_raw_value(value).ok()
}

type Attributes = Vec<(Semantic, Index<Accessor>)>;

/// A binary glTF file that is being written.
pub struct GlbFile {
    pub(super) root: Root,
    pub(super) buffers: Buffers,
    /// The extensions that the file's geometry uses. All are required, since a reader that skipped one would show the
    /// wrong thing, or nothing.
    geometry_extensions: SortedSet<String>,
    /// The extensions that the kit's models require for the materials in this file.
    pub(super) required_by_materials: SortedSet<String>,
    pub(super) materials: MaterialWriter,
}

fn primitive(attributes: &Attributes, indices: Index<Accessor>, material: Index<gltf_json::Material>) -> Primitive {
    Primitive {
        attributes: attributes.iter().map(|(semantic, accessor)| (Valid(semantic.clone()), *accessor)).collect(),
        indices: Some(indices),
        material: Some(material),
        mode: Valid(gltf_json::mesh::Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    }
}

impl GlbFile {
    pub fn new(is_compressed: bool) -> Self {
        let mut root = Root::default();
        // The generator has no version, which would change every file's hash with every release.
        root.asset.generator = Some("housegen".into());
        let buffers = Buffers::new(&mut root, is_compressed);
        let geometry_extensions: &[&str] = if is_compressed { &[MESHOPT, QUANTIZATION] } else { &[] };
        Self {
            root,
            buffers,
            geometry_extensions: geometry_extensions.iter().map(|&name| name.to_owned()).collect(),
            required_by_materials: SortedSet::new(),
            materials: MaterialWriter::default(),
        }
    }

    pub fn credited(mut self, credits: &[String]) -> Self {
        self.root.asset.copyright = (!credits.is_empty()).then(|| credits.join("; "));
        self
    }

    pub fn require_instancing(&mut self) {
        self.geometry_extensions.insert(INSTANCING.into());
    }

    /// Adds a material that is not the kit's, and embeds its textures. The file must have none of the kit's materials.
    pub fn embedded_material(
        &mut self,
        material: Material,
        textures: &[Texture],
        lightmap: Option<LightmapSlot>,
    ) -> Index<gltf_json::Material> {
        self.materials.add(&mut self.root, &mut self.buffers, material, textures, &|_| true, lightmap)
    }

    /// Embeds a texture that no material's list has, and returns its index.
    pub fn embedded_texture(&mut self, texture: &Texture) -> usize {
        self.materials.embed(&mut self.root, &mut self.buffers, texture)
    }

    pub fn node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    pub fn mesh(&mut self, name: Option<&str>, primitives: Vec<Primitive>) -> Index<gltf_json::Mesh> {
        let name = name.map(str::to_owned);
        self.root.push(gltf_json::Mesh { name, primitives, weights: None, extensions: None, extras: None })
    }

    /// Adds a mesh that has only positions, normals and one linear colour.
    pub fn bare_mesh(&mut self, name: &str, mesh: &Mesh, color: [f64; 3]) -> Index<gltf_json::Mesh> {
        let material = self.embedded_material(Material::placeholder(color), &[], None);
        let primitive = self.primitive(vertices::bare(mesh), Stream::indices([mesh].into_iter()), material);
        self.mesh(Some(name), vec![primitive])
    }

    /// Makes a primitive of a mesh that has no look and no trace.
    pub fn plain_primitive(&mut self, mesh: &Mesh, uv_sets: UvSets, material: Index<gltf_json::Material>) -> Primitive {
        self.primitive(
            vertices::of_member(mesh, uv_sets, Precision::Full),
            Stream::indices([mesh].into_iter()),
            material,
        )
    }

    /// Makes a primitive whose bytes are in the file itself.
    pub fn primitive(&mut self, streams: Streams, indices: Stream, material: Index<gltf_json::Material>) -> Primitive {
        let store = |(semantic, stream): (Semantic, Stream)| {
            let content = match stream.step_exponent {
                Some(exponent) => Content::SteppedVertices(stream.stride, exponent),
                None => Content::Vertices(stream.stride),
            };
            (semantic, self.buffers.stream(&mut self.root, stream, content))
        };
        let attributes = streams.into_iter().map(store).collect();
        let content = Content::Indices(indices.stride);
        primitive(&attributes, self.buffers.stream(&mut self.root, indices, content), material)
    }

    /// Makes a primitive whose bytes are in a shared buffer. Its attributes are interleaved, since a view for each would
    /// take more text than a small mesh has bytes.
    pub(super) fn shared_primitive(
        &mut self,
        buffer: &mut OpenBuffer,
        streams: Streams,
        indices: Stream,
        material: Index<gltf_json::Material>,
    ) -> Primitive {
        let count = streams[0].1.count();
        let stride = streams.iter().map(|(_, stream)| stream.stride).sum();
        let mut bytes = Vec::with_capacity(count * stride);
        for index in 0..count {
            for (_, stream) in &streams {
                bytes.extend_from_slice(&stream.bytes[index * stream.stride..][..stream.stride]);
            }
        }
        let view = self.buffers.view(&mut self.root, Some(buffer), bytes, Content::Vertices(stride));
        let mut attributes = Vec::new();
        let mut offset = 0;
        for (semantic, stream) in streams {
            attributes.push((semantic, accessor(&mut self.root, &stream, Some(view), offset)));
            offset += stream.stride;
        }
        let view =
            self.buffers.view(&mut self.root, Some(buffer), indices.bytes.clone(), Content::Indices(indices.stride));
        primitive(&attributes, accessor(&mut self.root, &indices, Some(view), 0), material)
    }

    /// Ends the file with a scene of these root nodes. Returns its bytes, and the shared files that it refers to.
    pub fn finish(mut self, nodes: Vec<Index<Node>>, extras: gltf_json::Extras) -> (Rope, SharedFiles) {
        let (binary, shared) = self.buffers.finish(&mut self.root);
        self.root.scene = Some(self.root.push(gltf_json::Scene { nodes, name: None, extensions: None, extras }));
        self.root.extensions_required =
            self.geometry_extensions.union(&self.required_by_materials).into_iter().collect();
        self.root.extensions_used = self.geometry_extensions.union(&self.materials.extensions).into_iter().collect();
        let mut text = self.root.to_vec().expect("every enum in the document is a valid one");
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [
            *b"glTF",
            2u32.to_le_bytes(),
            length(GLB_HEADERS + text.len() + binary.len()),
            length(text.len()),
            *b"JSON",
        ];
        let mut file = Rope::from([header.as_flattened(), &text, &length(binary.len()), b"BIN\0"].concat());
        file.append(binary);
        (file, shared)
    }
}
