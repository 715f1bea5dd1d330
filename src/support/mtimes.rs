//! Records the modification times of the files that were read, to detect later whether any has been saved again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::support::sorted::SortedMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FileState {
    length: u64,
    modified: Option<SystemTime>,
}

/// The length and modification time of each of some files. A missing file is recorded as `None`, since its creation is
/// a change too.
#[derive(Debug, Default)]
pub struct Mtimes(SortedMap<PathBuf, Option<FileState>>);

impl FileState {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok() })
    }
}

impl Mtimes {
    /// Records a file, unless it is recorded already. Call this before reading the file, so that a save during the read
    /// is not missed.
    pub fn record(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| FileState::of(path));
    }

    /// Adds the files of `other` that are not recorded yet.
    pub fn merge(&mut self, other: Self) {
        for (path, state) in other.0 {
            self.0.entry(path).or_insert(state);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Records every file again, and returns the first one that has changed.
    pub fn refresh(&mut self) -> Option<PathBuf> {
        let mut first_changed = None;
        for (path, recorded) in self.0.iter_mut() {
            let current = FileState::of(path);
            if current != *recorded && first_changed.is_none() {
                first_changed = Some(path.clone());
            }
            *recorded = current;
        }
        first_changed
    }
}
