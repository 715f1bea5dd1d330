//! `world.json`. A bake writes it last, so a new one means a whole new town.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use serde::Deserialize;

use super::folder::Folder;
use super::{Settings, Town};
use crate::runtime::{CellId, Distances};

const FORMAT: u32 = 1;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub struct Index {
    /// Of its own text.
    hash: blake3::Hash,
    distances: Distances,
    /// Each one's bounds.
    pub cells: BTreeMap<CellId, [[f64; 3]; 2]>,
    pub fullest_first: Vec<CellId>,
    /// The hash of every file, by its path in the folder.
    pub files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Text {
    levels: Levels,
    doors: Doors,
    files: BTreeMap<String, String>,
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Levels {
    lod0: f32,
    lod1: f32,
    lod2: f32,
}

#[derive(Deserialize)]
struct Doors {
    street: f32,
    inner: f32,
}

#[derive(Deserialize)]
struct Cell {
    origin: [f64; 3],
    bounds: Bounds,
    counts: Counts,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Counts {
    houses: usize,
}

#[derive(Deserialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

pub fn cell_file(cell: CellId, file: &str) -> String {
    format!("cells/{cell}/{file}")
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |why: serde_json::Error| format!("world.json is damaged: {why}; bake the town again");
        let Version { format } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format > FORMAT {
            return Err(format!("world.json is format {format}, and this housegen reads up to {FORMAT}; update it"));
        }
        let Text { levels, doors, mut files, mut cells } = serde_json::from_slice(bytes).map_err(damaged)?;
        // No name may lead out of the folder.
        files.retain(|name, _| name.split('/').all(|part| !matches!(part, "" | "..") && !part.contains(['\\', ':'])));
        let levels = [levels.lod0, levels.lod1, levels.lod2];
        let distances = Distances { levels, street_doors: doors.street, inner_doors: doors.inner };
        let mut index =
            Self { hash: blake3::hash(bytes), distances, cells: BTreeMap::new(), fullest_first: Vec::new(), files };
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.counts.houses));
        for Cell { origin, bounds, files, .. } in cells {
            let id = CellId::at(origin).ok_or("world.json has a cell outside the world; bake the town again")?;
            index.cells.insert(id, [bounds.min, bounds.max]);
            index.fullest_first.push(id);
            let own = files.into_iter().filter(|(file, _)| !file.contains(['/', '\\']));
            index.files.extend(own.map(|(file, hash)| (cell_file(id, &file), hash)));
        }
        Ok(index)
    }
}

#[derive(Resource, Default)]
pub struct Catalog {
    pub index: Option<Arc<Index>>,
    /// Why there is none yet. Once there is one, it stays until a better one comes.
    pub error: Option<String>,
    task: Option<Task<Result<Option<Index>, String>>>,
    looked: Option<Instant>,
}

impl Settings {
    pub fn folder(&self, server: &AssetServer) -> Folder {
        Folder { server: server.clone(), path: self.0.folder.clone() }
    }
}

pub fn poll(mut catalog: ResMut<Catalog>, mut town: ResMut<Town>, settings: Res<Settings>, server: Res<AssetServer>) {
    if let Some(result) = catalog.task.as_mut().and_then(check_ready) {
        (catalog.task, catalog.looked) = (None, Some(Instant::now()));
        catalog.error = result.as_ref().err().filter(|_| catalog.index.is_none()).cloned();
        if let Ok(Some(index)) = result {
            town.set_distances(index.distances);
            catalog.index = Some(index.into());
        }
    }
    let is_due = catalog.task.is_none() && catalog.looked.is_none_or(|at| at.elapsed() > BETWEEN_LOOKS);
    if is_due && (settings.0.reloads || catalog.index.is_none()) {
        let (folder, known) = (settings.folder(&server), catalog.index.as_ref().map(|index| index.hash));
        catalog.task = Some(IoTaskPool::get().spawn(async move {
            let bytes = folder.read("world.json").await?;
            (known != Some(blake3::hash(&bytes))).then(|| Index::parse(&bytes)).transpose()
        }));
    }
}
