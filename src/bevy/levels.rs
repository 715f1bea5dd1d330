//! Fetches the levels of each cell and ground tile ahead of need, and shows one at a time. The old one stays until the
//! new can be drawn.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::catalog::Catalog;
use super::eye::Eye;
use super::folder::{Chunk, Fetch, SourceHashes, WorldIndex};
use super::load::{self, LevelData, Textures};
use super::rooms::Rooms;
use super::scene::{LevelScene, Spawner};
use super::tiles::Tiles;
use super::{Settings, Town};
use crate::runtime::{Level, Streaming};

/// The most levels that load at once. With more, the nearest would only wait behind the others.
const MAX_FETCHES: usize = 6;
/// How far beyond the plugin's range a chunk that is showing is kept, in metres.
const KEPT_BEYOND: f64 = 64.0;
/// How far in front of the camera a level is put while it warms up, in metres.
const WARM_UP_DISTANCE: f32 = 2.0;

type Key = (Chunk, Level);

/// Every level that the plugin holds. Each goes from `fetches` to `arriving` to `ready`.
#[derive(Resource, Default)]
pub struct Levels {
    fetches: BTreeMap<Key, Fetch<LevelData>>,
    /// The levels that are being spawned or warmed up.
    arriving: BTreeMap<Key, (LevelScene, SourceHashes)>,
    /// The levels that can be shown.
    ready: BTreeMap<Key, (LevelScene, SourceHashes)>,
}

/// The levels that one frame asks for.
#[derive(Default)]
struct Wanted {
    /// The level that each chunk in range should show.
    shown: BTreeMap<Chunk, Level>,
    /// The levels that should be in memory.
    held: BTreeMap<Key, LoadOrder>,
}

/// A level's place in the queue to be loaded: those that should be showing come first, and then the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LoadOrder {
    is_spare: bool,
    metres: u32,
}

/// Loads, spawns, switches and unloads levels.
pub fn stream(
    mut town: ResMut<Town>,
    mut levels: ResMut<Levels>,
    (catalog, settings, server, eye): (Res<Catalog>, Res<Settings>, Res<AssetServer>, Res<Eye>),
    (rooms, tiles): (Res<Rooms>, Res<Tiles>),
    textures: Res<Textures>,
    mut spawner: Spawner,
) {
    let town = &mut *town;
    let levels = &mut *levels;
    let room_errors = rooms.fetches.values().filter_map(Fetch::error);
    let tile_errors = tiles.fetches.values().filter_map(Fetch::error);
    let mut fetch_errors = room_errors.chain(tile_errors).chain(levels.fetches.values().filter_map(Fetch::error));
    if let Some(error) = catalog.error.as_deref().or_else(|| fetch_errors.next())
        && town.error.as_deref() != Some(error)
    {
        warn!("{error}");
        town.error = Some(error.to_owned());
    }
    let Some(index) = &catalog.index else { return };
    let wanted = eye.position.map(|eye| levels.wanted(town, index, eye, settings.0.range)).unwrap_or_default();

    levels.remove_unwanted(&wanted, &mut spawner);
    levels.spawn_fetched(town, &wanted, index, &mut spawner);
    levels.switch(town, &wanted, &mut spawner);
    for (&(chunk, _), (scene, _)) in &mut levels.ready {
        let streaming = index.bounds(chunk).map(|bounds| town.streaming(chunk.id(), bounds));
        let casts =
            streaming.zip(eye.position).is_some_and(|(streaming, eye)| streaming.casts_shadows(eye, scene.is_casting));
        spawner.cast_shadows(scene, casts);
    }
    for key in levels.next_to_fetch(&wanted, index) {
        let fetch = Fetch::start(settings.folder(&server), index, |reader| load::level(reader, key, textures.clone()));
        levels.fetches.insert(key, fetch);
    }

    let are_shown = wanted.shown.iter().all(|(&chunk, &level)| levels.is_current((chunk, level), index));
    let is_settled = are_shown && rooms.fetches.is_empty() && tiles.fetches.is_empty();
    town.is_ready = is_settled && (eye.position.is_some() || !rooms.loaded.is_empty());
    if is_settled && levels.fetches.is_empty() {
        town.error = None;
    }
}

/// Keeps each level that is warming up in front of the camera. Bevy compiles a pipeline only for what is in view, and
/// draws nothing with it until then.
pub fn warm_up(mut levels: ResMut<Levels>, eye: Res<Eye>, mut transforms: Query<&mut Transform>) {
    let Some(ahead) = eye.position.map(|position| position + eye.forward * WARM_UP_DISTANCE) else { return };
    for scene in levels.scenes().filter(|scene| !scene.is_warm) {
        if let Ok(mut root) = transforms.get_mut(scene.root) {
            root.translation = ahead;
        }
    }
}

/// The level that a chunk should show, given the one that is `shown` now.
fn due_level(chunk: Chunk, streaming: Streaming, eye: Vec3, shown: Option<Level>) -> Level {
    // A tile's `lod1` stands for two levels, and must not flicker at the outer boundary of either.
    let mut stood_for = Level::ALL.into_iter().filter(|&level| Some(chunk.drawn_level(level)) == shown);
    let kept = stood_for.find(|&level| streaming.level(eye, Some(level)) == level);
    kept.unwrap_or_else(|| streaming.level(eye, None))
}

