//! The sun, the moon and the sky, by the town's hour.

use std::f32::consts::PI;

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use crate::bevy::{Town, TownSystems};
use crate::runtime::{daylight, is_night};

// Lux, under Bevy's default exposure.
const SUN: f32 = 5200.0;
const MOON: f32 = 170.0;
const DAY_AMBIENT: f32 = 900.0;
const NIGHT_AMBIENT: f32 = 48.0;
/// Metres. Shadows end before `lod0` does, which alone casts them.
const SHADOWS_TO: f32 = 60.0;
const DOME: f32 = 3500.0;
/// What the horizon's colour is multiplied by, overhead.
const ZENITH: Vec3 = Vec3::new(0.22, 0.42, 0.85);

#[derive(Component)]
struct Dome;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(PostUpdate, follow_the_hour.before(TownSystems::Step));
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 12.0,
        maximum_distance: SHADOWS_TO,
        ..default()
    };
    commands.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, cascades.build()));

    let mut dome = Sphere::new(DOME).mesh().ico(11).expect("it has few subdivisions");
    let points = dome.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|own| own.as_float3()).unwrap_or_default();
    let colors: Vec<Vec4> = points
        .iter()
        .map(|[_, y, _]| ZENITH.lerp(Vec3::ONE, ops::powf(1.0 - (y / DOME).max(0.0), 3.0)).extend(1.0))
        .collect();
    dome.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    let paint = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    commands.spawn((Dome, Mesh3d(meshes.add(dome)), MeshMaterial3d(materials.add(paint)), NotShadowCaster));
}

fn follow_the_hour(
    (town, mut ambient, mut materials): (Res<Town>, ResMut<GlobalAmbientLight>, ResMut<Assets<StandardMaterial>>),
    light: Single<(&mut DirectionalLight, &mut Transform), Without<Dome>>,
    dome: Single<(&MeshMaterial3d<StandardMaterial>, &mut Transform), With<Dome>>,
    camera: Single<(&mut DistanceFog, &GlobalTransform)>,
    mut shown: Local<Option<f64>>,
) {
    let ((mut light, mut aim), (paint, mut dome), (mut fog, eye)) =
        (light.into_inner(), dome.into_inner(), camera.into_inner());
    dome.translation = eye.translation();
    if shown.replace(town.hour) == Some(town.hour) {
        return;
    }
    // Each rises in the east, and passes to the south.
    let (sin, cos) = ops::sin_cos((town.hour - 6.0).rem_euclid(12.0) as f32 / 12.0 * PI);
    aim.look_to(-Vec3::new(cos, 0.12 + 0.75 * sin, 0.2 + 0.5 * sin), Vec3::Y);
    let (day, linear) =
        ((3.0 * daylight(town.hour) as f32).min(1.0), |own: Vec3| Color::from(LinearRgba::from_vec3(own)));
    let dusk = Vec3::new(1.0, 0.55, 0.3);
    (light.color, light.illuminance) = match is_night(town.hour) {
        true => (linear(Vec3::new(0.55, 0.7, 1.0)), MOON),
        false => (linear(dusk.lerp(Vec3::new(1.0, 0.94, 0.82), day)), MOON.lerp(SUN, day)),
    };
    ambient.color = linear(Vec3::new(0.5, 0.65, 1.0).lerp(Vec3::new(0.85, 0.92, 1.0), day));
    ambient.brightness = NIGHT_AMBIENT.lerp(DAY_AMBIENT, day);
    let horizon = linear(Vec3::new(0.012, 0.02, 0.045).lerp(dusk.lerp(Vec3::new(0.8, 0.95, 1.15), day), day));
    *fog = DistanceFog { color: horizon, falloff: FogFalloff::Exponential { density: 0.0009 }, ..default() };
    if let Some(mut paint) = materials.get_mut(paint) {
        paint.base_color = horizon;
    }
}
