//! `shard.json`: what a merge needs of one shard besides its files, so that it needs no plans and no kit.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cache::StoredSummary;
use super::stored_fault::StoredFault;
use super::{SHARD, StoreError, read_listed, read_world};
use crate::format::cell::CellId;
use crate::format::json::FORMAT;
use crate::format::json::world::WorldJson;
use crate::input::options::Shard;
use crate::stages::encode::{CellSummary, TileSummary};
use crate::support::fault::{Fault, Source, SourceFile, WantedMember};

/// The whole of a `shard.json`. `R` is a [`ShardRecord`] or a reference to one, and `F` is the shard's part of the
/// report.
#[derive(Serialize, Deserialize)]
struct ShardJson<R, F> {
    format: u32,
    shard: R,
    #[serde(rename = "exhibits")]
    fragments: F,
}

/// The results of a shard's bake, in the form that `shard.json` holds them.
#[derive(Serialize, Deserialize)]
pub struct ShardRecord {
    /// The shard's number, and the number of shards.
    share: [u16; 2],
    fingerprint: String,
    /// The header of `world.json`.
    #[serde(rename = "head")]
    header: Value,
    /// The path and the text of each file that a fault points into.
    sources: Vec<(String, String)>,
    #[serde(rename = "of_input")]
    input_faults: Vec<ShardFault>,
    /// Each cell's id, summary and faults.
    cells: Vec<([i8; 2], StoredSummary, Vec<ShardFault>)>,
    #[serde(default)]
    tiles: Vec<TileSummary>,
}

/// A fault whose source is stored as an index into [`ShardRecord::sources`], a span and a field.
type ShardFault = StoredFault<(usize, Range<usize>, String), WantedMember>;

/// A shard's folder, read back. `F` is the shard's part of the report.
pub struct BakedShard<F> {
    pub shard: Shard,
    /// The shard's own `world.json`.
    pub world: WorldJson,
    /// A digest of the bake's input, which is equal for all the shards of one town.
    pub fingerprint: String,
    /// The header for the `world.json` of the merged town.
    pub header: WorldJson,
    /// The faults that were found in the input, before any cell was baked.
    pub input_faults: Vec<Fault>,
    pub cells: Vec<(CellSummary, Vec<Fault>)>,
    pub tiles: Vec<TileSummary>,
    pub fragments: F,
}

impl ShardRecord {
    pub fn new(
        shard: Shard,
        fingerprint: String,
        header: &WorldJson,
        input_faults: &[Fault],
        cells: &[(CellSummary, Vec<Fault>)],
        tiles: &[TileSummary],
    ) -> Self {
        let mut files: Vec<Arc<SourceFile>> = Vec::new();
        let mut store = |faults: &[Fault]| Vec::from_iter(faults.iter().map(|fault| store_fault(fault, &mut files)));
        let input_faults = store(input_faults);
        let cells =
            cells.iter().map(|(cell, faults)| ([cell.id.i, cell.id.j], StoredSummary::new(cell), store(faults)));
        let cells = cells.collect();
        let sources = files.iter().map(|file| (file.path.clone(), file.text.clone())).collect();
        Self {
            share: [shard.number, shard.of],
            fingerprint,
            header: header.header(),
            sources,
            input_faults,
            cells,
            tiles: tiles.to_vec(),
        }
    }

    /// The bytes of `shard.json`.
    pub fn to_bytes(&self, fragments: &impl Serialize) -> Vec<u8> {
        serde_json::to_vec(&ShardJson { format: FORMAT, shard: self, fragments })
            .expect("every key is text or a number")
    }

    /// Rebuilds the shard's results, or gives `None` if the record holds something that this version does not know.
    fn restore<F>(
        self,
        world: WorldJson,
        fragments: F,
        known_files: &mut Vec<Arc<SourceFile>>,
    ) -> Option<BakedShard<F>> {
        let files: Vec<Arc<SourceFile>> =
            self.sources.into_iter().map(|(path, text)| intern(SourceFile::new(path, text), known_files)).collect();
        let source = |(file, span, field)| Some(Source { file: Arc::clone(files.get::<usize>(file)?), span, field });
        let restore_all = |faults: Vec<ShardFault>| -> Option<Vec<Fault>> {
            faults.into_iter().map(|fault| fault.restore(source, Some)).collect()
        };
        let mut cells = Vec::new();
        for ([i, j], summary, faults) in self.cells {
            cells.push((summary.restore(CellId { i, j }), restore_all(faults)?));
        }
        Some(BakedShard {
            shard: Shard::new(self.share[0], self.share[1])?,
            world,
            fingerprint: self.fingerprint,
            header: WorldJson::from_header(self.header)?,
            input_faults: restore_all(self.input_faults)?,
            cells,
            tiles: self.tiles,
            fragments,
        })
    }
}

/// Converts a fault for storing, and adds the file that it points into to `files` if that is new.
fn store_fault(fault: &Fault, files: &mut Vec<Arc<SourceFile>>) -> ShardFault {
    let source = fault.source.as_deref().cloned().map(|Source { file, span, field }| {
        let index = files.iter().position(|known| Arc::ptr_eq(known, &file)).unwrap_or_else(|| {
            files.push(file);
            files.len() - 1
        });
        (index, span, field)
    });
    StoredFault::new(fault, source, fault.wanted.as_deref().cloned())
}

/// The known file with the same name and text, whatever its folder. If there is none, `file` is added to them.
fn intern(file: SourceFile, known_files: &mut Vec<Arc<SourceFile>>) -> Arc<SourceFile> {
    match known_files.iter().find(|known| known.name() == file.name() && known.text == file.text) {
        Some(known) => known.clone(),
        None => known_files.push_mut(file.into()).clone(),
    }
}

impl<F: DeserializeOwned> BakedShard<F> {
    /// Reads a shard's folder. `known_files` gathers the files that faults point into. Passing the same list for every
    /// shard keeps one copy of each file, even if the shards' machines had it in different folders.
    pub fn read(folder: &Path, known_files: &mut Vec<Arc<SourceFile>>) -> Result<Self, StoreError> {
        let world = read_world(folder)?;
        let Some(hash) = world.files.get(SHARD) else {
            let why = format!("{} is a whole bake, and no shard", folder.display());
            return Err(StoreError::Shards { why, hint: "name the folders that `bake --shard` wrote" });
        };
        let path = folder.join(SHARD);
        let damaged = |why: String| StoreError::Damaged { path: path.clone(), why };
        let ShardJson::<ShardRecord, F> { shard: record, fragments, .. } =
            serde_json::from_slice(&read_listed(&path, hash)?).map_err(|why| damaged(why.to_string()))?;
        record.restore(world, fragments, known_files).ok_or_else(|| damaged("it is another housegen's".into()))
    }
}
