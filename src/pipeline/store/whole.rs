//! Single files that arrive whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{StoreError, retry};

/// In a partial file's name, between the name that it will have and the id of the process that writes it.
const PARTIAL: &str = ".housegen-";

/// The name that a partial file was to have, or `None` for any other file.
pub(super) fn name_of_partial(file: &str) -> Option<&str> {
    let (name, process) = file.strip_prefix('.')?.rsplit_once(PARTIAL)?;
    process.parse::<u32>().is_ok().then_some(name)
}

/// Through a second name, so that no reader sees half a file.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    replace(path, |partial| fs::write(partial, bytes))
}

/// A file that people edit, and that no bake can make again. It keeps its link and its permissions, and is on the
/// disk before the old one goes.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let (path, permissions) =
        (path.canonicalize().unwrap_or(path.into()), path.metadata().map(|own| own.permissions()));
    replace(&path, |partial| {
        if permissions.as_ref().is_ok_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only; check it out first"));
        }
        let mut file = fs::File::create(partial)?;
        file.write_all(bytes).and_then(|()| file.sync_all())?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))
    })
}

fn replace(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), StoreError> {
    let name = path.file_name().unwrap_or_default().display();
    let partial = path.with_file_name(format!(".{name}{PARTIAL}{}", std::process::id()));
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fill(&partial)).and_then(|()| retry::rename(&partial, path)).map_err(|cause| {
        // The first error is the one to report.
        let _ = fs::remove_file(&partial);
        StoreError::Write { path: path.into(), cause }
    })
}
