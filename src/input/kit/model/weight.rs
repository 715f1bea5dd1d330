//! How much a model would take to read, from the counts that it declares.

use std::ops::Add;

use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

use super::ModelError;
use super::file::File;
use super::nodes::{Visit, instance_accessor};
use super::pose::{active_targets, joint_sets, morph_weights};
use crate::support::limits::model::{MOST_TRIANGLES, MOST_VERTICES};

#[derive(Clone, Copy, Default)]
pub struct Weight {
    /// Those with no area too, since they are read before they are dropped.
    pub triangles: usize,
    /// With one for each node, primitive and instance, so that nothing can be repeated for free. A vertex counts
    /// again for each morph target and set of joints that moves it.
    pub vertices: usize,
}

impl Add for Weight {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_add(other.triangles),
            vertices: self.vertices.saturating_add(other.vertices),
        }
    }
}

impl Weight {
    /// An error past the limits for one model.
    pub(super) fn of(file: &File, visits: &[Visit]) -> Result<Self, ModelError> {
        let count = |index: Index<Accessor>| {
            let accessor = file.get(&file.root.accessors, index, "accessor");
            accessor.map(|accessor| usize::try_from(accessor.count.0).unwrap_or(usize::MAX))
        };
        let mut weight = Self { triangles: 0, vertices: file.root.nodes.len() };
        for node in visits.iter().map(|visit| &file.root.nodes[visit.node]) {
            let Some(mesh) = node.mesh else { continue };
            let mut instances =
                ["SCALE", "ROTATION", "TRANSLATION"].into_iter().flat_map(|name| instance_accessor(node, name));
            let instances = instances.try_fold(1, |most, index| count(index).map(|own| own.max(most)))?;
            weight = weight.and(Self { triangles: 0, vertices: instances })?;
            if let Some(skin) = node.skin.and_then(|skin| file.root.get(skin)) {
                let matrices = skin.inverse_bind_matrices.map_or(Ok(0), count)?;
                weight = weight.and(Self { triangles: 0, vertices: matrices.max(skin.joints.len()) })?;
            }
            for primitive in &file.get(&file.root.meshes, mesh, "mesh")?.primitives {
                let positions =
                    primitive.attributes.get(&Valid(Semantic::Positions)).map_or(Ok(0), |&own| count(own))?;
                let corners = primitive.indices.map_or(Ok(positions), count)?;
                let (triangles, others) = match primitive.mode {
                    Valid(Mode::Triangles) => (corners / 3, 0),
                    Valid(Mode::TriangleStrip | Mode::TriangleFan) => (corners.saturating_sub(2), 0),
                    _ => (0, corners),
                };
                let targets = active_targets(primitive, morph_weights(file, node)).count();
                let passes = 1 + targets + joint_sets(primitive).count();
                let vertices = positions.max(1).saturating_mul(passes).saturating_add(others);
                weight = weight.and(Self { triangles: triangles.saturating_mul(instances), vertices })?;
            }
        }
        Ok(weight)
    }

    fn and(self, more: Self) -> Result<Self, ModelError> {
        let message = match self + more {
            sum if sum.triangles > MOST_TRIANGLES => format!("it has over {MOST_TRIANGLES} triangles"),
            sum if sum.vertices > MOST_VERTICES => format!("it has over {MOST_VERTICES} vertices"),
            sum => return Ok(sum),
        };
        Err(ModelError { message, hint: "use the game mesh, not the sculpt".into() })
    }
}
