//! A level's entities. They are spawned over several frames, and then **warmed up**: drawn too small to see, until their
//! pipelines are compiled.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

use super::folder::Chunk;
use super::load::{LevelData, LevelMesh, MeshUse, Owner};
use super::pipelines::IsCompiling;
use super::shading::{Shading, TownMaterial};
use super::vec3;
use crate::runtime::{CellId, Level, RoomId};

/// The frames from a spawn until the renderer, which runs a frame behind, has asked for its pipelines.
const RENDER_LAG: u8 = 4;
/// The scale at which a level is drawn and covers no pixel.
const UNSEEN: f32 = 1e-7;

/// What the viewer counts, on each mesh entity of the town.
#[derive(Component)]
pub struct MeshStats {
    pub triangles: usize,
    /// The mesh's material. Bevy draws the meshes of one material together, where the graphics card has multi-draw.
    pub batch: AssetId<TownMaterial>,
}

/// The entities of one level of one cell or ground tile.
pub struct LevelScene {
    pub cell: CellId,
    pub root: Entity,
    pub shading: Shading,
    pub rooms: BTreeMap<RoomId, Vec<RoomPart>>,
    /// The entities of each leaf, by its door's key.
    pub leaves: BTreeMap<String, Vec<Entity>>,
    /// The entities that cast shadows: the shell, the street doors and the ground, except their glass.
    casters: Vec<Entity>,
    pub is_casting: bool,
    materials: Vec<Handle<TownMaterial>>,
    unspawned: Vec<LevelMesh>,
    /// The frames for which every mesh has been spawned and no pipeline has been compiling.
    idle_frames: u8,
    /// Whether the warm-up is over.
    pub is_warm: bool,
}

/// One of a room's entities.
pub struct RoomPart {
    pub entity: Entity,
    /// The entity's mesh, if that is one which can cast shadows.
    pub opaque_mesh: Option<Handle<Mesh>>,
}

/// Spawns, shows and removes the entities of levels.
#[derive(SystemParam)]
pub struct Spawner<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<TownMaterial>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    is_compiling: Res<'w, IsCompiling>,
}

impl Spawner<'_, '_> {
    /// The vertices that are sent to the graphics card in one frame. The last mesh of a frame may go over it.
    pub const VERTEX_BUDGET: usize = 100_000;

    /// Spawns a level's root, with none of its meshes yet.
    pub fn begin(&mut self, (chunk, level): (Chunk, Level), data: LevelData) -> LevelScene {
        let shading = Shading::new(data.houses, data.lighting, &mut self.buffers);
        let materials = data.materials.into_iter().map(|base| self.materials.add(shading.material(base))).collect();
        let name = Name::new(format!("{chunk} {level:?}"));
        let root = self.commands.spawn((name, Transform::from_scale(Vec3::splat(UNSEEN)), Visibility::Inherited)).id();
        LevelScene {
            cell: chunk.id(),
            root,
            shading,
            rooms: BTreeMap::new(),
            leaves: BTreeMap::new(),
            casters: Vec::new(),
            // Every level casts while it warms up, so that the pipelines of its shadows are compiled too.
            is_casting: true,
            materials,
            unspawned: data.meshes,
            idle_frames: 0,
            is_warm: false,
        }
    }

    /// Spawns more of a level's meshes, and takes their vertices from `budget`. Returns whether the level is ready to show.
    pub fn advance(&mut self, scene: &mut LevelScene, budget: &mut usize) -> bool {
        while let Some(next) = scene.unspawned.pop_if(|_| *budget > 0) {
            *budget = budget.saturating_sub(next.mesh.count_vertices());
            self.spawn(scene, next);
        }
        let is_idle = scene.unspawned.is_empty() && !self.is_compiling.get();
        scene.idle_frames = if is_idle { scene.idle_frames + 1 } else { 0 };
        scene.is_warm = scene.idle_frames > RENDER_LAG;
        scene.is_warm
    }

    fn spawn(&mut self, scene: &mut LevelScene, LevelMesh { mesh, bounds, material, is_opaque, uses }: LevelMesh) {
        let triangles = mesh.indices().map_or(0, |indices| indices.len() / 3);
        let mesh = self.meshes.add(mesh);
        let material = MeshMaterial3d(scene.materials[material].clone());
        for MeshUse { owner, space, transform } in uses {
            let stats = MeshStats { triangles, batch: material.id() };
            let drawn = (Mesh3d(mesh.clone()), material.clone(), bounds, MeshTag(space), stats);
            let mut entity = self.commands.spawn((drawn, transform, ChildOf(scene.root)));
            let is_outer = matches!(owner, Owner::Shell | Owner::Ground | Owner::Leaf { is_street: true, .. });
            if is_outer && is_opaque {
                scene.casters.push(entity.id());
            } else {
                entity.insert(NotShadowCaster);
            }
            let entity = entity.id();
            match owner {
                Owner::Shell | Owner::Ground => {}
                Owner::Room(id) => {
                    let part = RoomPart { entity, opaque_mesh: is_opaque.then(|| mesh.clone()) };
                    scene.rooms.entry(id).or_default().push(part);
                }
                Owner::Leaf { key, .. } => scene.leaves.entry(key).or_default().push(entity),
            }
        }
    }

    /// Puts a level in its place at its full size, and shows or hides it.
    pub fn show(&mut self, scene: &LevelScene, is_shown: bool) {
        let transform = Transform::from_translation(vec3(scene.cell.origin()));
        self.commands.entity(scene.root).insert((transform, visibility(is_shown)));
    }

    pub fn cast_shadows(&mut self, scene: &mut LevelScene, casts: bool) {
        if std::mem::replace(&mut scene.is_casting, casts) == casts {
            return;
        }
        for &caster in &scene.casters {
            if casts {
                self.commands.entity(caster).remove::<NotShadowCaster>();
            } else {
                self.commands.entity(caster).insert(NotShadowCaster);
            }
        }
    }

    pub fn remove(&mut self, scene: LevelScene) {
        self.commands.entity(scene.root).despawn();
    }
}

pub fn visibility(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
