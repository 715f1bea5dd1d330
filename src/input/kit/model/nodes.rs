//! Walks a file's scene, for the nodes that a member uses.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec4};
use gltf_json::{Accessor, Index, Node};
use serde_json::Value;

use super::extensions::{self, INSTANCING, VISIBILITY};
use super::file::File;
use super::quantized::{self, Pivot};
use super::{ModelError, Origin, Selection};
use crate::format::words::Word;
use crate::input::json::suggest;
use crate::input::kit::member::Aspect;

#[derive(Clone, Copy)]
pub struct Visit {
    pub node: usize,
    /// Ancestors, within the scene.
    pub depth: usize,
    /// From the node to the member's space.
    pub transform: Affine3A,
    /// Where the member's origin is in the scene.
    pub origin: Vec3,
    pub aspect: Option<Aspect>,
    parent: Option<usize>,
}

/// The nodes of a selection, each before its children.
pub fn select(file: &File, selection: &Selection) -> Result<Vec<Visit>, ModelError> {
    match (search(file, selection)?, &selection.only) {
        ((_, Pivot::Unknown), Some(name)) => Err(ModelError::unknown_origin(name)),
        ((visits, _), _) => Ok(visits),
    }
}

/// How well a selection's origin is known.
pub fn pivot(file: &File, selection: &Selection) -> Result<Pivot, ModelError> {
    if !quantized::may_have_positions(file) {
        return Ok(Pivot::Known);
    }
    Ok(search(file, selection)?.1)
}

fn search(file: &File, selection: &Selection) -> Result<(Vec<Visit>, Pivot), ModelError> {
    let names = || file.root.nodes.iter().filter_map(|node| node.name.as_deref());
    if let Some(name) =
        selection.only.iter().chain(&selection.without).find(|name| !names().any(|known| known == *name))
    {
        let is_packed = file.root.asset.generator.as_deref().is_some_and(|tool| tool.starts_with("gltfpack"));
        let hint = if is_packed && names().next().is_none() {
            "gltfpack drops the names of nodes: run it again with `-kn -km -ke`".into()
        } else {
            suggest(name, names())
        };
        return Err(ModelError { message: format!("there is no node named {name:?}"), hint });
    }
    let (visits, pivot) = walk(file, file.roots(), selection)?;
    // A node that is asked for by name may be in another scene.
    if visits.is_empty() && selection.only.is_some() {
        return walk(file, file.parentless(), selection);
    }
    Ok((visits, pivot))
}

fn walk(file: &File, roots: Vec<usize>, selection: &Selection) -> Result<(Vec<Visit>, Pivot), ModelError> {
    let root =
        |node| Visit { node, depth: 0, transform: Affine3A::IDENTITY, origin: Vec3::ZERO, aspect: None, parent: None };
    let mut pending: Vec<Visit> = roots.into_iter().rev().map(root).collect();
    let mut seen = vec![false; file.root.nodes.len()];
    let mut wanted = selection.only.as_deref();
    let mut pivot = Pivot::Known;
    let mut visits = Vec::new();
    while let Some(mut visit) = pending.pop() {
        let node = file.root.nodes.get(visit.node).ok_or_else(|| format!("node {} does not exist", visit.node))?;
        if std::mem::replace(&mut seen[visit.node], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", visit.node).into());
        }
        // A node that is asked for by name is used even if it is hidden, as a lower level often is.
        let is_hidden = wanted.is_none() && extensions::of_node(node, VISIBILITY)["visible"] == false;
        if is_hidden || node.name.as_ref().is_some_and(|name| selection.without.contains(name)) {
            continue;
        }
        let parents_origin = visit.transform.translation;
        visit.transform *= local_transform(node);
        if !visit.transform.is_finite() {
            return Err(format!("the transform of node {} comes to NaN or infinity", visit.node).into());
        }
        visit.aspect = role(node).or(visit.aspect);
        if wanted.is_some() && wanted == node.name.as_deref() {
            wanted = None;
            pending.clear();
            if selection.origin.is_none() {
                pivot = quantized::pivot(file, node, visit.parent.map(|parent| &file.root.nodes[parent]));
            }
            let origin = match selection.origin {
                Some(Origin::File) => Vec3A::ZERO,
                // The translation of a skinned node counts for nothing.
                None if pivot == Pivot::Assumed || node.skin.is_some() => parents_origin,
                Some(Origin::Node) | None => visit.transform.translation,
            };
            visit.transform.translation -= origin;
            visit.origin = origin.into();
        }
        visits.extend(wanted.is_none().then_some(visit));
        let below = Visit { depth: visit.depth + 1, parent: Some(visit.node), ..visit };
        pending.extend(node.children.iter().flatten().rev().map(|child| Visit { node: child.value(), ..below }));
    }
    Ok((visits, pivot))
}

/// Where nodes are in their scene, for joints, which need not be in a selection. Each is worked out once.
#[derive(Default)]
pub struct WorldTransforms {
    /// By child. It is filled on first use, since most models have no skin.
    parents: Option<BTreeMap<usize, usize>>,
    known: BTreeMap<usize, Affine3A>,
}

impl WorldTransforms {
    pub fn of(&mut self, file: &File, node: usize) -> Result<Affine3A, String> {
        let nodes = &file.root.nodes;
        let parents = self.parents.get_or_insert_with(|| {
            let mut parents = BTreeMap::new();
            for (index, parent) in nodes.iter().enumerate() {
                parents.extend(parent.children.iter().flatten().map(|child| (child.value(), index)));
            }
            file.roots().iter().for_each(|root| _ = parents.remove(root));
            parents
        });
        let mut chain = Vec::new();
        let mut next = Some(node);
        while let Some(index) = next.filter(|index| !self.known.contains_key(index)) {
            if chain.len() > nodes.len() {
                return Err(format!("node {index} is its own ancestor"));
            }
            chain.push(index);
            next = parents.get(&index).copied();
        }
        let mut transform = next.map_or(Affine3A::IDENTITY, |index| self.known[&index]);
        for index in chain.into_iter().rev() {
            transform *= local_transform(nodes.get(index).ok_or_else(|| format!("node {index} does not exist"))?);
            self.known.insert(index, transform);
        }
        Ok(transform)
    }
}

pub fn instance_accessor(node: &Node, name: &str) -> Option<Index<Accessor>> {
    let index = extensions::of_node(node, INSTANCING)["attributes"][name].as_u64()?;
    Some(Index::new(index.try_into().unwrap_or(u32::MAX)))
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

pub(super) fn local_transform(node: &Node) -> Affine3A {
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
