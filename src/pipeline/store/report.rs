//! The two files that a run with no bake leaves.

use std::path::Path;

use super::{BAKING, CELLS, FAULTS, REPORT, StoreError, WORLD, ownership, write};

/// A folder for a report with no bake.
pub struct ReportFolder<'a>(&'a Path);

impl<'a> ReportFolder<'a> {
    /// Refuses a baked folder, whose `world.json` holds the hashes of its own report, and other people's files.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let refuse = |why: &str| Err(StoreError::Foreign { path: folder.into(), why: why.into() });
        if [WORLD, CELLS, BAKING].iter().any(|mark| folder.join(mark).exists()) {
            return Err(StoreError::Baked { path: folder.into() });
        } else if folder.exists() && !folder.is_dir() {
            return refuse("it is no folder");
        }
        [FAULTS, REPORT].iter().try_for_each(|name| ownership::claim(folder, name)).map(|()| Self(folder))
    }

    pub fn write(self, faults: &[u8], page: &[u8]) -> Result<(), StoreError> {
        write(&self.0.join(FAULTS), faults).and_then(|()| write(&self.0.join(REPORT), page))
    }
}