impl Levels {
    /// Every level that has entities, whether it is showing or not.
    pub fn scenes(&mut self) -> impl Iterator<Item = &mut LevelScene> {
        self.arriving.values_mut().chain(self.ready.values_mut()).map(|(scene, _)| scene)
    }

    /// The `lod0` levels of cells that are showing. Only they have rooms and leaves.
    pub fn near<'a>(&'a self, town: &'a Town) -> impl Iterator<Item = (&'a LevelScene, &'a SourceHashes)> {
        let near = town.shown.iter().filter(|&(chunk, &level)| matches!(chunk, Chunk::Cell(_)) && level == Level::Lod0);
        near.filter_map(|(&chunk, &level)| self.ready.get(&(chunk, level))).map(|(scene, sources)| (scene, sources))
    }

    /// Whether a level is ready, and was made from the files of the latest bake.
    fn is_current(&self, key: Key, index: &WorldIndex) -> bool {
        self.ready.get(&key).is_some_and(|(_, sources)| sources.are_current(index))
    }

    fn wanted(&self, town: &Town, index: &WorldIndex, eye: Vec3, range: f64) -> Wanted {
        let mut wanted = Wanted::default();
        for (chunk, bounds) in index.chunks() {
            let streaming = town.streaming(chunk.id(), bounds);
            let shown = town.shown.get(&chunk).copied();
            let distance = streaming.distance(eye);
            if distance > range + shown.map_or(0.0, |_| KEPT_BEYOND) {
                continue;
            }
            // `lod0` is not forced on far chunks, since a whole town at `lod0` would not fit in memory.
            let forced =
                town.forced_level.filter(|&level| level > Level::Lod0 || town.level(chunk.id(), eye) != Level::Far);
            let due = chunk.drawn_level(forced.unwrap_or_else(|| due_level(chunk, streaming, eye, shown)));
            wanted.shown.insert(chunk, due);
            for level in Level::ALL {
                let drawn = chunk.drawn_level(level);
                let key = (chunk, drawn);
                let is_loaded = self.ready.contains_key(&key) || self.arriving.contains_key(&key);
                if drawn == due || Some(drawn) == shown || streaming.wants_level(level, eye, is_loaded) {
                    wanted.held.insert(key, LoadOrder { is_spare: drawn != due, metres: distance as u32 });
                }
            }
        }
        wanted
    }

    fn remove_unwanted(&mut self, wanted: &Wanted, spawner: &mut Spawner) {
        for scenes in [&mut self.arriving, &mut self.ready] {
            for (_, (scene, _)) in scenes.extract_if(.., |key, _| !wanted.held.contains_key(key)) {
                spawner.remove(scene);
            }
        }
    }

    /// Starts to spawn the levels that have loaded, goes on with those that are arriving, and drops useless fetches.
    fn spawn_fetched(&mut self, town: &mut Town, wanted: &Wanted, index: &Arc<WorldIndex>, spawner: &mut Spawner) {
        self.fetches.retain(|key, fetch| {
            let Some((data, sources)) = fetch.take() else {
                return wanted.held.contains_key(key) && fetch.should_keep(index);
            };
            town.baked_looks.extend(data.houses.iter().cloned());
            self.arriving.insert(*key, (spawner.begin(*key, data), sources));
            false
        });
        let mut budget = Spawner::VERTEX_BUDGET;
        let arrived = self.arriving.extract_if(.., |_, (scene, _)| spawner.advance(scene, &mut budget));
        for ((chunk, level), (scene, sources)) in Vec::from_iter(arrived) {
            // After a rebake, the level takes the place of its stale version, which may be showing.
            spawner.show(&scene, town.shown.get(&chunk) == Some(&level));
            if let Some((stale, _)) = self.ready.insert((chunk, level), (scene, sources)) {
                spawner.remove(stale);
            }
        }
    }

    /// Switches each chunk to the level that it should show, once that level is ready.
    fn switch(&self, town: &mut Town, wanted: &Wanted, spawner: &mut Spawner) {
        town.shown.retain(|&chunk, &mut level| self.ready.contains_key(&(chunk, level)));
        for (&chunk, &due) in &wanted.shown {
            let Some((scene, _)) = self.ready.get(&(chunk, due)).filter(|_| town.shown.get(&chunk) != Some(&due))
            else {
                continue;
            };
            let earlier = town.shown.insert(chunk, due);
            if let Some((earlier, _)) = earlier.and_then(|level| self.ready.get(&(chunk, level))) {
                spawner.show(earlier, false);
            }
            spawner.show(scene, true);
        }
    }

    /// The levels that should start to load on this frame.
    fn next_to_fetch(&self, wanted: &Wanted, index: &WorldIndex) -> Vec<Key> {
        let is_coming = |key| self.fetches.contains_key(key) || self.arriving.contains_key(key);
        let lacking = wanted.held.iter().filter(|&(key, _)| !is_coming(key) && !self.is_current(*key, index));
        let mut queue: Vec<(LoadOrder, Key)> = lacking.map(|(&key, &order)| (order, key)).collect();
        queue.sort_unstable();
        let running = self.fetches.values().filter(|fetch| fetch.error().is_none()).count();
        queue.into_iter().take(MAX_FETCHES.saturating_sub(running)).map(|(_, key)| key).collect()
    }
}
