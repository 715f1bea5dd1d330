//! Writes the polygons of an FBX or an OBJ node as glTF primitives.

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};
use indexmap::IndexSet;
use serde_json::{Value, json};
use ufbx::{Face, Matrix, Mesh, Node};

use super::buffer::Buffer;
use super::materials::{MaterialList, Surface, to_linear};
use crate::format::shapes::Aabb;
use crate::input::kit::model::ModelError;

/// Numbers are rounded to this many steps in a unit. The last bits of ufbx's maths depend on the processor.
const STEPS: f64 = 1e6;
// glTF's codes for the types of a component.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

fn vector(value: ufbx::Vec3) -> DVec3 {
    DVec3::new(value.x, value.y, value.z)
}

pub fn rounded(value: DVec3) -> [f32; 3] {
    // Adding zero turns a negative zero into a positive one.
    ((value * STEPS).round() / STEPS + 0.0).as_vec3().to_array()
}

/// Where a node's origin is in the scene.
pub fn origin(node: &Node) -> DVec3 {
    translation(&node.node_to_world)
}

fn translation(matrix: &Matrix) -> DVec3 {
    DVec3::new(matrix.m03, matrix.m13, matrix.m23)
}

fn linear(matrix: &Matrix) -> DMat3 {
    let &Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, .. } = matrix;
    DMat3::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22])
}

/// A primitive for each material of a node's mesh, about the node's origin and along the scene's axes.
pub fn primitives(node: &Node, materials: &mut MaterialList, buffer: &mut Buffer) -> Result<Vec<Value>, ModelError> {
    let Some(mesh) = &node.mesh else { return Ok(Vec::new()) };
    let turn = linear(&node.geometry_to_world);
    let offset = translation(&node.geometry_to_world) - origin(node);
    let turn_normal = turn.inverse().transpose();
    let mut primitives = Vec::new();
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let material = node.materials.as_ref().get(part.index as usize).map(|material| &**material);
        let surface = material.map(|material| materials.add(material, buffer)).unwrap_or_default();
        let mut vertices = IndexSet::<[u32; 12], foldhash::fast::FixedState>::default();
        let mut indices = Vec::new();
        for mut triangle in part.face_indices.iter().flat_map(|&face| triangles(mesh, mesh.faces[face as usize])) {
            if turn.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
            for corner in triangle.map(|corner| corner as usize) {
                let position = rounded(turn * vector(mesh.vertex_position[corner]) + offset);
                let normal = if mesh.vertex_normal.exists {
                    turn_normal * vector(mesh.vertex_normal[corner])
                } else {
                    DVec3::ZERO
                };
                let (uv, color) = uv_and_color(mesh, corner, &surface);
                let values =
                    [&position[..], &rounded(normal.normalize_or_zero()), &uv.to_array(), &color.to_array()].concat();
                if !values.iter().all(|value| value.is_finite()) {
                    let hint = "look for an object with a scale of 0 or a broken transform, and export it again".into();
                    return Err(ModelError { message: "it holds NaN or infinity".into(), hint });
                }
                indices.push(vertices.insert_full(std::array::from_fn(|index| values[index].to_bits())).0 as u32);
            }
        }
        let columns = [
            ("POSITION", 0..3, true),
            ("NORMAL", 3..6, mesh.vertex_normal.exists),
            ("TEXCOORD_0", 6..8, true),
            ("COLOR_0", 8..12, mesh.vertex_color.exists),
        ];
        let mut primitive =
            json!({ "attributes": {}, "indices": buffer.add(&indices, 1, UNSIGNED_INT), "material": surface.material });
        for (name, range, _) in columns.into_iter().filter(|(.., exists)| *exists) {
            let words = Vec::from_iter(vertices.iter().flat_map(|vertex| &vertex[range.clone()]).copied());
            primitive["attributes"][name] = buffer.add(&words, range.len(), FLOAT).into();
        }
        let positions =
            vertices.iter().map(|vertex| Vec3::from_array(std::array::from_fn(|axis| f32::from_bits(vertex[axis]))));
        let bounds = Aabb::around(positions);
        let accessor = &mut buffer.accessors[primitive["attributes"]["POSITION"].as_u64().unwrap_or(0) as usize];
        accessor["min"] = json!(bounds.min.to_array());
        accessor["max"] = json!(bounds.max.to_array());
        primitives.push(primitive);
    }
    Ok(primitives)
}

/// A corner's texture coordinates and its colour. Textured models use their colours for other purposes, such as wind.
fn uv_and_color(mesh: &Mesh, corner: usize, surface: &Surface) -> (Vec2, Vec4) {
    let named_set = mesh.uv_sets.iter().find(|set| *set.name == *surface.uv_set);
    let set = named_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let uv = if set.exists { DVec3::new(set[corner].x, set[corner].y, 0.0) } else { DVec3::Y };
    let uv = surface.uv_transform.as_ref().map_or(uv, |matrix| linear(matrix) * uv + translation(matrix));
    // glTF counts V from the top of a texture.
    let [u, v, _] = rounded(uv.with_y(1.0 - uv.y));
    if !mesh.vertex_color.exists || surface.is_textured {
        return (Vec2::new(u, v), Vec4::ONE);
    }
    let color = mesh.vertex_color[corner];
    (Vec2::new(u, v), to_linear(DVec3::new(color.x, color.y, color.z)).extend(1.0))
}

/// Cuts a polygon into triangles of corners. A convex quad is always cut from its first corner, as glTF exporters cut it.
fn triangles(mesh: &Mesh, face: Face) -> Vec<[u32; 3]> {
    let corner = |index: u32| face.index_begin + index % face.num_indices;
    let bend = |index: u32| {
        let [a, b, c] = [0, 1, 2].map(|step| vector(mesh.vertex_position[corner(index + step) as usize]));
        (b - a).cross(c - b)
    };
    if face.num_indices == 4 && bend(0).dot(bend(2)) > 0.0 {
        return vec![[0, 1, 2].map(corner), [0, 2, 3].map(corner)];
    }
    let mut corners = Vec::new();
    let count = if face.num_indices < 3 { 0 } else { ufbx::triangulate_face_vec(&mut corners, mesh, face) };
    corners.as_chunks().0[..count as usize].to_vec()
}
