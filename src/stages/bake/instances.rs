//! A level in instanced mode: each distinct mesh once, with a list of the places where it is drawn.

use glam::Vec3;

use super::placed_models::PlacedModel;
use super::{BakedCell, MeshRole, VertexTag};
use crate::format::light::Light;
use crate::format::shapes::Frame;
use crate::format::sidecar::RoomId;
use crate::input::kit::{Level, MaterialId, Part, by_material};
use crate::stages::assemble::pane_draw;
use crate::stages::layout::RoomIndex;
use crate::support::digest::Digest;
use crate::support::mesh::Mesh;
use crate::support::sorted::{SortedMap, StableSort};

pub struct Instance {
    /// The instance's position and rotation in the cell.
    pub frame: Frame,
    /// The instance's scale, which is positive on every axis.
    pub scale: Vec3,
    pub tag: VertexTag,
    pub room: Option<RoomId>,
    pub tint: Vec3,
    pub light: Option<Light>,
}

/// The parts of a member that have one role and take one tint, with all their instances. Each cut or shear of a member
/// changes its meshes, and so has a separate batch.
pub struct InstanceBatch<'k> {
    /// The name of the first member that has these meshes.
    pub member: &'k str,
    pub role: MeshRole,
    /// One untinted mesh for each material.
    pub meshes: Vec<(MaterialId, Mesh)>,
    /// The instances, sorted by house and then by room.
    pub instances: Vec<Instance>,
}

/// What a batch's meshes were made from.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BatchSource {
    role: MeshRole,
    parts: Vec<*const Part>,
    /// The bits of the cutting planes and of the shear.
    shape: Vec<u32>,
}

/// The batches that have been found so far, with two ways to look one up.
#[derive(Default)]
struct BatchTable<'k> {
    batches: Vec<InstanceBatch<'k>>,
    /// The batch index for each source, or `None` if its cuts leave nothing. The map is never iterated, so the parts'
    /// addresses cannot affect the output.
    by_source: SortedMap<BatchSource, Option<usize>>,
    /// Batch indices by the digests of the meshes, so that different sources with equal meshes share a batch.
    by_content: SortedMap<(MeshRole, Vec<(MaterialId, String)>), usize>,
}

impl<'k> BatchTable<'k> {
    /// Finds or adds the batch for some parts of a placed model. Returns `None` if its cuts leave nothing of them.
    fn batch(&mut self, placed: &PlacedModel<'k>, parts: &[&Part], role: MeshRole) -> Option<&mut InstanceBatch<'k>> {
        let (_, shear) = placed.scale_and_shear();
        let cuts = placed.cuts.iter().flat_map(|cut| cut.normal.extend(cut.offset).to_array());
        let shape = cuts.chain(shear.map(|shear| shear.x_axis.y)).map(f32::to_bits).collect();
        let addresses = parts.iter().map(|&part| std::ptr::from_ref(part)).collect();
        let index = *self.by_source.entry(BatchSource { role, parts: addresses, shape }).or_insert_with(|| {
            let meshes = shaped_meshes(placed, parts);
            if meshes.is_empty() {
                return None;
            }
            let index = self.by_content.entry((role, digests(&meshes))).or_insert_with(|| {
                let member = &placed.placement.member.spec.name;
                self.batches.push(InstanceBatch { member, role, meshes, instances: Vec::new() });
                self.batches.len() - 1
            });
            Some(*index)
        });
        Some(&mut self.batches[index?])
    }
}

/// Groups one level of a cell into batches of instances, sorted by role and then by member.
pub fn instances<'k>(cell: &BakedCell<'k>, level: Level) -> Vec<InstanceBatch<'k>> {
    let mut table = BatchTable::default();
    for (house_index, house) in cell.houses.iter().enumerate() {
        let plan = &house.site.plan;
        // A member's largest surface in a room, or in the shell, gives its light to all its instances there.
        let mut lit = Vec::from_iter(house.levels[level as usize].iter().filter(|surface| surface.light.is_some()));
        lit.sort_by_cached_key(|surface| surface.mesh.area().to_bits());
        let mut lights = SortedMap::new();
        for surface in lit {
            lights.insert((surface.model, surface.room), surface.light);
        }
        for (model, placed) in house.placed_models[level as usize].iter().enumerate() {
            let (scale, _) = placed.scale_and_shear();
            // An instance has one room and one tint, so parts that differ in either need separate instances.
            let tint = |part: &Part, room| house.colors.of(&placed.placement, part, room);
            let room_and_tint =
                |&(part, room): &(&Part, Option<RoomIndex>)| (room, tint(part, room).to_array().map(f32::to_bits));
            let mut parts: Vec<_> = placed.parts().collect();
            parts.stable_sort_by_key(room_and_tint);
            for group in parts.chunk_by(|a, b| room_and_tint(a) == room_and_tint(b)) {
                let (first, room) = group[0];
                let role = if room.is_some() { MeshRole::Room } else { MeshRole::Shell };
                let parts: Vec<&Part> = group.iter().map(|&(part, _)| part).collect();
                let Some(batch) = table.batch(placed, &parts, role) else { continue };
                let pane = parts.iter().any(|part| part.is_pane).then(|| pane_draw(plan, placed.placement.at));
                batch.instances.push(Instance {
                    frame: house.site.frame.then(placed.placement.frame),
                    scale,
                    tag: VertexTag { look: plan.look, house: house_index, pane },
                    room: room.map(|room| house.room_id(room)),
                    tint: tint(first, room),
                    light: lights.get(&(model, room)).copied().flatten(),
                });
            }
        }
    }
    let mut batches = table.batches;
    for batch in &mut batches {
        batch.instances.stable_sort_by_key(|instance| (instance.tag.house, instance.room));
    }
    batches.stable_sort_by_key(|batch| (batch.role, batch.member));
    batches
}

/// Cuts and shears the parts' meshes as the placement asks, and joins those that share a material.
fn shaped_meshes(placed: &PlacedModel, parts: &[&Part]) -> Vec<(MaterialId, Mesh)> {
    let (_, shear) = placed.scale_and_shear();
    by_material(parts.iter().map(|part| {
        let mut mesh = placed.cut(part);
        if let Some(shear) = shear {
            mesh.transform(shear);
        }
        (part.material, mesh)
    }))
}

fn digests(meshes: &[(MaterialId, Mesh)]) -> Vec<(MaterialId, String)> {
    meshes.iter().map(|(material, mesh)| (*material, Digest::default().mesh(mesh).finish())).collect()
}
