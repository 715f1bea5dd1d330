//! The sun, the moon and the sky, by the town's hour.

use std::f32::consts::PI;

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use crate::bevy::{Town, TownSystems};
use crate::runtime::{daylight, is_night};

/// The illuminance of the sun, in lux. This and the next three values suit Bevy's default exposure.
const SUN: f32 = 5200.0;
/// The illuminance of the moon, in lux.
const MOON: f32 = 170.0;
/// The brightness of the ambient light by day.
const DAY_AMBIENT: f32 = 900.0;
/// The brightness of the ambient light at night.
const NIGHT_AMBIENT: f32 = 48.0;
/// The distance within which shadows are drawn, in metres. By default the town casts them only a little farther.
const SHADOW_RANGE: f32 = 60.0;
/// The radius of the sky dome, in metres.
const DOME_RADIUS: f32 = 3500.0;
const FOG_DENSITY: f32 = 0.0009;

// These colours are linear RGB.
const MOON_COLOR: Vec3 = Vec3::new(0.55, 0.7, 1.0);
const DUSK_COLOR: Vec3 = Vec3::new(1.0, 0.55, 0.3);
const SUN_COLOR: Vec3 = Vec3::new(1.0, 0.94, 0.82);
const NIGHT_AMBIENT_COLOR: Vec3 = Vec3::new(0.5, 0.65, 1.0);
const DAY_AMBIENT_COLOR: Vec3 = Vec3::new(0.85, 0.92, 1.0);
const NIGHT_HORIZON_COLOR: Vec3 = Vec3::new(0.012, 0.02, 0.045);
const DAY_HORIZON_COLOR: Vec3 = Vec3::new(0.8, 0.95, 1.15);
/// The factor that turns the colour of the horizon into that of the sky overhead.
const ZENITH_TINT: Vec3 = Vec3::new(0.22, 0.42, 0.85);

#[derive(Component)]
struct Dome;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(PostUpdate, follow_the_hour.before(TownSystems::Step));
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 12.0,
        maximum_distance: SHADOW_RANGE,
        ..default()
    };
    commands.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, cascades.build()));

    let mut dome = Sphere::new(DOME_RADIUS).mesh().ico(11).expect("it has few subdivisions");
    let points = dome.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|values| values.as_float3()).unwrap_or_default();
    let colors: Vec<Vec4> = points
        .iter()
        .map(|[_, y, _]| ZENITH_TINT.lerp(Vec3::ONE, ops::powf(1.0 - (y / DOME_RADIUS).max(0.0), 3.0)).extend(1.0))
        .collect();
    dome.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    let material = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    commands.spawn((Dome, Mesh3d(meshes.add(dome)), MeshMaterial3d(materials.add(material)), NotShadowCaster));
}

/// Keeps the sky dome round the camera, and sets the lights and the fog whenever the town's hour changes.
fn follow_the_hour(
    town: Res<Town>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    light: Single<(&mut DirectionalLight, &mut Transform), Without<Dome>>,
    dome: Single<(&MeshMaterial3d<StandardMaterial>, &mut Transform), With<Dome>>,
    camera: Single<(&mut DistanceFog, &GlobalTransform)>,
    mut shown_hour: Local<Option<f64>>,
) {
    let (mut light, mut light_transform) = light.into_inner();
    let (dome_material, mut dome_transform) = dome.into_inner();
    let (mut fog, camera_transform) = camera.into_inner();
    dome_transform.translation = camera_transform.translation();
    if shown_hour.replace(town.hour) == Some(town.hour) {
        return;
    }

    // The sun and the moon each rise in the east, pass to the south, and set twelve hours later.
    let (sin, cos) = ops::sin_cos((town.hour - 6.0).rem_euclid(12.0) as f32 / 12.0 * PI);
    light_transform.look_to(-Vec3::new(cos, 0.12 + 0.75 * sin, 0.2 + 0.5 * sin), Vec3::Y);

    // `day` is 0 at night, and rises to 1 soon after dawn.
    let day = (3.0 * daylight(town.hour) as f32).min(1.0);
    let linear = |rgb: Vec3| Color::from(LinearRgba::from_vec3(rgb));
    if is_night(town.hour) {
        light.color = linear(MOON_COLOR);
        light.illuminance = MOON;
    } else {
        light.color = linear(DUSK_COLOR.lerp(SUN_COLOR, day));
        light.illuminance = MOON.lerp(SUN, day);
    }
    ambient.color = linear(NIGHT_AMBIENT_COLOR.lerp(DAY_AMBIENT_COLOR, day));
    ambient.brightness = NIGHT_AMBIENT.lerp(DAY_AMBIENT, day);
    let horizon = linear(NIGHT_HORIZON_COLOR.lerp(DUSK_COLOR.lerp(DAY_HORIZON_COLOR, day), day));
    *fog = DistanceFog { color: horizon, falloff: FogFalloff::Exponential { density: FOG_DENSITY }, ..default() };
    if let Some(mut material) = materials.get_mut(dome_material) {
        material.base_color = horizon;
    }
}
