//! Point lights at the nearest lamps, for the game's objects. A town with baked light ignores them.

use bevy::prelude::*;

use super::eye::Eye;
use super::scene::visibility;
use super::shading::LAMP_MARK;
use super::{Town, vec3};
use crate::format::light::LampStrength;
use crate::runtime::{House, Lamp, Point};

const MAX_LIGHTS: usize = 32;
/// The distance from the camera by which outdoor lamps have faded out, in metres.
const LAMP_FADE_END: f32 = 60.0;
/// Makes a light fade out over the last third of the distance at which it would be dropped.
const FADE_RATE: f32 = 3.0;

/// Marks the plugin's point lights, which are moved from lamp to lamp.
#[derive(Component)]
pub struct LampLight;

fn strength_of(lamp: &Lamp, town: &Town) -> LampStrength {
    if !lamp.location.is_outdoors() {
        LampStrength::INDOOR
    } else if town.houses().flat_map(House::fixtures).any(|fixture| fixture.key == lamp.key) {
        LampStrength::LANTERN
    } else {
        LampStrength::STREET
    }
}

/// Puts the point lights at the nearest lit lamps that are in sight, and hides any that are left over.
pub fn place(
    (town, eye): (Res<Town>, Res<Eye>),
    mut lights: Query<(&mut PointLight, &mut Transform, &mut Visibility), With<LampLight>>,
    mut commands: Commands,
) {
    let Some(from) = eye.position else { return };
    let distance = |lamp: &Lamp| lamp.position.distance(from.to_dvec3()) as f32;
    let shows = |lamp: &Lamp| {
        if lamp.location.is_outdoors() {
            eye.sight.outdoors() && distance(lamp) < LAMP_FADE_END
        } else {
            // From the street, an indoor lamp's light would show on the ground outside its wall.
            eye.room.is_some() && eye.sight.rooms().contains(&lamp.location)
        }
    };
    let mut lamps: Vec<Lamp> = town.lit_lamps(town.hour).filter(shows).collect();
    lamps.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let cutoff = lamps.get(MAX_LIGHTS).map_or(LAMP_FADE_END, distance);
    let mut wanted = lamps.iter().take(MAX_LIGHTS).map(|lamp| {
        let LampStrength { power, range } = strength_of(lamp, &town);
        let fade = (FADE_RATE * (1.0 - distance(lamp) / cutoff)).clamp(0.0, 1.0);
        // The intensity is in lumens over the whole sphere, such that a matt white face a metre away shows as `power`.
        let intensity = power * fade * town.brightness * std::f32::consts::TAU * std::f32::consts::TAU / eye.exposure;
        let color = LinearRgba::from_f32_array_no_alpha(lamp.color).into();
        (
            PointLight { color, intensity, range, shadow_depth_bias: LAMP_MARK, ..default() },
            Transform::from_translation(vec3(lamp.position)),
        )
    });
    for (mut light, mut transform, mut shown) in &mut lights {
        let next = wanted.next();
        shown.set_if_neq(visibility(next.is_some()));
        if let Some((next_light, next_transform)) = next {
            *light = next_light;
            *transform = next_transform;
        }
    }
    commands.spawn_batch(wanted.map(|light| (light, LampLight)).collect::<Vec<_>>());
}
