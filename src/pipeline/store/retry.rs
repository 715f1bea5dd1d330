//! File operations that are tried again while the system refuses them for a moment.
//!
//! Windows refuses to rename or remove a file while a virus scanner, an indexer or a game engine has it open, which is
//! mostly for a moment after it was written. A Windows share or drive refuses other systems in the same way.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// The wait after the first refusal. Each later wait is twice the one before.
const FIRST_WAIT: Duration = Duration::from_millis(10);
/// The number of waits, which come to five seconds.
const WAITS: u32 = 9;
/// Windows' `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`, which have no `ErrorKind`.
const IN_USE_ON_WINDOWS: [i32; 2] = [32, 33];

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    while_refused(|| fs::rename(from, to))
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    while_refused(|| fs::remove_file(path))
}

/// Runs an operation, and repeats it for up to five seconds while it fails because the file is in use.
pub fn while_refused<T>(operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    with_waits(operation, std::thread::sleep)
}

fn with_waits<T>(mut operation: impl FnMut() -> io::Result<T>, mut wait: impl FnMut(Duration)) -> io::Result<T> {
    for doublings in 0..WAITS {
        match operation() {
            Err(error) if may_be_in_use(&error) => wait(FIRST_WAIT * (1 << doublings)),
            outcome => return outcome,
        }
    }
    operation()
}

fn may_be_in_use(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || (cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE_ON_WINDOWS.contains(&code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcome of an operation that fails the given number of times, and the milliseconds that were spent waiting.
    fn failing(times: usize, kind: ErrorKind) -> (Result<(), ErrorKind>, u128) {
        let mut errors = std::iter::repeat_n(kind, times);
        let mut waited = Duration::ZERO;
        let outcome = with_waits(|| errors.next().map_or(Ok(()), |kind| Err(kind.into())), |wait| waited += wait);
        (outcome.map_err(|error| error.kind()), waited.as_millis())
    }

    #[test]
    fn a_passing_refusal_is_waited_out_and_any_other_error_is_returned() {
        assert_eq!(failing(0, ErrorKind::PermissionDenied), (Ok(()), 0));
        assert_eq!(failing(3, ErrorKind::PermissionDenied), (Ok(()), 70));
        assert_eq!(failing(1, ErrorKind::ResourceBusy), (Ok(()), 10));
        assert_eq!(failing(99, ErrorKind::PermissionDenied), (Err(ErrorKind::PermissionDenied), 5110));
        assert_eq!(failing(1, ErrorKind::CrossesDevices), (Err(ErrorKind::CrossesDevices), 0));
    }
}
