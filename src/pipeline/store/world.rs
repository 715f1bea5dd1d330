//! Reads a folder's `world.json`.

use std::io::ErrorKind;
use std::path::Path;

use super::names::{BAKING, WORLD};
use super::{StoreError, ownership, read};
use crate::format::json::world::WorldJson;

/// Reads the `world.json` of a baked folder. The error says why a folder has none that can be used.
pub fn read_world(folder: &Path) -> Result<WorldJson, StoreError> {
    match read_if_present(&folder.join(WORLD)) {
        Ok(Some(world)) => Ok(world),
        Ok(None) if folder.join(BAKING).exists() => Err(StoreError::Unfinished { path: folder.into() }),
        Ok(None) => Err(StoreError::NotBaked { path: folder.into() }),
        // The file starts as a bake's does, so it was cut short, or has the markers of a merge conflict in it.
        Err(StoreError::Foreign { path, why }) if ownership::check(folder, WORLD).is_ok() => {
            Err(StoreError::Damaged { path, why })
        }
        Err(error) => Err(error),
    }
}

/// Reads the `world.json` at `path`, if there is a file. One that does not parse is [`StoreError::Foreign`].
pub(super) fn read_if_present(path: &Path) -> Result<Option<WorldJson>, StoreError> {
    let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
    let bytes = match read(path) {
        Err(StoreError::Read { cause, .. }) if is_absent(cause.kind()) => return Ok(None),
        other => other?,
    };
    WorldJson::parse(&bytes).map(Some).map_err(|why| StoreError::Foreign { path: path.into(), why: why.to_string() })
}
