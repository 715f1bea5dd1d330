//! `shard.json`: what a merge needs of one shard besides its files, so that it needs no plans and no kit.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cache::Entry;
use super::{SHARD, StoreError, read_index, read_listed};
use crate::cell::CellId;
use crate::encode::CellSummary;
use crate::fault::{Code, Fault, MemberPlace, Place, Source, SourceFile, Wanted};
use crate::index::{FORMAT, Index};
use crate::options::Shard;
use crate::words::Word;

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
    share: Shard,
    fingerprint: String,
    head: Value,
    /// The path and text of each file that a fault points into.
    sources: Vec<(String, String)>,
    of_input: Vec<Stored>,
    cells: Vec<([i8; 2], Entry, Vec<Stored>)>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    code: String,
    message: String,
    hint: String,
    /// With an index into the sources.
    source: Option<(usize, Range<usize>, String)>,
    query: Option<String>,
    wanted: Option<Wanted>,
    /// As bits, since JSON has no infinity for an empty box.
    members: Vec<(String, [[u32; 3]; 2])>,
    places: Vec<(String, [f64; 3])>,
}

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
        let mut store = |faults: &[Fault]| Vec::from_iter(faults.iter().map(|fault| Stored::of(fault, &mut files)));
        let of_input = store(of_input);
        let cells =
            cells.iter().map(|(cell, faults)| ([cell.id.i, cell.id.j], Entry::of(cell), store(faults))).collect();
        let sources = files.iter().map(|file| (file.path.clone(), file.text.clone())).collect();
        Self { share, fingerprint, head: head.clone(), sources, of_input, cells }
    }

    pub fn to_bytes(&self, exhibits: &impl Serialize) -> Vec<u8> {
        serde_json::to_vec(&File { format: FORMAT, record: self, exhibits }).expect("every key is text or a number")
    }
}

impl Stored {
    fn of(fault: &Fault, files: &mut Vec<Arc<SourceFile>>) -> Self {
        // Only a walk has a path.
        let Fault { code, message, hint, source, query, wanted, members, places, path: _ } = fault.clone();
        let source = source.map(|source| {
            let Source { file, span, field } = *source;
            let known = files.iter().position(|known| Arc::ptr_eq(known, &file));
            files.extend(known.is_none().then_some(file));
            (known.unwrap_or(files.len() - 1), span, field)
        });
        let member = |MemberPlace { member, min, max }| (member, [min, max].map(|corner| corner.map(f32::to_bits)));
        Self {
            code: code.to_string(),
            message,
            hint,
            source,
            query,
            wanted: wanted.map(Arc::unwrap_or_clone),
            members: members.into_iter().map(member).collect(),
            places: places.into_iter().map(|place| (place.house, place.at)).collect(),
        }
    }

    fn fault(self, files: &[Arc<SourceFile>]) -> Option<Fault> {
        let source = match self.source {
            Some((file, span, field)) => Some(Box::new(Source { file: files.get(file)?.clone(), span, field })),
            None => None,
        };
        let member = |(member, corners): (_, [[u32; 3]; 2])| {
            let [min, max] = corners.map(|corner| corner.map(f32::from_bits));
            MemberPlace { member, min, max }
        };
        Some(Fault {
            source,
            query: self.query,
            wanted: self.wanted.map(Arc::new),
            members: self.members.into_iter().map(member).collect(),
            places: self.places.into_iter().map(|(house, at)| Place { house, at }).collect(),
            ..Fault::new(Code::spelt(&self.code)?, self.message, self.hint)
        })
    }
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
        let faults =
            |stored: Vec<Stored>| stored.into_iter().map(|own: Stored| own.fault(&files)).collect::<Option<Vec<_>>>();
        let cell =
            |([i, j], entry, own): ([i8; 2], Entry, Vec<Stored>)| Some((entry.summary(CellId { i, j }), faults(own)?));
        let read = || {
            let shard = Shard::new(share.number, share.of).filter(|_| head.is_object())?;
            let (of_input, cells) = (faults(of_input)?, cells.into_iter().map(cell).collect::<Option<_>>()?);
            Some(Self { shard, index, fingerprint, head, of_input, cells, exhibits })
        };
        read().ok_or_else(|| damaged("it is another housegen's".into()))
    }
}
