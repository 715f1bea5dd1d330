//! Entities that walk by the runtime's physics.

use bevy::prelude::*;

use super::catalog::Catalog;
use super::folder::WorldIndex;
use super::{Town, vec3};
use crate::runtime::{Body, Door, DoorId, Room, Shape};

/// A body within this many metres of a tile's bounds could touch the tile in its next step.
const CONTACT_DISTANCE: f64 = 4.0;

/// A walking body. Its `Transform` is at its feet, and its entity must have no parent. Setting that translation
/// teleports it. A character does not move until the cells and ground tiles round it have loaded.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct Character {
    /// The horizontal velocity, in metres a second. It holds until it is changed.
    pub velocity: Vec3,
    /// Whether walking into a door opens it.
    pub opens_doors: bool,
    /// The runtime's body, which has the shape, gravity and jumps, and is what a saved game keeps.
    pub body: Body,
    /// The translation that the plugin last wrote. If the translation differs from it, the game has moved the character.
    placed: Option<Vec3>,
    room: Option<Place>,
    surface: Option<String>,
    /// The door that the character walked into on its last step.
    bumped: Option<DoorId>,
}

/// A room by its key, and its house by its name. Both stay the same from bake to bake.
#[derive(Clone, Debug)]
struct Place {
    house: String,
    room: String,
}

impl Default for Character {
    fn default() -> Self {
        Self::new(Shape::default())
    }
}

impl Character {
    /// Makes a character of this shape. It starts where its `Transform` is.
    pub fn new(shape: Shape) -> Self {
        let body = Body::new([0.0; 3]).with_shape(shape);
        Self { velocity: Vec3::ZERO, opens_doors: false, body, placed: None, room: None, surface: None, bumped: None }
    }

    /// The name of the house that the character is in.
    pub fn house(&self) -> Option<&str> {
        self.room.as_ref().map(|place| place.house.as_str())
    }

    /// The key of the room that the character is in.
    pub fn room(&self) -> Option<&str> {
        self.room.as_ref().map(|place| place.room.as_str())
    }

    /// The surface that the character stands on, for footsteps. It is `None` on the terrain and in the air.
    pub fn surface(&self) -> Option<&str> {
        self.surface.as_deref()
    }
}

/// A character went into or out of a room or a house. The events of one step come in the order of [`Passage`].
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomEvent {
    /// The character's entity.
    pub character: Entity,
    /// What the character did.
    pub passage: Passage,
    /// The house's name.
    pub house: String,
    /// The room's key. In an event about a house, it is the room by which the character entered or left.
    pub room: String,
}

/// What a character did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passage {
    /// The character left a room, for another room or for the outdoors.
    LeftRoom,
    /// The character left a house, for the outdoors or by a teleport.
    LeftHouse,
    /// The character entered a house, from the outdoors or by a teleport.
    EnteredHouse,
    /// The character entered a room, from another room or from the outdoors.
    EnteredRoom,
}

/// Whether a body must wait for a tile to load. If it stepped sooner, it could sink into the ground or enter a prop.
fn waits_for_ground(town: &Town, index: &WorldIndex, feet: Vec3) -> bool {
    let mut near =
        index.tiles.iter().filter(|&(&id, &bounds)| town.streaming(id, bounds).distance(feet) <= CONTACT_DISTANCE);
    near.any(|(&id, _)| town.ground_tiles().all(|loaded| loaded != id))
}

/// Steps every character, and sends the events of those that change room.
pub fn walk(
    mut town: ResMut<Town>,
    (catalog, time): (Res<Catalog>, Res<Time>),
    mut characters: Query<(Entity, &mut Character, &mut Transform)>,
    mut events: MessageWriter<RoomEvent>,
) {
    let Some(index) = &catalog.index else { return };
    for (entity, character, transform) in &mut characters {
        let character = character.into_inner();
        let feet = transform.translation;
        // A body from a saved game is at its `Transform` already, so it is not teleported and keeps its speed.
        let is_moved = character.placed.replace(feet) != Some(feet) && vec3(character.body.position()) != feet;
        // Unless it is teleported, a body would wait for ever for a cell that a rebake has taken away.
        let is_stranded = character.body.anchor().is_some_and(|cell| !index.cells.contains_key(&cell));
        if is_moved || is_stranded {
            character.body.teleport(feet);
        }
        let is_held = || index.cells.iter().any(|(&id, &bounds)| town.streaming(id, bounds).holds(feet));
        if time.delta().is_zero() || is_held() || waits_for_ground(&town, index, feet) {
            continue;
        }
        let step = character.body.step(&town, character.velocity, time.delta_secs_f64());
        if step.is_waiting {
            continue;
        }
        let position = vec3(step.position);
        character.placed = Some(position);
        transform.map_unchanged(|transform| &mut transform.translation).set_if_neq(position);
        let surface = step.ground.and_then(|ground| ground.surface);
        if surface != character.surface() {
            character.surface = surface.map(str::to_owned);
        }
        events.write_batch(change_room(entity, character, town.room(step.location)));
        let door = step.door;
        // A locked door is tried only once, or it would rattle on every frame.
        let has_refused = |door| character.bumped == Some(door) && town.door(door).is_some_and(Door::is_locked);
        if let Some(door) = door.filter(|&door| character.opens_doors && !has_refused(door)) {
            // A refusal reaches the game as a `DoorEvent`.
            let _ = town.open_door(door);
        }
        character.bumped = door;
    }
}

/// Notes the room that a character is now in, and returns the events of the change. Rooms are compared by key, so a
/// rebake that renumbers them sends no events.
fn change_room(entity: Entity, character: &mut Character, room: Option<Room>) -> Vec<RoomEvent> {
    if room.map(Room::key) == character.room() {
        return Vec::new();
    }
    let is_other_house = room.map(|room| room.house().name()) != character.house();
    let now = room.map(|room| Place { house: room.house().name().into(), room: room.key().into() });
    let before = std::mem::replace(&mut character.room, now.clone());
    let steps = [
        (Passage::LeftRoom, before.clone()),
        (Passage::LeftHouse, before.filter(|_| is_other_house)),
        (Passage::EnteredHouse, now.clone().filter(|_| is_other_house)),
        (Passage::EnteredRoom, now),
    ];
    let event = |(passage, place): (_, Option<Place>)| {
        place.map(|Place { house, room }| RoomEvent { character: entity, passage, house, room })
    };
    steps.into_iter().filter_map(event).collect()
}
