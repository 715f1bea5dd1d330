//! The triangles of a cell that one draw call covers. They stay in their houses' frames until they are written.

use std::collections::BTreeMap;

use crate::format::gltf::look::Look;
use crate::format::shapes::Frame;
use crate::input::kit::MaterialId;
use crate::support::mesh::{Mesh, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Shell,
    Room,
    Door,
}

words!(Role { Shell = "shell", Room = "room", Door = "door" });

/// What a vertex can be traced to.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub look: Look,
    /// An index into the cell's houses.
    pub house: usize,
    /// The draw of its pane.
    pub pane: Option<f32>,
}

/// A mesh of one house.
#[derive(Clone, Copy)]
pub struct Placed<'m> {
    pub mesh: &'m Mesh,
    pub frame: Frame,
    pub tag: Tag,
}

pub type Batch<'m> = Vec<Placed<'m>>;
pub type Batches<'m> = BTreeMap<(Role, MaterialId), Batch<'m>>;

impl Placed<'_> {
    /// In the cell.
    pub fn vertices(self) -> impl Iterator<Item = Vertex> {
        self.mesh.vertices.iter().map(move |vertex| Vertex {
            position: self.frame.to_outer(vertex.position),
            normal: self.frame.turn(vertex.normal),
            tangent: self.frame.turn(vertex.tangent.truncate()).extend(vertex.tangent.w),
            ..*vertex
        })
    }
}

/// As one mesh, in the cell.
pub fn merged(batch: &[Placed]) -> Mesh {
    let mut mesh = Mesh::default();
    for placed in batch {
        mesh.append(&Mesh { vertices: placed.vertices().collect(), triangles: placed.mesh.triangles.clone() });
    }
    mesh
}
