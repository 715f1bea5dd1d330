//! A game with the plugin, in a real window, that another thread plays a frame at a time.

use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use housegen::bevy::{Character, DoorEvent, RoomEvent, Town, TownPlugin, TownSystems};
use image::RgbImage;

pub const SIZE: [u32; 2] = [320, 240];
/// The seconds of game time in a frame, however long the frame takes to draw.
pub const FRAME_SECONDS: f32 = 0.1;
/// The longest wait for the game. It is there only so that a failing test ends.
const TIMEOUT: Duration = Duration::from_secs(600);

type Task = Box<dyn FnOnce(&mut World) + Send>;

pub struct Game(Sender<Task>);

#[derive(Resource, Default)]
pub struct EventLog {
    pub rooms: Vec<RoomEvent>,
    pub doors: Vec<DoorEvent>,
}

/// While this resource exists, the plugin's point lights are turned off.
#[derive(Resource)]
pub struct NoPointLights;

/// Opens the game on a folder, and runs `script` on another thread. The window closes when `script` ends or panics.
pub fn play(folder: &Path, plugin: TownPlugin, script: impl FnOnce(&Game) + Send + 'static) {
    let (tasks, inbox) = channel::<Task>();
    let inbox = Mutex::new(inbox);
    let player = std::thread::spawn(move || script(&Game(tasks)));
    let run_task = move |world: &mut World| match inbox.lock().unwrap().try_recv() {
        Ok(task) => task(world),
        Err(TryRecvError::Empty) => {}
        Err(TryRecvError::Disconnected) => {
            world.write_message(AppExit::Success);
        }
    };
    let record_events =
        |mut log: ResMut<EventLog>, mut rooms: MessageReader<RoomEvent>, mut doors: MessageReader<DoorEvent>| {
            log.rooms.extend(rooms.read().cloned());
            log.doors.extend(doors.read().cloned());
        };
    let put_out = |mut lights: Query<&mut PointLight>| {
        for mut light in &mut lights {
            light.intensity = 0.0;
        }
    };
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() })
        .set(WindowPlugin { primary_window: Some(Window { resolution: SIZE.into(), ..default() }), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, plugin.reloading(true)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME_SECONDS)))
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(GlobalAmbientLight { brightness: 0.0, ..default() })
        .init_resource::<EventLog>()
        // GPU light clustering is off, because a software driver takes most of a second over it.
        .add_systems(Startup, |mut clusters: ResMut<GlobalClusterSettings>| clusters.gpu_clustering = None)
        .add_systems(Update, (record_events, run_task).chain())
        .add_systems(PostUpdate, put_out.after(TownSystems::Step).run_if(resource_exists::<NoPointLights>));
    app.world_mut().spawn((Camera3d::default(), Msaa::Off, NoIndirectDrawing));
    app.run();
    player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

impl Game {
    /// Runs a task in the next frame's `Update`, and returns its result.
    pub fn run<T: Send + 'static>(&self, task: impl FnOnce(&mut World) -> T + Send + 'static) -> T {
        let (reply, answer) = channel();
        self.0.send(Box::new(move |world| reply.send(task(world)).unwrap())).unwrap();
        answer.recv_timeout(TIMEOUT).unwrap()
    }

    pub fn town<T: Send + 'static>(&self, task: impl FnOnce(&mut Town) -> T + Send + 'static) -> T {
        self.run(|world| task(&mut world.resource_mut::<Town>()))
    }

    #[track_caller]
    pub fn until(&self, is_done: impl Fn(&mut World) -> bool + Clone + Send + 'static) {
        let started = Instant::now();
        while !self.run(is_done.clone()) {
            assert!(started.elapsed() < TIMEOUT, "{:?}", self.town(|town| town.error().map(str::to_owned)));
        }
    }

    pub fn wait(&self, frames: usize) {
        for _ in 0..frames {
            self.run(|_| ());
        }
    }

    /// Points the camera from `eye` at `target`, with a field of view that takes in `height` metres at the target.
    pub fn aim(&self, eye: Vec3, target: Vec3, height: f32) {
        self.run(move |world| {
            let (mut transform, mut projection) =
                world.query_filtered::<(&mut Transform, &mut Projection), With<Camera3d>>().single_mut(world).unwrap();
            *transform = Transform::from_translation(eye).looking_at(target, Vec3::Y);
            if let Projection::Perspective(projection) = &mut *projection {
                projection.fov = 2.0 * ops::atan(height / 2.0 / eye.distance(target));
            }
        });
    }

    /// Sets the town's hour, and the ambient light to match. There is no sun.
    pub fn set_hour(&self, hour: f64) {
        self.run(move |world| {
            world.resource_mut::<Town>().hour = hour;
            world.resource_mut::<GlobalAmbientLight>().brightness =
                if housegen::runtime::is_night(hour) { 10.0 } else { 700.0 };
        });
    }

    /// Takes a screenshot once the town is ready. It is also saved in Cargo's folder for tests, to look at after a
    /// failure.
    pub fn frame(&self, name: &str) -> RgbImage {
        self.wait(2);
        self.until(|world| world.resource::<Town>().is_ready());
        self.wait(2);
        let (reply, answer) = channel();
        self.run(|world| {
            world
                .spawn(Screenshot::primary_window())
                .observe(move |frame: On<ScreenshotCaptured>| reply.send(frame.image.clone()).unwrap());
        });
        let frame = answer.recv_timeout(TIMEOUT).unwrap().try_into_dynamic().unwrap().into_rgb8();
        frame.save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
        frame
    }
}

pub fn character(world: &mut World) -> (Mut<'_, Character>, Mut<'_, Transform>) {
    world.query::<(&mut Character, &mut Transform)>().single_mut(world).unwrap()
}
