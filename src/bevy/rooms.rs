//! Keeps the runtime's world loaded with the `rooms.bin` of each cell that is near the camera or a character.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::catalog::Catalog;
use super::eye::Eye;
use super::folder::{Fetch, SourceHashes, TrackedReader, cell_file};
use super::{Character, Settings, Town};
use crate::runtime::{CellData, CellId};

pub const ROOMS: &str = "rooms.bin";

/// The cells whose `rooms.bin` is loaded or on its way.
#[derive(Resource, Default)]
pub struct Rooms {
    pub loaded: BTreeMap<CellId, SourceHashes>,
    pub fetches: BTreeMap<CellId, Fetch<CellData>>,
}

pub async fn read(reader: &mut TrackedReader, cell: CellId) -> Result<CellData, String> {
    let name = cell_file(cell, ROOMS);
    CellData::read(&reader.read(&name).await?).map_err(|why| format!("cannot load {name}: {why}"))
}

/// Loads the cells that have come near or have been rebaked, and unloads those that are no longer near.
pub fn stream(
    mut town: ResMut<Town>,
    mut rooms: ResMut<Rooms>,
    (catalog, settings, server, eye): (Res<Catalog>, Res<Settings>, Res<AssetServer>, Res<Eye>),
    characters: Query<&Transform, With<Character>>,
) {
    let Some(index) = &catalog.index else { return };
    let Rooms { loaded, fetches } = &mut *rooms;
    let points = || characters.iter().map(|transform| transform.translation).chain(eye.position);
    let near =
        index.cells.iter().filter(|&(&id, &bounds)| points().any(|at| town.streaming(id, bounds).wants_rooms(at)));
    let wanted: Vec<CellId> = near.map(|(&id, _)| id).collect();
    for (id, _) in loaded.extract_if(.., |id, _| !wanted.contains(id)) {
        town.unload(id);
    }
    fetches.retain(|id, fetch| {
        let Some((data, sources)) = fetch.take() else { return wanted.contains(id) && fetch.should_keep(index) };
        loaded.insert(town.insert(data), sources);
        false
    });
    for id in wanted.into_iter().filter(|id| loaded.get(id).is_none_or(|sources| !sources.are_current(index))) {
        let work = |mut reader| async move { read(&mut reader, id).await.map(|data| (data, reader)) };
        fetches.entry(id).or_insert_with(|| Fetch::start(settings.folder(&server), index, work));
    }
}
