//! Walks a file's scene, for the nodes that a member uses.

use glam::{Affine3A, Vec3, Vec3A};
use gltf_json::Node;
use serde_json::Value;

use super::extensions::VISIBILITY;
use super::file::File;
use super::quantized::{self, OriginCertainty};
use super::{ModelError, Origin, Selection};
use crate::format::gltf::node::{extension, local_transform};
use crate::format::words::Word;
use crate::input::json::suggest;
use crate::input::kit::member::Aspect;
use crate::support::sorted::SortedMap;

/// A node that a walk of the scene has reached.
#[derive(Clone, Copy)]
pub struct Visit {
    pub node: usize,
    /// The number of the node's ancestors within the scene.
    pub depth: usize,
    /// The transform from the node's space to the member's.
    pub transform: Affine3A,
    /// Where the member's origin is in the scene.
    pub origin: Vec3,
    /// The aspect that the `role` in the `extras` of the node, or of an ancestor, gives it.
    pub aspect: Option<Aspect>,
    parent: Option<usize>,
}

/// The nodes of a selection, each before its children.
pub fn select(file: &File, selection: &Selection) -> Result<Vec<Visit>, ModelError> {
    let (visits, certainty) = search(file, selection)?;
    match &selection.only {
        Some(name) if certainty == OriginCertainty::Unknown => Err(ModelError::unknown_origin(name)),
        _ => Ok(visits),
    }
}

/// How well a selection's origin is known.
pub fn origin_certainty(file: &File, selection: &Selection) -> Result<OriginCertainty, ModelError> {
    if !quantized::may_have_positions(file) {
        return Ok(OriginCertainty::Known);
    }
    Ok(search(file, selection)?.1)
}

fn search(file: &File, selection: &Selection) -> Result<(Vec<Visit>, OriginCertainty), ModelError> {
    let names = || file.root.nodes.iter().filter_map(|node| node.name.as_deref());
    let mut asked_for = selection.only.iter().chain(&selection.without);
    if let Some(name) = asked_for.find(|name| !names().any(|known| known == *name)) {
        let is_packed = file.root.asset.generator.as_deref().is_some_and(|tool| tool.starts_with("gltfpack"));
        let hint = if is_packed && names().next().is_none() {
            "gltfpack drops the names of nodes: run it again with `-kn -km -ke`".into()
        } else {
            suggest(name, names())
        };
        return Err(ModelError { message: format!("there is no node named {name:?}"), hint });
    }
    let (visits, certainty) = walk(file, file.roots(), selection)?;
    // A node that is asked for by name may be in another scene.
    if visits.is_empty() && selection.only.is_some() {
        return walk(file, file.parentless(), selection);
    }
    Ok((visits, certainty))
}

/// Walks the trees under `roots`, depth first, and returns the selected nodes.
fn walk(file: &File, roots: Vec<usize>, selection: &Selection) -> Result<(Vec<Visit>, OriginCertainty), ModelError> {
    let root =
        |node| Visit { node, depth: 0, transform: Affine3A::IDENTITY, origin: Vec3::ZERO, aspect: None, parent: None };
    let mut pending: Vec<Visit> = roots.into_iter().rev().map(root).collect();
    let mut seen = vec![false; file.root.nodes.len()];
    // The name that is still being looked for. Nodes are collected only once this is `None`.
    let mut wanted = selection.only.as_deref();
    let mut certainty = OriginCertainty::Known;
    let mut visits = Vec::new();
    while let Some(mut visit) = pending.pop() {
        let node = file.root.nodes.get(visit.node).ok_or_else(|| format!("node {} does not exist", visit.node))?;
        if std::mem::replace(&mut seen[visit.node], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", visit.node).into());
        }
        // A node that is asked for by name is used even if it is hidden, as a lower level often is.
        let is_hidden = wanted.is_none() && extension(node, VISIBILITY)["visible"] == false;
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
                certainty =
                    quantized::origin_certainty(file, node, visit.parent.map(|parent| &file.root.nodes[parent]));
            }
            let origin = match selection.origin {
                Some(Origin::File) => Vec3A::ZERO,
                // glTF ignores the translation of a skinned node.
                None if certainty == OriginCertainty::Assumed || node.skin.is_some() => parents_origin,
                Some(Origin::Node) | None => visit.transform.translation,
            };
            visit.transform.translation -= origin;
            visit.origin = origin.into();
        }
        if wanted.is_none() {
            visits.push(visit);
        }
        let below = Visit { depth: visit.depth + 1, parent: Some(visit.node), ..visit };
        pending.extend(node.children.iter().flatten().rev().map(|child| Visit { node: child.value(), ..below }));
    }
    Ok((visits, certainty))
}

/// The transforms of nodes in their scene, each worked out once. A skin needs them for its joints, which may be outside
/// the selection.
#[derive(Default)]
pub struct WorldTransforms {
    /// Each node's parent. The map is filled on first use, since most models have no skin.
    parents: Option<SortedMap<usize, usize>>,
    known: SortedMap<usize, Affine3A>,
}

impl WorldTransforms {
    pub fn of(&mut self, file: &File, node: usize) -> Result<Affine3A, String> {
        let nodes = &file.root.nodes;
        let parents = self.parents.get_or_insert_with(|| {
            let mut parents = SortedMap::new();
            for (index, parent) in nodes.iter().enumerate() {
                parents.extend(parent.children.iter().flatten().map(|child| (child.value(), index)));
            }
            for root in file.roots() {
                parents.remove(&root);
            }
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

/// The aspect that the `role` in a node's `extras` names.
fn role(node: &Node) -> Option<Aspect> {
    let extras: Value = serde_json::from_str(node.extras.as_ref()?.get()).ok()?;
    Aspect::spelt(extras["role"].as_str()?)
}
