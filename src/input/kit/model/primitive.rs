//! One glTF primitive as a mesh.

use glam::{Vec3, Vec4, Vec4Swizzles};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;

use super::file::File;
use super::pose::Pose;
use crate::support::mesh::{Mesh, Vertex, area_vector};

/// Reads a primitive in its pose, without the triangles that have no area. Points and lines give an empty mesh.
pub fn read(file: &File, primitive: &Primitive, pose: &Pose) -> Result<Mesh, String> {
    let attribute = |semantic: Semantic| match primitive.attributes.get(&Checked::Valid(semantic)) {
        Some(&index) => file.vectors(index),
        None => Ok(Vec::new()),
    };
    let mut vertices: Vec<Vertex> =
        attribute(Semantic::Positions)?.iter().map(|position| Vertex::new(position.xyz(), Vec3::ZERO)).collect();
    type Setter = fn(&mut Vertex, Vec4);
    let setters: [(Semantic, Setter); 5] = [
        (Semantic::Normals, |vertex, value| vertex.normal = value.xyz().normalize_or_zero()),
        (Semantic::Tangents, |vertex, value| vertex.tangent = value.xyz().extend(value.w.signum())),
        (Semantic::TexCoords(0), |vertex, value| vertex.uv[0] = value.xy()),
        (Semantic::TexCoords(1), |vertex, value| vertex.uv[1] = value.xy()),
        (Semantic::Colors(0), |vertex, value| vertex.color = value.clamp(Vec4::ZERO, Vec4::ONE)),
    ];
    for (semantic, set) in setters {
        let values = attribute(semantic.clone())?;
        if !values.is_empty() && values.len() != vertices.len() {
            return Err(format!(
                "a primitive has {} positions but {} of {}",
                vertices.len(),
                values.len(),
                semantic.to_string()
            ));
        }
        for (vertex, value) in vertices.iter_mut().zip(values) {
            set(vertex, value);
        }
    }

    let indices: Vec<u32> = match primitive.indices {
        Some(index) => file.indices(index)?,
        None => (0..vertices.len() as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
        return Err(format!("a primitive uses vertex {index}, but has only {}", vertices.len()));
    }
    let threes = indices.windows(3);
    let triangles = match primitive.mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => {
            threes.enumerate().map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]).collect()
        }
        Checked::Valid(Mode::TriangleFan) => threes.map(|w| [w[1], w[2], indices[0]]).collect(),
        _ => Vec::new(),
    };
    let mut mesh = Mesh { vertices, triangles };
    pose.apply(file, primitive, &mut mesh)?;
    let mesh = mesh.filtered(|face| area_vector(face) != Vec3::ZERO);
    Ok(if mesh.vertices.iter().any(|vertex| vertex.normal == Vec3::ZERO) { with_flat_normals(&mesh) } else { mesh })
}

/// Gives every face its own vertices, and the face's normal to those that have none.
fn with_flat_normals(mesh: &Mesh) -> Mesh {
    let mut flat = Mesh::default();
    for face in mesh.faces() {
        let normal = area_vector(face).normalize_or(Vec3::Y);
        flat.add_polygon(face.map(|vertex| Vertex { normal: vertex.normal.normalize_or(normal), ..*vertex }));
    }
    flat
}
