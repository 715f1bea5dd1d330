//! Walks a file's scene, for the nodes that a member uses.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec4};
use gltf_json::{Accessor, Index, Node};
use serde_json::Value;

use super::file::File;
use super::{ModelError, Selection};
use crate::json::suggest;
use crate::kit::member::Aspect;
use crate::words::Word;

#[derive(Clone, Copy)]
pub struct Visit {
    pub node: usize,
    /// Ancestors, within the scene.
    pub depth: usize,
    pub transform: Affine3A,
    pub aspect: Option<Aspect>,
}

/// Each before its children.
pub fn select(file: &File, selection: &Selection) -> Result<Vec<Visit>, ModelError> {
    let names = || file.root.nodes.iter().filter_map(|node| node.name.as_deref());
    if let Some(name) =
        selection.only.iter().chain(&selection.without).find(|name| !names().any(|known| known == *name))
    {
        return Err(ModelError { message: format!("there is no node named {name:?}"), hint: suggest(name, names()) });
    }
    let root = |node| Visit { node, depth: 0, transform: Affine3A::IDENTITY, aspect: None };
    let mut pending: Vec<Visit> = file.roots().into_iter().rev().map(root).collect();
    let mut seen = vec![false; file.root.nodes.len()];
    let mut wanted = selection.only.as_deref();
    let mut visits = Vec::new();
    while let Some(mut visit) = pending.pop() {
        let node = file.root.nodes.get(visit.node).ok_or_else(|| format!("node {} does not exist", visit.node))?;
        if std::mem::replace(&mut seen[visit.node], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", visit.node).into());
        }
        if node.name.as_ref().is_some_and(|name| selection.without.contains(name)) {
            continue;
        }
        visit.transform *= local_transform(node);
        if !visit.transform.is_finite() {
            return Err(format!("the transform of node {} comes to NaN or infinity", visit.node).into());
        }
        visit.aspect = role(node).or(visit.aspect);
        if wanted.is_some() && wanted == node.name.as_deref() {
            wanted = None;
            pending.clear();
            visit.transform.translation = Vec3A::ZERO;
        }
        visits.extend(wanted.is_none().then_some(visit));
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|child| Visit { node: child.value(), depth: visit.depth + 1, ..visit }));
    }
    Ok(visits)
}

pub fn instance_accessor(node: &Node, name: &str) -> Option<Index<Accessor>> {
    let about = node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    Some(Index::new(about?["attributes"][name].as_u64()?.try_into().unwrap_or(u32::MAX)))
}

/// Empty if the node has no instances, or they lack it.
pub fn instance_attribute(file: &File, node: &Node, name: &str) -> Result<Vec<Vec4>, String> {
    let elements = instance_accessor(node, name).map(|index| file.elements(index));
    Ok(elements.transpose()?.into_iter().flatten().map(|element| element.map(|value| value as f32).into()).collect())
}

/// Where each copy of a node's mesh is, within the node.
pub fn instances(file: &File, node: &Node) -> Result<Vec<Affine3A>, String> {
    let read = |name| instance_attribute(file, node, name);
    let (scales, turns, moves) = (read("SCALE")?, read("ROTATION")?, read("TRANSLATION")?);
    let instance = |i: usize| {
        Affine3A::from_scale_rotation_translation(
            scales.get(i).map_or(Vec3::ONE, |scale| scale.truncate()),
            turns.get(i).map_or(Quat::IDENTITY, |&turn| rotation(turn)),
            moves.get(i).map_or(Vec3::ZERO, |offset| offset.truncate()),
        )
    };
    Ok((0..scales.len().max(turns.len()).max(moves.len()).max(1)).map(instance).collect())
}

/// Exporters that round their numbers leave it a little long or short, which would scale the model.
fn rotation(quaternion: Vec4) -> Quat {
    let is_unit = (quaternion.length_squared() - 1.0).abs() < 1e-6;
    Quat::from_vec4(if is_unit { quaternion } else { quaternion.normalize_or(Vec4::W) })
}

fn local_transform(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |turn| rotation(turn.0.into())),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn role(node: &Node) -> Option<Aspect> {
    let extras: Value = serde_json::from_str(node.extras.as_ref()?.get()).ok()?;
    Aspect::spelt(extras["role"].as_str()?)
}
