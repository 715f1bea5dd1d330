//! The default pose of a mesh: its morph targets at their weights, and its skin on its joints.

use glam::{Affine3A, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles};
use gltf_json::mesh::{MorphTarget, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node};

use super::file::File;
use super::nodes::{Visit, WorldTransforms};
use crate::support::mesh::{Mesh, Vertex};

/// The morph weights and the joints that deform one node's mesh.
pub struct Pose<'f> {
    morph_weights: &'f [f32],
    /// Each joint's transform from the mesh's space to the member's. The list is empty if there is no skin.
    joints: Vec<Mat4>,
}

/// A node's morph weights. If it has none, they are its mesh's.
pub fn morph_weights<'f>(file: &'f File, node: &'f Node) -> &'f [f32] {
    let of_mesh = || file.root.get(node.mesh?)?.weights.as_deref();
    node.weights.as_deref().or_else(of_mesh).unwrap_or_default()
}

/// The morph targets that have any effect, with their weights.
pub fn active_targets<'p>(primitive: &'p Primitive, weights: &[f32]) -> impl Iterator<Item = (&'p MorphTarget, f32)> {
    primitive.targets.iter().flatten().zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0.0)
}

/// The accessors of joints and of their weights, which come in sets of four.
pub fn joint_sets(primitive: &Primitive) -> impl Iterator<Item = [Index<Accessor>; 2]> {
    let accessor = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    (0..).map_while(move |set| Some([accessor(Semantic::Joints(set))?, accessor(Semantic::Weights(set))?]))
}

impl<'f> Pose<'f> {
    pub fn of(file: &'f File, visit: &Visit, world: &mut WorldTransforms) -> Result<Self, String> {
        let node = &file.root.nodes[visit.node];
        let mut pose = Self { morph_weights: morph_weights(file, node), joints: Vec::new() };
        let Some(skin) = node.skin else { return Ok(pose) };
        let skin = file.get(&file.root.skins, skin, "skin")?;
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(index) => file.matrices(index)?,
            None => vec![Mat4::IDENTITY; skin.joints.len()],
        };
        if inverse_binds.len() < skin.joints.len() {
            let count = inverse_binds.len();
            return Err(format!("a skin has {} joints but {count} inverse bind matrices", skin.joints.len()));
        }
        let to_member = Affine3A::from_translation(-visit.origin);
        for (joint, inverse_bind) in skin.joints.iter().zip(inverse_binds) {
            pose.joints.push(Mat4::from(to_member * world.of(file, joint.value())?) * inverse_bind);
        }
        Ok(pose)
    }

    /// Whether the joints place this primitive. glTF then ignores the transform of its node.
    pub fn skins(&self, primitive: &Primitive) -> bool {
        !self.joints.is_empty() && joint_sets(primitive).next().is_some()
    }

    /// Morphs and skins a mesh, which must still have all of the primitive's vertices in their order.
    pub fn apply(&self, file: &File, primitive: &Primitive, mesh: &mut Mesh) -> Result<(), String> {
        self.morph(file, primitive, &mut mesh.vertices)?;
        if self.skins(primitive) {
            self.skin(file, primitive, mesh)?;
        }
        Ok(())
    }

    fn morph(&self, file: &File, primitive: &Primitive, vertices: &mut [Vertex]) -> Result<(), String> {
        type Shift = fn(&mut Vertex, Vec3);
        let mut is_morphed = false;
        for (target, weight) in active_targets(primitive, self.morph_weights) {
            let shifts: [(_, Semantic, Shift); 3] = [
                (target.positions, Semantic::Positions, |vertex, by| vertex.position += by),
                (target.normals, Semantic::Normals, |vertex, by| vertex.normal += by),
                (target.tangents, Semantic::Tangents, |vertex, by| vertex.tangent += by.extend(0.0)),
            ];
            for (accessor, semantic, shift) in shifts {
                let has_base = primitive.attributes.contains_key(&Valid(semantic));
                let Some(accessor) = accessor.filter(|_| has_base) else { continue };
                let offsets = per_vertex(file, accessor, vertices.len())?;
                for (vertex, offset) in vertices.iter_mut().zip(offsets) {
                    shift(vertex, offset.xyz() * weight);
                }
                is_morphed = true;
            }
        }
        if is_morphed {
            for vertex in vertices {
                vertex.normal = vertex.normal.normalize_or_zero();
            }
        }
        Ok(())
    }

    fn skin(&self, file: &File, primitive: &Primitive, mesh: &mut Mesh) -> Result<(), String> {
        let count = mesh.vertices.len();
        // For each vertex, the weighted sum of its joints' matrices, and the sum of the weights.
        let mut sums = vec![(Mat4::ZERO, 0.0); count];
        for [joints, weights] in joint_sets(primitive) {
            let influences = per_vertex(file, joints, count)?.into_iter().zip(per_vertex(file, weights, count)?);
            for ((matrix, total), (joints, weights)) in sums.iter_mut().zip(influences) {
                let pairs = joints.to_array().into_iter().zip(weights.to_array());
                for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                    let missing = || format!("a vertex uses joint {joint}, but its skin has {}", self.joints.len());
                    *matrix += *self.joints.get(joint as usize).ok_or_else(missing)? * weight;
                    *total += weight;
                }
            }
        }
        let mut is_mirrored = Vec::with_capacity(count);
        for (vertex, (sum, total)) in mesh.vertices.iter_mut().zip(sums) {
            // Rounded weights do not add up to 1. A vertex with none follows the first joint, as it does in viewers.
            let matrix = if total > 0.0 { sum / total } else { self.joints[0] };
            let linear = Mat3::from_mat4(matrix);
            let handedness = linear.determinant().signum();
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
            let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
            vertex.position = linear * vertex.position + matrix.w_axis.xyz();
            vertex.normal = (cofactors * vertex.normal * handedness).normalize_or_zero();
            let tangent = (linear * vertex.tangent.xyz()).try_normalize();
            vertex.tangent = tangent.map_or(Vec4::ZERO, |tangent| tangent.extend(vertex.tangent.w * handedness));
            is_mirrored.push(handedness < 0.0);
        }
        for triangle in mesh.triangles.iter_mut().filter(|triangle| is_mirrored[triangle[0] as usize]) {
            triangle.swap(1, 2);
        }
        Ok(())
    }
}

/// Decodes an accessor that must have an element for each vertex. The count is checked first, so that the limit on
/// vertices bounds the work.
fn per_vertex(file: &File, index: Index<Accessor>, vertices: usize) -> Result<Vec<Vec4>, String> {
    let count = file.get(&file.root.accessors, index, "accessor")?.count.0;
    if count != vertices as u64 {
        return Err(format!("a primitive has {vertices} positions, but its accessor {} has {count}", index.value()));
    }
    file.vectors(index)
}
