//! Where the player starts. It is found before the window opens, so that a bad folder is a plain error.

use std::path::Path;

use bevy::prelude::*;

use super::Viewer;
use crate::bevy::folder::{WorldIndex, cell_file, parse_terrain, tile_file};
use crate::bevy::rooms::ROOMS;
use crate::bevy::vec3;
use crate::format::gltf::level::LevelHeader;
use crate::format::json::TileFile;
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{DVec3, House, World};

/// How far from the entrance the player starts, in metres, if nothing is in the way.
const STAND_BACK: f64 = 9.0;
/// How far to one side of the door the player starts, for each metre out from it.
const SIDEWAYS: f64 = 0.4;
/// The radius of the space that the player needs at the start, in metres.
const CLEARANCE: f64 = 0.4;
/// The colour of the backdrop of a bake that has no ground tiles.
const PLAIN_BACKDROP: LinearRgba = LinearRgba::rgb(0.2, 0.2, 0.19);

/// The player's starting place.
#[derive(Resource)]
pub struct Start {
    /// The name of the house that the player starts at.
    pub house: String,
    pub feet: Vec3,
    /// The point that the player looks at.
    pub target: Vec3,
    /// The height to draw the backdrop at, if the bake has no height map.
    pub ground: f32,
    pub backdrop_color: LinearRgba,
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

/// The height and the colour of the ground at a corner of the town, for the backdrop to go on with.
fn edge_of_ground(folder: &Path, index: &WorldIndex) -> Option<(f32, LinearRgba)> {
    let bytes = read_listed(folder, index, &tile_file(*index.tiles.keys().next()?, TileFile::Far)).ok()?;
    let level = LevelHeader::parse(&bytes).ok()?.open(Vec::new()).ok()?;
    let geometry = level.primitives(level.mesh_nodes().ok()?.first()?.mesh).ok()?.next()?.ok()?.geometry;
    let from_corner = |position: [f32; 3]| Vec3::from(position).xz().length();
    let vertices = geometry.positions.into_iter().zip(geometry.colors);
    let (position, color) = vertices.min_by(|a, b| from_corner(a.0).total_cmp(&from_corner(b.0)))?;
    Some((position[1], LinearRgba::from_f32_array(color)))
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
            let is_wanted = |house: &House| viewer.house.as_ref().is_none_or(|name| is_same_name(house.name(), name));
            let Some(entrance) = world.houses().find(is_wanted).map(|house| house.entrance()) else { continue };
            for (&tile, &bounds) in &index.tiles {
                if world.streaming(tile, bounds).distance(entrance) <= STAND_BACK + CLEARANCE {
                    let name = tile_file(tile, TileFile::Ground);
                    world.load_ground(&read(&name)?).map_err(|why| format!("cannot load {name}: {why}; bake again"))?;
                }
            }
            let Some(house) = world.houses().find(is_wanted) else { continue };
            let mut start = Self::in_front_of(house, &world);
            if let Some((height, color)) = edge_of_ground(&viewer.folder, &index) {
                start.ground = height;
                start.backdrop_color = color;
            }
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
        let doors = house.exits().map(|(_, portal)| portal).filter(|portal| portal.is_way());
        let nearest = doors.min_by(|a, b| a.center.distance(entrance).total_cmp(&b.center.distance(entrance)));
        let outward = nearest.map_or(DVec3::Z, |portal| portal.outward);
        let direction = (outward + SIDEWAYS * DVec3::Y.cross(outward)).normalize();
        let obstacle = world.cast_sphere(entrance + DVec3::Y, direction, STAND_BACK, CLEARANCE);
        let distance = obstacle.map_or(STAND_BACK, |hit| hit.distance);
        let mut feet = entrance + direction * distance;
        if world.ground_tiles().next().is_some() {
            // The cast passes over low props and fences, so the player starts where a walk from the door would end.
            feet.y = world.ground_height(feet);
            feet = world.find_path(entrance, feet).and_then(|path| path.waypoints.last().copied()).unwrap_or(entrance);
            feet.y = feet.y.max(world.ground_height(feet));
        } else if let Some(map) = world.height_map() {
            feet.y = map.height(feet.x, feet.z);
        }
        // From farther away the player looks higher up, to take in more of the house.
        let target = entrance + DVec3::Y * (1.6 + distance / 5.0);
        Self {
            house: house.name().into(),
            feet: vec3(feet),
            target: vec3(target),
            ground: house.origin().y as f32,
            backdrop_color: PLAIN_BACKDROP,
        }
    }
}

/// Whether two names are the same, however their accents are encoded. Only the baker has the tables for that.
fn is_same_name(a: &str, b: &str) -> bool {
    #[cfg(feature = "bake")]
    let [a, b] = [a, b].map(|name| String::from_iter(unicode_normalization::UnicodeNormalization::nfc(name)));
    a == b
}
