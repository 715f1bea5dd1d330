//! Where a kit's files are: on disk, or inside the binary.

use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::fault::{Code, Fault};
use crate::json;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/kit");
const MANIFEST: &str = "kit.json";
/// Bytes.
const LARGEST_FILE: u64 = 512 << 20;

pub enum Folder {
    Disk(PathBuf),
    BuiltIn,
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
            Self::Disk(_) => json::load(path),
            Self::BuiltIn => self.read(path).map_err(|why| Fault::new(Code::Unreadable, why, "build housegen again")),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let refuse = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", path.display());
        match self {
            Self::BuiltIn => {
                let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
                BUILT_IN.get_file(plain).map(|file| file.contents().to_vec()).ok_or_else(|| refuse(&"no such file"))
            }
            Self::Disk(folder) => {
                let path = folder.join(path);
                let about = path.metadata().map_err(|error| refuse(&error))?;
                if !about.is_file() || about.len() > LARGEST_FILE {
                    return Err(refuse(&format!("it is not a file of at most {} MiB", LARGEST_FILE >> 20)));
                }
                std::fs::read(path).map_err(|error| refuse(&error))
            }
        }
    }

    /// The files beside a missing one, for a hint.
    pub fn siblings(&self, path: &Path) -> Vec<String> {
        let Self::Disk(folder) = self else { return Vec::new() };
        let entries = Path::new(".").join(folder).join(path).parent().and_then(|parent| parent.read_dir().ok());
        let mut names: Vec<String> = entries
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }
}

/// A path as any system writes it.
pub fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}
