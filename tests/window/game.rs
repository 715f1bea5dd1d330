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
/// Of game time, however long a frame takes.
pub const FRAME_SECONDS: f32 = 0.1;
/// Only so that a failure ends.
const PATIENCE: Duration = Duration::from_secs(600);

type Order = Box<dyn FnOnce(&mut World) + Send>;

pub struct Game(Sender<Order>);

#[derive(Resource, Default)]
pub struct Heard {
    pub rooms: Vec<RoomEvent>,
    pub doors: Vec<DoorEvent>,
}

/// Puts out the plugin's point lights.
#[derive(Resource)]
pub struct NoPointLights;

/// The window closes when `script` ends or panics.
pub fn play(folder: &Path, script: impl FnOnce(&Game) + Send + 'static) {
    let (orders, inbox) = channel::<Order>();
    let (inbox, player) = (Mutex::new(inbox), std::thread::spawn(move || script(&Game(orders))));
    let obey = move |world: &mut World| match inbox.lock().unwrap().try_recv() {
        Ok(order) => order(world),
        Err(TryRecvError::Empty) => {}
        Err(TryRecvError::Disconnected) => _ = world.write_message(AppExit::Success),
    };
    let listen =
        |mut heard: ResMut<Heard>, mut rooms: MessageReader<RoomEvent>, mut doors: MessageReader<DoorEvent>| {
            heard.rooms.extend(rooms.read().cloned());
            heard.doors.extend(doors.read().cloned());
        };
    let put_out = |mut lights: Query<&mut PointLight>| lights.iter_mut().for_each(|mut light| light.intensity = 0.0);
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() })
        .set(WindowPlugin { primary_window: Some(Window { resolution: SIZE.into(), ..default() }), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, TownPlugin::new("out").reloading(true)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME_SECONDS)))
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(GlobalAmbientLight { brightness: 0.0, ..default() })
        .init_resource::<Heard>()
        // A software driver takes most of a second over it.
        .add_systems(Startup, |mut clusters: ResMut<GlobalClusterSettings>| clusters.gpu_clustering = None)
        .add_systems(Update, (listen, obey).chain())
        .add_systems(PostUpdate, put_out.after(TownSystems::Step).run_if(resource_exists::<NoPointLights>));
    app.world_mut().spawn((Camera3d::default(), Msaa::Off, NoIndirectDrawing));
    app.run();
    player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

impl Game {
    /// In the next frame's `Update`.
    pub fn run<T: Send + 'static>(&self, order: impl FnOnce(&mut World) -> T + Send + 'static) -> T {
        let (reply, answer) = channel();
        self.0.send(Box::new(move |world| reply.send(order(world)).unwrap())).unwrap();
        answer.recv_timeout(PATIENCE).unwrap()
    }

    pub fn town<T: Send + 'static>(&self, order: impl FnOnce(&mut Town) -> T + Send + 'static) -> T {
        self.run(|world| order(&mut world.resource_mut::<Town>()))
    }

    #[track_caller]
    pub fn until(&self, is_done: impl Fn(&mut World) -> bool + Clone + Send + 'static) {
        let started = Instant::now();
        while !self.run(is_done.clone()) {
            assert!(started.elapsed() < PATIENCE, "{:?}", self.town(|town| town.error().map(str::to_owned)));
        }
    }

    pub fn wait(&self, frames: usize) {
        (0..frames).for_each(|_| self.run(|_| ()));
    }

    /// With a lens that takes in `height` metres at the target.
    pub fn aim(&self, eye: Vec3, target: Vec3, height: f32) {
        self.run(move |world| {
            let (mut transform, mut lens) =
                world.query_filtered::<(&mut Transform, &mut Projection), With<Camera3d>>().single_mut(world).unwrap();
            *transform = Transform::from_translation(eye).looking_at(target, Vec3::Y);
            if let Projection::Perspective(lens) = &mut *lens {
                lens.fov = 2.0 * ops::atan(height / 2.0 / eye.distance(target));
            }
        });
    }

    /// With the ambient light of that hour, and no sun.
    pub fn set_hour(&self, hour: f64) {
        self.run(move |world| {
            world.resource_mut::<Town>().hour = hour;
            world.resource_mut::<GlobalAmbientLight>().brightness =
                if housegen::runtime::is_night(hour) { 10.0 } else { 700.0 };
        });
    }

    /// Once the town is ready. It is also saved in Cargo's folder for tests, to look at after a failure.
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
        let frame = answer.recv_timeout(PATIENCE).unwrap().try_into_dynamic().unwrap().into_rgb8();
        frame.save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
        frame
    }
}

pub fn character(world: &mut World) -> (Mut<'_, Character>, Mut<'_, Transform>) {
    world.query::<(&mut Character, &mut Transform)>().single_mut(world).unwrap()
}
