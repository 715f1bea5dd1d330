//! Turns pieces into tinted triangles.

use super::Role;
use super::pieces::{Piece, pane_draw};
use crate::format::gltf::look::Look;
use crate::input::kit::{MaterialId, Part};
use crate::input::plan::Plan;
use crate::stages::layout::RoomIndex;
use crate::support::mesh::Mesh;

/// One part of one piece, in the house's frame.
pub struct Surface {
    /// `None` for the shell.
    pub room: Option<RoomIndex>,
    pub material: MaterialId,
    pub pane: Option<f32>,
    /// An index into the level's pieces.
    pub piece: usize,
    pub mesh: Mesh,
}

impl Surface {
    pub fn role(&self) -> Role {
        if self.room.is_some() { Role::Room } else { Role::Shell }
    }
}

/// In the house's frame, and untinted.
pub fn placed(piece: &Piece, part: &Part) -> Mesh {
    let mut mesh = piece.cut(part);
    mesh.transform(piece.placement.transform());
    mesh
}

pub fn tint(mesh: &mut Mesh, look: Look, uptake: crate::format::gltf::look::Uptake) {
    let tint = look.tint(uptake).extend(1.0);
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color *= tint);
}

pub fn of(pieces: &[Piece], plan: &Plan) -> Vec<Surface> {
    let mut surfaces = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        for (part, room) in piece.parts() {
            let mut mesh = placed(piece, part);
            tint(&mut mesh, plan.look, part.uptake);
            let pane = part.is_pane.then(|| pane_draw(plan, piece.placement.at));
            surfaces.push(Surface { room, material: part.material, pane, piece: index, mesh });
        }
    }
    surfaces
}
