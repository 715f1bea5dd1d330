//! Turns a level's glTF file into meshes and materials, off the main thread.
//!
//! Bevy's loader is not used, because it knows no instancing, compression or mip-maps, and would not split the rooms.

mod geometry;
mod materials;
mod meshes;
mod spaces;
mod textures;

use bevy::prelude::*;

pub use meshes::{LevelMesh, MeshUse, Owner};
pub use textures::Textures;

use super::folder::{Chunk, TrackedReader};
use super::shading::{Lighting, MaterialParams};
use super::{Look, rooms};
use crate::format::gltf::level::{House, LevelHeader, MeshRole};
use crate::format::gltf::mips::ColorSpace;
use crate::runtime::{Level, World};
use materials::LoadedMaterial;
use meshes::MeshBuilder;
use spaces::Spaces;

/// A level that has been loaded, and is ready to be spawned.
pub struct LevelData {
    /// Each house's name, and the look that it was baked with.
    pub houses: Vec<(String, Look)>,
    pub materials: Vec<(StandardMaterial, MaterialParams)>,
    pub lighting: Lighting,
    pub meshes: Vec<LevelMesh>,
}

/// Loads one level of a cell or a ground tile. `reader` comes back with the list of the files that were used.
pub async fn level(
    mut reader: TrackedReader,
    (chunk, level): (Chunk, Level),
    textures: Textures,
) -> Result<(LevelData, TrackedReader), String> {
    let name = chunk.level_file(level);
    let bytes = reader.read(&name).await?;
    let mut world = World::new();
    if let (Chunk::Cell(cell), Level::Lod0) = (chunk, level) {
        world.insert(rooms::read(&mut reader, cell).await?);
    }
    let data = convert(&bytes, (chunk, level), &world, &mut reader, &textures).await;
    data.map(|data| (data, reader)).map_err(|why| format!("cannot load {name}: {why}"))
}

/// Turns a level's file into Bevy's types. `world` holds the level's cell if the level has rooms, and is empty if not.
async fn convert(
    bytes: &[u8],
    (chunk, level): (Chunk, Level),
    world: &World,
    reader: &mut TrackedReader,
    textures: &Textures,
) -> Result<LevelData, String> {
    let header = LevelHeader::parse(bytes)?;
    let mut shared = Vec::new();
    for name in header.shared_buffers() {
        shared.push(reader.read(name).await?);
    }
    let baked = header.open(shared)?;

    let look = |house: &House| Look { hue: house.hue, value: house.value, condition: house.state };
    let houses: Vec<_> = baked.houses.iter().map(|house| (house.name.clone(), look(house))).collect();
    let mut materials = materials::load(&baked, reader, textures).await?;
    if let Chunk::Tile(_) = chunk {
        materials.iter_mut().for_each(LoadedMaterial::ignore_looks);
    }
    let mut lightmap = None;
    if let Some(maps) = baked.lightmap {
        let sky = textures.get(&baked, maps.sky, ColorSpace::Linear, reader).await?;
        lightmap = Some([sky, textures.get(&baked, maps.lamps, ColorSpace::Srgb, reader).await?]);
    }
    let nodes = baked.mesh_nodes()?;
    let has_light =
        |role: &MeshRole| matches!(role, MeshRole::Instanced(all) if all.iter().any(|one| one.light.is_some()));
    let is_baked = lightmap.is_some() || nodes.iter().any(|node| has_light(&node.role));
    for material in &mut materials {
        material.params.has_light_uvs = (is_baked && !material.reads_second_uv_set).into();
    }
    let spaces = Spaces::new(world, houses.len(), &nodes);
    let builder = MeshBuilder {
        level: &baked,
        world,
        looks: houses.iter().map(|(_, look)| look.to_baked()).collect(),
        materials: &materials,
        spaces: &spaces,
        is_far: level == Level::Far,
    };
    let meshes = builder.build(&nodes)?;
    let materials = materials.into_iter().map(|material| (material.standard, material.params)).collect();
    Ok(LevelData { houses, materials, lighting: Lighting { spaces: spaces.list, lightmap, is_baked }, meshes })
}
