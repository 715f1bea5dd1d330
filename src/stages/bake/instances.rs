//! A level as instances: each distinct mesh once, with every place that it stands in.

use std::collections::BTreeMap;

use glam::Vec3;

use super::pieces::{Piece, pane_draw};
use super::{BakedCell, Role, Tag};
use crate::format::gltf::look::Uptake;
use crate::format::shapes::Frame;
use crate::format::sidecar::RoomId;
use crate::input::kit::{Level, MaterialId, Part, by_material};
use crate::support::digest::Digest;
use crate::support::mesh::Mesh;

pub struct Instance {
    /// In the cell.
    pub frame: Frame,
    /// Positive.
    pub scale: Vec3,
    pub tag: Tag,
    pub room: Option<RoomId>,
    pub tint: Vec3,
}

/// The parts of a member that have one role and take one tint. A member that is cut or sheared is another member.
pub struct InstanceBatch<'k> {
    /// The first member that has these meshes.
    pub member: &'k str,
    pub role: Role,
    /// Untinted, by material.
    pub meshes: Vec<(MaterialId, Mesh)>,
    /// By house, and then by room.
    pub instances: Vec<Instance>,
}

pub fn instances<'k>(cell: &BakedCell<'k>, level: Level) -> Vec<InstanceBatch<'k>> {
    let mut batches: Vec<InstanceBatch> = Vec::new();
    // Indices into the batches: by what they were made from, and by what that gave. Only their order is kept.
    let (mut by_recipe, mut by_content) = (BTreeMap::new(), BTreeMap::new());
    for (index, house) in cell.houses.iter().enumerate() {
        let plan = &house.site.plan;
        for piece in &house.pieces[level as usize] {
            let (scale, shear) = piece.split_transform();
            let mut parts: Vec<_> = piece.parts().collect();
            let class = |(part, room): &(&Part, Option<_>)| (*room, bits(part.uptake));
            parts.sort_by_key(class);
            for alike in parts.chunk_by(|a, b| class(a) == class(b)) {
                let (Part { uptake, .. }, room) = alike[0];
                let role = if room.is_some() { Role::Room } else { Role::Shell };
                let cuts = piece.cuts.iter().flat_map(|cut| cut.normal.extend(cut.offset).to_array());
                let shape: Vec<u32> = cuts.chain(shear.map(|own| own.x_axis.y)).map(f32::to_bits).collect();
                let sources: Vec<*const Part> = alike.iter().map(|&(part, _)| std::ptr::from_ref(part)).collect();
                let batch = *by_recipe.entry((role, sources, shape)).or_insert_with(|| {
                    let meshes = meshes(piece, alike.iter().map(|&(part, _)| part));
                    (!meshes.is_empty()).then(|| {
                        *by_content.entry((role, digest(&meshes))).or_insert_with(|| {
                            let member = &piece.placement.member.spec.name;
                            batches.push(InstanceBatch { member, role, meshes, instances: Vec::new() });
                            batches.len() - 1
                        })
                    })
                });
                let Some(batch) = batch else { continue };
                let pane = alike.iter().any(|(part, _)| part.is_pane).then(|| pane_draw(plan, piece.placement.at));
                batches[batch].instances.push(Instance {
                    frame: house.site.frame.then(piece.placement.frame),
                    scale,
                    tag: Tag { look: plan.look, house: index, pane },
                    room: room.map(|room| house.room_id(room)),
                    tint: plan.look.tint(*uptake),
                });
            }
        }
    }
    batches.iter_mut().for_each(|batch| batch.instances.sort_by_key(|own| (own.tag.house, own.room)));
    batches.sort_by_key(|batch| (batch.role, batch.member));
    batches
}

fn bits(uptake: Uptake) -> [u32; 3] {
    [uptake.grime, uptake.paint, uptake.saturation].map(f32::to_bits)
}

fn meshes<'k>(piece: &Piece, parts: impl Iterator<Item = &'k Part>) -> Vec<(MaterialId, Mesh)> {
    by_material(parts.map(|part| {
        let mut mesh = piece.cut(part);
        piece.split_transform().1.into_iter().for_each(|shear| mesh.transform(shear));
        (part.material, mesh)
    }))
}

fn digest(meshes: &[(MaterialId, Mesh)]) -> Vec<(MaterialId, String)> {
    meshes.iter().map(|(material, mesh)| (*material, Digest::default().mesh(mesh).finish())).collect()
}
