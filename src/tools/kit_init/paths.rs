//! The way from a manifest to its models.

use std::path::{Component, Path, PathBuf};

use crate::input::kit::slashed;

/// With links followed, as far as it exists.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone())
}

/// The way from one folder to another: empty, or ending in a slash.
pub fn relative(from: &Path, to: &Path) -> String {
    let (from, to) = (absolute(from), absolute(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // Another drive has no way to it but its own path.
    let ups = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let way: PathBuf = ups.chain(to.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { String::new() } else { format!("{}/", slashed(&way)) }
}
