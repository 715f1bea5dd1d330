//! Cuts a level into a mesh for each material of the shell, of each room and of each leaf.
//!
//! Instances are merged here, so both modes take the same few draws and the same culling.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;
use gltf_json::Index;
use gltf_json::mesh::Primitive;
use serde::Deserialize;

use super::geometry::{Geometry, Trace, vectors};
use super::lighting::Spaces;
use super::materials::Material;
use super::{Piece, Role, extras};
use crate::bevy::Look;
use crate::bevy::panes::PaneRank;
use crate::format::gltf::Document;
use crate::runtime::{RoomId, World};

type Node = gltf_json::Node;
/// By material.
type Merged = BTreeMap<(Role, usize), Geometry>;

pub struct Cutter<'a> {
    pub document: &'a Document,
    pub world: &'a World,
    pub houses: &'a [(String, Look)],
    pub materials: &'a [Material],
    pub spaces: &'a Spaces,
    pub is_far: bool,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Group {
    Shell,
    Room,
    Door,
}

impl Cutter<'_> {
    pub fn cut(&self, roots: &[Index<Node>]) -> Result<Vec<Piece>, String> {
        let (mut merged, mut pieces) = (Merged::new(), Vec::new());
        for &root in roots {
            let root = self.node(root)?;
            let children: Vec<&Node> =
                root.children.iter().flatten().map(|&child| self.node(child)).collect::<Result<_, _>>()?;
            match extras(&root.extras) {
                Some(Group::Door) => pieces.extend(self.leaves(&children)?),
                Some(group) => {
                    self.add_merged(root, group, &mut merged)?;
                    children.iter().try_for_each(|batch| self.add_instances(batch, &mut merged))?;
                }
                // A later format's.
                None => {}
            }
        }
        let uses = |role: Role| {
            let space = if let Role::Room(id) = role { *self.spaces.rooms.get(&id)? } else { 0 };
            Some(vec![(role, space, Transform::IDENTITY)])
        };
        pieces.extend(
            merged.into_iter().filter_map(|((role, material), geometry)| self.piece(geometry, material, uses(role)?)),
        );
        Ok(pieces)
    }

    fn node(&self, index: Index<Node>) -> Result<&Node, String> {
        self.document.get(&self.document.root.nodes, index, "node")
    }

    /// Each with its material.
    fn primitives(&self, mesh: Option<Index<gltf_json::Mesh>>) -> Result<Vec<(&Primitive, usize)>, String> {
        let Some(mesh) = mesh else { return Ok(Vec::new()) };
        let primitives = self.document.get(&self.document.root.meshes, mesh, "mesh")?.primitives.iter();
        let known = primitives.map(|own| {
            Some((own, own.material.map(|index| index.value()).filter(|&index| index < self.materials.len())?))
        });
        known.collect::<Option<_>>().ok_or_else(|| "a primitive has no material".into())
    }

    fn piece(&self, geometry: Geometry, material: usize, uses: Vec<(Role, u32, Transform)>) -> Option<Piece> {
        let (mesh, bounds) = geometry.into_mesh()?;
        Some(Piece {
            mesh,
            bounds,
            material,
            is_opaque: self.materials[material].standard.alpha_mode != AlphaMode::Blend,
            uses,
        })
    }

    fn look(&self, house: f32) -> Result<crate::format::gltf::look::Look, String> {
        Ok(self.houses.get(house as usize).ok_or("a vertex is of no house")?.1.numbers())
    }

    fn trace(&self, Vec2 { x: house, y: draw }: Vec2) -> Result<Trace, String> {
        let own = PaneRank::of(draw, self.look(house)?.lit_share());
        Ok(Trace { house: house as usize, pane: if self.is_far && draw < 1.0 { PaneRank::PAINTED } else { own } })
    }

    fn add_merged(&self, node: &Node, group: Group, merged: &mut Merged) -> Result<(), String> {
        for (index, (primitive, material)) in self.primitives(node.mesh)?.into_iter().enumerate() {
            let (mut source, traces) = Geometry::read(self.document, primitive)?;
            let traces = traces.ok_or("a primitive has no trace")?;
            let untints: Vec<Option<Vec3>> =
                self.houses.iter().map(|(_, look)| self.materials[material].baked_tint(*look)).collect();
            for (color, trace) in source.colors.iter_mut().zip(&traces) {
                let tint = untints.get(trace.x as usize).copied().flatten();
                *color = tint.map_or(Vec4::ONE, |tint| *color / tint.extend(1.0));
            }
            if let Group::Shell = group {
                let traces: Vec<Trace> = traces.into_iter().map(|own| self.trace(own)).collect::<Result<_, _>>()?;
                merged.entry((Role::Shell, material)).or_default().add(
                    &source,
                    source.all(),
                    Affine3A::IDENTITY,
                    |vertex| traces[vertex],
                )?;
                continue;
            }
            for (id, room) in self.world.rooms().filter_map(|room| Some((room.location().room()?, room))) {
                for range in room.draws().filter(|draw| draw.primitive == index).map(|draw| draw.indices) {
                    let (own, range) = (
                        merged.entry((Role::Room(id), material)).or_default(),
                        range.start as usize..range.end as usize,
                    );
                    own.add(&source, range, Affine3A::IDENTITY, |_| Trace::default())?;
                }
            }
        }
        Ok(())
    }

    fn add_instances(&self, node: &Node, merged: &mut Merged) -> Result<(), String> {
        let about = node.extensions.as_ref().and_then(|own| own.others.get("EXT_mesh_gpu_instancing"));
        let read = |name: &str| {
            let accessor = about.and_then(|about| about["attributes"][name].as_u64());
            accessor.map_or(Ok(Vec::new()), |index| vectors(self.document, Index::new(index as u32)))
        };
        let (moves, turns, scales, places, panes) =
            (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?, read("_PLACE")?, read("_PANE")?);
        for (primitive, material) in self.primitives(node.mesh)? {
            let (source, _) = Geometry::read(self.document, primitive)?;
            for (index, ((translation, turn), place)) in moves.iter().zip(&turns).zip(&places).enumerate() {
                let (scale, draw) =
                    (scales.get(index).map_or(Vec3::ONE, |own| own.xyz()), panes.get(index).map_or(1.0, |own| own.x));
                let placed = Affine3A::from_scale_rotation_translation(
                    scale,
                    Quat::from_vec4(*turn).normalize(),
                    translation.xyz(),
                );
                let (role, trace) = match place.y as u16 {
                    0 => (Role::Shell, self.trace(Vec2::new(place.x, draw))?),
                    id => (Role::Room(RoomId(id)), Trace::default()),
                };
                merged.entry((role, material)).or_default().add(&source, source.all(), placed, |_| trace)?;
            }
        }
        Ok(())
    }

    fn leaves(&self, nodes: &[&Node]) -> Result<Vec<Piece>, String> {
        let mut by_mesh = BTreeMap::<_, Vec<_>>::new();
        for node in nodes {
            let key = node.name.clone().unwrap_or_default();
            let (Some(door), Some(&space)) = (self.world.door_by_key(&key), self.spaces.leaves.get(&key)) else {
                continue;
            };
            let transform = Transform {
                translation: node.translation.unwrap_or_default().into(),
                rotation: Quat::from_array(node.rotation.unwrap_or_default().0),
                scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            };
            by_mesh.entry(node.mesh).or_default().push((
                Role::Leaf { key, is_street: door.is_street() },
                space,
                transform,
            ));
        }
        let mut pieces = Vec::new();
        for (mesh, uses) in by_mesh {
            for (primitive, material) in self.primitives(mesh)? {
                pieces.extend(self.piece(Geometry::read(self.document, primitive)?.0, material, uses.clone()));
            }
        }
        Ok(pieces)
    }
}
