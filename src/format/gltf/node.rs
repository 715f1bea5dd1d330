//! Where a glTF node puts its mesh: its transform, and its instances.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{Accessor, Index, Node};
use serde_json::Value;

use super::Document;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// How far a quaternion's squared length may be from 1 before it is normalized.
const UNIT_TOLERANCE: f32 = 1e-6;

/// A node's data for an extension, or null.
pub fn extension<'n>(node: &'n Node, name: &str) -> &'n Value {
    node.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

/// The transform from a node's space to its parent's.
pub fn local_transform(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| unit_rotation(rotation.0.into())),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

/// Normalizes a quaternion. Rounded numbers leave it a little long or short, which would scale the model.
fn unit_rotation(quaternion: Vec4) -> Quat {
    let is_unit = (quaternion.length_squared() - 1.0).abs() < UNIT_TOLERANCE;
    Quat::from_vec4(if is_unit { quaternion } else { quaternion.normalize_or(Vec4::W) })
}

/// The accessor of one attribute of a node's instances.
pub fn instance_accessor(node: &Node, name: &str) -> Option<Index<Accessor>> {
    let index = extension(node, INSTANCING)["attributes"][name].as_u64()?;
    Some(Index::new(index.try_into().unwrap_or(u32::MAX)))
}

impl Document {
    /// One attribute of a node's instances. It is empty if the node has no instances, or they lack the attribute.
    pub fn instance_attribute(&self, node: &Node, name: &str) -> Result<Vec<Vec4>, String> {
        instance_accessor(node, name).map_or(Ok(Vec::new()), |index| self.vectors(index))
    }

    /// Where each copy of a node's mesh is, in the node's space. A node without instances has one copy.
    pub fn instance_transforms(&self, node: &Node) -> Result<Vec<Affine3A>, String> {
        let scales = self.instance_attribute(node, "SCALE")?;
        let rotations = self.instance_attribute(node, "ROTATION")?;
        let translations = self.instance_attribute(node, "TRANSLATION")?;
        let count = scales.len().max(rotations.len()).max(translations.len()).max(1);
        let transform = |index: usize| {
            Affine3A::from_scale_rotation_translation(
                scales.get(index).map_or(Vec3::ONE, |scale| scale.truncate()),
                rotations.get(index).map_or(Quat::IDENTITY, |&rotation| unit_rotation(rotation)),
                translations.get(index).map_or(Vec3::ZERO, |translation| translation.truncate()),
            )
        };
        Ok((0..count).map(transform).collect())
    }
}
