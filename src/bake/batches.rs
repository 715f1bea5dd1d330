//! The triangles of a cell that one draw call covers.

use std::collections::BTreeMap;

use crate::geometry::Frame;
use crate::kit::MaterialId;
use crate::look::Look;
use crate::mesh::{Mesh, Vertex};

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

#[derive(Default)]
pub struct Batch {
    pub mesh: Mesh,
    /// One for each vertex.
    pub tags: Vec<Tag>,
}

pub type Batches = BTreeMap<(Role, MaterialId), Batch>;

impl Batch {
    pub fn add(&mut self, mesh: &Mesh, frame: Frame, tag: Tag) {
        let first = self.mesh.vertices.len();
        self.mesh.append(mesh);
        for vertex in &mut self.mesh.vertices[first..] {
            *vertex = Vertex {
                position: frame.to_outer(vertex.position),
                normal: frame.turn(vertex.normal),
                tangent: frame.turn(vertex.tangent.truncate()).extend(vertex.tangent.w),
                ..*vertex
            };
        }
        self.tags.resize(self.mesh.vertices.len(), tag);
    }
}
