//! `housegen view`: the plugin and a player, with a backdrop, a sky and an artist's overlays.

mod backdrop;
mod hud;
mod overlays;
mod player;
mod screenshots;
mod sky;
mod start;
mod surround;
mod tour;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::light::DirectionalLightShadowMap;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;

pub use overlays::Overlays;

use super::{Passage, RoomEvent, Town, TownPlugin};
use crate::runtime::{Level, Shape};

/// The settings of a window in which a player walks through a baked town.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Viewer {
    /// The path of the baked folder on disk.
    pub folder: PathBuf,
    /// The name of the house to start in front of, and to tour. `None` is the first house of the cell with the most
    /// houses.
    pub house: Option<String>,
    /// The camera's starting position, in place of one in front of the house.
    pub eye: Option<[f64; 3]>,
    /// The point that the camera looks at when it starts.
    pub target: Option<[f64; 3]>,
    /// Whether to start with the fly camera, rather than on foot.
    pub flies: bool,
    /// The time of day, from 0 to 24.
    pub hour: f64,
    /// A level of detail to show at every distance.
    pub level: Option<Level>,
    /// The overlays that are on at the start.
    pub overlays: Overlays,
    /// The shape of the player's body.
    pub body: Shape,
    /// Whether to walk automatically from the street to every storey of the house and back, and then close the window.
    pub tours: bool,
    /// Where to save pictures. Without a tour, the path is a `.png` or `.jpg` file, and the window closes once it is
    /// saved. With a tour, the path is a folder, which gets a picture of each stop.
    pub screenshot: Option<PathBuf>,
    /// The width and height of the window, in pixels.
    pub size: [u32; 2],
    /// Whether to show the status line and the list of keys.
    pub has_text: bool,
}

/// What happened in the window.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Visit {
    /// The key of each room that the player entered, in order.
    pub rooms: Vec<String>,
    /// The pictures that were saved.
    pub frames: Vec<PathBuf>,
    /// Why a tour or a screenshot stopped short.
    pub failure: Option<String>,
}

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The folder does not hold a whole bake, or the settings do not suit the bake.
    #[error("{0}")]
    BadInput(String),
    /// There is no display, or no driver to draw on it.
    #[error("cannot open a window: {0}; `housegen preview` draws pictures without one")]
    NoDisplay(String),
}

/// The [`Visit`] so far. It is shared with [`Viewer::run`], since the app and its resources are gone once the window
/// closes.
#[derive(Resource, Clone, Default)]
struct VisitLog(Arc<Mutex<Visit>>);

impl VisitLog {
    fn write<T>(&self, entry: impl FnOnce(&mut Visit) -> T) -> T {
        entry(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Viewer {
    /// A viewer that starts on foot, in the afternoon.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            house: None,
            eye: None,
            target: None,
            flies: false,
            hour: 14.0,
            level: None,
            overlays: Overlays::default(),
            body: Shape::default(),
            tours: false,
            screenshot: None,
            size: [1280, 720],
            has_text: true,
        }
    }

    /// Opens the window, and returns when it closes. It must be called on the main thread.
    pub fn run(&self) -> Result<Visit, ViewError> {
        let mut app = self.app()?;
        let visit_log = app.world().resource::<VisitLog>().clone();
        app.run();
        Ok(visit_log.write(std::mem::take))
    }

    /// The height of the camera above the player's feet, in metres.
    fn eye_height(&self) -> f32 {
        (self.body.height() * 0.9) as f32
    }

    fn app(&self) -> Result<App, ViewError> {
        let start = start::Start::find(self).map_err(ViewError::BadInput)?;
        screenshots::check_path(self).map_err(ViewError::BadInput)?;
        let mut app = self.open_window()?;
        app.add_plugins(TownPlugin::new("").reloading(true).with_ground(true))
            .insert_resource(self.clone())
            .insert_resource(start)
            .init_resource::<VisitLog>()
            .add_plugins((
                player::plugin,
                backdrop::plugin,
                sky::plugin,
                overlays::plugin,
                hud::plugin,
                screenshots::plugin,
                tour::plugin,
            ))
            .add_systems(PostStartup, lower_quality.run_if(super::is_software))
            .add_systems(Update, log_entered_rooms);
        let mut town = app.world_mut().resource_mut::<Town>();
        town.hour = self.hour;
        town.forced_level = self.level;
        Ok(app)
    }

    fn open_window(&self) -> Result<App, ViewError> {
        let needs_x11 = cfg!(all(unix, not(target_vendor = "apple")));
        if needs_x11 && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
            return Err(ViewError::NoDisplay("there is no display, since DISPLAY is not set".into()));
        }
        let folder = std::path::absolute(&self.folder).unwrap_or(self.folder.clone());
        let window = Window {
            title: format!("housegen view {}", self.folder.display()),
            resolution: self.size.into(),
            ..default()
        };
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path: folder.to_string_lossy().into_owned(), ..default() })
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { filter: "housegen=warn".into(), level: bevy::log::Level::ERROR, ..default() });
        let mut app = App::new();
        // Bevy reports a display or a driver that it cannot use only by panicking, so the panic is silenced and caught.
        // A release build aborts on a panic, which cannot be caught, so there the hook itself reports the error.
        let hook = panic::take_hook();
        panic::set_hook(Box::new(|info| {
            if cfg!(panic = "abort") {
                eprintln!("error: {}", no_display(info.payload()));
                std::process::exit(NO_DISPLAY_STATUS);
            }
        }));
        let built = panic::catch_unwind(AssertUnwindSafe(|| {
            app.add_plugins(plugins);
        }));
        panic::set_hook(hook);
        built.map(|()| app).map_err(|cause| no_display(&*cause))
    }
}

/// The exit status that `housegen view` gives for a [`ViewError`].
const NO_DISPLAY_STATUS: i32 = 2;

/// Turns the payload of Bevy's panic into the reason that no window can open.
fn no_display(cause: &dyn std::any::Any) -> ViewError {
    let text = cause.downcast_ref::<String>().map_or("", String::as_str);
    let why = if text.contains("event loop") {
        "the display does not answer"
    } else {
        text.lines().next().unwrap_or("there is no graphics driver").trim_end_matches('.')
    };
    ViewError::NoDisplay(why.into())
}

/// Turns down the features that are slow when the CPU does the rendering.
fn lower_quality(
    mut clusters: ResMut<GlobalClusterSettings>,
    camera: Single<Entity, With<Camera3d>>,
    mut commands: Commands,
) {
    clusters.gpu_clustering = None;
    commands.entity(*camera).insert((Msaa::Off, NoIndirectDrawing));
    commands.insert_resource(DirectionalLightShadowMap { size: 1024 });
}

fn log_entered_rooms(visit_log: Res<VisitLog>, mut events: MessageReader<RoomEvent>) {
    let entered = events.read().filter(|event| event.passage == Passage::EnteredRoom);
    visit_log.write(|visit| visit.rooms.extend(entered.map(|event| event.room.clone())));
}
