//! Turns placements into tinted triangles.

use glam::{Affine3A, Vec3};

use super::Role;
use crate::assemble::{Assembly, Owner, Placement};
use crate::draw::Purpose;
use crate::kit::{Aspect, Kit, Level, Material, MaterialId};
use crate::layout::RoomIndex;
use crate::look::Look;
use crate::mesh::Mesh;
use crate::plan::Plan;
use crate::sidecar::Pane;

/// One part of one placement, in the house's frame.
pub struct Surface {
    /// `None` for the shell.
    pub room: Option<RoomIndex>,
    pub material: MaterialId,
    pub pane: Option<f32>,
    pub mesh: Mesh,
}

impl Surface {
    pub fn role(&self) -> Role {
        if self.room.is_some() { Role::Room } else { Role::Shell }
    }
}

/// Glass and flames keep their own colour.
pub fn tint(material: &Material, look: Look) -> Vec3 {
    if material.is_pane || material.glows() { Vec3::ONE } else { look.tint(material.tint) }
}

fn pane_draw(plan: &Plan, placement: &Placement, pane: usize) -> f32 {
    plan.seed.draw(Purpose::Pane, placement.at.spot().and(pane as i32))
}

pub fn panes(assembly: &Assembly, plan: &Plan) -> Vec<Pane> {
    let mut found = Vec::new();
    for placement in assembly.placements.iter().filter(|placement| placement.owner(Aspect::Front) != Owner::Nobody) {
        let positions =
            placement.member.panes.iter().map(|&middle| placement.transform().transform_point3(middle)).enumerate();
        let kept = positions.filter(|(_, position)| placement.keeps(*position));
        found.extend(kept.map(|(pane, position)| Pane { position, draw: pane_draw(plan, placement, pane) }));
    }
    found
}

/// The shell first, then room by room.
pub fn at_level(level: Level, assembly: &Assembly, plan: &Plan, kit: &Kit) -> Vec<Surface> {
    let mut surfaces = Vec::new();
    for placement in &assembly.placements {
        if level != Level::Lod0 && placement.owner(Aspect::Front) != Owner::Shell {
            continue;
        }
        for part in &placement.member.model(level).parts {
            let room = match placement.owner(part.aspect) {
                Owner::Shell => None,
                Owner::Room(room) if level == Level::Lod0 => Some(room),
                Owner::Room(_) | Owner::Nobody => continue,
            };
            let mut mesh = part.mesh.clone();
            mesh.transform(placement.transform());
            placement.cuts.iter().for_each(|&cut| mesh.clip(cut));
            let tint = tint(&kit.materials[part.material], plan.look).extend(1.0);
            mesh.vertices.iter_mut().for_each(|vertex| vertex.color *= tint);
            let pane = part.pane.map(|pane| pane_draw(plan, placement, pane));
            surfaces.push(Surface { room, material: part.material, pane, mesh });
        }
    }
    if level != Level::Lod0 {
        surfaces.extend(shut_street_doors(level, assembly));
    }
    surfaces.retain(|surface| !surface.mesh.is_empty());
    surfaces.sort_by_key(|surface| surface.room);
    surfaces
}

/// The lower levels have no leaves that swing, and must not show holes onto an empty house.
fn shut_street_doors(level: Level, assembly: &Assembly) -> impl Iterator<Item = Surface> {
    assembly.doors.iter().filter(|door| door.is_street).flat_map(move |door| {
        let transform = door.facing_out.affine() * Affine3A::from_scale(door.scale);
        door.leaf.model(level).parts.iter().map(move |part| {
            let mut mesh = part.mesh.clone();
            mesh.transform(transform);
            Surface { room: None, material: part.material, pane: None, mesh }
        })
    })
}
