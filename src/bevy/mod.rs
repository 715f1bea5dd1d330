//! A baked town in Bevy: streamed, lit, culled and walkable. The plugin is only an adapter:
//! [`runtime`](crate::runtime) makes the decisions.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use housegen::bevy::{Character, TownPlugin};
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, TownPlugin::new("town"))) // assets/town/world.json
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn((Character::default(), Transform::from_xyz(5.0, 0.0, 32.0))).with_child((
//!             Camera3d::default(),
//!             Transform::from_xyz(0.0, 1.6, 0.0),
//!         ));
//!     })
//!     .run();
//! ```
//!
//! The modules feed each other in this order:
//!
//! ```text
//! catalog ─► rooms (rooms.bin, into the Town) ─► character, doors ─► culling, lamps, relight
//!       ├► tiles (ground.bin, into the Town) ─► character, lamps
//!       └► levels ─► load (off the main thread) ─► scene (entities)
//! ```
#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "a system's queries are its signature")]

mod catalog;
mod character;
mod culling;
mod doors;
mod eye;
mod folder;
mod lamps;
mod levels;
mod load;
mod panes;
mod pipelines;
mod relight;
mod rooms;
mod scene;
mod shading;
mod tiles;
mod town;
#[doc(hidden)]
pub mod viewer;

use bevy::asset::AssetPath;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

pub use character::{Character, Passage, RoomEvent};
pub use doors::{DoorChange, DoorEvent};
pub use eye::TownCamera;
pub use town::{Look, Town};

use crate::runtime::{self, Point};

/// The plugin that shows a baked town. Add it after `DefaultPlugins`. An app has one town.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TownPlugin {
    /// The baked folder, in any asset source.
    pub folder: AssetPath<'static>,
    /// Whether to read `world.json` several times a second, and reload what a rebake has changed. This is on by default
    /// in debug builds.
    pub reloads: bool,
    /// The distance, in metres, within which cells and ground tiles are drawn at all.
    pub range: f64,
    /// Whether to draw the bake's ground tiles, and load them into the [`Town`] for collisions and paths. This is off by
    /// default, for games that have their own ground.
    pub has_ground: bool,
}

impl TownPlugin {
    /// Makes the plugin for a baked folder, such as `"town"` for `assets/town/world.json`.
    pub fn new(folder: impl Into<AssetPath<'static>>) -> Self {
        Self { folder: folder.into(), reloads: cfg!(debug_assertions), range: 2000.0, has_ground: false }
    }

    /// Sets [`reloads`](Self::reloads).
    pub fn reloading(self, reloads: bool) -> Self {
        Self { reloads, ..self }
    }

    /// Sets [`has_ground`](Self::has_ground).
    pub fn with_ground(self, has_ground: bool) -> Self {
        Self { has_ground, ..self }
    }
}

/// Where the plugin's systems run. A game's systems belong in `Update`, between the two sets.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TownSystems {
    /// The systems that load and unload cells and ground tiles. They run in `PreUpdate`.
    Stream,
    /// The systems that move doors and characters, and then cull rooms. They run in `PostUpdate`, before transforms are
    /// propagated.
    Step,
}

#[derive(Resource)]
struct Settings(TownPlugin);

impl Plugin for TownPlugin {
    fn build(&self, app: &mut App) {
        let stream = (catalog::poll, rooms::stream, tiles::stream, levels::stream).chain();
        let step = (doors::swing, character::walk, doors::send_events, eye::find).chain();
        let show =
            (culling::rooms, culling::indoor_shadows, doors::show, lamps::place, relight::update, levels::warm_up);
        app.insert_resource(Settings(self.clone()))
            .init_resource::<Town>()
            .init_resource::<eye::Eye>()
            .init_resource::<catalog::Catalog>()
            .init_resource::<rooms::Rooms>()
            .init_resource::<tiles::Tiles>()
            .init_resource::<levels::Levels>()
            .add_message::<RoomEvent>()
            .add_message::<DoorEvent>()
            .add_systems(PreUpdate, stream.in_set(TownSystems::Stream))
            .add_systems(PostUpdate, (step, show).chain().in_set(TownSystems::Step))
            .configure_sets(PostUpdate, TownSystems::Step.before(TransformSystems::Propagate))
            .add_plugins((shading::plugin, pipelines::plugin));
    }

    fn finish(&self, app: &mut App) {
        app.init_resource::<load::Textures>();
    }
}

/// Whether the processor is doing the drawing, as it does in CI and over a remote desktop.
fn is_software(world: &World) -> bool {
    // The device type is compared as text, since Bevy does not export its enum.
    world.get_resource::<RenderAdapterInfo>().is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu")
}

// Bevy has another version of glam than the runtime.
impl Point for Vec3 {
    fn to_dvec3(self) -> runtime::DVec3 {
        self.to_array().to_dvec3()
    }
}

impl Point for Dir3 {
    fn to_dvec3(self) -> runtime::DVec3 {
        self.as_vec3().to_dvec3()
    }
}

/// Converts one of the runtime's points to Bevy's. Nothing is needed the other way, since the runtime takes a [`Vec3`].
pub fn vec3(point: runtime::DVec3) -> Vec3 {
    point.as_vec3().to_array().into()
}

fn quat(rotation: runtime::DQuat) -> Quat {
    Quat::from_array(rotation.as_quat().to_array())
}
