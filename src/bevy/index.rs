//! `world.json`. A bake writes it last, so a new one means a whole new town.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::folder::Folder;
use super::{Settings, Town};
use crate::format::json::world::{self, CellEntry, IndexError};
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{CellId, Distances, HeightMap};

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub struct Index {
    /// Of its own text.
    hash: blake3::Hash,
    distances: Distances,
    /// Each one's bounds.
    pub cells: BTreeMap<CellId, [[f64; 3]; 2]>,
    pub fullest_first: Vec<CellId>,
    /// The hash of every file, by its path in the folder.
    pub files: BTreeMap<String, String>,
    pub credits: Vec<String>,
    /// It is read with the index, so that no character is ever without it.
    terrain: Option<HeightMap>,
}

pub fn cell_file(cell: CellId, file: &str) -> String {
    format!("cells/{cell}/{file}")
}

pub fn terrain(bytes: &[u8]) -> Result<HeightMap, String> {
    HeightMap::read(bytes).map_err(|why| format!("cannot load {TERRAIN_FILE}: {why}; bake the town again"))
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = world::Index::parse(bytes).map_err(|why| match why {
            IndexError::Newer(_) => format!("cannot read world.json: {why}; update it"),
            IndexError::Damaged(_) => format!("world.json is damaged: {why}; bake the town again"),
        })?;
        let (distances, mut files, mut cells) = (text.distances(), text.files, text.cells);
        // No name may lead out of the folder.
        files.retain(|name, _| name.split('/').all(|part| !matches!(part, "" | "..") && !part.contains(['\\', ':'])));
        let mut index = Self {
            hash: blake3::hash(bytes),
            distances,
            cells: BTreeMap::new(),
            fullest_first: Vec::new(),
            files,
            credits: text.attribution,
            terrain: None,
        };
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.counts.houses));
        for CellEntry { id, bounds, files, .. } in cells {
            index.cells.insert(id, [bounds.min, bounds.max]);
            index.fullest_first.push(id);
            let own = files.into_iter().filter(|(file, _)| !file.contains(['/', '\\']));
            index.files.extend(own.map(|(file, hash)| (cell_file(id, &file), hash)));
        }
        Ok(index)
    }

    /// Whether `bytes` are the file that the bake lists under `name`.
    pub fn lists(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name).is_some_and(|hash| blake3::hash(bytes).to_hex().as_str() == hash)
    }

    /// The `earlier` index has it already, unless a rebake has changed it.
    async fn with_terrain(self, folder: &Folder, earlier: Option<&Self>) -> Result<Self, String> {
        let Some(hash) = self.files.get(TERRAIN_FILE) else { return Ok(self) };
        if let Some(earlier) = earlier.filter(|earlier| earlier.files.get(TERRAIN_FILE) == Some(hash)) {
            return Ok(Self { terrain: earlier.terrain.clone(), ..self });
        }
        Ok(Self { terrain: Some(terrain(&folder.read_listed(TERRAIN_FILE, hash).await?)?), ..self })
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
            // A terrain that the game has set stays, until a rebake brings another.
            let earlier = catalog.index.as_ref().and_then(|earlier| earlier.files.get(TERRAIN_FILE));
            if earlier != index.files.get(TERRAIN_FILE) {
                match index.terrain.clone() {
                    Some(map) => town.set_height_map(map),
                    None => town.set_flat_terrain(0.0),
                }
            }
            catalog.index = Some(index.into());
        }
    }
    let is_due = catalog.task.is_none() && catalog.looked.is_none_or(|at| at.elapsed() > BETWEEN_LOOKS);
    if is_due && (settings.0.reloads || catalog.index.is_none()) {
        let (folder, earlier) = (settings.folder(&server), catalog.index.clone());
        catalog.task = Some(IoTaskPool::get().spawn(async move {
            let bytes = folder.read("world.json").await?;
            if earlier.as_ref().is_some_and(|earlier| earlier.hash == blake3::hash(&bytes)) {
                return Ok(None);
            }
            Index::parse(&bytes)?.with_terrain(&folder, earlier.as_deref()).await.map(Some)
        }));
    }
}
