//! Where a kit's files are: on disk, or inside the binary.

use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use unicode_normalization::UnicodeNormalization;

use crate::input::json;
use crate::support::fault::{Code, Fault};
use crate::support::mtimes::Mtimes;
use crate::support::sorted::SortedMap;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/kit");
/// What a manifest or a project calls the built-in kit.
pub const BUILT_IN_NAME: &str = "built-in";
const MANIFEST: &str = "kit.json";
/// The size of the largest file that a kit may have: 512 MiB.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// The folder that a manifest's paths start from.
pub enum Folder {
    Disk(Disk),
    BuiltIn,
}

/// A kit's folder on disk.
pub struct Disk {
    pub root: PathBuf,
    /// The modification time of each file that was asked for, so that `--watch` notices a save.
    mtimes: Mutex<Mtimes>,
}

impl<P: Into<PathBuf>> From<P> for Disk {
    fn from(root: P) -> Self {
        Self { root: root.into(), mtimes: Mutex::default() }
    }
}

impl Disk {
    /// Finds a file whatever its letter case, and records its modification time.
    fn find(&self, path: &Path) -> PathBuf {
        let as_written = self.root.join(path);
        let found =
            if as_written.exists() { as_written } else { CaseInsensitiveLookup::default().resolve(&self.root, path).0 };
        self.record_mtime(&found);
        found
    }

    fn record_mtime(&self, path: &Path) {
        self.mtimes.lock().unwrap_or_else(PoisonError::into_inner).record(path);
    }
}

impl Folder {
    /// Returns the folder that a manifest's paths start from, and the path of the manifest itself. `path` names the
    /// manifest or its folder, and `None` means the built-in kit.
    pub fn of_manifest(path: Option<&Path>) -> (Self, PathBuf) {
        match path {
            None => (Self::BuiltIn, MANIFEST.into()),
            Some(folder) if folder.is_dir() => (Self::Disk(folder.into()), folder.join(MANIFEST)),
            Some(file) => (Self::Disk(file.parent().unwrap_or(Path::new("")).into()), file.into()),
        }
    }

    /// Reads a manifest, by the path that [`of_manifest`](Self::of_manifest) gave.
    pub fn manifest(&self, path: &Path) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Disk(disk) => {
                disk.record_mtime(path);
                json::load(path)
            }
            Self::BuiltIn => self.read(path).map_err(|why| Fault::new(Code::Unreadable, why, "build housegen again")),
        }
    }

    /// Reads a file by its path from this folder. An error is a message for the user.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let refuse = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", slashed(path));
        match self {
            Self::BuiltIn => {
                let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
                BUILT_IN.get_file(plain).map(|file| file.contents().to_vec()).ok_or_else(|| refuse(&"no such file"))
            }
            Self::Disk(disk) => {
                let path = disk.find(path);
                let metadata = path.metadata().map_err(|error| refuse(&error))?;
                if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
                    return Err(refuse(&format!("it is not a file of at most {} MiB", MAX_FILE_BYTES >> 20)));
                }
                std::fs::read(path).map_err(|error| refuse(&error))
            }
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        match self {
            Self::BuiltIn => BUILT_IN.contains(path),
            Self::Disk(disk) => disk.find(path).exists(),
        }
    }

    /// The modification times of all the files that were asked for.
    pub fn into_mtimes(self) -> Mtimes {
        let Self::Disk(disk) = self else { return Mtimes::default() };
        disk.mtimes.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The built-in kit's files, by name.
    pub fn built_in_files() -> impl Iterator<Item = (&'static Path, &'static [u8])> {
        BUILT_IN.files().map(|file| (file.path(), file.contents()))
    }

    /// Lists the files beside a missing file, so that a hint can suggest the right name.
    pub fn siblings(&self, path: &Path) -> Vec<String> {
        let Self::Disk(disk) = self else { return Vec::new() };
        disk.root.join(path).parent().map(listing).unwrap_or_default()
    }
}

/// The sorted names in a folder, or none if it cannot be read.
fn listing(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Finds files as Windows and macOS do, whatever their letter case, so that a kit bakes alike everywhere.
#[derive(Default)]
pub struct CaseInsensitiveLookup {
    /// The names in each folder that has been searched so far.
    listings: SortedMap<PathBuf, Vec<String>>,
}

impl CaseInsensitiveLookup {
    /// Lists the names in a path whose letter case differs on disk. Each pair is the name as written, then as on disk.
    pub fn case_mismatches(&mut self, folder: &Folder, path: &Path) -> Vec<(String, String)> {
        match folder {
            Folder::Disk(disk) => self.resolve(&disk.root, path).1,
            Folder::BuiltIn => Vec::new(),
        }
    }

    /// Returns the path as it is spelt on disk, and the names in it whose letter case was wrong.
    fn resolve(&mut self, folder: &Path, path: &Path) -> (PathBuf, Vec<(String, String)>) {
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

/// Writes a path with forward slashes, so that it reads the same on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Reads a path that was written with either kind of slash.
pub fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}
