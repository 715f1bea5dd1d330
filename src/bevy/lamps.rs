//! Point lights at the nearest lamps, for the game's ground and things. The town's own surfaces ignore them: each is
//! lit by its own room's lamps, in its shader.

use bevy::prelude::*;

use super::eye::Eye;
use super::scene::visibility;
use super::{Town, vec3};
use crate::runtime::{Lamp, Point};

/// A lamp's colour times one of these is its light on the screen at one metre. Indoors, pale walls are close by.
pub const OUTDOOR_POWER: f32 = 1.5;
pub const INDOOR_POWER: f32 = 1.7;
/// Metres.
pub const OUTDOOR_REACH: f32 = 8.0;
const INDOOR_REACH: f32 = 4.0;
/// Metres from the eye. Lanterns fade toward it, so that none goes out at once with `lod0`.
pub const SEEN_TO: f32 = 60.0;
const MOST: usize = 32;
/// The shader knows them by this depth bias, which no light with shadows would have.
pub const MARK: f32 = -1.0;

#[derive(Component)]
pub struct LampLight;

pub fn place(
    (town, eye): (Res<Town>, Res<Eye>),
    mut lights: Query<(&mut PointLight, &mut Transform, &mut Visibility), With<LampLight>>,
    mut commands: Commands,
) {
    let Some(from) = eye.position else { return };
    let distance = |lamp: &Lamp| lamp.position.distance(from.to_dvec3()) as f32;
    // From the street, a sconce would show on the ground outside its wall.
    let shows = |lamp: &Lamp| match lamp.location.is_outdoors() {
        true => eye.sight.outdoors() && distance(lamp) < SEEN_TO,
        false => eye.room.is_some() && eye.sight.rooms().contains(&lamp.location),
    };
    let mut lamps: Vec<Lamp> = town.lit_lamps(town.hour).filter(shows).collect();
    lamps.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let last = lamps.get(MOST).map_or(SEEN_TO, distance);
    let mut wanted = lamps.iter().take(MOST).map(|lamp| {
        let (power, range) =
            if lamp.location.is_outdoors() { (OUTDOOR_POWER, OUTDOOR_REACH) } else { (INDOOR_POWER, INDOOR_REACH) };
        let fade = (3.0 * (1.0 - distance(lamp) / last)).clamp(0.0, 1.0);
        // Lumens, over the whole sphere, that a matt white face shows as `power`.
        let intensity = power * fade * town.brightness * std::f32::consts::TAU * std::f32::consts::TAU / eye.exposure;
        let color = LinearRgba::from_f32_array_no_alpha(lamp.color).into();
        (
            PointLight { color, intensity, range, shadow_depth_bias: MARK, ..default() },
            Transform::from_translation(vec3(lamp.position)),
        )
    });
    for (mut light, mut transform, mut shown) in &mut lights {
        let next = wanted.next();
        shown.set_if_neq(visibility(next.is_some()));
        if let Some(next) = next {
            (*light, *transform) = next;
        }
    }
    commands.spawn_batch(wanted.map(|light| (light, LampLight)).collect::<Vec<_>>());
}
