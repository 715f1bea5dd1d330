//! `shard.json`: what a merge needs of one shard besides its files, so that it needs no plans and no kit.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cache::Entry;
use super::{SHARD, StoreError, read_index, read_listed};
use crate::format::cell::CellId;
use crate::format::json::world::{FORMAT, Index};
use crate::input::options::Shard;
use crate::stages::encode::CellSummary;
use crate::support::fault::{Fault, Source, SourceFile, Wanted};

/// As it is written, with the report's exhibits as `E`.
#[derive(Serialize, Deserialize)]
struct File<R, E> {
    format: u32,
    #[serde(rename = "shard")]
    record: R,
    exhibits: E,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// Its number, and of how many.
    share: [u16; 2],
    fingerprint: String,
    head: Value,
    /// The path and text of each file that a fault points into.
    sources: Vec<(String, String)>,
    of_input: Vec<Stored>,
    cells: Vec<([i8; 2], Entry, Vec<Stored>)>,
}

/// Its source has an index into the sources.
type Stored = super::stored::Stored<(usize, Range<usize>, String), Wanted>;

/// A shard's folder, read back.
pub struct Recorded<E> {
    pub shard: Shard,
    pub index: Index,
    /// Equal for the shards of one town.
    pub fingerprint: String,
    pub head: Value,
    pub of_input: Vec<Fault>,
    pub cells: Vec<(CellSummary, Vec<Fault>)>,
    pub exhibits: E,
}

impl Record {
    pub fn new(
        share: Shard,
        fingerprint: String,
        head: &Value,
        of_input: &[Fault],
        cells: &[(CellSummary, Vec<Fault>)],
    ) -> Self {
        let mut files: Vec<Arc<SourceFile>> = Vec::new();
        let mut store = |faults: &[Fault]| Vec::from_iter(faults.iter().map(|fault| stored(fault, &mut files)));
        let of_input = store(of_input);
        let cells =
            cells.iter().map(|(cell, faults)| ([cell.id.i, cell.id.j], Entry::of(cell), store(faults))).collect();
        let sources = files.iter().map(|file| (file.path.clone(), file.text.clone())).collect();
        Self { share: [share.number, share.of], fingerprint, head: head.clone(), sources, of_input, cells }
    }

    pub fn to_bytes(&self, exhibits: &impl Serialize) -> Vec<u8> {
        serde_json::to_vec(&File { format: FORMAT, record: self, exhibits }).expect("every key is text or a number")
    }
}

fn stored(fault: &Fault, files: &mut Vec<Arc<SourceFile>>) -> Stored {
    let source = fault.source.as_deref().cloned().map(|Source { file, span, field }| {
        let known = files.iter().position(|known| Arc::ptr_eq(known, &file));
        files.extend(known.is_none().then_some(file));
        (known.unwrap_or(files.len() - 1), span, field)
    });
    Stored::of(fault, source, fault.wanted.as_deref().cloned())
}

impl<E: DeserializeOwned> Recorded<E> {
    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        Self::read_sharing(folder, &mut Vec::new())
    }

    /// A file that faults point into is kept once, in `known`, wherever each shard's machine had it.
    pub fn read_sharing(folder: &Path, known: &mut Vec<Arc<SourceFile>>) -> Result<Self, StoreError> {
        let (index, path) = (read_index(folder)?, folder.join(SHARD));
        let Some(hash) = index.files.get(SHARD) else {
            let why = format!("{} is a whole bake, and no shard", folder.display());
            return Err(StoreError::Shards { why, hint: "name the folders that `bake --shard` wrote" });
        };
        let damaged = |why: String| StoreError::Damaged { path: path.clone(), why };
        let File::<Record, E> { record, exhibits, .. } =
            serde_json::from_slice(&read_listed(&path, hash)?).map_err(|why| damaged(why.to_string()))?;
        let Record { share, fingerprint, head, sources, of_input, cells } = record;
        let mut once = |(path, text): (String, String)| {
            let file = SourceFile::new(path, text);
            let same = known.iter().find(|known| known.name() == file.name() && known.text == file.text).cloned();
            same.unwrap_or_else(|| known.push_mut(file.into()).clone())
        };
        let files: Vec<Arc<SourceFile>> = sources.into_iter().map(&mut once).collect();
        let source = |(file, span, field)| Some(Source { file: Arc::clone(files.get::<usize>(file)?), span, field });
        let faults = |stored: Vec<Stored>| {
            stored.into_iter().map(|own: Stored| own.fault(source, Some)).collect::<Option<Vec<_>>>()
        };
        let cell =
            |([i, j], entry, own): ([i8; 2], Entry, Vec<Stored>)| Some((entry.summary(CellId { i, j }), faults(own)?));
        let read = || {
            let shard = Shard::new(share[0], share[1]).filter(|_| head.is_object())?;
            let (of_input, cells) = (faults(of_input)?, cells.into_iter().map(cell).collect::<Option<_>>()?);
            Some(Self { shard, index, fingerprint, head, of_input, cells, exhibits })
        };
        read().ok_or_else(|| damaged("it is another housegen's".into()))
    }
}
