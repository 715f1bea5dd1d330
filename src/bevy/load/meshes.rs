//! Splits a level into a mesh for each material of the shell, of each room, of each leaf and of the ground.
//!
//! Instances are merged here, so that both modes take the same few draws and the same culling.

use std::collections::BTreeMap;

use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::geometry::{self, VertexTag};
use super::materials::LoadedMaterial;
use super::spaces::Spaces;
use crate::bevy::panes::PaneRank;
use crate::format::gltf::level::{BakedLevel, Geometry, Instance, Leaf, MeshNode, MeshRole, NO_PANE, Primitive, Trace};
use crate::format::gltf::look;
use crate::format::light::LeafSide;
use crate::runtime::{RoomId, World};

/// A mesh of one material.
pub struct LevelMesh {
    pub mesh: Mesh,
    pub bounds: Aabb,
    /// An index into the level's materials.
    pub material: usize,
    /// Whether the mesh casts shadows, as all but blended materials do.
    pub is_opaque: bool,
    /// The entities that are to show the mesh. Only leaves have more than one.
    pub uses: Vec<MeshUse>,
}

/// One entity that is to show a mesh.
#[derive(Clone)]
pub struct MeshUse {
    pub owner: Owner,
    /// The index of the [`Space`](crate::bevy::shading::Space) that the entity is in.
    pub space: u32,
    pub transform: Transform,
}

/// The part of a level that a mesh belongs to, and is shown or hidden with.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Shell,
    /// A ground tile's surface and props.
    Ground,
    Room(RoomId),
    Leaf {
        key: String,
        is_street: bool,
    },
}

/// The triangles of the shell and of each room, by material.
type Merged = BTreeMap<(Owner, usize), Geometry>;

pub struct MeshBuilder<'a> {
    pub level: &'a BakedLevel,
    pub world: &'a World,
    /// The look that each house was baked with.
    pub looks: Vec<look::Look>,
    pub materials: &'a [LoadedMaterial],
    pub spaces: &'a Spaces,
    pub is_far: bool,
}

fn add_ground(Primitive { geometry, material, .. }: &Primitive, merged: &mut Merged) -> Result<(), String> {
    let target = merged.entry((Owner::Ground, *material)).or_default();
    geometry::append(target, geometry, 0..geometry.indices.len(), Affine3A::IDENTITY, |_| VertexTag::default())
}

