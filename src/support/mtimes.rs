//! The files that were read, and how each stood just before, to tell later whether any has been saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

/// `None` for a file that was missing, since its arrival is a change too.
#[derive(Debug, Default)]
pub struct Stamps(BTreeMap<PathBuf, Option<Stamp>>);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|about| Stamp { length: about.len(), modified: about.modified().ok() })
}

impl Stamps {
    /// Call it before reading, so that a save during the read is not missed.
    pub fn note(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
    }

    pub fn join(&mut self, other: Self) {
        other.0.into_iter().for_each(|(path, stamp)| _ = self.0.entry(path).or_insert(stamp));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Stamps every file again, and gives the first that has changed.
    pub fn renew(&mut self) -> Option<PathBuf> {
        let mut first = None;
        for (path, known) in &mut self.0 {
            if std::mem::replace(known, stamp(path)) != *known {
                first.get_or_insert_with(|| path.clone());
            }
        }
        first
    }
}
