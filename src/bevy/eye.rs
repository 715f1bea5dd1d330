//! The camera that the town is streamed and culled for, and what it sees.

use bevy::camera::Exposure;
use bevy::prelude::*;

use super::Town;
use crate::runtime::{Location, Sight, View};

/// The projection is a frame behind a window that is being resized.
const SPARE_WIDTH: f64 = 1.05;

/// Marks the camera that the town is streamed and culled for. Without one, it is the first active `Camera3d`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct TownCamera;

#[derive(Resource, Default)]
pub struct Eye {
    /// `None` until there has been a camera.
    pub position: Option<Vec3>,
    pub forward: Vec3,
    pub room: Option<Location>,
    pub sight: Sight,
    pub exposure: f32,
}

pub fn find(
    mut eye: ResMut<Eye>,
    town: Res<Town>,
    cameras: Query<(Entity, &Camera, &Projection, Option<&Exposure>, Has<TownCamera>), With<Camera3d>>,
    transforms: TransformHelper,
) {
    let active = cameras.iter().filter(|(_, camera, ..)| camera.is_active);
    let Some((entity, _, projection, exposure, _)) =
        active.min_by_key(|(_, camera, .., is_marked)| (!is_marked, camera.order))
    else {
        // A menu may turn the camera off, and the town should be there afterward.
        return;
    };
    // This frame's, which Bevy has yet to propagate.
    let Ok(transform) = transforms.compute_global_transform(entity) else { return };
    let (position, forward) = (transform.translation(), transform.forward());
    let view = match projection {
        Projection::Perspective(lens) => View::perspective(
            position,
            forward,
            transform.up(),
            lens.fov.to_degrees().into(),
            f64::from(lens.aspect_ratio) * SPARE_WIDTH,
        ),
        _ => View::all_round(position),
    };
    town.look(&view.within(town.distances().rooms.into()), &mut eye.sight);
    (eye.position, eye.forward, eye.exposure) =
        (Some(position), *forward, exposure.copied().unwrap_or_default().exposure());
    eye.room = town.room_at(position).map(|room| room.location());
}
