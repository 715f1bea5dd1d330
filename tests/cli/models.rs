//! Small models, made on the spot.

use base64::Engine;
use serde_json::{Value, json};

type Point = [f32; 3];

/// Triangles, each with the name of its material.
#[derive(Clone, Default)]
pub struct Shape(Vec<(&'static str, [Point; 3])>);

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// The bytes of an image file.
pub fn encoded(image: &image::RgbImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A convex polygon, whose corners run counter-clockwise as seen from its front.
pub fn polygon(material: &'static str, corners: &[Point]) -> Shape {
    Shape((2..corners.len()).map(|last| (material, [corners[0], corners[last - 1], corners[last]])).collect())
}

/// A convex, counter-clockwise outline in x and y, extruded along z.
pub fn prism(material: &'static str, outline: &[[f32; 2]], [back, front]: [f32; 2]) -> Shape {
    let at = |z: f32| outline.iter().map(move |&[x, y]| [x, y, z]);
    let caps =
        polygon(material, &at(front).collect::<Vec<_>>()).and(polygon(material, &at(back).rev().collect::<Vec<_>>()));
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.fold(caps, |shape, (&[x, y], &[u, v])| {
        shape.and(polygon(material, &[[x, y, back], [u, v, back], [u, v, front], [x, y, front]]))
    })
}

pub fn block(material: &'static str, [left, right]: [f32; 2], [bottom, top]: [f32; 2], depth: [f32; 2]) -> Shape {
    prism(material, &[[left, bottom], [right, bottom], [right, top], [left, top]], depth)
}

/// A wall centred on x, with a centred opening that is `hole` wide and runs from `sill` up to `head`.
pub fn pierced(
    material: &'static str,
    [width, height]: [f32; 2],
    depth: [f32; 2],
    hole: f32,
    [sill, head]: [f32; 2],
) -> Shape {
    let half = width / 2.0;
    let jamb = hole / 2.0;
    let parts = [
        ([-half, -jamb], [0.0, height]),
        ([jamb, half], [0.0, height]),
        ([-jamb, jamb], [head, height]),
        ([-jamb, jamb], [0.0, sill]),
    ];
    let parts = parts.into_iter().filter(|(_, [bottom, top])| top > bottom);
    parts.fold(Shape::default(), |shape, (across, up)| shape.and(block(material, across, up, depth)))
}

/// Solid steps from the origin, climbing toward -Z.
pub fn flight(material: &'static str, [width, rise, length]: Point, steps: u8) -> Shape {
    let riser = rise / f32::from(steps);
    let tread = length / f32::from(steps);
    let step = |i: f32| {
        block(material, [-width / 2.0, width / 2.0], [0.0, riser * (i + 1.0)], [-tread * (i + 1.0), -tread * i])
    };
    (0..steps).fold(Shape::default(), |shape, i| shape.and(step(i.into())))
}

impl Shape {
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn mapped(self, change: impl Fn(Point) -> Point) -> Self {
        Self(self.0.into_iter().map(|(material, corners)| (material, corners.map(&change))).collect())
    }

    pub fn moved(self, [dx, dy, dz]: Point) -> Self {
        self.mapped(|[x, y, z]| [x + dx, y + dy, z + dz])
    }

    pub fn scaled(self, factor: f32) -> Self {
        self.mapped(|point| point.map(|along| along * factor))
    }

    /// Turns the shape by quarter turns, counter-clockwise as seen from above.
    pub fn turned(self, quarters: u8) -> Self {
        (0..quarters).fold(self, |shape, _| shape.mapped(|[x, y, z]| [z, y, -x]))
    }

    /// Lays the shape on its back, as it is in a file whose Z is up.
    pub fn with_z_up(self) -> Self {
        self.mapped(|[x, y, z]| [x, -z, y])
    }

    pub fn triangles(&self) -> &[(&'static str, [Point; 3])] {
        &self.0
    }

    pub fn gltf(self) -> Value {
        gltf(vec![("mesh", self, [0.0; 3])])
    }
}

/// A glTF file with one node for each name, shape and translation.
pub fn gltf(nodes: Vec<(&str, Shape, Point)>) -> Value {
    let mut bytes = Vec::new();
    let mut accessors = Vec::new();
    let mut meshes = Vec::new();
    let mut materials: Vec<&str> =
        nodes.iter().flat_map(|(_, shape, _)| &shape.0).map(|(material, _)| *material).collect();
    materials.sort();
    materials.dedup();
    for (_, shape, _) in &nodes {
        let mut primitives = Vec::new();
        for (index, material) in materials.iter().enumerate() {
            let points: Vec<Point> =
                shape.0.iter().filter(|(name, _)| name == material).flat_map(|(_, corners)| *corners).collect();
            let bound =
                |pick: fn(f32, f32) -> f32| [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick));
            if !points.is_empty() {
                primitives.push(json!({ "attributes": { "POSITION": accessors.len() }, "material": index }));
                accessors.push(json!({
                    "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": points.len(), "type": "VEC3",
                    "min": bound(f32::min), "max": bound(f32::max),
                }));
                bytes.extend(points.as_flattened().iter().flat_map(|along| along.to_le_bytes()));
            }
        }
        meshes.push(json!({ "primitives": primitives }));
    }
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes.iter().enumerate().map(|(mesh, (name, _, at))| json!({ "name": name, "mesh": mesh, "translation": at })).collect::<Value>(),
        "meshes": meshes,
        "materials": materials.iter().map(|name| json!({ "name": name })).collect::<Value>(),
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len(), "byteStride": 12 }],
        "buffers": [{ "byteLength": bytes.len(), "uri": data_uri(&bytes) }],
    })
}
