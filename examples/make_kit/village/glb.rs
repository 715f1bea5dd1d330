//! Writes members as one binary glTF file, with a node for each level and a primitive for each material.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use serde_json::{Value, json};

use super::member::Member;
use super::mesh::{Mesh, Vertex};
use super::outdoors::{ASPHALT_FILE, EARTH_FILE, GLOW_FILE, GRASS_FILE, PAVING_FILE, WATER_FILE};
use super::skin::Material;

const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;

pub fn write(members: &[Member], atlas_uri: &str) -> Vec<u8> {
    let levels: Vec<_> = members.iter().flat_map(Member::nodes).filter(|(_, _, mesh)| !mesh.faces.is_empty()).collect();
    let used: BTreeSet<_> = levels.iter().flat_map(|(_, _, mesh)| &mesh.faces).map(|face| face.material).collect();

    let mut buffer = Buffer::default();
    let mut nodes = Vec::new();
    let mut meshes = Vec::new();
    for (_, name, mesh) in levels {
        let primitives =
            used.iter().enumerate().filter_map(|(index, &material)| buffer.primitive(mesh, material, index));
        nodes.push(json!({ "name": name, "mesh": meshes.len() }));
        meshes.push(json!({ "name": name, "primitives": primitives.collect::<Value>() }));
    }
    let mut textures = Textures::default();
    let materials: Value = used.into_iter().map(|used| material(used, atlas_uri, &mut textures)).collect();
    let sampler =
        |wrap| json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap, "wrapT": wrap });
    let document = json!({
        "asset": { "version": "2.0", "generator": "housegen make_kit", "copyright": "CC0 1.0" },
        "scene": 0,
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Value>() }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "textures": (0..textures.0.len()).map(|index| json!({ "source": index, "sampler": index })).collect::<Value>(),
        "images": textures.0.iter().map(|(uri, _)| json!({ "uri": uri })).collect::<Value>(),
        "samplers": textures.0.iter().map(|&(_, wrap)| sampler(wrap)).collect::<Value>(),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let chunks = [chunk(b"JSON", document.to_string().into_bytes(), b' '), chunk(b"BIN\0", buffer.bytes, 0)].concat();
    const HEADER_BYTES: u32 = 12;
    let length = HEADER_BYTES + chunks.len() as u32;
    [b"glTF".as_slice(), &2u32.to_le_bytes(), &length.to_le_bytes(), &chunks].concat()
}

fn chunk(tag: &[u8; 4], mut bytes: Vec<u8>, padding: u8) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), padding);
    [&(bytes.len() as u32).to_le_bytes(), tag.as_slice(), &bytes].concat()
}

/// The file's textures, each as its image's URI and its wrap mode.
#[derive(Default)]
struct Textures<'a>(Vec<(&'a str, u32)>);

impl<'a> Textures<'a> {
    /// Returns a material's reference to a texture, and adds the texture if it is new.
    fn reference(&mut self, uri: &'a str, wrap: u32) -> Value {
        let index = self.0.iter().position(|&known| known == (uri, wrap)).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((uri, wrap));
        }
        json!({ "index": index })
    }
}

fn material<'a>(material: Material, atlas_uri: &'a str, textures: &mut Textures<'a>) -> Value {
    let (name, roughness) = match material {
        Material::Village => ("village", 0.9),
        Material::Plaster => ("plaster", 1.0),
        Material::Paint => ("paint", 0.8),
        Material::Curtain => ("curtain", 0.9),
        Material::Glass => ("glass", 0.15),
        Material::GlassFar => ("glass_far", 0.3),
        Material::SheetFar => ("sheet_far", 0.9),
        Material::Glow => ("glow", 0.6),
        Material::Furniture => ("furniture", 0.85),
        Material::FurnitureGlow => ("furniture_glow", 0.6),
        Material::Outdoors => ("outdoors", 0.9),
        Material::Grass => ("grass", 0.95),
        Material::Paving => ("paving", 0.95),
        Material::Earth => ("earth", 0.95),
        Material::Asphalt => ("asphalt", 0.9),
        Material::Water => ("water", 0.25),
    };
    let base_colour = match material {
        Material::Grass => textures.reference(GRASS_FILE, REPEAT),
        Material::Paving => textures.reference(PAVING_FILE, REPEAT),
        Material::Earth => textures.reference(EARTH_FILE, REPEAT),
        Material::Asphalt => textures.reference(ASPHALT_FILE, REPEAT),
        Material::Water => textures.reference(WATER_FILE, REPEAT),
        _ => textures.reference(atlas_uri, CLAMP_TO_EDGE),
    };
    let mut value = json!({
        "name": name,
        "pbrMetallicRoughness": {
            "baseColorTexture": base_colour,
            "metallicFactor": 0,
            "roughnessFactor": roughness,
        },
    });
    if material == Material::Glass {
        value["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, 0.42]);
        value["alphaMode"] = "BLEND".into();
    }
    if matches!(material, Material::Glass | Material::SheetFar) {
        value["doubleSided"] = true.into();
    }
    if matches!(material, Material::Glow | Material::FurnitureGlow) {
        value["emissiveTexture"] = base_colour;
        value["emissiveFactor"] = json!([1, 0.9, 0.75]);
    }
    if material == Material::Outdoors {
        value["emissiveTexture"] = textures.reference(GLOW_FILE, CLAMP_TO_EDGE);
        value["emissiveFactor"] = json!([1, 1, 1]);
    }
    value
}

