//! The smallest game: the arrow keys walk, doors open when the player bumps into them, and the console logs each room
//! and door. Bake `plans/` first.

use bevy::prelude::*;
use housegen::bevy::{Character, DoorEvent, RoomEvent, TownPlugin};

fn main() {
    let town = TownPlugin::new("out").with_ground(true);
    App::new()
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path: ".".into(), ..default() }), town))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, listen))
        .run();
}

fn spawn(mut commands: Commands) {
    let mut player = Character::default();
    player.opens_doors = true;
    let eye = (Camera3d::default(), Transform::from_xyz(0.0, 1.6, 0.0));
    commands.spawn((player, Transform::from_xyz(4.5, 0.0, 33.0))).with_child(eye);

    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::new(1.0, -2.0, -1.0), Vec3::Y)));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, player: Single<(&mut Character, &mut Transform)>) {
    let (mut character, mut transform) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    transform.rotate_y(2.0 * axis(KeyCode::ArrowRight, KeyCode::ArrowLeft) * time.delta_secs());
    character.velocity = transform.forward() * 2.5 * axis(KeyCode::ArrowDown, KeyCode::ArrowUp);
}

fn listen(mut rooms: MessageReader<RoomEvent>, mut doors: MessageReader<DoorEvent>) {
    for event in rooms.read() {
        info!("{:?} {}", event.passage, event.room);
    }
    for event in doors.read() {
        info!("{:?} {}", event.change, event.key);
    }
}
