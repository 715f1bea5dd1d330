//! Loads `world.json`, and polls it for a rebake. A bake writes that file last, so a new one means a whole new town.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::folder::{AssetFolder, WorldIndex};
use super::{Settings, Town};
use crate::format::sidecar::TERRAIN_FILE;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The latest `world.json` that could be read, and the state of the polling for a newer one.
#[derive(Resource, Default)]
pub struct Catalog {
    /// The current bake. Once one has loaded, it stays until another loads without an error.
    pub index: Option<Arc<WorldIndex>>,
    /// Why no bake has loaded yet.
    pub error: Option<String>,
    /// The read that is under way. It gives `None` if `world.json` has not changed.
    task: Option<Task<Result<Option<WorldIndex>, String>>>,
    last_poll: Option<Instant>,
}

impl Settings {
    pub fn folder(&self, server: &AssetServer) -> AssetFolder {
        AssetFolder { server: server.clone(), path: self.0.folder.clone() }
    }
}

/// Takes in the result of the last read of `world.json`, and starts the next read when it is due.
pub fn poll(mut catalog: ResMut<Catalog>, mut town: ResMut<Town>, settings: Res<Settings>, server: Res<AssetServer>) {
    if let Some(result) = catalog.task.as_mut().and_then(check_ready) {
        catalog.task = None;
        catalog.last_poll = Some(Instant::now());
        catalog.error = result.as_ref().err().filter(|_| catalog.index.is_none()).cloned();
        if let Ok(Some(mut index)) = result {
            if !settings.0.has_ground {
                index.tiles.clear();
            }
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
    let is_due = catalog.task.is_none() && catalog.last_poll.is_none_or(|at| at.elapsed() > POLL_INTERVAL);
    if is_due && (settings.0.reloads || catalog.index.is_none()) {
        let folder = settings.folder(&server);
        let earlier = catalog.index.clone();
        catalog.task = Some(IoTaskPool::get().spawn(async move {
            let bytes = folder.read("world.json").await?;
            if earlier.as_ref().is_some_and(|earlier| earlier.hash == blake3::hash(&bytes)) {
                return Ok(None);
            }
            WorldIndex::parse(&bytes)?.with_terrain(&folder, earlier.as_deref()).await.map(Some)
        }));
    }
}
