//! Spares a bake from hashing the files that nothing has touched since the last bake verified them.
//!
//! Unix keeps each file's ctime: the time of its last change of any kind, which no copy, move or `touch` can set back.
//! A file whose ctime is before the time of the last verification is therefore intact. That time is recorded in the
//! cache file's mtime, so that the cache's bytes stay the same from run to run. Other systems have no ctime, and there
//! a bake hashes every file.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The cache file's mtime is set this much earlier than the time that it records. A plain copy of the file has an mtime
/// equal to its ctime, and so records nothing.
const BACKDATING: Duration = Duration::from_secs(60);
/// The longest time from writing the cache file to renaming it into place. A cache file whose ctime is later than that
/// has been moved, or copied with its mtime, and records nothing.
const MAX_RENAME_DELAY: Duration = Duration::from_secs(1);

/// A time at which a folder's files were known to be intact. The default is no time, which covers no file.
#[derive(Clone, Copy, Default)]
pub struct VerifiedAt(Option<SystemTime>);

#[cfg(unix)]
fn ctime(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn ctime(_: &Metadata) -> Option<SystemTime> {
    None
}

impl VerifiedAt {
    /// Reads the time that [`VerifiedAt::record_in`] left in a cache file's mtime.
    pub fn recorded_in(cache: &File) -> Self {
        let recorded = |metadata: Metadata| {
            let time = metadata.modified().ok()?.checked_add(BACKDATING)?;
            let delay = ctime(&metadata)?.duration_since(time).ok()?;
            (delay <= MAX_RENAME_DELAY).then_some(time)
        };
        Self(cache.metadata().ok().and_then(recorded))
    }

    /// The time at which a file last changed, by the clock of its disk.
    pub fn last_change_of(file: &File) -> Self {
        Self(file.metadata().ok().as_ref().and_then(ctime))
    }

    /// Records, in the mtime of a cache file that has just been written, that all older files are verified.
    pub fn record_in(cache: &File) -> io::Result<()> {
        match cache.metadata()?.modified()?.checked_sub(BACKDATING) {
            Some(mtime) => cache.set_modified(mtime),
            None => Ok(()),
        }
    }

    /// Whether a file, or a folder's list of names, is unchanged since this time. A symbolic link may have been pointed
    /// elsewhere, so both the link and its target must be unchanged.
    pub fn covers(self, path: &Path) -> bool {
        let Some(verified) = self.0 else { return false };
        let is_older = |metadata: &Metadata| ctime(metadata).is_some_and(|changed| changed < verified);
        let Ok(entry) = path.symlink_metadata() else { return false };
        is_older(&entry) && (!entry.is_symlink() || path.metadata().is_ok_and(|target| is_older(&target)))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_an_untouched_file_is_covered_and_only_by_the_cache_itself() {
        let folder = tempfile::tempdir().unwrap();
        let [kept, edited, cache, copy] = ["kept", "edited", "cache", "copy"].map(|name| folder.path().join(name));
        let open = |path: &Path| File::options().write(true).open(path).unwrap();
        let recorded_in = |path: &Path| VerifiedAt::recorded_in(&open(path));
        fs::write(&kept, "a").unwrap();
        fs::write(&edited, "a").unwrap();
        // The cache is written again until the disk's clock has ticked.
        while !(cache.exists() && recorded_in(&cache).covers(&edited)) {
            fs::write(&cache, "a").unwrap();
            VerifiedAt::record_in(&open(&cache)).unwrap();
        }
        let mtime = edited.metadata().unwrap().modified().unwrap();
        fs::write(&edited, "b").unwrap();
        open(&edited).set_modified(mtime).unwrap();
        fs::write(&copy, "a").unwrap();

        assert!(recorded_in(&cache).covers(&kept));
        assert!(!recorded_in(&cache).covers(&edited));
        assert!(!recorded_in(&copy).covers(&kept));
    }

    #[test]
    fn a_cache_that_was_moved_or_copied_with_its_mtime_records_no_time() {
        let cache = tempfile::tempfile().unwrap();
        let recorded = cache.metadata().unwrap().modified().unwrap() - 2 * MAX_RENAME_DELAY;
        cache.set_modified(recorded - BACKDATING).unwrap();
        assert_eq!(VerifiedAt::recorded_in(&cache).0, None);
    }
}
