//! Saves hashing the files that nothing has touched since a bake found them sound.
//!
//! Unix keeps the time of each file's last change of any kind, which no copy, move or `touch` can set back. The cache's
//! own file says when all were sound, by its date and not its bytes. Other systems have no such time, and hash them all.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The cache is dated so much earlier than the time it vouches for. A plain copy of it, whose date is the time of its
/// last change, then vouches for nothing.
const BACKDATED: Duration = Duration::from_secs(60);
/// From its writing to its taking its place. One that changed later than that has been moved, or copied with its date.
const SETTLING: Duration = Duration::from_secs(1);

/// Files that last changed before this time are as the cache has them.
#[derive(Clone, Copy, Default)]
pub struct Vouched(Option<SystemTime>);

#[cfg(unix)]
fn changed(about: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since)
}

#[cfg(not(unix))]
fn changed(_: &Metadata) -> Option<SystemTime> {
    None
}

impl Vouched {
    pub fn by(cache: &File) -> Self {
        let time = |about: Metadata| {
            let time = about.modified().ok()?.checked_add(BACKDATED)?;
            (changed(&about)?.duration_since(time).ok()? <= SETTLING).then_some(time)
        };
        Self(cache.metadata().ok().and_then(time))
    }

    /// For the time at which a file was last changed, by the clock of its disk.
    pub fn until(file: &File) -> Self {
        Self(file.metadata().ok().as_ref().and_then(changed))
    }

    /// Makes a cache that has just been written vouch for all that is older.
    pub fn mark(cache: &File) -> io::Result<()> {
        let written = cache.metadata()?.modified()?;
        written.checked_sub(BACKDATED).map_or(Ok(()), |date| cache.set_modified(date))
    }

    /// Of a file, or of the names in a folder. A link may have been pointed elsewhere, so both its ends count.
    pub fn covers(self, path: &Path) -> bool {
        let is_older = |about: &Metadata| changed(about).zip(self.0).is_some_and(|(changed, time)| changed < time);
        let is_whole = |about: Metadata| !about.is_symlink() || path.metadata().is_ok_and(|end| is_older(&end));
        path.symlink_metadata().is_ok_and(|about| is_older(&about) && is_whole(about))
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
        [&kept, &edited].iter().for_each(|path| fs::write(path, "a").unwrap());
        let by = |path: &Path| Vouched::by(&File::open(path).unwrap());
        // Until the disk's clock has ticked.
        while !(cache.exists() && by(&cache).covers(&edited)) {
            fs::write(&cache, "a").and_then(|()| Vouched::mark(&File::options().write(true).open(&cache)?)).unwrap();
        }
        let date = edited.metadata().unwrap().modified().unwrap();
        fs::write(&edited, "b").and_then(|()| File::options().write(true).open(&edited)?.set_modified(date)).unwrap();
        fs::write(&copy, "a").unwrap();
        assert_eq!(
            [by(&cache).covers(&kept), by(&cache).covers(&edited), by(&copy).covers(&kept)],
            [true, false, false]
        );
    }

    #[test]
    fn a_cache_that_was_moved_or_copied_with_its_date_vouches_for_nothing() {
        let cache = tempfile::tempfile().unwrap();
        let marked = cache.metadata().unwrap().modified().unwrap() - 2 * SETTLING;
        cache.set_modified(marked - BACKDATED).unwrap();
        assert_eq!(Vouched::by(&cache).0, None);
    }
}
