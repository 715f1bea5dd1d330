//! Swings the doors' leaves, and sends the game their events.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::eye::Eye;
use super::levels::Levels;
use super::scene::visibility;
use super::{Character, Town, quat, vec3};
use crate::runtime::{Door, DoorId, Swing};

/// A door did something that can be heard.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DoorEvent {
    /// The door's id.
    pub door: DoorId,
    /// The door's key, which stays the same from bake to bake.
    pub key: String,
    /// The position of the door's hinge.
    pub position: Vec3,
    /// What the door did.
    pub change: DoorChange,
}

/// What a door did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DoorChange {
    /// The door began to open.
    Opening,
    /// The door came fully open.
    Opened,
    /// The door began to shut.
    Shutting,
    /// The door fell shut.
    Shut,
    /// The door is locked, and did not open.
    Refused,
}

/// Moves the doors that are opening or shutting. A leaf waits while a character is in its way.
pub fn swing(mut town: ResMut<Town>, time: Res<Time>, characters: Query<&Character>) {
    town.swing_doors(time.delta_secs_f64(), characters.iter().map(|character| &character.body).collect::<Vec<_>>());
}

/// Sends an event for each door whose swing has changed since the last frame. Comparing frames also catches orders that
/// the game gave straight to the runtime. A door that has just been loaded sends nothing.
pub fn send_events(
    mut town: ResMut<Town>,
    mut earlier: Local<BTreeMap<DoorId, Swing>>,
    mut events: MessageWriter<DoorEvent>,
) {
    let event = |door: Door, change| DoorEvent {
        door: door.id(),
        key: door.key().into(),
        position: vec3(door.hinge()),
        change,
    };
    if std::mem::take(&mut town.has_restored_doors) {
        earlier.clear();
    }
    for door in town.doors() {
        let Some(was) = earlier.insert(door.id(), door.swing()).filter(|&was| was != door.swing()) else { continue };
        // A long frame may hold a whole swing.
        let changes: &[DoorChange] = match (was, door.swing()) {
            (_, Swing::Opening) => &[DoorChange::Opening],
            (_, Swing::Shutting) => &[DoorChange::Shutting],
            (Swing::Opening, Swing::Open) => &[DoorChange::Opened],
            (Swing::Shutting, Swing::Shut) => &[DoorChange::Shut],
            (_, Swing::Open) => &[DoorChange::Opening, DoorChange::Opened],
            (_, Swing::Shut) => &[DoorChange::Shutting, DoorChange::Shut],
        };
        events.write_batch(changes.iter().map(|&change| event(door, change)));
    }
    // Doors that have been unloaded are forgotten.
    if earlier.len() != town.doors().count() {
        *earlier = town.doors().map(|door| (door.id(), door.swing())).collect();
    }
    let refused = std::mem::take(&mut town.refused);
    events.write_batch(refused.into_iter().filter_map(|id| Some(event(town.door(id)?, DoorChange::Refused))));
}

/// Turns each leaf's entities to its door's angle, and hides those that are too far away.
pub fn show(town: Res<Town>, levels: Res<Levels>, eye: Res<Eye>, mut leaves: Query<(&mut Transform, &mut Visibility)>) {
    let Some(eye) = eye.position else { return };
    for (scene, _) in levels.near(&town) {
        for (door, parts) in town.doors().filter_map(|door| Some((door, scene.leaves.get(door.key())?))) {
            let mut entities = leaves.iter_many_mut(parts);
            while let Some((transform, mut shown)) = entities.fetch_next() {
                transform.map_unchanged(|transform| &mut transform.rotation).set_if_neq(quat(door.rotation()));
                shown.set_if_neq(visibility(door.is_near(eye)));
            }
        }
    }
}
