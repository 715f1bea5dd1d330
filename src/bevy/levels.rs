//! Fetches each cell's levels ahead of need, and shows one at a time. The old one stays until the new can be drawn.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::eye::Eye;
use super::folder::{Fetch, Sources};
use super::index::{Catalog, Index};
use super::load::{self, LevelData, Textures};
use super::rooms::Rooms;
use super::scene::{Scene, Stage};
use super::{Settings, Town};
use crate::runtime::{CellId, Level};

/// More would only put the nearest behind the others.
const MOST_FETCHES: usize = 6;
/// Metres beyond the range for which a cell is kept.
const KEPT_BEYOND: f64 = 64.0;

type Key = (CellId, Level);

#[derive(Resource, Default)]
pub struct Levels {
    fetches: BTreeMap<Key, Fetch<LevelData>>,
    /// Being spawned, and not yet fit to show.
    arriving: BTreeMap<Key, (Scene, Sources)>,
    ready: BTreeMap<Key, (Scene, Sources)>,
}

impl Levels {
    pub fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.arriving.values_mut().chain(self.ready.values_mut()).map(|(scene, _)| scene)
    }

    /// The cells that show their rooms.
    pub fn near<'a>(&'a self, town: &'a Town) -> impl Iterator<Item = (&'a Scene, &'a Sources)> {
        let near = town.shown.iter().filter(|&(_, &level)| level == Level::Lod0);
        near.filter_map(|(&id, &level)| self.ready.get(&(id, level))).map(|(scene, sources)| (scene, sources))
    }

    fn is_current(&self, key: Key, index: &Index) -> bool {
        self.ready.get(&key).is_some_and(|(_, sources)| sources.are_of(index))
    }
}

/// What one frame asks for.
#[derive(Default)]
struct Wishes {
    shown: BTreeMap<CellId, Level>,
    /// Each with its turn: what should show comes first, and then the nearest.
    held: BTreeMap<Key, (bool, u32)>,
}

fn wishes(town: &Town, levels: &Levels, index: &Index, eye: Vec3, range: f64) -> Wishes {
    let mut wishes = Wishes::default();
    for (&id, &bounds) in &index.cells {
        let (cell, shown) = (town.streaming(id, bounds), town.shown(id));
        let distance = cell.distance(eye);
        if distance > range + shown.map_or(0.0, |_| KEPT_BEYOND) {
            continue;
        }
        // A whole town at `lod0` would not fit in memory.
        let forced =
            town.forced_level.filter(|_| town.level(id, eye) != Level::Far || town.forced_level > Some(Level::Lod0));
        let due = forced.unwrap_or(cell.level(eye, shown));
        wishes.shown.insert(id, due);
        let is_held = |&level: &Level| {
            let is_loaded = levels.ready.contains_key(&(id, level)) || levels.arriving.contains_key(&(id, level));
            level == due || Some(level) == shown || cell.wants_level(level, eye, is_loaded)
        };
        wishes
            .held
            .extend(Level::ALL.into_iter().filter(is_held).map(|level| ((id, level), (level != due, distance as u32))));
    }
    wishes
}

pub fn stream(
    mut town: ResMut<Town>,
    mut levels: ResMut<Levels>,
    (catalog, rooms, settings, server, eye): (Res<Catalog>, Res<Rooms>, Res<Settings>, Res<AssetServer>, Res<Eye>),
    textures: Res<Textures>,
    mut stage: Stage,
) {
    let (town, levels) = (&mut *town, &mut *levels);
    let failures =
        rooms.fetches.values().filter_map(Fetch::error).chain(levels.fetches.values().filter_map(Fetch::error));
    let error = catalog.error.as_deref().into_iter().chain(failures).next().map(str::to_owned);
    if let Some(error) = error.filter(|new| town.error.as_ref() != Some(new)) {
        warn!("{error}");
        town.error = Some(error);
    }
    let Some(index) = &catalog.index else { return };
    let wishes = eye.position.map(|eye| wishes(town, levels, index, eye, settings.0.range)).unwrap_or_default();

    for scenes in [&mut levels.arriving, &mut levels.ready] {
        scenes.extract_if(.., |key, _| !wishes.held.contains_key(key)).for_each(|(_, (scene, _))| stage.remove(scene));
    }
    levels.fetches.retain(|key, fetch| {
        let Some((data, sources)) = fetch.take() else {
            return wishes.held.contains_key(key) && fetch.is_of_use(index);
        };
        town.baked_looks.extend(data.houses.iter().cloned());
        levels.arriving.insert(*key, (stage.begin(*key, data), sources));
        false
    });
    let mut budget = Stage::BUDGET;
    let arrived: Vec<_> = levels.arriving.extract_if(.., |_, (scene, _)| stage.build(scene, &mut budget)).collect();
    for (key, arrived) in arrived {
        stage.show(&arrived.0, town.shown(key.0) == Some(key.1));
        levels.ready.insert(key, arrived).into_iter().for_each(|(stale, _)| stage.remove(stale));
    }

    town.shown.retain(|&id, &mut level| levels.ready.contains_key(&(id, level)));
    for (&id, &due) in &wishes.shown {
        if let Some((scene, _)) = levels.ready.get(&(id, due)).filter(|_| town.shown(id) != Some(due)) {
            let earlier = town.shown.insert(id, due).and_then(|level| levels.ready.get(&(id, level)));
            earlier.inspect(|(earlier, _)| stage.show(earlier, false));
            stage.show(scene, true);
        }
    }

    for (&(id, _), (scene, _)) in &mut levels.ready {
        let cell = index.cells.get(&id).map(|&bounds| town.streaming(id, bounds));
        let casts = cell.zip(eye.position).is_some_and(|(cell, eye)| cell.casts_shadows(eye, scene.is_casting));
        stage.cast_shadows(scene, casts);
    }

    let is_coming = |key| levels.fetches.contains_key(key) || levels.arriving.contains_key(key);
    let mut lacking: Vec<_> =
        wishes.held.iter().filter(|&(key, _)| !is_coming(key) && !levels.is_current(*key, index)).collect();
    lacking.sort_by_key(|&(_, turn)| turn);
    let running = levels.fetches.values().filter(|fetch| fetch.error().is_none()).count();
    for (&key, _) in lacking.into_iter().take(MOST_FETCHES.saturating_sub(running)) {
        let (textures, folder) = (textures.clone(), settings.folder(&server));
        levels.fetches.insert(key, Fetch::start(folder, index, |reading| load::level(reading, key, textures)));
    }
    let are_shown = wishes.shown.iter().all(|(&id, &due)| levels.is_current((id, due), index));
    town.is_ready = are_shown && rooms.fetches.is_empty() && (eye.position.is_some() || !rooms.loaded.is_empty());
    town.error.take_if(|_| are_shown && rooms.fetches.is_empty() && levels.fetches.is_empty());
}
