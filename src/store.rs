//! The baked folder on disk. No other module writes, and tools read it back through this one.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use crate::cell::CellId;
use crate::encode::{self, CellFile, CellFiles, CellSummary, FORMAT, MEMBERS, TEXTURES};
use crate::runtime::{LoadError, World};

const WORLD: &str = "world.json";
const CELLS: &str = "cells";
pub const FAULTS: &str = "faults.json";
pub const REPORT: &str = "report.html";

/// Why a baked folder could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is not a baked folder: it has no world.json; name the folder that `bake --out` wrote", path.display())]
    NotBaked { path: PathBuf },
    #[error("{} was not written by this housegen ({why}); move it away, or use another --out", path.display())]
    Foreign { path: PathBuf, why: String },
    #[error("{} is a baked folder, and its report is the bake's; use another --out", path.display())]
    Baked { path: PathBuf },
    #[error("cannot load {}: {cause}; bake again", path.display())]
    Sidecar { path: PathBuf, cause: LoadError },
}

/// What tools need of `world.json`.
#[derive(Debug, Deserialize)]
pub struct Index {
    pub kit: KitEntry,
    pub cells: Vec<CellEntry>,
    #[serde(default)]
    pub levels: Levels,
    /// The attribute that leads from a vertex to its house and pane.
    #[serde(default)]
    pub trace: String,
    /// The hash of each file outside `cells`.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

/// Metres to where each ends.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Levels {
    pub lod0: f32,
    pub lod1: f32,
    pub lod2: f32,
}

#[derive(Debug, Deserialize)]
pub struct KitEntry {
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct CellEntry {
    /// From numbers, so that no text in the file becomes a path.
    #[serde(rename = "origin", deserialize_with = "cell_at")]
    pub id: CellId,
    pub bounds: Bounds,
    #[serde(default)]
    pub counts: CellCounts,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
pub struct CellCounts {
    pub houses: usize,
}

#[derive(Debug, Deserialize)]
pub struct Bounds {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

fn cell_at<'de, D: serde::Deserializer<'de>>(origin: D) -> Result<CellId, D::Error> {
    CellId::at(<[f64; 3]>::deserialize(origin)?).ok_or_else(|| serde::de::Error::custom("a cell is outside the world"))
}

pub fn cell_path(folder: &Path, id: CellId, file: CellFile) -> PathBuf {
    folder.join(CELLS).join(id.to_string()).join(file.to_string())
}

fn read(path: &Path) -> Result<Vec<u8>, StoreError> {
    fs::read(path).map_err(|cause| StoreError::Read { path: path.into(), cause })
}

pub fn load_rooms(world: &mut World, folder: &Path, id: CellId) -> Result<(), StoreError> {
    let path = cell_path(folder, id, CellFile::Rooms);
    match world.load(&read(&path)?) {
        Ok(loaded) if loaded == id => Ok(()),
        Ok(other) => Err(StoreError::Sidecar { path, cause: LoadError::Malformed(format!("it is cell {other}'s")) }),
        Err(cause) => Err(StoreError::Sidecar { path, cause }),
    }
}

pub fn read_index(folder: &Path) -> Result<Index, StoreError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let path = folder.join(WORLD);
    let bytes = match read(&path) {
        Err(StoreError::Read { cause, .. })
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
        {
            return Err(StoreError::NotBaked { path: folder.into() });
        }
        other => other?,
    };
    let foreign = |why: String| StoreError::Foreign { path: path.clone(), why };
    let Version { format } = serde_json::from_slice(&bytes).map_err(|error| foreign(error.to_string()))?;
    if format > FORMAT {
        return Err(foreign(format!("it is format {format}, and this one reads up to {FORMAT}")));
    }
    serde_json::from_slice(&bytes).map_err(|error| foreign(error.to_string()))
}

/// A folder that is being baked into.
pub struct Store<'a> {
    folder: &'a Path,
    /// The bake that was here before.
    earlier: Option<Index>,
    /// The hash of each file outside `cells` that has been written.
    written: Mutex<BTreeMap<String, String>>,
}

impl<'a> Store<'a> {
    /// Refuses a folder whose `world.json` is someone else's.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let earlier = match read_index(folder) {
            Err(StoreError::NotBaked { .. }) => refuse_foreign_files(folder).map(|()| None)?,
            index => Some(index?),
        };
        Ok(Self { folder, earlier, written: Mutex::default() })
    }

    pub fn write_cell(&self, id: CellId, files: &CellFiles) -> Result<(), StoreError> {
        files.shared.iter().try_for_each(|(name, bytes)| self.write_once(name, bytes))?;
        files.own.iter().try_for_each(|(file, bytes)| write(&cell_path(self.folder, id, *file), bytes))
    }

    /// A file outside `cells`, unless another cell has written it.
    pub fn write_once(&self, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        if written.contains_key(name) {
            return Ok(());
        }
        written.insert(name.into(), encode::hash(bytes));
        drop(written);
        write(&self.folder.join(name), bytes)
    }

    /// Removes the files that are gone, and writes `world.json` last. `world` is given the hashes of the others.
    pub fn finish(
        self,
        cells: &[CellSummary],
        world: impl FnOnce(&BTreeMap<String, String>) -> Vec<u8>,
    ) -> Result<(), StoreError> {
        let written = self.written.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = &self.earlier {
            for old in &earlier.cells {
                let now = cells.binary_search_by_key(&old.id, |cell| cell.id).ok().map(|index| &cells[index].hashes);
                let is_gone = |file: &CellFile| {
                    old.files.contains_key(&file.to_string()) && now.is_none_or(|kept| !kept.contains_key(file))
                };
                let mut gone = CellFile::ALL.into_iter().filter(is_gone);
                gone.try_for_each(|file| remove(cell_path(self.folder, old.id, file)))?;
            }
            let gone = earlier.files.keys().filter(|name| !written.contains_key(*name));
            gone.filter(|name| is_shared(name)).try_for_each(|name| remove(self.folder.join(name)))?;
        }
        write(&self.folder.join(WORLD), &world(&written))
    }
}

