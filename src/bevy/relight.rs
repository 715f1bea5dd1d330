//! Keeps every level's shader up to date with the hour, the houses' looks, and the house that the camera is in.

use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

use super::Town;
use super::eye::Eye;
use super::levels::Levels;
use super::shading::Conditions;
use crate::runtime::{daylight, is_night};

/// The steps from night to noon that daylight is rounded to, so that a running clock does not rewrite every cell's
/// buffer on every frame.
const DAYLIGHT_STEPS: f32 = 64.0;

pub fn update(
    (town, eye): (Res<Town>, Res<Eye>),
    mut levels: ResMut<Levels>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    let house = eye.room.and_then(|room| town.room(room)).map(|room| room.house());
    let night = f32::from(is_night(town.hour)) * town.brightness;
    let day = (daylight(town.hour).sqrt() as f32 * DAYLIGHT_STEPS).ceil() / DAYLIGHT_STEPS * town.brightness;
    for scene in levels.scenes() {
        let house = house.filter(|house| house.cell() == scene.cell);
        let entered = house.and_then(|house| scene.shading.house_index(house.name()));
        scene.shading.update(&town, Conditions { night, day, entered }, &mut buffers);
    }
}