impl MeshBuilder<'_> {
    pub fn build(&self, nodes: &[MeshNode]) -> Result<Vec<LevelMesh>, String> {
        let mut merged = Merged::new();
        let mut leaves_by_mesh = BTreeMap::<_, Vec<MeshUse>>::new();
        for node in nodes {
            let primitives = self.level.primitives(node.mesh)?;
            match &node.role {
                MeshRole::Shell => {
                    for primitive in primitives {
                        self.add_shell(primitive?, &mut merged)?;
                    }
                }
                MeshRole::Rooms => {
                    for (index, primitive) in primitives.enumerate() {
                        self.add_rooms(index, primitive?, &mut merged)?;
                    }
                }
                MeshRole::Instanced(instances) => {
                    for primitive in primitives {
                        self.add_instances(&primitive?, instances, &mut merged)?;
                    }
                }
                MeshRole::Ground | MeshRole::Props => {
                    for primitive in primitives {
                        add_ground(&primitive?, &mut merged)?;
                    }
                }
                MeshRole::Leaf(leaf) => {
                    if let Some(leaf) = self.leaf_use(leaf) {
                        leaves_by_mesh.entry(node.mesh).or_default().push(leaf);
                    }
                }
            }
        }

        let mut meshes = Vec::new();
        for (mesh, uses) in leaves_by_mesh {
            for primitive in self.level.primitives(mesh)? {
                let Primitive { geometry: source, material, .. } = primitive?;
                let side =
                    |vertex: usize| VertexTag { house: LeafSide::of(source.normals[vertex][2]) as usize, ..default() };
                let mut geometry = Geometry::default();
                geometry::append(&mut geometry, &source, 0..source.indices.len(), Affine3A::IDENTITY, side)?;
                meshes.extend(self.finish(geometry, material, uses.clone()));
            }
        }
        for ((owner, material), geometry) in merged {
            // The shell's mesh names the first space, and the shader adds each vertex's house to that. A tile has
            // only one space.
            let space = if let Owner::Room(id) = owner { self.spaces.rooms.get(&id).copied() } else { Some(0) };
            let Some(space) = space else { continue };
            let uses = vec![MeshUse { owner, space, transform: Transform::IDENTITY }];
            meshes.extend(self.finish(geometry, material, uses));
        }
        Ok(meshes)
    }

    fn finish(&self, geometry: Geometry, material: usize, uses: Vec<MeshUse>) -> Option<LevelMesh> {
        let (mesh, bounds) = geometry::into_mesh(geometry, self.materials[material].params.has_light_uvs > 0.0)?;
        let is_opaque = self.materials[material].standard.alpha_mode != AlphaMode::Blend;
        Some(LevelMesh { mesh, bounds, material, is_opaque, uses })
    }

    fn shell_tag(&self, Trace { house, pane }: Trace) -> VertexTag {
        if self.is_far && pane.is_some() {
            return VertexTag { house, pane: PaneRank::PAINTED };
        }
        VertexTag { house, pane: PaneRank::of(pane.unwrap_or(NO_PANE), self.looks[house].lit_share()) }
    }

    /// Divides the baked tint out of a merged primitive's colours, since the shader applies each house's present tint.
    fn remove_tint(&self, primitive: &mut Primitive) -> Result<(), String> {
        primitive.merged_traces()?;
        let material = &self.materials[primitive.material];
        let tints: Vec<Option<Vec3>> = self.looks.iter().map(|&look| material.baked_tint(look)).collect();
        for (color, trace) in primitive.geometry.colors.iter_mut().zip(&primitive.traces) {
            *color = match tints[trace.house] {
                Some(tint) => (Vec4::from(*color) / tint.extend(1.0)).to_array(),
                None => [1.0; 4],
            };
        }
        Ok(())
    }

    fn add_shell(&self, mut primitive: Primitive, merged: &mut Merged) -> Result<(), String> {
        self.remove_tint(&mut primitive)?;
        let source = &primitive.geometry;
        let target = merged.entry((Owner::Shell, primitive.material)).or_default();
        let tag_of = |vertex: usize| self.shell_tag(primitive.traces[vertex]);
        geometry::append(target, source, 0..source.indices.len(), Affine3A::IDENTITY, tag_of)
    }

    /// Hands each room its ranges of a primitive, which is number `index` in the mesh of all the rooms.
    fn add_rooms(&self, index: usize, mut primitive: Primitive, merged: &mut Merged) -> Result<(), String> {
        self.remove_tint(&mut primitive)?;
        for room in self.world.rooms() {
            let Some(id) = room.location().room() else { continue };
            for draw in room.draws().filter(|draw| draw.primitive == index) {
                let target = merged.entry((Owner::Room(id), primitive.material)).or_default();
                let range = draw.indices.start as usize..draw.indices.end as usize;
                geometry::append(target, &primitive.geometry, range, Affine3A::IDENTITY, |_| VertexTag::default())?;
            }
        }
        Ok(())
    }

    fn add_instances(&self, primitive: &Primitive, instances: &[Instance], merged: &mut Merged) -> Result<(), String> {
        let source = &primitive.geometry;
        for instance in instances {
            let (owner, tag) = match instance.room {
                Some(id) => (Owner::Room(id), VertexTag::default()),
                None => (Owner::Shell, self.shell_tag(instance.trace)),
            };
            let target = merged.entry((owner, primitive.material)).or_default();
            let transform = Affine3A::from_cols_array(&instance.transform.to_cols_array());
            geometry::append(target, source, 0..source.indices.len(), transform, |_| tag)?;
            if let Some(light) = instance.light {
                target.light_uvs.resize(target.positions.len(), geometry::light_as_uv(light));
            }
        }
        Ok(())
    }

    /// The entity of a leaf, or `None` if the cell's `rooms.bin` has no such door.
    fn leaf_use(&self, leaf: &Leaf) -> Option<MeshUse> {
        let door = self.world.door_by_key(&leaf.key)?;
        Some(MeshUse {
            owner: Owner::Leaf { key: leaf.key.clone(), is_street: door.is_street() },
            space: *self.spaces.leaves.get(&leaf.key)?,
            transform: Transform {
                translation: leaf.translation.to_array().into(),
                rotation: Quat::from_array(leaf.rotation.to_array()),
                scale: leaf.scale.to_array().into(),
            },
        })
    }
}
