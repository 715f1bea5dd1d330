//! What a bake's JSON files say, cut down to what a comparison needs, so that a whole town fits in memory.
//!
//! Each file is read into its struct, from which a change can be named. Each cell's files are also digested whole, so
//! that a change is noticed even in a field that this version does not know.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use jsonc_parser::JsonValue;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::forms::Forms;
use super::houses::HouseSnapshot;
use super::streets::{self, StreetSnapshot};
use crate::format::cell::CellId;
use crate::format::json::cell::{CellJson, MemberEntry};
use crate::format::json::faults::{FaultEntry, FaultsJson};
use crate::format::json::world::WorldJson;
use crate::format::json::{CellFile, TileFile};
use crate::format::sidecar::TERRAIN_FILE;
use crate::input::kit::slashed;
use crate::pipeline::Bake;
use crate::pipeline::store::{self, FAULTS, StoreError, WORLD};
use crate::stages::encode::{self, SharedFiles};
use crate::support::digest::Digest;
use crate::support::fault::Fault;
use crate::support::parallel::lock;
use crate::support::sorted::SortedMap;

/// The files of a cell whose text is compared. `plans.json` is left out, since its changes show in `cell.json`.
const COMPARED_FILES: [CellFile; 3] = [CellFile::Cell, CellFile::Collision, CellFile::Placements];
/// The files of a ground tile whose text is compared.
const COMPARED_TILE_FILES: [TileFile; 2] = [TileFile::Tile, TileFile::Collision];
/// The fields of `world.json` that are not settings. `trace` follows from the kit's `uv_sets`, and `lit_pane` is fixed.
const NOT_SETTINGS: [&str; 8] = ["lamp_scale", "files", "cells", "ground", "trace", "lit_pane", "painted", "outdoors"];

/// One side of a comparison.
pub struct Snapshot {
    pub world: WorldJson,
    /// The settings in `world.json`, by names such as `mode` or `kit.pitch`. It includes those of later versions.
    pub settings: SortedMap<String, Value>,
    pub faults: Vec<FaultEntry>,
    pub contents: Contents,
    /// The paths of the folder's files that are not what its `world.json` lists.
    pub stale_files: Vec<String>,
}

/// What the cells' files hold.
#[derive(Default)]
pub struct Contents {
    /// Every house, by name.
    pub houses: SortedMap<String, HouseSnapshot>,
    /// The forms of every house, by the house's name.
    pub forms: SortedMap<String, Forms>,
    /// Every kit member that a house uses, by name.
    pub members: SortedMap<String, MemberEntry>,
    /// The digest of each of the [`COMPARED_FILES`], by the name of its cell.
    pub digests: SortedMap<String, SortedMap<CellFile, String>>,
    /// The streets, by name.
    pub streets: SortedMap<String, StreetSnapshot>,
    /// The digest of each of the [`COMPARED_TILE_FILES`], by its tile.
    pub tile_digests: SortedMap<CellId, SortedMap<TileFile, String>>,
}

impl Snapshot {
    pub fn of_folder(folder: &Path) -> Result<Self, StoreError> {
        let load = |path: &Path| normalize(&store::read(path)?, path);
        let world = store::read_world(folder)?;
        let settings = settings(load(&folder.join(WORLD))?);
        let faults = parse_or_default::<FaultsJson>(&load(&folder.join(FAULTS))?.to_string()).faults;
        let mut contents = Contents::default();
        for cell in &world.cells {
            for file in read_files().filter(|&file| cell.hash_of(file).is_some()) {
                contents.add_file(cell.id, file, &load(&store::cell_path(folder, cell.id, file))?);
            }
        }
        for tile in &world.ground {
            for file in COMPARED_TILE_FILES {
                contents.add_tile_file(tile.id, file, &load(&store::tile_path(folder, tile.id, file))?);
            }
        }
        let stale_files = world.stale_files(folder).iter().map(|name| slashed(&folder.join(name))).collect();
        Ok(Self { world, settings, faults, contents, stale_files })
    }

