//! Which lamps and windows light each room, leaf and outer wall. No other light of the town's reaches it.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::bevy::lamps::{INDOOR_POWER, OUTDOOR_POWER, OUTDOOR_REACH};
use crate::bevy::shading::{Light, Lighting, Space};
use crate::bevy::vec3;
use crate::runtime::{Fixture, House, Room, RoomId, World};

/// Linear: the light of a square metre of window at noon, a metre away.
const DAYLIGHT: Vec3 = Vec3::new(0.62, 0.63, 0.66);
/// Square metres. A kit's window may declare its whole wall.
const LARGEST_WINDOW: f64 = 1.6;

#[derive(Default)]
pub struct Spaces {
    pub lighting: Lighting,
    pub rooms: BTreeMap<RoomId, u32>,
    /// By key.
    pub leaves: BTreeMap<String, u32>,
}

impl Spaces {
    /// `world` is empty for a distant level, whose houses have no lamps.
    pub fn new(world: &World, houses: usize) -> Self {
        let (mut spaces, known) = (Self::default(), Vec::from_iter(world.houses().take(houses)));
        for index in 0..houses {
            spaces.add(index, false, known.get(index).into_iter().flat_map(|&house| lanterns(world, house)));
        }
        for (index, &house) in known.iter().enumerate() {
            for room in house.rooms() {
                let space = spaces.add(index, true, lights(room));
                spaces.rooms.extend(room.location().room().map(|id| (id, space)));
                for (portal, door) in room.portals().filter_map(|portal| Some((portal, world.door(portal.door?)?))) {
                    // Each face is turned from the lights of the other side.
                    let beyond = world.room(portal.to);
                    let others =
                        beyond.map_or_else(|| lanterns(world, house).collect(), |other| Vec::from_iter(lights(other)));
                    let space = spaces.add(index, beyond.is_some(), lights(room).chain(others));
                    spaces.leaves.insert(door.key().into(), space);
                }
            }
        }
        spaces
    }

    fn add(&mut self, house: usize, is_indoors: bool, own: impl Iterator<Item = Light>) -> u32 {
        let Lighting { spaces, lights } = &mut self.lighting;
        let first_light = lights.len() as u32;
        lights.extend(own);
        let lights = lights.len() as u32 - first_light;
        spaces.push(Space { house: house as u32, first_light, lights, is_indoors: is_indoors.into() });
        spaces.len() as u32 - 1
    }
}

fn lamp(fixture: Fixture, power: f32, reach: f32) -> Option<Light> {
    Some(Light { position: vec3(fixture.position), reach, color: Vec3::from(fixture.light?) * power, is_window: 0.0 })
}

fn lights(room: Room) -> impl Iterator<Item = Light> {
    let windows = room.portals().filter(|portal| portal.is_window).map(|portal| {
        let [a, b, c, _] = portal.corners;
        let area = (a.distance(b) * b.distance(c)).min(LARGEST_WINDOW);
        Light { position: vec3(portal.center), reach: 0.0, color: DAYLIGHT * area as f32, is_window: 1.0 }
    });
    room.fixtures().filter_map(|fixture| lamp(fixture, INDOOR_POWER, 0.0)).chain(windows)
}

/// The house's own, and its neighbours' that reach it.
fn lanterns(world: &World, house: House) -> impl Iterator<Item = Light> {
    let boxes = house.rooms().map(|room| room.bounds().map(vec3));
    let [min, max] =
        boxes.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], [low, high]| [min.min(low), max.max(high)]);
    let all =
        world.houses().flat_map(House::fixtures).filter_map(|fixture| lamp(fixture, OUTDOOR_POWER, OUTDOOR_REACH));
    all.filter(move |light| light.position.distance(light.position.min(max).max(min)) < OUTDOOR_REACH)
}
