//! The camera that the town is streamed and culled for, and what it sees.

use bevy::camera::Exposure;
use bevy::prelude::*;

use super::Town;
use crate::runtime::{Location, Sight, View};

/// The factor by which the view is widened for culling, since the projection is a frame behind a window that is being
/// resized.
const SPARE_WIDTH: f64 = 1.05;

/// Marks the camera that the town is streamed and culled for. If no camera has it, the plugin uses the first
/// active `Camera3d`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct TownCamera;

/// Where the town's camera is on this frame, and what it sees.
#[derive(Resource, Default)]
pub struct Eye {
    /// The camera's position, or `None` until there has been a camera.
    pub position: Option<Vec3>,
    pub forward: Vec3,
    /// The room that the camera is in, or `None` outdoors.
    pub room: Option<Location>,
    pub sight: Sight,
    pub exposure: f32,
}

/// Picks the town's camera, and floods the portals from it.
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
        // A menu may turn the camera off, so the last view is kept, and the town stays loaded.
        return;
    };
    // This frame's transform is computed here, since Bevy has yet to propagate it.
    let Ok(transform) = transforms.compute_global_transform(entity) else { return };
    let position = transform.translation();
    let forward = transform.forward();
    let view = match projection {
        Projection::Perspective(perspective) => View::perspective(
            position,
            forward,
            transform.up(),
            perspective.fov.to_degrees().into(),
            f64::from(perspective.aspect_ratio) * SPARE_WIDTH,
        ),
        _ => View::all_round(position),
    };
    town.look(&view.within(town.distances().rooms.into()), &mut eye.sight);
    eye.position = Some(position);
    eye.forward = *forward;
    eye.exposure = exposure.copied().unwrap_or_default().exposure();
    eye.room = town.room_at(position).map(|room| room.location());
}
