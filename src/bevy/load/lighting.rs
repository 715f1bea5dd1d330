//! Which lamps and windows light each room, leaf and outer wall. A surface gets none of the houses' other lights.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::bevy::shading::{LampKind, Light, Lighting, Space};
use crate::bevy::vec3;
use crate::format::light::LampStrength;
use crate::runtime::{Fixture, House, Room, RoomId, World};

/// The linear light of a square metre of window at noon, a metre away.
const DAYLIGHT: Vec3 = Vec3::new(0.62, 0.63, 0.66);
/// The largest area, in square metres, that a window's light is counted for. A kit's window may declare its whole wall.
const MAX_WINDOW_AREA: f64 = 1.6;

/// A level's spaces and lights, and which space each room and leaf is.
#[derive(Default)]
pub struct Spaces {
    pub lighting: Lighting,
    /// The index of each room's space.
    pub rooms: BTreeMap<RoomId, u32>,
    /// The index of each leaf's space, by its door's key.
    pub leaves: BTreeMap<String, u32>,
}

impl Spaces {
    /// Makes the spaces of a cell of `house_count` houses. `world` is empty for a distant level, which has no lamps.
    pub fn new(world: &World, house_count: usize) -> Self {
        let mut spaces = Self::default();
        let houses: Vec<House> = world.houses().take(house_count).collect();
        for index in 0..house_count {
            spaces.add(index, false, houses.get(index).into_iter().flat_map(|&house| lanterns(world, house)));
        }
        for (index, &house) in houses.iter().enumerate() {
            for room in house.rooms() {
                let space = spaces.add(index, true, room_lights(room));
                if let Some(id) = room.location().room() {
                    spaces.rooms.insert(id, space);
                }
                for portal in room.portals() {
                    let Some(door) = portal.door.and_then(|door| world.door(door)) else { continue };
                    // A leaf takes the lights of both its sides. Each face is turned away from those of the other side.
                    let beyond = world.room(portal.to);
                    let lights_beyond: Vec<Light> = match beyond {
                        Some(other) => room_lights(other).collect(),
                        None => lanterns(world, house).collect(),
                    };
                    let space = spaces.add(index, beyond.is_some(), room_lights(room).chain(lights_beyond));
                    spaces.leaves.insert(door.key().into(), space);
                }
            }
        }
        spaces
    }

    /// Makes the one space of a ground tile. It has no lights of its own: lamps near a tile's edge must light its neighbour
    /// too, so the ground takes the point lights of the outdoor lamps instead.
    pub fn of_tile() -> Self {
        let space = Space { house: 0, first_light: 0, lights: 0, is_indoors: 0, last_ignored: LampKind::Indoor as u32 };
        Self { lighting: Lighting { spaces: vec![space], lights: Vec::new() }, ..default() }
    }

    /// Adds a space, and returns its index.
    fn add(&mut self, house: usize, is_indoors: bool, new_lights: impl Iterator<Item = Light>) -> u32 {
        let Lighting { spaces, lights } = &mut self.lighting;
        let first_light = lights.len() as u32;
        lights.extend(new_lights);
        let lights = lights.len() as u32 - first_light;
        let last_ignored = if is_indoors { LampKind::Street } else { LampKind::Lantern } as u32;
        spaces.push(Space { house: house as u32, first_light, lights, is_indoors: is_indoors.into(), last_ignored });
        spaces.len() as u32 - 1
    }
}

/// A fixture's light, if it gives any.
fn lamp(fixture: Fixture, power: f32, reach: f32) -> Option<Light> {
    Some(Light { position: vec3(fixture.position), reach, color: Vec3::from(fixture.light?) * power, is_window: 0.0 })
}

/// The lights of a room's lamps and windows.
fn room_lights(room: Room) -> impl Iterator<Item = Light> {
    let windows = room.portals().filter(|portal| portal.is_window).map(|portal| {
        let [a, b, c, _] = portal.corners;
        let area = (a.distance(b) * b.distance(c)).min(MAX_WINDOW_AREA);
        Light { position: vec3(portal.center), reach: 0.0, color: DAYLIGHT * area as f32, is_window: 1.0 }
    });
    room.fixtures().filter_map(|fixture| lamp(fixture, LampStrength::INDOOR.power, 0.0)).chain(windows)
}

/// The outdoor lamps that reach a house, including its neighbours'.
fn lanterns(world: &World, house: House) -> impl Iterator<Item = Light> {
    let LampStrength { power, range } = LampStrength::LANTERN;
    let boxes = house.rooms().map(|room| room.bounds().map(vec3));
    let [min, max] =
        boxes.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], [low, high]| [min.min(low), max.max(high)]);
    let all = world.houses().flat_map(House::fixtures).filter_map(move |fixture| lamp(fixture, power, range));
    all.filter(move |light| light.position.distance(light.position.min(max).max(min)) < range)
}
