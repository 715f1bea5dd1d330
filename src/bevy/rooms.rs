//! Keeps the `rooms.bin` of each cell that is near the eye or a character in the town's world.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::eye::Eye;
use super::folder::{Fetch, Reading, Sources};
use super::index::{Catalog, cell_file};
use super::{Character, Settings, Town};
use crate::runtime::{CellData, CellId};

pub const ROOMS: &str = "rooms.bin";

#[derive(Resource, Default)]
pub struct Rooms {
    pub loaded: BTreeMap<CellId, Sources>,
    pub fetches: BTreeMap<CellId, Fetch<CellData>>,
}

pub async fn read(reading: &mut Reading, cell: CellId) -> Result<CellData, String> {
    let name = cell_file(cell, ROOMS);
    CellData::read(&reading.read(&name).await?).map_err(|why| format!("cannot load {name}: {why}"))
}

pub fn stream(
    mut town: ResMut<Town>,
    mut rooms: ResMut<Rooms>,
    (catalog, settings, server, eye): (Res<Catalog>, Res<Settings>, Res<AssetServer>, Res<Eye>),
    characters: Query<&Transform, With<Character>>,
) {
    let (Some(index), Rooms { loaded, fetches }) = (&catalog.index, &mut *rooms) else { return };
    let points = || characters.iter().map(|own| own.translation).chain(eye.position);
    let near =
        index.cells.iter().filter(|&(&id, &bounds)| points().any(|at| town.streaming(id, bounds).wants_rooms(at)));
    let wanted: Vec<CellId> = near.map(|(&id, _)| id).collect();
    for (id, _) in loaded.extract_if(.., |id, _| !wanted.contains(id)) {
        town.unload(id);
    }
    fetches.retain(|id, fetch| {
        let Some((data, sources)) = fetch.take() else { return wanted.contains(id) && fetch.is_of_use(index) };
        loaded.insert(town.insert(data), sources);
        false
    });
    for id in wanted.into_iter().filter(|id| loaded.get(id).is_none_or(|sources| !sources.are_of(index))) {
        let work = |mut reading| async move { read(&mut reading, id).await.map(|data| (data, reading)) };
        fetches.entry(id).or_insert_with(|| Fetch::start(settings.folder(&server), index, work));
    }
}
