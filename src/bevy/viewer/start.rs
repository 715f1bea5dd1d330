//! Where the player starts. It is found before the window opens, so that a bad folder is a plain error.

use std::path::Path;

use bevy::prelude::*;

use super::Viewer;
use crate::bevy::folder::{WorldIndex, cell_file, parse_terrain};
use crate::bevy::rooms::ROOMS;
use crate::bevy::vec3;
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{DVec3, House, World};

/// How far from the entrance the player starts, in metres, if nothing is in the way.
const STAND_BACK: f64 = 9.0;
/// How far to one side of the door the player starts, for each metre out from it.
const SIDEWAYS: f64 = 0.4;
/// The radius of the space that the player needs at the start, in metres.
const CLEARANCE: f64 = 0.4;

/// The player's starting place.
#[derive(Resource)]
pub struct Start {
    /// The name of the house that the player starts at.
    pub house: String,
    pub feet: Vec3,
    /// The point that the player looks at.
    pub target: Vec3,
    /// The height to draw the ground at, if the bake has no height map.
    pub ground: f32,
}

fn read(folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    let path = folder.join(name);
    std::fs::read(&path)
        .map_err(|why| format!("cannot read {}: {why}; name a folder that `housegen bake` has written", path.display()))
}

fn read_listed(folder: &Path, index: &WorldIndex, name: &str) -> Result<Vec<u8>, String> {
    let bytes = read(folder, name)?;
    if !index.lists(name, &bytes) {
        return Err(format!("{name} is not the file that world.json lists; bake the town again"));
    }
    Ok(bytes)
}

impl Start {
    pub fn find(viewer: &Viewer) -> Result<Self, String> {
        let index = WorldIndex::parse(&read(&viewer.folder, "world.json")?)?;
        let read = |name: &str| read_listed(&viewer.folder, &index, name);
        let terrain =
            if index.files.contains_key(TERRAIN_FILE) { Some(parse_terrain(&read(TERRAIN_FILE)?)?) } else { None };
        for &cell in &index.fullest_first {
            let mut world = World::new();
            if let Some(map) = &terrain {
                world.set_height_map(map.clone());
            }
            let name = cell_file(cell, ROOMS);
            world.load(&read(&name)?).map_err(|why| format!("cannot load {name}: {why}; bake again"))?;
            let is_wanted = |house: &House| viewer.house.as_ref().is_none_or(|name| house.name() == name);
            let Some(house) = world.houses().find(is_wanted) else { continue };
            let mut start = Self::in_front_of(house, &world);
            if let Some(eye) = viewer.eye {
                start.feet = vec3(eye.into()) - Vec3::Y * viewer.eye_height();
            }
            if let Some(target) = viewer.target {
                start.target = vec3(target.into());
            }
            return Ok(start);
        }
        Err(match &viewer.house {
            Some(name) => format!("there is no house named {name:?}; `housegen inspect` lists them"),
            None => "the bake holds no house; bake again".into(),
        })
    }

    /// A start in the street, a little to one side of the house's door.
    fn in_front_of(house: House, world: &World) -> Self {
        let entrance = house.entrance();
        let doors = house.exits().map(|(_, portal)| portal).filter(|portal| !portal.is_window);
        let nearest = doors.min_by(|a, b| a.center.distance(entrance).total_cmp(&b.center.distance(entrance)));
        let outward = nearest.map_or(DVec3::Z, |portal| portal.outward);
        let direction = (outward + SIDEWAYS * DVec3::Y.cross(outward)).normalize();
        let obstacle = world.cast_sphere(entrance + DVec3::Y, direction, STAND_BACK, CLEARANCE);
        let distance = obstacle.map_or(STAND_BACK, |hit| hit.distance);
        let mut feet = entrance + direction * distance;
        if let Some(map) = world.height_map() {
            feet.y = map.height(feet.x, feet.z);
        }
        // From farther away the player looks higher up, to take in more of the house.
        let target = entrance + DVec3::Y * (1.6 + distance / 5.0);
        Self { house: house.name().into(), feet: vec3(feet), target: vec3(target), ground: house.origin().y as f32 }
    }
}
