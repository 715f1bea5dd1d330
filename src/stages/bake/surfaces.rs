//! Turns placed models into tinted triangles.

use glam::Vec3;

use super::MeshRole;
use super::colors::HouseColors;
use super::placed_models::PlacedModel;
use crate::format::light::Light;
use crate::input::kit::{Kind, MaterialId};
use crate::input::plan::Plan;
use crate::stages::assemble::pane_draw;
use crate::stages::layout::RoomIndex;
use crate::support::mesh::Mesh;

/// The triangles of one part of one placed model, in the house's frame.
pub struct Surface {
    /// The room that the surface belongs to, or `None` if it is part of the shell.
    pub room: Option<RoomIndex>,
    pub material: MaterialId,
    /// If the surface is a window pane, the random number that decides whether it is lit at night.
    pub pane: Option<f32>,
    /// An index into the level's placed models.
    pub model: usize,
    pub is_furniture: bool,
    pub mesh: Mesh,
    /// The mean light on the surface. Only instanced mode bakes it.
    pub light: Option<Light>,
}

impl Surface {
    pub fn role(&self) -> MeshRole {
        if self.room.is_some() { MeshRole::Room } else { MeshRole::Shell }
    }
}

/// Multiplies a mesh's vertex colours.
pub fn tint(mesh: &mut Mesh, color: Vec3) {
    let tint = color.extend(1.0);
    for vertex in &mut mesh.vertices {
        vertex.color *= tint;
    }
}

/// A surface for each part of the models that is drawn.
pub fn of(models: &[PlacedModel], plan: &Plan, colors: &HouseColors) -> Vec<Surface> {
    let mut surfaces = Vec::new();
    for (index, placed) in models.iter().enumerate() {
        for (part, room) in placed.parts() {
            let mut mesh = placed.mesh_in_house(part);
            tint(&mut mesh, colors.of(&placed.placement, part, room));
            let pane = part.is_pane.then(|| pane_draw(plan, placed.placement.at));
            let is_furniture = placed.placement.member.spec.kind == Kind::Furniture;
            surfaces.push(Surface {
                room,
                material: part.material,
                pane,
                model: index,
                is_furniture,
                mesh,
                light: None,
            });
        }
    }
    surfaces
}
