//! The errors of reading and writing a baked folder.

use std::io;
use std::path::PathBuf;

use crate::runtime::LoadError;

/// Why a baked folder could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each `path` is the file or folder that the message names")]
pub enum StoreError {
    /// A file could not be written. Other files may have been written before it.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write { path: PathBuf, cause: io::Error },
    /// A file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read { path: PathBuf, cause: io::Error },
    /// The folder has no bake in it.
    #[error("{} is not a baked folder: it has no world.json; name the folder that `bake --out` wrote", path.display())]
    #[non_exhaustive]
    NotBaked { path: PathBuf },
    /// Another bake is moving its files into the folder, or was stopped while it did so.
    #[error("a bake into {} is under way, or was stopped at its very end; wait, or bake again", path.display())]
    #[non_exhaustive]
    Unfinished { path: PathBuf },
    /// Someone else's file would be replaced.
    #[error("{} was not written by this housegen ({why}); move it away, or use another --out", path.display())]
    #[non_exhaustive]
    Foreign { path: PathBuf, why: String },
    /// The report of a kit check would replace the report of a bake.
    #[error("{} is a baked folder, and its report is the bake's; use another --out", path.display())]
    #[non_exhaustive]
    Baked { path: PathBuf },
    /// A new project would replace a file.
    #[error("{} is there already, and nothing was written; move it away, or name an empty folder", path.display())]
    #[non_exhaustive]
    Taken { path: PathBuf },
    /// A generated plan file would be replaced, and someone has edited it.
    #[error("{} is there already, with someone's own work in it; name another file, or add --force", path.display())]
    #[non_exhaustive]
    Edited { path: PathBuf },
    /// The shards are not those of one whole bake.
    #[error("{why}; {hint}")]
    #[non_exhaustive]
    Shards { why: String, hint: &'static str },
    /// A file is not as the bake wrote it.
    #[error("{} is damaged ({why}); bake again", path.display())]
    #[non_exhaustive]
    Damaged { path: PathBuf, why: String },
    /// A file is not the one that `world.json` lists, as after a checkout of another bake's text files.
    #[error(
        "{} is not the file that world.json lists: it is damaged, or left from another bake; bake again",
        path.display()
    )]
    #[non_exhaustive]
    Stale { path: PathBuf },
    /// The runtime refuses a `rooms.bin` or a `terrain.bin`.
    #[error("cannot load {}: {cause}; bake again", path.display())]
    #[non_exhaustive]
    Sidecar { path: PathBuf, cause: LoadError },
}
