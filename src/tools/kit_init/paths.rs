//! Relative paths from a manifest to its models.

use std::path::{Component, Path, PathBuf};

use crate::input::kit::slashed;

/// Makes a path absolute, and resolves symbolic links in as much of it as exists.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let resolve = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    path.ancestors().find_map(resolve).unwrap_or(path.clone())
}

/// The relative path from one folder to another. It is either empty or ends in a slash.
pub fn relative(from: &Path, to: &Path) -> String {
    let from = absolute(from);
    let to = absolute(to);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // Paths on different drives share nothing, and then the result is the absolute path of `to`.
    let ups = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let path: PathBuf = ups.chain(to.components().skip(shared)).collect();
    if path.as_os_str().is_empty() { String::new() } else { format!("{}/", slashed(&path)) }
}
