//! Where a kit's files are: on disk, or inside the binary.

use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use include_dir::{Dir, include_dir};

use super::letter_case::{CaseInsensitiveLookup, listing};
use crate::input::json;
use crate::support::fault::{Code, Fault};
use crate::support::mtimes::Mtimes;
use crate::support::parallel::lock;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/kit");
/// What a manifest or a project calls the built-in kit.
pub const BUILT_IN_NAME: &str = "built-in";
const MANIFEST: &str = "kit.json";
/// The size of the largest file that a kit may have: 512 MiB.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Whether a kit's name is that of the built-in kit, in any letter case.
pub fn is_built_in(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(BUILT_IN_NAME)
}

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
        lock(&self.mtimes).record(path);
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

    /// Lists the names in a path whose letter case differs on disk. Each pair is the name as written, then as on disk.
    pub fn case_mismatches(&self, path: &Path, lookup: &mut CaseInsensitiveLookup) -> Vec<(String, String)> {
        match self {
            Self::Disk(disk) => lookup.resolve(&disk.root, path).1,
            Self::BuiltIn => Vec::new(),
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

/// Writes a path with forward slashes, so that it reads the same on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Reads a path that was written with either kind of slash.
pub fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}
