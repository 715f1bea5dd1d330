//! What a bake's JSON files say, cut down to what a comparison needs, so that a whole town fits in memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::houses::House;
use crate::format::cell::CellId;
use crate::format::sidecar::TERRAIN_FILE;
use crate::input::kit::slashed;
use crate::pipeline::Bake;
use crate::pipeline::store::{self, FAULTS, StoreError, WORLD};
use crate::stages::encode::{self, CellFile};
use crate::support::digest::Digest;
use crate::support::fault::Fault;

#[derive(Default)]
pub struct Facts {
    pub world: Value,
    pub faults: Vec<Value>,
    pub houses: BTreeMap<String, House>,
    pub members: BTreeMap<String, Member>,
    /// By cell: the digest of each of its JSON files, whatever its line ends.
    pub texts: BTreeMap<String, BTreeMap<CellFile, String>>,
    /// The paths of the folder's files that are not what its `world.json` lists.
    pub stale: Vec<String>,
}

#[derive(PartialEq)]
pub struct Member {
    pub digest: String,
    pub triangles: i64,
    /// The digest of each, by name.
    pub materials: Value,
}

const TEXTS: [CellFile; 3] = [CellFile::Cell, CellFile::Collision, CellFile::Placements];

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_default()
}

fn parse(bytes: &[u8], path: &Path) -> Result<Value, StoreError> {
    // A number in a user's `extras` may be too large for a float, and its digits are no matter here.
    let cause = |error| StoreError::Read { path: path.into(), cause: std::io::Error::other(error) };
    jsonc_parser::parse_to_value(&String::from_utf8_lossy(bytes), &Default::default())
        .map(|value| value.map_or(Value::Null, convert))
        .map_err(|error| cause(format!("{error}; bake again")))
}

fn convert(value: jsonc_parser::JsonValue) -> Value {
    use jsonc_parser::JsonValue;
    match value {
        JsonValue::String(text) => text.into(),
        JsonValue::Number(digits) => digits.parse().unwrap_or_else(|_| digits.into()),
        JsonValue::Boolean(flag) => flag.into(),
        JsonValue::Array(items) => items.into_iter().map(convert).collect(),
        JsonValue::Object(fields) => {
            let sorted: BTreeMap<String, Value> =
                fields.into_iter().map(|(key, own)| (key.to_string(), convert(own))).collect();
            sorted.into_iter().collect()
        }
        JsonValue::Null => Value::Null,
    }
}

impl Facts {
    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        let (index, mut facts) = (store::read_index(folder)?, Self::default());
        let load = |path: &Path| parse(&store::read(path)?, path);
        (facts.world, facts.faults) =
            (load(&folder.join(WORLD))?, items(&load(&folder.join(FAULTS))?["faults"]).to_vec());
        for (cell, entry) in index.cells.iter().zip(items(&facts.world["cells"]).to_vec()) {
            for file in TEXTS.into_iter().filter(|file| !entry["files"][file.to_string()].is_null()) {
                facts.add(cell.id, file, &load(&store::cell_path(folder, cell.id, file))?);
            }
        }
        facts.stale = index.stale_files(folder).iter().map(|name| slashed(&folder.join(name))).collect();
        Ok(facts)
    }

    pub fn bake(bake: &Bake, on_cell: impl Fn() + Sync) -> Result<(Self, Vec<Fault>), StoreError> {
        let gathered = Mutex::new((Self::default(), BTreeMap::new()));
        let outcome = bake.bake_cells(|id, files| {
            let texts = files.own.iter().filter(|(file, _)| TEXTS.contains(file));
            let texts: Result<Vec<_>, _> =
                texts.map(|(file, bytes)| Ok((*file, parse(&bytes.to_vec(), WORLD.as_ref())?))).collect();
            let (facts, shared) = &mut *gathered.lock().unwrap_or_else(PoisonError::into_inner);
            texts?.iter().for_each(|(file, value)| facts.add(id, *file, value));
            files
                .shared
                .iter()
                .for_each(|(name, bytes)| _ = shared.entry(name.clone()).or_insert_with(|| encode::hash(bytes)));
            on_cell();
            Ok(())
        })?;
        let ((mut facts, mut shared), terrain) =
            (gathered.into_inner().unwrap_or_else(PoisonError::into_inner), bake.terrain_file());
        shared.extend(terrain.iter().map(|bytes| (TERRAIN_FILE.into(), encode::hash(bytes))));
        facts.world = parse(&encode::world(bake.head(terrain.as_deref()), &outcome.cells, &shared), WORLD.as_ref())?;
        facts.faults = items(&parse(&encode::faults(&outcome.faults), FAULTS.as_ref())?["faults"]).to_vec();
        Ok((facts, outcome.faults))
    }

    fn add(&mut self, cell: CellId, file: CellFile, json: &Value) {
        self.texts
            .entry(cell.to_string())
            .or_default()
            .insert(file, Digest::default().bytes(json.to_string()).finish());
        for member in items(&json["members"]) {
            let own = Member {
                digest: text(&member["digest"]).into(),
                triangles: number(&member["triangles"]),
                materials: member["materials"].clone(),
            };
            self.members.insert(text(&member["name"]).into(), own);
        }
        let houses = items(&json["houses"]).iter();
        self.houses.extend(houses.map(|house| (text(&house["name"]).into(), House::new(cell, house))));
    }
}
