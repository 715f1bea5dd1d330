//! The player: on foot or flying, with the keys and the mouse.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};

use super::Viewer;
use super::start::Start;
use crate::bevy::{Character, Look, Town};
use crate::runtime::{Level, Struck};

/// The walking speed, in metres a second.
pub const WALK_SPEED: f32 = 2.4;
/// The speed of the fly camera, in metres a second.
const FLY_SPEED: f32 = 12.0;
/// The upward speed at the start of a jump, in metres a second.
const JUMP_SPEED: f64 = 4.0;
/// The factor that holding Shift multiplies the speed by.
const HURRY_FACTOR: f32 = 3.0;
/// The distance within which the player can use a door, in metres.
pub const REACH: f64 = 2.6;
/// The distance within which the player can recolour a house, in metres.
const RECOLOR_RANGE: f64 = 100.0;
/// How far round the colour wheel one press of R moves a house's hue.
const HUE_STEP: f32 = 0.17;
/// The angle that the view turns for each count of mouse movement, in radians.
const MOUSE_TURN: f32 = 0.0022;
/// The speed at which an arrow key turns the view, in radians a second.
const KEY_TURN: f32 = 1.8;
/// The farthest that the player can look up or down, in radians.
const MAX_PITCH: f32 = 1.55;
/// The speed at which the bracket keys change the time of day.
const HOURS_A_SECOND: f64 = 3.0;

pub const HELP: &str = "\
WASD move  Shift hurry  Space jump  F fly (Space up, C down)  click or arrows: look
E door  L lock  R recolour  [ ] hour  N night  P pause  1-4 force a level  0 free it
B boxes  O portals  X faults  H help  Esc free the mouse, or quit";

/// The direction in which the player looks, in radians. Its entity is at the player's feet, and has the camera as a
/// child.
#[derive(Component, Default)]
pub struct Player {
    pub yaw: f32,
    pub pitch: f32,
}

impl Player {
    /// The yaw and pitch that look along a direction.
    pub fn angles(direction: Vec3) -> Vec2 {
        let yaw = ops::atan2(-direction.x, -direction.z);
        let pitch = ops::atan2(direction.y, direction.xz().length());
        Vec2::new(yaw, pitch.clamp(-MAX_PITCH, MAX_PITCH))
    }
}

pub fn plugin(app: &mut App) {
    let is_free = |viewer: Res<Viewer>| !viewer.tours;
    app.add_systems(Startup, spawn)
        .add_systems(
            Update,
            ((look_around, walk_or_fly, interact).chain().run_if(is_free), change_settings, grab_cursor),
        )
        .add_systems(PostUpdate, aim_camera.before(crate::bevy::TownSystems::Step));
}

fn spawn(mut commands: Commands, viewer: Res<Viewer>, start: Res<Start>) {
    let height = Vec3::Y * viewer.eye_height();
    let Vec2 { x: yaw, y: pitch } = Player::angles(start.target - start.feet - height);
    let perspective = PerspectiveProjection { fov: 60_f32.to_radians(), near: 0.05, far: 4000.0, ..default() };
    let camera = (
        Camera3d::default(),
        Projection::from(perspective),
        DistanceFog::default(),
        Transform::from_translation(height),
    );
    let mut player = commands.spawn((
        Player { yaw, pitch },
        Transform::from_translation(start.feet),
        Visibility::Inherited,
        children![camera],
    ));
    player.insert_if(Character::new(viewer.body), || !viewer.flies);
}

fn aim_camera(player: Single<&Player>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    camera.rotation = Quat::from_euler(EulerRot::YXZ, player.yaw, player.pitch, 0.0);
}

/// Gives -1, 0 or 1, by which of two opposite keys are held.
fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

/// A click grabs the mouse. Escape releases it, or closes the window if it is released already.
fn grab_cursor(
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut cursor: Single<&mut CursorOptions>,
    mut exit: MessageWriter<AppExit>,
) {
    if buttons.just_pressed(MouseButton::Left) {
        cursor.grab_mode = CursorGrabMode::Locked;
        cursor.visible = false;
    } else if keys.just_pressed(KeyCode::Escape) && cursor.visible {
        exit.write(AppExit::Success);
    } else if keys.just_pressed(KeyCode::Escape) {
        cursor.grab_mode = CursorGrabMode::None;
        cursor.visible = true;
    }
}

