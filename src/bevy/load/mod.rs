//! From a level's glTF file to meshes and materials, off the main thread.
//!
//! Bevy's own loader knows no instancing, compression or mip-maps, and would not part the rooms.

mod geometry;
mod lighting;
mod materials;
mod nodes;
mod textures;

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use serde::Deserialize;

pub use textures::Textures;

use super::folder::Reading;
use super::index::cell_file;
use super::shading::{Finish, Lighting};
use super::{Look, rooms};
use crate::format::gltf::{self, Document};
use crate::runtime::{CellId, Level, RoomId, World};

pub struct LevelData {
    /// By name, as baked.
    pub houses: Vec<(String, Look)>,
    pub materials: Vec<(StandardMaterial, Finish)>,
    pub lighting: Lighting,
    pub pieces: Vec<Piece>,
}

/// A mesh of one material.
pub struct Piece {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub material: usize,
    /// It stops light, if only between its gaps.
    pub is_opaque: bool,
    /// Each with its space. Only leaves share a mesh.
    pub uses: Vec<(Role, u32, Transform)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Shell,
    Room(RoomId),
    Leaf { key: String, is_street: bool },
}

/// The scene's `extras`.
#[derive(Deserialize)]
struct About {
    houses: Vec<House>,
}

#[derive(Deserialize)]
struct House {
    name: String,
    hue: f32,
    value: f32,
    state: f32,
}

pub async fn level(
    mut reading: Reading,
    (cell, level): (CellId, Level),
    textures: Textures,
) -> Result<(LevelData, Reading), String> {
    let name = cell_file(cell, ["lod0.glb", "lod1.glb", "lod2.glb", "far.glb"][level as usize]);
    let (bytes, mut world) = (reading.read(&name).await?, World::new());
    if level == Level::Lod0 {
        world.insert(rooms::read(&mut reading, cell).await?);
    }
    let data = parse(&bytes, level, &world, &mut reading, &textures).await;
    data.map(|data| (data, reading)).map_err(|why| format!("cannot load {name}: {why}"))
}

/// `world` has this cell alone, if the level has rooms.
async fn parse(
    bytes: &[u8],
    level: Level,
    world: &World,
    reading: &mut Reading,
    textures: &Textures,
) -> Result<LevelData, String> {
    let (text, binary) = gltf::chunks(bytes).ok_or("it is no binary glTF")?;
    let root: gltf_json::Root = serde_json::from_slice(text).map_err(|why| why.to_string())?;
    let (mut buffers, mut binary) = (Vec::new(), binary);
    for buffer in &root.buffers {
        buffers.push(match &buffer.uri {
            Some(uri) => reading.read(shared_name(uri)).await?,
            None => binary.take().unwrap_or_default().to_vec(),
        });
    }
    let document = Document::new(root, buffers, |_| Ok::<_, String>(()))?;
    let scene = document.root.scenes.first().ok_or("it has no scene")?;
    let About { houses } = extras(&scene.extras)
        .filter(|about: &About| !about.houses.is_empty())
        .ok_or("it lists no houses; bake again")?;
    let houses: Vec<_> = houses
        .into_iter()
        .map(|House { name, hue, value, state }| (name, Look { hue, value, condition: state }))
        .collect();

    let materials = materials::read(&document, reading, textures).await?;
    let spaces = lighting::Spaces::new(world, houses.len());
    let pieces = nodes::Cutter {
        document: &document,
        world,
        houses: &houses,
        materials: &materials,
        spaces: &spaces,
        is_far: level == Level::Far,
    }
    .cut(&scene.nodes)?;
    let materials = materials.into_iter().map(|own| (own.standard, own.finish)).collect();
    Ok(LevelData { houses, materials, lighting: spaces.lighting, pieces })
}

/// In the baked folder, of a file that cells share.
fn shared_name(uri: &str) -> &str {
    uri.trim_start_matches("../../")
}

fn extras<'a, T: Deserialize<'a>>(extras: &'a gltf_json::Extras) -> Option<T> {
    serde_json::from_str(extras.as_ref()?.get()).ok()
}
