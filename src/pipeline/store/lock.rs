//! The lock that makes bakes into one folder take turns.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use same_file::Handle;

use super::retry;

pub const FILE: &str = "lock";

/// The errors of a drive that has no locks, such as NFS with no lock daemon.
#[cfg(unix)]
const NO_LOCKS: &[i32] = &[libc::ENOLCK, libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOSYS];
/// The errors of a drive that has no locks: Windows' `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const NO_LOCKS: &[i32] = &[1, 50];

/// Waits for the lock in `folder`. On a drive that has no locks it returns at once, so that a bake there still works.
pub fn take(folder: &Path) -> io::Result<Handle> {
    take_by(folder, File::lock)
}

/// Does what [`take`] does, with a locking function that a test can replace.
fn take_by(folder: &Path, mut lock: impl FnMut(&File) -> io::Result<()>) -> io::Result<Handle> {
    let path = folder.join(FILE);
    let open = || File::options().create(true).truncate(false).write(true).open(&path);
    loop {
        fs::create_dir_all(folder)?;
        let file = match retry::while_refused(open) {
            // A bake that has just ended may have removed the folder again.
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
            file => file?,
        };
        match lock(&file) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) if !has_no_locks(&error) => return Err(error),
            _ => {}
        }
        // A bake removes the lock file as it ends, so the lock counts only if the locked file is still the one at
        // `path`.
        let held = Handle::from_file(file)?;
        if Handle::from_path(&path).is_ok_and(|current| current == held) {
            return Ok(held);
        }
    }
}

fn has_no_locks(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported || error.raw_os_error().is_some_and(|code| NO_LOCKS.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_drive_with_no_locks_is_baked_to_and_a_failing_drive_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let failing_once = |code: i32| {
            let mut error = Some(io::Error::from_raw_os_error(code));
            let taken = take_by(folder.path(), |_| error.take().map_or(Ok(()), Err));
            taken.err().and_then(|error| error.raw_os_error())
        };
        assert_eq!([libc::ENOLCK, libc::ENOTSUP, libc::ENOSYS, libc::EINTR].map(failing_once), [None; 4]);
        assert_eq!(failing_once(libc::EIO), Some(libc::EIO));
    }
}