fn look_around(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<AccumulatedMouseMotion>,
    time: Res<Time<Real>>,
    cursor: Single<&CursorOptions>,
    mut player: Single<&mut Player>,
) {
    let arrows = Vec2::new(
        axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft),
        axis(&keys, KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    let mut turn = arrows * KEY_TURN * time.delta_secs();
    if !cursor.visible {
        turn -= mouse.delta * MOUSE_TURN;
    }
    player.yaw += turn.x;
    player.pitch = (player.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
}

/// Moves the player, who is on foot while the entity has a [`Character`], and flies otherwise.
fn walk_or_fly(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    viewer: Res<Viewer>,
    player: Single<(Entity, &Player, &mut Transform, Option<&mut Character>)>,
    mut commands: Commands,
) {
    let (entity, player, mut transform, character) = player.into_inner();
    if keys.just_pressed(KeyCode::KeyF) {
        if character.is_some() {
            commands.entity(entity).remove::<Character>();
        } else {
            commands.entity(entity).insert(Character::new(viewer.body));
        }
        return;
    }
    let right = axis(&keys, KeyCode::KeyA, KeyCode::KeyD);
    let back = axis(&keys, KeyCode::KeyW, KeyCode::KeyS);
    let input = Vec3::new(right, 0.0, back).normalize_or_zero();
    let hurry = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { HURRY_FACTOR } else { 1.0 };
    if let Some(mut character) = character {
        character.velocity = Quat::from_rotation_y(player.yaw) * input * WALK_SPEED * hurry;
        if keys.just_pressed(KeyCode::Space) {
            character.body.jump(JUMP_SPEED);
        }
    } else {
        let up = Vec3::Y * axis(&keys, KeyCode::KeyC, KeyCode::Space);
        let direction = Quat::from_euler(EulerRot::YXZ, player.yaw, player.pitch, 0.0) * input + up;
        transform.translation += direction * FLY_SPEED * hurry * time.delta_secs();
    }
}

/// Handles the keys that open or lock the door ahead, or recolour the house ahead.
fn interact(keys: Res<ButtonInput<KeyCode>>, mut town: ResMut<Town>, camera: Single<&GlobalTransform, With<Camera3d>>) {
    let eye = camera.translation();
    let forward = camera.forward();
    if keys.any_just_pressed([KeyCode::KeyE, KeyCode::KeyL])
        && let Some(door) = town.door_in_reach(eye, forward, REACH)
    {
        let id = door.id();
        let is_locked = door.is_locked();
        // The result is ignored, since a refusal also arrives as a `DoorEvent`.
        let _ = if keys.just_pressed(KeyCode::KeyE) { town.use_door(id) } else { town.lock_door(id, !is_locked) };
    }
    if keys.just_pressed(KeyCode::KeyR)
        && let Some(hit) = town.cast_ray(eye, forward, RECOLOR_RANGE)
        && let Struck::Solid { house, .. } = hit.struck
    {
        let name = house.name().to_owned();
        let look = town.look_of(&name).map(|look| Look { hue: (look.hue + HUE_STEP).fract(), ..look });
        town.set_look(&name, look);
    }
}

/// Handles the keys that change the time of day, force a level of detail, or pause the game.
pub fn change_settings(
    keys: Res<ButtonInput<KeyCode>>,
    real_time: Res<Time<Real>>,
    mut game_time: ResMut<Time<Virtual>>,
    mut town: ResMut<Town>,
) {
    let direction = f64::from(axis(&keys, KeyCode::BracketLeft, KeyCode::BracketRight));
    let mut hour = town.hour + direction * HOURS_A_SECOND * real_time.delta_secs_f64();
    if keys.just_pressed(KeyCode::KeyN) {
        hour += 12.0;
    }
    town.hour = hour.rem_euclid(24.0);

    let levels = [None].into_iter().chain(Level::ALL.map(Some));
    let digits = [KeyCode::Digit0, KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];
    if let Some((level, _)) = levels.zip(digits).find(|&(_, key)| keys.just_pressed(key)) {
        town.forced_level = level;
    }
    if keys.just_pressed(KeyCode::KeyP) {
        if game_time.is_paused() { game_time.unpause() } else { game_time.pause() }
    }
}
