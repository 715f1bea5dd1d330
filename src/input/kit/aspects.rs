//! Splits a member's triangles into parts, each of which is seen from one space only.

use glam::Vec3;

use super::Dimensions;
use super::material::{MaterialId, Materials};
use super::member::{Aspect, Model, Part};
use super::query::{Height, Kind};
use super::spec::Spec;
use crate::format::shapes::Plane;
use crate::support::digest::Digest;
use crate::support::memo::Memo;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::tolerance::{FACING, SAME_SIZE};

/// A face of a slab that is within this many metres of its top belongs to the top, unless it looks down.
const TOP_LAYER: f32 = 0.04;

/// The triangles that have one material in one file of a member.
#[derive(Clone)]
pub struct Submesh {
    pub material: MaterialId,
    /// The side that sees these triangles, if the manifest or the model gives a `role`. With `None`, the geometry
    /// decides.
    pub aspect: Option<Aspect>,
    pub mesh: Mesh,
}

/// Makes a model whose parts are each seen from one side only: the front or the back. `face` is the depth of a wall's
/// inner face.
pub fn split(spec: &Spec, submeshes: Vec<Submesh>, face: f32, size: Dimensions, materials: &Materials) -> Model {
    let is_back = |corners: [&Vertex; 3]| match spec.kind {
        Kind::Slab => {
            let up = area_vector(corners).normalize_or_zero().y;
            up < -FACING || (up < FACING && corners.iter().all(|vertex| vertex.position.y < -TOP_LAYER))
        }
        kind => kind.is_wall() && corners.iter().all(|vertex| vertex.position.z < -face / 2.0),
    };
    let mut parts = Vec::new();
    for Submesh { material, aspect, mut mesh } in submeshes {
        let is_cloth = materials[material].is_cloth;
        let material = materials.drawn_with(material);
        if materials[material].has_tangents {
            fill_tangents(&mut mesh, materials[material].tangent_uv_set(), &materials.memo);
        }
        let is_pane = materials[material].is_pane && spec.kind != Kind::Leaf;
        let uptake = materials[material].uptake();
        let part = |aspect, mesh| Part { material, aspect, is_over_storey: false, is_pane, is_cloth, uptake, mesh };
        let aspect = if is_pane { Some(Aspect::Front) } else { aspect };
        if spec.kind.is_wall() && spec.height == Height::Full && aspect != Some(Aspect::Front) {
            let over = take_over_storey(&mut mesh, size.storey, face / 2.0);
            parts.push(Part { is_over_storey: true, ..part(Aspect::Back, over) });
        }
        match aspect {
            Some(aspect) => parts.push(part(aspect, mesh)),
            None => {
                parts.push(part(Aspect::Back, mesh.filtered(is_back)));
                parts.push(part(Aspect::Front, mesh.filtered(|face| !is_back(face))));
            }
        }
    }
    Model::new(parts)
}

/// Cuts out of a wall's mesh what is over the `storey`'s height and more than `depth` behind its front, and returns that.
fn take_over_storey(mesh: &mut Mesh, storey: f32, depth: f32) -> Mesh {
    let reaches = |corners: [&Vertex; 3]| {
        corners.iter().any(|vertex| vertex.position.y > storey + SAME_SIZE && vertex.position.z < -depth)
    };
    let crossing = mesh.filtered(reaches);
    if crossing.is_empty() {
        return crossing;
    }
    let piece = |directions: &[Vec3]| {
        let mut piece = crossing.clone();
        for &direction in directions {
            piece.clip(Plane::through(Vec3::new(0.0, storey, -depth), direction));
        }
        piece
    };
    mesh.retain(|corners| !reaches(corners));
    mesh.append(&piece(&[Vec3::NEG_Y]));
    mesh.append(&piece(&[Vec3::Y, Vec3::Z]));
    piece(&[Vec3::Y, Vec3::NEG_Z])
}

/// Fills in a mesh's missing tangents. That is the slowest part of reading a model, so they are stored.
fn fill_tangents(mesh: &mut Mesh, uv_set: usize, memo: &Memo) {
    if mesh.lacks_tangents() {
        let tangents = memo.stored(Digest::default().packed(&(&*mesh, uv_set)), || mesh.tangents(uv_set));
        mesh.set_tangents(tangents);
    }
}
