//! A level's entities: spawned over some frames, and drawn unseen until their pipelines are compiled.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::storage::ShaderBuffer;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::eye::Eye;
use super::levels::Levels;
use super::load::{LevelData, Piece, Role};
use super::shading::{Shading, TownMaterial};
use super::vec3;
use crate::runtime::{CellId, Level, RoomId};

/// Frames from a spawn until the renderer, which runs a frame behind, has asked for its pipelines.
const LAG: u8 = 4;
/// A pipeline that has failed this often has a broken or missing shader, and must not hold up the town.
const MOST_RETRIES: u8 = 10;
/// The scale at which a level is drawn and covers no pixel.
const UNSEEN: f32 = 1e-7;

/// On each mesh of the town.
#[derive(Component)]
pub struct Part {
    pub triangles: usize,
    /// Bevy draws the meshes of one material together, where the graphics card has multi-draw.
    pub batch: AssetId<TownMaterial>,
}

pub struct Scene {
    pub cell: CellId,
    pub root: Entity,
    pub shading: Shading,
    pub rooms: BTreeMap<RoomId, Vec<RoomPart>>,
    /// By key.
    pub leaves: BTreeMap<String, Vec<Entity>>,
    /// The shell and the street doors, but for their glass.
    casters: Vec<Entity>,
    pub is_casting: bool,
    materials: Vec<Handle<TownMaterial>>,
    unspawned: Vec<Piece>,
    /// Frames for which it has been whole and no pipeline has been compiling.
    calm: u8,
    is_warm: bool,
}

pub struct RoomPart {
    pub entity: Entity,
    /// If it stops light.
    pub opaque_mesh: Option<Handle<Mesh>>,
}

/// Set by the render world.
#[derive(Resource, Clone, Default)]
pub struct IsCompiling(Arc<AtomicBool>);

impl IsCompiling {
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub fn plugin(app: &mut App) {
    let flag = IsCompiling::default();
    app.insert_resource(flag.clone());
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        let note = move |cache: Res<PipelineCache>, mut retries: Local<BTreeMap<usize, u8>>| {
            let mut is_compiling = false;
            for (index, pipeline) in
                cache.pipelines().enumerate().filter(|(_, own)| !matches!(own.state, CachedPipelineState::Ok(_)))
            {
                let retries = retries.entry(index).or_default();
                *retries = retries.saturating_add(matches!(pipeline.state, CachedPipelineState::Err(_)).into());
                is_compiling |= *retries < MOST_RETRIES;
            }
            flag.0.store(is_compiling, Ordering::Relaxed);
        };
        render.add_systems(Render, note.in_set(RenderSystems::Cleanup));
    }
}

#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<TownMaterial>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    is_compiling: Res<'w, IsCompiling>,
}

impl Stage<'_, '_> {
    /// Vertices that go to the graphics card in a frame. One mesh may have more.
    pub const BUDGET: usize = 100_000;

    pub fn begin(&mut self, (cell, level): (CellId, Level), data: LevelData) -> Scene {
        let shading = Shading::new(data.houses, data.lighting, &mut self.buffers);
        let materials = data.materials.into_iter().map(|own| self.materials.add(shading.material(own))).collect();
        let name = Name::new(format!("cell {cell} {level:?}"));
        let root = self.commands.spawn((name, Transform::from_scale(Vec3::splat(UNSEEN)), Visibility::Inherited)).id();
        let (rooms, leaves, casters, calm, is_warm) = default();
        let (unspawned, is_casting) = (data.pieces, true);
        Scene { cell, root, shading, rooms, leaves, casters, is_casting, materials, unspawned, calm, is_warm }
    }

    /// Whether it is fit to show.
    pub fn build(&mut self, scene: &mut Scene, budget: &mut usize) -> bool {
        while let Some(piece) = scene.unspawned.pop_if(|_| *budget > 0) {
            *budget = budget.saturating_sub(piece.mesh.count_vertices());
            self.spawn(scene, piece);
        }
        let is_calm = scene.unspawned.is_empty() && !self.is_compiling.get();
        scene.calm = if is_calm { scene.calm + 1 } else { 0 };
        scene.is_warm = scene.calm > LAG;
        scene.is_warm
    }

    fn spawn(&mut self, scene: &mut Scene, Piece { mesh, bounds, material, is_opaque, uses }: Piece) {
        let triangles = mesh.indices().map_or(0, |indices| indices.len() / 3);
        let (mesh, material) = (self.meshes.add(mesh), MeshMaterial3d(scene.materials[material].clone()));
        for (role, space, transform) in uses {
            let drawn = (
                Mesh3d(mesh.clone()),
                material.clone(),
                bounds,
                MeshTag(space),
                Part { triangles, batch: material.id() },
            );
            let mut entity = self.commands.spawn((drawn, transform, ChildOf(scene.root)));
            let is_outer = matches!(role, Role::Shell | Role::Leaf { is_street: true, .. });
            // Each casts until it is warm, so that its shadows' pipelines are compiled too.
            if is_outer && is_opaque {
                scene.casters.push(entity.id());
            } else {
                entity.insert(NotShadowCaster);
            }
            let entity = entity.id();
            match role {
                Role::Shell => {}
                Role::Room(id) => scene
                    .rooms
                    .entry(id)
                    .or_default()
                    .push(RoomPart { entity, opaque_mesh: is_opaque.then(|| mesh.clone()) }),
                Role::Leaf { key, .. } => scene.leaves.entry(key).or_default().push(entity),
            }
        }
    }

    pub fn show(&mut self, scene: &Scene, is_shown: bool) {
        self.commands
            .entity(scene.root)
            .insert((Transform::from_translation(vec3(scene.cell.origin())), visibility(is_shown)));
    }

    pub fn cast_shadows(&mut self, scene: &mut Scene, casts: bool) {
        if std::mem::replace(&mut scene.is_casting, casts) == casts {
            return;
        }
        for &caster in &scene.casters {
            match casts {
                true => self.commands.entity(caster).remove::<NotShadowCaster>(),
                false => self.commands.entity(caster).insert(NotShadowCaster),
            };
        }
    }

    pub fn remove(&mut self, scene: Scene) {
        self.commands.entity(scene.root).despawn();
    }
}

pub fn visibility(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// Bevy compiles a pipeline only for what is in view, and draws nothing with it until then.
pub fn warm(mut levels: ResMut<Levels>, eye: Res<Eye>, mut transforms: Query<&mut Transform>) {
    let Some(ahead) = eye.position.map(|position| position + eye.forward * 2.0) else { return };
    for scene in levels.scenes().filter(|scene| !scene.is_warm) {
        if let Ok(mut root) = transforms.get_mut(scene.root) {
            root.translation = ahead;
        }
    }
}
