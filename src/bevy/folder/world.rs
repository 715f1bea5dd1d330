//! What the plugin keeps of `world.json`.

use std::collections::BTreeMap;

use super::assets::AssetFolder;
use super::chunk::{Chunk, cell_file, tile_file};
use crate::format::json::TileFile;
use crate::format::json::world::{self, CellEntry, TileEntry, WorldError};
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{CellId, Distances, HeightMap};

/// The cells, the ground tiles and the files of one bake, arranged for looking up.
pub struct WorldIndex {
    /// The hash of `world.json` itself, which shows when a rebake has replaced it.
    pub hash: blake3::Hash,
    pub distances: Distances,
    /// The least and the greatest corner of each cell's bounds, in world coordinates.
    pub cells: BTreeMap<CellId, [[f64; 3]; 2]>,
    /// The bounds of each ground tile, in the same form. The plugin empties this unless it is asked for the ground.
    pub tiles: BTreeMap<CellId, [[f64; 3]; 2]>,
    /// The cells, starting with the one that has the most houses.
    pub fullest_first: Vec<CellId>,
    /// The hash of every file, by its path in the folder.
    pub files: BTreeMap<String, String>,
    /// The attributions that pictures of the town must carry.
    pub credits: Vec<String>,
    /// The bake's height map. It is loaded together with `world.json`, so that no character ever walks without it.
    pub terrain: Option<HeightMap>,
}

pub fn parse_terrain(bytes: &[u8]) -> Result<HeightMap, String> {
    HeightMap::read(bytes).map_err(|why| format!("cannot load {TERRAIN_FILE}: {why}; bake the town again"))
}

/// Whether a path from `world.json` is a plain relative one, which cannot lead out of the baked folder.
fn stays_in_folder(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "..") && !part.contains(['\\', ':']))
}

impl WorldIndex {
    /// Reads the bytes of a `world.json`. The terrain is added by [`Self::with_terrain`].
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut json = world::WorldJson::parse(bytes).map_err(|why| match why {
            WorldError::Newer(_) => format!("cannot read world.json: {why}; update it"),
            WorldError::Damaged(_) => format!("world.json is damaged: {why}; bake the town again"),
        })?;
        json.files.retain(|path, _| stays_in_folder(path));
        json.cells.sort_by_key(|cell| std::cmp::Reverse(cell.counts.houses));
        let mut index = Self {
            hash: blake3::hash(bytes),
            distances: json.distances(),
            cells: BTreeMap::new(),
            tiles: BTreeMap::new(),
            fullest_first: Vec::new(),
            files: json.files,
            credits: json.attribution,
            terrain: None,
        };
        for CellEntry { id, bounds, files, .. } in json.cells {
            index.cells.insert(id, [bounds.min, bounds.max]);
            index.fullest_first.push(id);
            let in_cell = files.into_iter().filter(|(file, _)| !file.contains(['/', '\\']));
            index.files.extend(in_cell.map(|(file, hash)| (cell_file(id, &file), hash)));
        }
        for tile @ TileEntry { id, bounds, .. } in &json.ground {
            index.tiles.insert(*id, [bounds.min, bounds.max]);
            for file in TileFile::LEVELS.into_iter().chain([TileFile::Ground]) {
                index.files.extend(tile.hash_of(file).map(|hash| (tile_file(*id, file), hash.to_owned())));
            }
        }
        Ok(index)
    }

    /// Every cell and every ground tile, with its bounds.
    pub fn chunks(&self) -> impl Iterator<Item = (Chunk, [[f64; 3]; 2])> {
        let cells = self.cells.iter().map(|(&id, &bounds)| (Chunk::Cell(id), bounds));
        cells.chain(self.tiles.iter().map(|(&id, &bounds)| (Chunk::Tile(id), bounds)))
    }

    pub fn bounds(&self, chunk: Chunk) -> Option<[[f64; 3]; 2]> {
        match chunk {
            Chunk::Cell(id) => self.cells.get(&id).copied(),
            Chunk::Tile(id) => self.tiles.get(&id).copied(),
        }
    }

    /// Whether `bytes` are the file that the bake lists under `name`.
    pub fn lists(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name).is_some_and(|hash| blake3::hash(bytes).to_hex().as_str() == hash)
    }

    /// Adds the bake's height map, if it has one. It is taken from the `earlier` index unless a rebake has changed it.
    pub async fn with_terrain(self, folder: &AssetFolder, earlier: Option<&Self>) -> Result<Self, String> {
        let Some(hash) = self.files.get(TERRAIN_FILE) else { return Ok(self) };
        if let Some(earlier) = earlier.filter(|earlier| earlier.files.get(TERRAIN_FILE) == Some(hash)) {
            return Ok(Self { terrain: earlier.terrain.clone(), ..self });
        }
        Ok(Self { terrain: Some(parse_terrain(&folder.read_listed(TERRAIN_FILE, hash).await?)?), ..self })
    }
}
