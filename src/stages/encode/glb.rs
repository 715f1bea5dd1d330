//! Writes one binary glTF file.

use std::collections::BTreeSet;

use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root};
use serde_json::{Value, json};

use super::buffers::{Bin, Buffers, Content, MESHOPT, accessor};
use super::materials::Known;
use super::stream::Stream;
use super::vertices::{self, Precision, Streams};
use super::{Rope, SharedFiles};
use crate::input::kit::{Kit, MaterialId};
use crate::input::options::{Mode, Options};
use crate::input::plan::credits;
use crate::stages::bake::BakedCell;
use crate::support::fault::Wanted;
use crate::support::mesh::Mesh;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const QUANTIZATION: &str = "KHR_mesh_quantization";

pub fn extras(value: &Value) -> gltf_json::Extras {
    serde_json::value::to_raw_value(value).ok()
}

type Attributes = Vec<(Semantic, Index<Accessor>)>;

pub struct Glb<'k> {
    pub(super) kit: &'k Kit,
    pub(super) options: &'k Options,
    pub(super) root: Root,
    pub(super) buffers: Buffers,
    pub(super) known: Known,
    pub(super) extensions: BTreeSet<String>,
    /// The extensions that the kit's models require for the materials in this file.
    pub(super) required: BTreeSet<String>,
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

impl<'k> Glb<'k> {
    pub fn new(kit: &'k Kit, options: &'k Options) -> Self {
        let mut root = Root::default();
        // No version, which would change every file's hash with every release.
        root.asset.generator = Some("housegen".into());
        let buffers = Buffers::new(&mut root, options.compress);
        let extensions = [MESHOPT, QUANTIZATION].into_iter().filter(|_| options.compress).map(str::to_owned).collect();
        Self { kit, options, root, buffers, known: Known::default(), extensions, required: BTreeSet::new() }
    }

    /// With the attribution of the cell's houses.
    pub fn of_cell(cell: &BakedCell, kit: &'k Kit, options: &'k Options) -> Self {
        let (mut glb, credits) = (Self::new(kit, options), credits(cell.houses.iter().map(|house| &house.site.plan)));
        glb.root.asset.copyright = (!credits.is_empty()).then(|| credits.join("; "));
        glb
    }

    pub fn node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    pub fn mesh(&mut self, name: Option<&str>, primitives: Vec<Primitive>) -> Index<gltf_json::Mesh> {
        let name = name.map(str::to_owned);
        self.root.push(gltf_json::Mesh { name, primitives, weights: None, extensions: None, extras: None })
    }

    /// No more than positions, normals and one colour.
    pub fn bare_mesh(&mut self, name: &str, mesh: &Mesh, [red, green, blue]: [f64; 3]) -> Index<gltf_json::Mesh> {
        let paint = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
        let plain = json!({ "name": "placeholder", "doubleSided": true, "pbrMetallicRoughness": paint });
        let material = self.material(plain, &[], |_| true);
        let primitive = self.primitive(vertices::bare(mesh), Stream::indices([mesh].into_iter()), material);
        self.mesh(Some(name), vec![primitive])
    }

    /// In the file itself.
    pub fn primitive(&mut self, streams: Streams, indices: Stream, material: Index<gltf_json::Material>) -> Primitive {
        let mut keep = |stream: Stream, content: fn(usize) -> Content| {
            let content = content(stream.stride);
            self.buffers.stream(&mut self.root, stream, content)
        };
        let attributes = streams.into_iter().map(|(semantic, own)| (semantic, keep(own, Content::Vertices))).collect();
        primitive(&attributes, keep(indices, Content::Indices), material)
    }

    /// Of a member, for any house. In instanced mode its bytes are in a file of their own.
    pub fn member_mesh(&mut self, name: Option<&str>, meshes: &[(MaterialId, Mesh)]) -> Index<gltf_json::Mesh> {
        let mut bin = (self.options.mode == Mode::Instanced).then(|| Bin::new(&mut self.root));
        let mut primitives = Vec::new();
        for (material, mesh) in meshes {
            let material = self.kit_material(*material);
            let streams = vertices::of_member(mesh, self.kit.uv_sets, Precision::of(self.options));
            let indices = Stream::indices([mesh].into_iter());
            primitives.push(match &mut bin {
                Some(bin) => self.shared_primitive(bin, streams, indices, material),
                None => self.primitive(streams, indices, material),
            });
        }
        bin.into_iter().for_each(|bin| self.buffers.share(&mut self.root, bin));
        self.mesh(name, primitives)
    }

    /// Interleaved, since a view for each attribute would take more text than a small mesh has bytes.
    fn shared_primitive(
        &mut self,
        bin: &mut Bin,
        streams: Streams,
        indices: Stream,
        material: Index<gltf_json::Material>,
    ) -> Primitive {
        let (count, stride) = (streams[0].1.count(), streams.iter().map(|(_, own)| own.stride).sum());
        let mut bytes = Vec::with_capacity(count * stride);
        for index in 0..count {
            streams.iter().for_each(|(_, own)| bytes.extend_from_slice(&own.bytes[index * own.stride..][..own.stride]));
        }
        let view = self.buffers.view(&mut self.root, Some(bin), bytes, Content::Vertices(stride));
        let (mut attributes, mut offset) = (Vec::new(), 0);
        for (semantic, stream) in streams {
            attributes.push((semantic, accessor(&mut self.root, &stream, Some(view), offset)));
            offset += stream.stride;
        }
        let view =
            self.buffers.view(&mut self.root, Some(bin), indices.bytes.clone(), Content::Indices(indices.stride));
        primitive(&attributes, accessor(&mut self.root, &indices, Some(view), 0), material)
    }

    /// With the files outside it that it refers to.
    pub fn finish(mut self, nodes: Vec<Index<Node>>, extras: gltf_json::Extras) -> (Rope, SharedFiles) {
        let (binary, shared) = self.buffers.finish(&mut self.root);
        self.root.scene = Some(self.root.push(gltf_json::Scene { nodes, name: None, extensions: None, extras }));
        // A reader that skipped one of these would show the wrong thing, or nothing.
        let required =
            self.extensions.iter().filter(|name| [INSTANCING, MESHOPT, QUANTIZATION].contains(&name.as_str()));
        self.required.extend(required.cloned());
        self.root.extensions_required = self.required.into_iter().collect();
        self.root.extensions_used = self.extensions.into_iter().collect();
        let mut text = self.root.to_vec().expect("every enum in the document is a valid one");
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let header =
            [*b"glTF", 2u32.to_le_bytes(), length(28 + text.len() + binary.len()), length(text.len()), *b"JSON"];
        let mut file = Rope::from([header.as_flattened(), &text, &length(binary.len()), b"BIN\0"].concat());
        file.append(binary);
        (file, shared)
    }
}

impl Wanted {
    /// The block-out as a file of its own, in the colour of clay.
    pub fn placeholder(&self, kit: &Kit) -> Vec<u8> {
        let (options, file) = (Options::default(), self.file_name());
        let mut glb = Glb::new(kit, &options);
        let name = file.trim_end_matches(".glb");
        let mesh = Some(glb.bare_mesh(name, &self.mesh, [0.62, 0.36, 0.16]));
        let node = glb.node(Node { name: Some(name.into()), mesh, ..Node::default() });
        glb.finish(vec![node], None).0.to_vec()
    }
}