/// Returns the distinct vertices, and points `indices` at them.
fn weld(vertices: &[Vertex], indices: &mut [u16]) -> Vec<Vertex> {
    let mut distinct = Vec::new();
    for index in indices {
        let vertex = vertices[usize::from(*index)];
        let place = distinct.iter().position(|&known| known == vertex).unwrap_or(distinct.len());
        if place == distinct.len() {
            distinct.push(vertex);
        }
        *index = place as u16;
    }
    distinct
}

/// The file's binary chunk, with the views and accessors that describe it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    /// The index of each accessor, by its type and content. Variants of a piece share most of their accessors.
    known: BTreeMap<(String, Vec<u8>), usize>,
}

impl Buffer {
    /// Stores the mesh's faces of one material, and returns their glTF primitive, or `None` if there are no such faces.
    /// `index` is the material's index in the file.
    fn primitive(&mut self, mesh: &Mesh, material: Material, index: usize) -> Option<Value> {
        let mut vertices = Vec::<Vertex>::new();
        let mut indices = Vec::new();
        for face in mesh.faces.iter().filter(|face| face.material == material) {
            let first = vertices.len() as u16;
            indices.extend((2..face.vertices.len() as u16).flat_map(|i| [first, first + i - 1, first + i]));
            vertices.extend(&face.vertices);
        }
        if vertices.is_empty() {
            return None;
        }
        // Props are mostly smooth, so their faces have many vertices in common, and a town holds thousands of props.
        if material == Material::Outdoors {
            vertices = weld(&vertices, &mut indices);
        }
        // Positions are rounded to a tenth of a millimetre, so that corners reached by different sums are equal. Adding
        // zero turns a negative zero into zero.
        let positions: Vec<_> = vertices.iter().map(|vertex| (vertex.position * 1e4).round() / 1e4 + 0.0).collect();
        let bounded = json!({
            "type": "VEC3",
            "min": positions.iter().copied().fold(Vec3::INFINITY, Vec3::min).to_array(),
            "max": positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max).to_array(),
        });
        let linear = |vertex: &Vertex| vertex.colour.to_array().map(|level| libm::powf(level.min(1.0), 2.2));
        let normals = vertices.iter().map(|vertex| (vertex.normal + 0.0).to_array());
        let attributes = json!({
            "POSITION": self.floats(bounded, positions.iter().map(|position| position.to_array())),
            "NORMAL": self.floats(json!({ "type": "VEC3" }), normals),
            "TEXCOORD_0": self.floats(json!({ "type": "VEC2" }), vertices.iter().map(|vertex| vertex.uv.to_array())),
            "COLOR_0": self.floats(json!({ "type": "VEC3" }), vertices.iter().map(linear)),
        });
        let accessor = json!({ "type": "SCALAR", "componentType": UNSIGNED_SHORT, "count": indices.len() });
        let indices =
            self.store(accessor, ELEMENT_ARRAY_BUFFER, indices.into_iter().flat_map(u16::to_le_bytes).collect());
        Some(json!({ "attributes": attributes, "indices": indices, "material": index }))
    }

    fn floats<const N: usize>(&mut self, mut accessor: Value, items: impl ExactSizeIterator<Item = [f32; N]>) -> usize {
        accessor["componentType"] = FLOAT.into();
        accessor["count"] = items.len().into();
        self.store(accessor, ARRAY_BUFFER, items.flatten().flat_map(f32::to_le_bytes).collect())
    }

    /// Returns the index of an accessor for these bytes. It adds one only if there is no equal accessor yet.
    fn store(&mut self, mut accessor: Value, target: u32, bytes: Vec<u8>) -> usize {
        *self.known.entry((accessor.to_string(), bytes)).or_insert_with_key(|(_, bytes)| {
            accessor["bufferView"] = self.views.len().into();
            self.views.push(
                json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len(), "target": target }),
            );
            self.bytes.extend(bytes);
            self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
            self.accessors.push(accessor);
            self.accessors.len() - 1
        })
    }
}
