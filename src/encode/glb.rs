//! Writes one binary glTF file. It holds all that it needs but large textures.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root};
use serde_json::{Value, json};

use super::TEXTURES;
use crate::bake::Tag;
use crate::fault::Wanted;
use crate::kit::{Image, Kit, MaterialId, texture_slots};
use crate::mesh::Mesh;

pub fn extras(value: &Value) -> gltf_json::Extras {
    serde_json::value::to_raw_value(value).ok()
}

type Attributes = Vec<(Semantic, Index<Accessor>)>;

pub struct Glb<'k> {
    kit: &'k Kit,
    root: Root,
    binary: Vec<u8>,
    materials: BTreeMap<Option<MaterialId>, Index<gltf_json::Material>>,
    /// By index in the kit.
    textures: BTreeMap<usize, usize>,
    images: Vec<(&'k Image, Index<gltf_json::Image>)>,
    extensions: BTreeSet<String>,
}

impl<'k> Glb<'k> {
    pub fn new(kit: &'k Kit) -> Self {
        let mut root = Root::default();
        // No version, which would change every file's hash with every release.
        root.asset.generator = Some("housegen".into());
        let (materials, textures, extensions) = Default::default();
        Self { kit, root, binary: Vec::new(), materials, textures, images: Vec::new(), extensions }
    }

