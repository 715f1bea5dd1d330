//! Where the player starts. It is found before the window opens, so that a bad folder is a plain error.

use std::path::Path;

use bevy::prelude::*;

use super::Viewer;
use super::player::eye_height;
use crate::bevy::index::{Index, cell_file, terrain};
use crate::bevy::rooms::ROOMS;
use crate::bevy::vec3;
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{DVec3, House, World};

/// Metres from the entrance, if the street is that wide.
const STAND_BACK: f64 = 9.0;

#[derive(Resource)]
pub struct Start {
    pub house: String,
    pub feet: Vec3,
    pub target: Vec3,
    /// The height of the ground, if it is level.
    pub ground: f32,
}

fn read(folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    let path = folder.join(name);
    std::fs::read(&path)
        .map_err(|why| format!("cannot read {}: {why}; name a folder that `housegen bake` has written", path.display()))
}

fn read_listed(folder: &Path, index: &Index, name: &str) -> Result<Vec<u8>, String> {
    let listed = Some(read(folder, name)?).filter(|bytes| index.lists(name, bytes));
    listed.ok_or_else(|| format!("{name} is not the file that world.json lists; bake the town again"))
}

impl Start {
    pub fn find(viewer: &Viewer) -> Result<Self, String> {
        let index = Index::parse(&read(&viewer.folder, "world.json")?)?;
        let read = |name: &str| read_listed(&viewer.folder, &index, name);
        let map = index.files.get(TERRAIN_FILE).map(|_| terrain(&read(TERRAIN_FILE)?)).transpose()?;
        for &cell in &index.fullest_first {
            let (name, mut world) = (cell_file(cell, ROOMS), World::new());
            map.iter().for_each(|map| world.set_height_map(map.clone()));
            world.load(&read(&name)?).map_err(|why| format!("cannot load {name}: {why}; bake again"))?;
            let Some(house) = world.houses().find(|own| viewer.house.as_ref().is_none_or(|name| own.name() == name))
            else {
                continue;
            };
            let mut start = Self::before(house, &world);
            let height = Vec3::Y * eye_height(viewer.body);
            start.feet = viewer.eye.map_or(start.feet, |eye| vec3(eye.into()) - height);
            start.target = viewer.target.map_or(start.target, |target| vec3(target.into()));
            return Ok(start);
        }
        Err(match &viewer.house {
            Some(name) => format!("there is no house named {name:?}; `housegen inspect` lists them"),
            None => "the bake holds no house; bake again".into(),
        })
    }

    /// In the street, a little to one side of the door.
    fn before(house: House, world: &World) -> Self {
        let (entrance, doors) =
            (house.entrance(), house.exits().map(|(_, portal)| portal).filter(|own| !own.is_window));
        let nearest = doors.min_by(|a, b| a.center.distance(entrance).total_cmp(&b.center.distance(entrance)));
        let outward = nearest.map_or(DVec3::Z, |portal| portal.outward);
        let way = (outward + 0.4 * DVec3::Y.cross(outward)).normalize();
        let clear = world.cast_sphere(entrance + DVec3::Y, way, STAND_BACK, 0.4).map_or(STAND_BACK, |hit| hit.distance);
        let feet = entrance + way * clear;
        let feet = world.height_map().map_or(feet, |map| feet.with_y(map.height(feet.x, feet.z)));
        let (feet, target) = (vec3(feet), vec3(entrance + DVec3::Y * (1.6 + clear / 5.0)));
        Self { house: house.name().into(), feet, target, ground: house.origin().y as f32 }
    }
}
