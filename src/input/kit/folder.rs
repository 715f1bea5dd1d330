//! Where a kit's files are: on disk, or inside the binary.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use unicode_normalization::UnicodeNormalization;

use crate::input::json;
use crate::support::fault::{Code, Fault};
use crate::support::mtimes::Stamps;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/kit");
/// What a manifest or a project calls the built-in kit.
pub const BUILT_IN_NAME: &str = "built-in";
const MANIFEST: &str = "kit.json";
/// Bytes.
const LARGEST_FILE: u64 = 512 << 20;

pub enum Folder {
    Disk(Disk),
    BuiltIn,
}

pub struct Disk {
    pub root: PathBuf,
    asked_for: Mutex<Stamps>,
}

impl<P: Into<PathBuf>> From<P> for Disk {
    fn from(root: P) -> Self {
        Self { root: root.into(), asked_for: Mutex::default() }
    }
}

impl Disk {
    fn find(&self, path: &Path) -> PathBuf {
        let as_written = Some(self.root.join(path)).filter(|path| path.exists());
        let found = as_written.unwrap_or_else(|| Spellings::default().follow(&self.root, path).0);
        self.note(&found);
        found
    }

    fn note(&self, path: &Path) {
        self.asked_for.lock().unwrap_or_else(PoisonError::into_inner).note(path);
    }
}

impl Folder {
    /// The folder that paths in a manifest start from, and the manifest's own path.
    pub fn of_manifest(path: Option<&Path>) -> (Self, PathBuf) {
        match path {
            None => (Self::BuiltIn, MANIFEST.into()),
            Some(folder) if folder.is_dir() => (Self::Disk(folder.into()), folder.join(MANIFEST)),
            Some(file) => (Self::Disk(file.parent().unwrap_or(Path::new("")).into()), file.into()),
        }
    }

    pub fn manifest(&self, path: &Path) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Disk(disk) => {
                disk.note(path);
                json::load(path)
            }
            Self::BuiltIn => self.read(path).map_err(|why| Fault::new(Code::Unreadable, why, "build housegen again")),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let refuse = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", slashed(path));
        match self {
            Self::BuiltIn => {
                let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
                BUILT_IN.get_file(plain).map(|file| file.contents().to_vec()).ok_or_else(|| refuse(&"no such file"))
            }
            Self::Disk(disk) => {
                let path = disk.find(path);
                let about = path.metadata().map_err(|error| refuse(&error))?;
                if !about.is_file() || about.len() > LARGEST_FILE {
                    return Err(refuse(&format!("it is not a file of at most {} MiB", LARGEST_FILE >> 20)));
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

    /// Of every file that was asked for.
    pub fn into_stamps(self) -> Stamps {
        let Self::Disk(disk) = self else { return Stamps::default() };
        disk.asked_for.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The built-in kit's files, by name.
    pub fn built_in_files() -> impl Iterator<Item = (&'static Path, &'static [u8])> {
        BUILT_IN.files().map(|file| (file.path(), file.contents()))
    }

    /// The files beside a missing one, for a hint.
    pub fn siblings(&self, path: &Path) -> Vec<String> {
        let Self::Disk(disk) = self else { return Vec::new() };
        disk.root.join(path).parent().map(listing).unwrap_or_default()
    }
}

fn listing(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Finds files as Windows and macOS do, whatever their letter case, so that a kit bakes alike everywhere.
#[derive(Default)]
pub struct Spellings {
    listings: BTreeMap<PathBuf, Vec<String>>,
}

impl Spellings {
    /// The names in a path that have another letter case on disk: as written, and as they are.
    pub fn slips(&mut self, folder: &Folder, path: &Path) -> Vec<(String, String)> {
        match folder {
            Folder::Disk(disk) => self.follow(&disk.root, path).1,
            Folder::BuiltIn => Vec::new(),
        }
    }

    fn follow(&mut self, folder: &Path, path: &Path) -> (PathBuf, Vec<(String, String)>) {
        let (mut real, mut slips) = (folder.to_owned(), Vec::new());
        let folded = |name: &str| name.nfc().flat_map(char::to_lowercase).collect::<String>();
        for part in path.components() {
            let written = part.as_os_str().to_string_lossy().into_owned();
            let names = self.listings.entry(real.clone()).or_insert_with(|| listing(&real));
            let is_name = matches!(part, Component::Normal(_));
            let lacks = (is_name && names.binary_search(&written).is_err()).then(|| folded(&written));
            match lacks.and_then(|wanted| names.iter().find(|name| folded(name) == wanted)) {
                Some(name) => {
                    real.push(name);
                    slips.extend(name.nfc().ne(written.nfc()).then(|| (written, name.clone())));
                }
                None => real.push(part),
            }
        }
        (real, slips)
    }
}

/// The same on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// A path as any system writes it.
pub fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}
