//! How much a model would take to read, from the counts that it declares.

use std::ops::Add;

use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

use super::ModelError;
use super::file::File;
use super::nodes::Visit;
use super::pose::{active_targets, joint_sets, morph_weights};
use crate::format::gltf::node::instance_accessor;
use crate::support::limits::model::{MAX_MODEL_TRIANGLES, MAX_MODEL_VERTICES};

/// The work of reading some nodes of a model, in the units that the limits use.
#[derive(Clone, Copy, Default)]
pub struct ModelSize {
    /// The number of triangles. It includes those with no area, since they are read before they are dropped.
    pub triangles: usize,
    /// The number of vertices, plus one for each node, primitive and instance, so that nothing can be repeated for free.
    /// A vertex counts again for each morph target and each set of joints that moves it.
    pub vertices: usize,
}

impl Add for ModelSize {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_add(other.triangles),
            vertices: self.vertices.saturating_add(other.vertices),
        }
    }
}

impl ModelSize {
    /// Measures the visited nodes, and fails if they are past the limits for one model.
    pub(super) fn of(file: &File, visits: &[Visit]) -> Result<Self, ModelError> {
        let count = |index: Index<Accessor>| {
            let accessor = file.get(&file.root.accessors, index, "accessor");
            accessor.map(|accessor| usize::try_from(accessor.count.0).unwrap_or(usize::MAX))
        };
        let mut size = Self { triangles: 0, vertices: file.root.nodes.len() };
        for node in visits.iter().map(|visit| &file.root.nodes[visit.node]) {
            let Some(mesh) = node.mesh else { continue };
            let mut instances = 1;
            for attribute in ["SCALE", "ROTATION", "TRANSLATION"] {
                if let Some(accessor) = instance_accessor(node, attribute) {
                    instances = instances.max(count(accessor)?);
                }
            }
            size = size.checked_add(Self { triangles: 0, vertices: instances })?;
            if let Some(skin) = node.skin.and_then(|skin| file.root.get(skin)) {
                let matrices = skin.inverse_bind_matrices.map_or(Ok(0), count)?;
                size = size.checked_add(Self { triangles: 0, vertices: matrices.max(skin.joints.len()) })?;
            }
            for primitive in &file.get(&file.root.meshes, mesh, "mesh")?.primitives {
                let positions = primitive.attributes.get(&Valid(Semantic::Positions)).copied().map_or(Ok(0), count)?;
                let corners = primitive.indices.map_or(Ok(positions), count)?;
                let (triangles, loose_corners) = match primitive.mode {
                    Valid(Mode::Triangles) => (corners / 3, 0),
                    Valid(Mode::TriangleStrip | Mode::TriangleFan) => (corners.saturating_sub(2), 0),
                    _ => (0, corners),
                };
                let targets = active_targets(primitive, morph_weights(file, node)).count();
                let passes = 1 + targets + joint_sets(primitive).count();
                let vertices = positions.max(1).saturating_mul(passes).saturating_add(loose_corners);
                size = size.checked_add(Self { triangles: triangles.saturating_mul(instances), vertices })?;
            }
        }
        Ok(size)
    }

    fn checked_add(self, more: Self) -> Result<Self, ModelError> {
        let message = match self + more {
            sum if sum.triangles > MAX_MODEL_TRIANGLES => format!("it has over {MAX_MODEL_TRIANGLES} triangles"),
            sum if sum.vertices > MAX_MODEL_VERTICES => format!("it has over {MAX_MODEL_VERTICES} vertices"),
            sum => return Ok(sum),
        };
        Err(ModelError { message, hint: "use the game mesh, not the sculpt".into() })
    }
}
