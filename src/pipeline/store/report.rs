//! The folder that `kit check` writes its `faults.json` and `report.html` into.

use std::path::Path;

use super::names::{BAKING, CELLS, FAULTS, REPORT, WORLD};
use super::{StoreError, ownership, write};

/// A folder for a report that has no bake beside it.
pub struct ReportFolder<'a>(&'a Path);

impl<'a> ReportFolder<'a> {
    /// Refuses a baked folder, since its `world.json` lists the hashes of the bake's report. Also refuses a folder in
    /// which other people's files would be replaced.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        if [WORLD, CELLS, BAKING].iter().any(|name| folder.join(name).exists()) {
            return Err(StoreError::Baked { path: folder.into() });
        }
        if folder.exists() && !folder.is_dir() {
            return Err(StoreError::Foreign { path: folder.into(), why: "it is no folder".into() });
        }
        ownership::check(folder, FAULTS)?;
        ownership::check(folder, REPORT)?;
        Ok(Self(folder))
    }

    pub fn write(self, faults: &[u8], page: &[u8]) -> Result<(), StoreError> {
        write(&self.0.join(FAULTS), faults)?;
        write(&self.0.join(REPORT), page)
    }
}