    /// Bakes every cell in memory, and reads the bytes that a folder would get. Also gives the bake's faults.
    pub fn of_bake(bake: &Bake, on_cell: impl Fn() + Sync) -> Result<(Self, Vec<Fault>), StoreError> {
        let all_contents = Mutex::new(Contents::default());
        let shared_hashes = Mutex::new(SortedMap::new());
        let add_shared = |shared: &SharedFiles| {
            let mut hashes = lock(&shared_hashes);
            for (name, bytes) in shared {
                hashes.entry(name.clone()).or_insert_with(|| encode::hash(bytes));
            }
        };
        let outcome = bake.bake_cells(|id, files| {
            let mut contents = Contents::default();
            for (file, bytes) in files.in_cell.iter().filter(|(file, _)| read_files().any(|read| read == *file)) {
                let path = store::cell_path(Path::new(""), id, *file);
                contents.add_file(id, *file, &normalize(&bytes.to_vec(), &path)?);
            }
            lock(&all_contents).join(contents);
            add_shared(&files.shared);
            on_cell();
            Ok(())
        })?;
        let tiles = bake.for_each_tile(|plan| {
            let (summary, files) = bake.bake_tile(plan);
            for (file, bytes) in files.in_tile.iter().filter(|(file, _)| COMPARED_TILE_FILES.contains(file)) {
                let json = normalize(&bytes.to_vec(), &store::tile_path(Path::new(""), plan.id, *file))?;
                lock(&all_contents).add_tile_file(plan.id, *file, &json);
            }
            add_shared(&files.shared);
            Ok::<_, StoreError>(summary)
        })?;

        let mut hashes = shared_hashes.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = &bake.terrain_file() {
            hashes.insert(TERRAIN_FILE.into(), encode::hash(bytes));
        }
        let world = encode::world(bake.world_header(), &outcome.cells, &tiles, &hashes);
        let faults = normalize(&encode::faults(&outcome.faults), FAULTS.as_ref())?;
        let damaged = |why: String| StoreError::Damaged { path: WORLD.into(), why };
        let snapshot = Self {
            world: WorldJson::parse(&world).map_err(|why| damaged(why.to_string()))?,
            settings: settings(normalize(&world, WORLD.as_ref())?),
            faults: parse_or_default::<FaultsJson>(&faults.to_string()).faults,
            contents: all_contents.into_inner().unwrap_or_else(PoisonError::into_inner),
            stale_files: Vec::new(),
        };
        Ok((snapshot, outcome.faults))
    }
}

impl Contents {
    fn add_file(&mut self, cell: CellId, file: CellFile, json: &Value) {
        if file == CellFile::Plans {
            let plans = json["houses"].as_array().into_iter().flatten();
            return self.forms.extend(plans.filter_map(|plan| Some((plan["name"].as_str()?.into(), Forms::of(plan)))));
        }
        let text = json.to_string();
        self.digests.entry(cell.to_string()).or_default().insert(file, Digest::default().bytes(&text).finish());
        if file == CellFile::Cell {
            let CellJson { members, houses, .. } = parse_or_default(&text);
            self.members.extend(members.into_iter().map(|member| (member.name.clone(), member)));
            self.houses.extend(houses.into_iter().map(|house| (house.name.clone(), HouseSnapshot::new(cell, house))));
        }
    }

    fn add_tile_file(&mut self, tile: CellId, file: TileFile, json: &Value) {
        let text = json.to_string();
        self.tile_digests.entry(tile).or_default().insert(file, Digest::default().bytes(&text).finish());
        if file == TileFile::Tile {
            streets::add_tile(&mut self.streets, tile, parse_or_default(&text));
        }
    }

    /// Adds the contents of other cells.
    fn join(&mut self, Self { houses, forms, members, digests, .. }: Self) {
        self.forms.extend(forms);
        self.houses.extend(houses);
        self.members.extend(members);
        self.digests.extend(digests);
    }
}

/// The files of a cell that are read: those that are compared, and the plans, which name the houses' forms.
fn read_files() -> impl Iterator<Item = CellFile> {
    COMPARED_FILES.into_iter().chain([CellFile::Plans])
}

/// Lists the settings of a `world.json`. Each field of an inner object is a setting of its own, such as `kit.pitch`.
fn settings(world: Value) -> SortedMap<String, Value> {
    let mut settings = SortedMap::new();
    let Value::Object(fields) = world else { return settings };
    for (key, value) in fields.into_iter().filter(|(key, _)| !NOT_SETTINGS.contains(&key.as_str())) {
        if let Value::Object(inner) = value {
            settings.extend(inner.into_iter().map(|(inner_key, value)| (format!("{key}.{inner_key}"), value)));
        } else {
            settings.insert(key, value);
        }
    }
    settings
}

/// Reads a file's struct. JSON of another shape counts as an empty file, so that the rest of the folder is compared.
fn parse_or_default<T: DeserializeOwned + Default>(text: &str) -> T {
    serde_json::from_slice(text.as_bytes()).unwrap_or_default()
}

/// Parses a file into a tree with sorted keys, so that neither line ends nor a formatter's changes count as changes.
fn normalize(bytes: &[u8], path: &Path) -> Result<Value, StoreError> {
    // serde_json would refuse a number in a user's `extras` that is too large for a float.
    match jsonc_parser::parse_to_value(&String::from_utf8_lossy(bytes), &Default::default()) {
        Ok(value) => Ok(value.map_or(Value::Null, with_sorted_keys)),
        Err(error) => {
            Err(StoreError::Read { path: path.into(), cause: std::io::Error::other(format!("{error}; bake again")) })
        }
    }
}

fn with_sorted_keys(value: JsonValue) -> Value {
    match value {
        JsonValue::String(text) => text.into(),
        // A number that is too large for a float is compared as text.
        JsonValue::Number(digits) => digits.parse().unwrap_or_else(|_| digits.into()),
        JsonValue::Boolean(flag) => flag.into(),
        JsonValue::Array(items) => items.into_iter().map(with_sorted_keys).collect(),
        JsonValue::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key.to_string(), with_sorted_keys(value)));
            SortedMap::from_iter(fields).into_iter().collect()
        }
        JsonValue::Null => Value::Null,
    }
}