    pub fn node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    pub fn mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<gltf_json::Mesh> {
        self.root.push(gltf_json::Mesh {
            name: Some(name.into()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    /// With no material, the mesh is painted by its vertices alone. `tags` may be empty.
    pub fn primitive(&mut self, mesh: &Mesh, tags: &[Tag], material: Option<MaterialId>) -> Primitive {
        let vertices = &mesh.vertices;
        let mut attributes = self.shape(mesh);
        if vertices.iter().all(|vertex| vertex.tangent != Vec4::ZERO) {
            attributes.push((
                Semantic::Tangents,
                self.floats(Type::Vec4, vertices.iter().map(|vertex| vertex.tangent.to_array())),
            ));
        }
        for set in 0..self.kit.uv_sets {
            attributes.push((
                Semantic::TexCoords(set as u32),
                self.floats(Type::Vec2, vertices.iter().map(|vertex| vertex.uv[set].to_array())),
            ));
        }
        let channels = vertices.iter().flat_map(|vertex| (vertex.color * f32::from(u16::MAX)).round().to_array());
        let colors: Vec<u8> = channels.flat_map(|channel| (channel as u16).to_le_bytes()).collect();
        attributes
            .push((Semantic::Colors(0), self.accessor(&colors, ComponentType::U16, Type::Vec4, Target::ArrayBuffer)));
        if !tags.is_empty() {
            let traces = tags.iter().map(|tag| [tag.house as f32, tag.pane.unwrap_or(1.0)]);
            attributes.push((
                Semantic::Extras("CUSTOM0".into()),
                self.floats(Type::Vec4, tags.iter().map(|tag| tag.look.to_array())),
            ));
            // Not a second custom attribute: Blender's importer mixes two of those up, or fails, from run to run.
            attributes.push((Semantic::TexCoords(self.kit.uv_sets as u32), self.floats(Type::Vec2, traces)));
        }
        let bare = self.triangles(mesh, attributes);
        Primitive { material: Some(self.material(material)), ..bare }
    }

    fn shape(&mut self, mesh: &Mesh) -> Attributes {
        let vertices = &mesh.vertices;
        let positions = self.floats(Type::Vec3, vertices.iter().map(|vertex| vertex.position.to_array()));
        let (accessor, bounds) = (&mut self.root.accessors[positions.value()], mesh.bounds());
        (accessor.min, accessor.max) = (Some(json!(bounds.min.to_array())), Some(json!(bounds.max.to_array())));
        vec![
            (Semantic::Positions, positions),
            (Semantic::Normals, self.floats(Type::Vec3, vertices.iter().map(|vertex| vertex.normal.to_array()))),
        ]
    }

    fn triangles(&mut self, mesh: &Mesh, attributes: Attributes) -> Primitive {
        Primitive {
            attributes: attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect(),
            indices: Some(self.indices(mesh)),
            material: None,
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }

    fn indices(&mut self, mesh: &Mesh) -> Index<Accessor> {
        let indices = mesh.triangles.as_flattened().iter();
        // 65535 itself would mean "restart the strip".
        let (bytes, component): (Vec<u8>, _) = if mesh.vertices.len() <= usize::from(u16::MAX) {
            (indices.flat_map(|&index| (index as u16).to_le_bytes()).collect(), ComponentType::U16)
        } else {
            (indices.flat_map(|index| index.to_le_bytes()).collect(), ComponentType::U32)
        };
        self.accessor(&bytes, component, Type::Scalar, Target::ElementArrayBuffer)
    }

    fn floats<const N: usize>(
        &mut self,
        shape: Type,
        elements: impl ExactSizeIterator<Item = [f32; N]>,
    ) -> Index<Accessor> {
        let mut bytes = Vec::with_capacity(elements.len() * size_of::<[f32; N]>());
        elements.for_each(|element| bytes.extend_from_slice(element.map(f32::to_le_bytes).as_flattened()));
        self.accessor(&bytes, ComponentType::F32, shape, Target::ArrayBuffer)
    }

    fn accessor(&mut self, bytes: &[u8], component: ComponentType, shape: Type, target: Target) -> Index<Accessor> {
        let buffer_view = Some(self.view(bytes, Some(target)));
        self.root.push(Accessor {
            buffer_view,
            byte_offset: None,
            count: (bytes.len() / component.size() / shape.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            normalized: component != ComponentType::F32 && target == Target::ArrayBuffer,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let byte_offset = Some(self.binary.len().into());
        self.binary.extend_from_slice(bytes);
        pad(&mut self.binary, 0);
        let (buffer, byte_length, target) = (Index::new(0), bytes.len().into(), target.map(Valid));
        self.root.push(View {
            buffer,
            byte_length,
            byte_offset,
            byte_stride: None,
            target,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    fn material(&mut self, id: Option<MaterialId>) -> Index<gltf_json::Material> {
        if let Some(&known) = self.materials.get(&id) {
            return known;
        }
        // Double-sided, because a hull's eaves and parapets are single sheets.
        let paint = json!({ "name": "far", "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0.0 } });
        let mut gltf = id.map_or(paint, |id| self.kit.materials[id].with_marks());
        self.note_extensions(&gltf);
        texture_slots(&mut gltf, &mut |slot| {
            slot["index"] = slot["index"].as_u64().map(|index| self.texture(index as usize)).into()
        });
        // The kit's materials were read through this same type.
        let index = self.root.push(serde_json::from_str::<gltf_json::Material>(&gltf.to_string()).unwrap_or_default());
        *self.materials.entry(id).or_insert(index)
    }

    fn note_extensions(&mut self, value: &Value) {
        for (key, field) in value.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
            if key == "extensions" {
                self.extensions.extend(field.as_object().into_iter().flatten().map(|(name, _)| name.clone()));
            }
            self.note_extensions(field);
        }
    }

    fn texture(&mut self, in_kit: usize) -> usize {
        if let Some(&known) = self.textures.get(&in_kit) {
            return known;
        }
        let texture = &self.kit.materials.textures[in_kit];
        let source = self.image(&texture.image);
        let sampler = Some(self.root.push(
            serde_json::from_str::<gltf_json::texture::Sampler>(&texture.sampler.to_string()).unwrap_or_default(),
        ));
        let index = self.root.push(gltf_json::Texture { source, sampler, name: None, extensions: None, extras: None });
        *self.textures.entry(in_kit).or_insert(index.value())
    }

    fn image(&mut self, image: &'k Image) -> Index<gltf_json::Image> {
        if let Some((_, index)) = self.images.iter().find(|(known, _)| std::ptr::eq(*known, image)) {
            return *index;
        }
        let is_embedded = self.kit.embeds(image);
        let entry = gltf_json::Image {
            buffer_view: is_embedded.then(|| self.view(&image.bytes, None)),
            uri: (!is_embedded).then(|| format!("../../{TEXTURES}/{}", image.file_name())),
            mime_type: Some(gltf_json::image::MimeType(image.mime.into())),
            name: None,
            extensions: None,
            extras: None,
        };
        let index = self.root.push(entry);
        self.images.push((image, index));
        index
    }

    pub fn finish(mut self, nodes: Vec<Index<Node>>) -> Vec<u8> {
        self.root.scene = Some(self.root.push(gltf_json::Scene { nodes, name: None, extensions: None, extras: None }));
        self.root.extensions_used = self.extensions.into_iter().collect();
        let byte_length = self.binary.len().into();
        self.root.push(gltf_json::Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });
        let mut text = self.root.to_vec().expect("every enum in the document is a valid one");
        pad(&mut text, b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let header =
            [*b"glTF", 2u32.to_le_bytes(), length(28 + text.len() + self.binary.len()), length(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &length(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}

impl Wanted {
    /// The block-out as a file of its own: no more than positions, normals and the colour of clay.
    pub fn placeholder(&self, kit: &Kit) -> Vec<u8> {
        let (mut glb, file) = (Glb::new(kit), self.file_name());
        let paint = json!({ "baseColorFactor": [0.62, 0.36, 0.16, 1.0], "metallicFactor": 0.0 });
        let clay = json!({ "name": "placeholder", "doubleSided": true, "pbrMetallicRoughness": paint });
        let material =
            glb.root.push(serde_json::from_str::<gltf_json::Material>(&clay.to_string()).unwrap_or_default());
        let attributes = glb.shape(&self.mesh);
        let primitive = Primitive { material: Some(material), ..glb.triangles(&self.mesh, attributes) };
        let name = file.trim_end_matches(".glb");
        let mesh = Some(glb.mesh(name, vec![primitive]));
        let node = glb.node(Node { name: Some(name.into()), mesh, ..Node::default() });
        glb.finish(vec![node])
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