/// A folder for a report with no bake.
pub struct ReportFolder<'a>(&'a Path);

impl<'a> ReportFolder<'a> {
    /// Refuses a baked folder, whose `world.json` holds the hashes of its own report, and other people's files.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let refuse = |why: &str| Err(StoreError::Foreign { path: folder.into(), why: why.into() });
        // A bake writes its cells first, so these also find one that is under way.
        if [WORLD, CELLS].iter().any(|mark| folder.join(mark).exists()) {
            return Err(StoreError::Baked { path: folder.into() });
        } else if folder.exists() && !folder.is_dir() {
            return refuse("it is no folder");
        }
        refuse_foreign_files(folder).map(|()| Self(folder))
    }

    pub fn write(self, faults: &[u8], page: &[u8]) -> Result<(), StoreError> {
        write(&self.0.join(FAULTS), faults).and_then(|()| write(&self.0.join(REPORT), page))
    }
}

/// Only a name that a bake gives, so that no other text in `world.json` becomes a path.
fn is_shared(name: &str) -> bool {
    let parts = name.split_once('/').and_then(|(folder, file)| Some((folder, file.split_once('.')?)));
    parts.is_some_and(|(folder, (stem, ending))| {
        let is_hash = stem.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_painted =
            stem.starts_with("painted-") && stem.bytes().all(|own| own.is_ascii_alphanumeric() || own == b'-');
        matches!((folder, ending), (TEXTURES, "png" | "jpg") | (MEMBERS, "bin")) && (is_hash || is_painted)
    })
}

fn remove(path: PathBuf) -> Result<(), StoreError> {
    match fs::remove_file(&path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(StoreError::Write { path, cause }),
        // The folder goes with its last file. One that holds the user's own files stays.
        _ => drop(path.parent().map(fs::remove_dir)),
    }
    Ok(())
}

/// With no `world.json`, a report is the user's own, unless a bake was stopped just before its end.
fn refuse_foreign_files(folder: &Path) -> Result<(), StoreError> {
    let has = |head: &[u8], mark: &str| head.windows(mark.len()).any(|own| own == mark.as_bytes());
    refuse_foreign(&folder.join(REPORT), |head| has(head, "<title>housegen report</title>"))?;
    let start = format!("{{\n  \"format\": {FORMAT},\n  \"faults\": [");
    refuse_foreign(&folder.join(FAULTS), |head| head.starts_with(start.as_bytes()))
}

/// Passes if nothing is at `path`, or a file that `is_ours` knows by its first bytes.
pub fn refuse_foreign(path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<(), StoreError> {
    const HEAD: u64 = 1024;
    let Ok(about) = path.symlink_metadata() else { return Ok(()) };
    let mut head = Vec::new();
    let is_read =
        about.is_file() && fs::File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok();
    if is_read && is_ours(&head) {
        return Ok(());
    }
    Err(StoreError::Foreign { path: path.into(), why: "it would be replaced".into() })
}

/// Through a second name, so that no reader sees half a file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let partial = path.with_added_extension("partial");
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(&partial, bytes)).and_then(|()| fs::rename(&partial, path)).map_err(|cause| {
        // The first error is the one to report.
        let _ = fs::remove_file(&partial);
        StoreError::Write { path: path.into(), cause }
    })
}
