//! A batch is the triangles of a cell that one draw call covers. Its meshes stay in their houses' frames until they are
//! written.

use crate::format::gltf::look::Look;
use crate::format::shapes::Frame;
use crate::input::kit::MaterialId;
use crate::support::mesh::{Mesh, Vertex};
use crate::support::sorted::SortedMap;

/// The part of a house that a mesh belongs to. A game shows and culls each part by different rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MeshRole {
    Shell,
    Room,
    Door,
}

words!(MeshRole { Shell = "shell", Room = "room", Door = "door" });

/// The values that are written to every vertex of a mesh, so that a shader can tell which house and pane it is from.
#[derive(Clone, Copy, Debug)]
pub struct VertexTag {
    pub look: Look,
    /// An index into the cell's houses.
    pub house: usize,
    /// If the mesh is a window pane, the random number that decides whether it is lit at night.
    pub pane: Option<f32>,
}

/// One mesh of a batch, with the frame of the house that it belongs to.
#[derive(Clone, Copy)]
pub struct BatchMesh<'m> {
    pub mesh: &'m Mesh,
    pub frame: Frame,
    pub tag: VertexTag,
}

pub type Batch<'m> = Vec<BatchMesh<'m>>;
pub type Batches<'m> = SortedMap<(MeshRole, MaterialId), Batch<'m>>;

impl BatchMesh<'_> {
    /// The mesh's vertices, moved into the cell's frame.
    pub fn vertices(self) -> impl Iterator<Item = Vertex> {
        self.mesh.vertices.iter().map(move |vertex| Vertex {
            position: self.frame.to_outer(vertex.position),
            normal: self.frame.turn(vertex.normal),
            tangent: self.frame.turn(vertex.tangent.truncate()).extend(vertex.tangent.w),
            ..*vertex
        })
    }
}

/// Joins a batch into one mesh, in the cell's frame.
pub fn merged(batch: &[BatchMesh]) -> Mesh {
    let mut mesh = Mesh::default();
    for placed in batch {
        mesh.append(&Mesh { vertices: placed.vertices().collect(), triangles: placed.mesh.triangles.clone() });
    }
    mesh
}
