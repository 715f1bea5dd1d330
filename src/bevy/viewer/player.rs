//! The player: on foot or flying, with the keys and the mouse.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

use super::Viewer;
use super::start::Start;
use crate::bevy::{Character, Look, Town};
use crate::runtime::{Level, Shape, Struck};

// Metres a second.
pub const WALK: f32 = 2.4;
const FLY: f32 = 12.0;
const JUMP: f64 = 4.0;
/// Times as fast, with Shift.
const HURRY: f32 = 3.0;
/// Metres.
pub const REACH: f64 = 2.6;
/// Radians: for a count of the mouse, and for a second of an arrow key.
const MOUSE_TURN: f32 = 0.0022;
const KEY_TURN: f32 = 1.8;
const STEEPEST: f32 = 1.55;
const HOURS_A_SECOND: f64 = 3.0;

pub const HELP: &str = "\
WASD move  Shift hurry  Space jump  F fly (Space up, C down)  click or arrows: look
E door  L lock  R recolour  [ ] hour  N night  P pause  1-4 force a level  0 free it
B boxes  O portals  X faults  H help  Esc free the mouse, or quit";

/// On the feet. The camera is its child.
#[derive(Component, Default)]
pub struct Player {
    pub yaw: f32,
    pub pitch: f32,
}

impl Player {
    /// The yaw and pitch that look along a direction.
    pub fn angles(way: Vec3) -> Vec2 {
        Vec2::new(ops::atan2(-way.x, -way.z), ops::atan2(way.y, way.xz().length()).clamp(-STEEPEST, STEEPEST))
    }
}

pub fn eye_height(body: Shape) -> f32 {
    (body.height() * 0.9) as f32
}

pub fn plugin(app: &mut App) {
    let is_free = |viewer: Res<Viewer>| !viewer.tours;
    app.add_systems(Startup, spawn)
        .add_systems(Update, ((turn, steer, act).chain().run_if(is_free), set, grab))
        .add_systems(PostUpdate, aim.before(crate::bevy::TownSystems::Step));
}

fn spawn(mut commands: Commands, viewer: Res<Viewer>, start: Res<Start>) {
    let height = Vec3::Y * eye_height(viewer.body);
    let Vec2 { x: yaw, y: pitch } = Player::angles(start.target - start.feet - height);
    let lens = PerspectiveProjection { fov: 60_f32.to_radians(), near: 0.05, far: 4000.0, ..default() };
    let camera =
        (Camera3d::default(), Projection::from(lens), DistanceFog::default(), Transform::from_translation(height));
    let mut player = commands.spawn((
        Player { yaw, pitch },
        Transform::from_translation(start.feet),
        Visibility::Inherited,
        children![camera],
    ));
    player.insert_if(Character::new(viewer.body), || !viewer.flies);
}

fn aim(player: Single<&Player>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    camera.rotation = Quat::from_euler(EulerRot::YXZ, player.yaw, player.pitch, 0.0);
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn grab(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut cursor: Single<&mut CursorOptions>,
    mut exit: MessageWriter<AppExit>,
) {
    if buttons.just_pressed(MouseButton::Left) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    } else if keys.just_pressed(KeyCode::Escape) && cursor.visible {
        exit.write(AppExit::Success);
    } else if keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    }
}

fn turn(
    (keys, mouse, time): (Res<ButtonInput<KeyCode>>, Res<AccumulatedMouseMotion>, Res<Time<Real>>),
    cursor: Single<&CursorOptions>,
    mut player: Single<&mut Player>,
) {
    let arrows = Vec2::new(
        axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft),
        axis(&keys, KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    let by = arrows * KEY_TURN * time.delta_secs() - mouse.delta * if cursor.visible { 0.0 } else { MOUSE_TURN };
    (player.yaw, player.pitch) = (player.yaw + by.x, (player.pitch + by.y).clamp(-STEEPEST, STEEPEST));
}

fn steer(
    (keys, time, viewer): (Res<ButtonInput<KeyCode>>, Res<Time<Real>>, Res<Viewer>),
    player: Single<(Entity, &Player, &mut Transform, Option<&mut Character>)>,
    mut commands: Commands,
) {
    let (entity, player, mut transform, character) = player.into_inner();
    let way = Vec3::new(axis(&keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(&keys, KeyCode::KeyW, KeyCode::KeyS))
        .normalize_or_zero();
    let hurry = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { HURRY } else { 1.0 };
    let switches = keys.just_pressed(KeyCode::KeyF);
    match character {
        Some(_) if switches => _ = commands.entity(entity).remove::<Character>(),
        None if switches => _ = commands.entity(entity).insert(Character::new(viewer.body)),
        Some(mut character) => {
            character.velocity = Quat::from_rotation_y(player.yaw) * way * WALK * hurry;
            if keys.just_pressed(KeyCode::Space) {
                character.body.jump(JUMP);
            }
        }
        None => {
            let way = Quat::from_euler(EulerRot::YXZ, player.yaw, player.pitch, 0.0) * way
                + Vec3::Y * axis(&keys, KeyCode::KeyC, KeyCode::Space);
            transform.translation += way * FLY * hurry * time.delta_secs();
        }
    }
}

/// On the door or the house that is ahead.
fn act(keys: Res<ButtonInput<KeyCode>>, mut town: ResMut<Town>, camera: Single<&GlobalTransform, With<Camera3d>>) {
    let (eye, forward) = (camera.translation(), camera.forward());
    let door = |key| {
        keys.just_pressed(key).then(|| town.door_in_reach(eye, forward, REACH))?.map(|own| (own.id(), own.is_locked()))
    };
    // A refusal comes as an event.
    let _ = match (door(KeyCode::KeyE), door(KeyCode::KeyL)) {
        (Some((door, _)), _) => town.use_door(door),
        (_, Some((door, is_locked))) => town.lock_door(door, !is_locked),
        _ => Ok(()),
    };
    let struck =
        keys.just_pressed(KeyCode::KeyR).then(|| town.cast_ray(eye, forward, 100.0)).flatten().map(|hit| hit.struck);
    if let Some(Struck::Solid { house, .. }) = struck {
        let name = house.name().to_owned();
        let look = town.look_of(&name).map(|look| Look { hue: (look.hue + 0.17).fract(), ..look });
        town.set_look(&name, look);
    }
}

/// The hour, the level and the pause.
pub fn set(
    keys: Res<ButtonInput<KeyCode>>,
    real: Res<Time<Real>>,
    mut time: ResMut<Time<Virtual>>,
    mut town: ResMut<Town>,
) {
    let hours =
        f64::from(axis(&keys, KeyCode::BracketLeft, KeyCode::BracketRight)) * HOURS_A_SECOND * real.delta_secs_f64();
    town.hour = (town.hour + hours + 12.0 * f64::from(keys.just_pressed(KeyCode::KeyN))).rem_euclid(24.0);
    let levels = [None].into_iter().chain(Level::ALL.map(Some));
    let digits = [KeyCode::Digit0, KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];
    town.forced_level =
        levels.zip(digits).find(|&(_, key)| keys.just_pressed(key)).map_or(town.forced_level, |(level, _)| level);
    if keys.just_pressed(KeyCode::KeyP) {
        if time.is_paused() { time.unpause() } else { time.pause() }
    }
}
