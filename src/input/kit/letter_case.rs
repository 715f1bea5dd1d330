//! Finds a file whose path was written in the wrong letter case.

use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::support::sorted::SortedMap;

/// Finds files as Windows and macOS do, whatever their letter case, so that a kit bakes alike everywhere.
#[derive(Default)]
pub struct CaseInsensitiveLookup {
    /// The names in each folder that has been searched so far.
    listings: SortedMap<PathBuf, Vec<String>>,
}

impl CaseInsensitiveLookup {
    /// Returns the path as it is spelt on disk, and the names in it whose letter case was wrong.
    pub fn resolve(&mut self, folder: &Path, path: &Path) -> (PathBuf, Vec<(String, String)>) {
        let mut real = folder.to_owned();
        let mut mismatches = Vec::new();
        let folded = |name: &str| name.nfc().flat_map(char::to_lowercase).collect::<String>();
        for part in path.components() {
            let written = part.as_os_str().to_string_lossy().into_owned();
            let names = self.listings.entry(real.clone()).or_insert_with(|| listing(&real));
            let is_missing = matches!(part, Component::Normal(_)) && names.binary_search(&written).is_err();
            let wanted = is_missing.then(|| folded(&written));
            match wanted.and_then(|wanted| names.iter().find(|name| folded(name) == wanted)) {
                Some(name) => {
                    real.push(name);
                    // Two names that differ only in Unicode normalisation look the same, so that is no mismatch.
                    if name.nfc().ne(written.nfc()) {
                        mismatches.push((written, name.clone()));
                    }
                }
                None => real.push(part),
            }
        }
        (real, mismatches)
    }
}

/// The sorted names in a folder, or none if it cannot be read.
pub fn listing(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}
