//! Keeps the runtime's world loaded with the `ground.bin` of each tile that is near the camera or a character.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::catalog::Catalog;
use super::eye::Eye;
use super::folder::{Fetch, SourceHashes, TrackedReader, tile_file};
use super::{Character, Settings, Town};
use crate::format::json::TileFile;
use crate::runtime::{CellId, GroundData};

/// The distance within which a tile is loaded, in metres. It takes in the tiles round the loaded cells, since a path
/// between two houses may leave their cells.
const LOAD_DISTANCE: f64 = 128.0;
/// The distance within which a loaded tile is kept, in metres.
const KEEP_DISTANCE: f64 = 160.0;

/// The tiles whose `ground.bin` is loaded or on its way.
#[derive(Resource, Default)]
pub struct Tiles {
    loaded: BTreeMap<CellId, SourceHashes>,
    pub fetches: BTreeMap<CellId, Fetch<GroundData>>,
}

async fn read(mut reader: TrackedReader, tile: CellId) -> Result<(GroundData, TrackedReader), String> {
    let name = tile_file(tile, TileFile::Ground);
    let data = GroundData::read(&reader.read(&name).await?).map_err(|why| format!("cannot load {name}: {why}"))?;
    Ok((data, reader))
}

/// Loads the tiles that have come near or have been rebaked, and unloads those that are no longer near.
pub fn stream(
    mut town: ResMut<Town>,
    mut tiles: ResMut<Tiles>,
    (catalog, settings, server, eye): (Res<Catalog>, Res<Settings>, Res<AssetServer>, Res<Eye>),
    characters: Query<&Transform, With<Character>>,
) {
    let Some(index) = &catalog.index else { return };
    let Tiles { loaded, fetches } = &mut *tiles;
    let points = || characters.iter().map(|transform| transform.translation).chain(eye.position);
    let near = index.tiles.iter().filter(|&(&id, &bounds)| {
        let tile = town.streaming(id, bounds);
        let reach = if loaded.contains_key(&id) { KEEP_DISTANCE } else { LOAD_DISTANCE };
        points().any(|at| tile.distance(at) <= reach || tile.wants_rooms(at))
    });
    let wanted: Vec<CellId> = near.map(|(&id, _)| id).collect();
    for (id, _) in loaded.extract_if(.., |id, _| !wanted.contains(id)) {
        town.unload_ground(id);
    }
    fetches.retain(|id, fetch| {
        let Some((data, sources)) = fetch.take() else { return wanted.contains(id) && fetch.should_keep(index) };
        loaded.insert(town.insert_ground(data), sources);
        false
    });
    for id in wanted.into_iter().filter(|id| loaded.get(id).is_none_or(|sources| !sources.are_current(index))) {
        fetches.entry(id).or_insert_with(|| Fetch::start(settings.folder(&server), index, |reader| read(reader, id)));
    }
}
