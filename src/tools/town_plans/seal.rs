//! Saves a town's files without destroying anyone's edits.
//!
//! People go on to edit these files. So each file carries a seal: a hash of its text, which reveals any edit.

use std::path::Path;

use serde_json::Value;

use super::Town;
use crate::pipeline::store::{self, StoreError};
use crate::stages::encode::{self, text};

/// The words that stand just before the seal, in the file's first comment.
const SEAL_PREFIX: &str = "unless it is edited. Seal ";
/// The text that stands in place of the seal while the file is hashed.
const BLANK_SEAL: &str = "000000000000";

/// The seal of a file whose seal is blank. It ignores the kind of line end, which a checkout may change.
fn seal_of(blank_text: &str) -> String {
    encode::hash(blank_text.replace("\r\n", "\n").as_bytes())[..BLANK_SEAL.len()].into()
}

/// Writes a JSON object as text, with a first comment that holds `about` and the seal.
pub fn sealed(about: &str, mut file: Value) -> String {
    let blank = format!("{SEAL_PREFIX}{BLANK_SEAL}");
    if let Some(fields) = file.as_object_mut() {
        fields.shift_insert(1, "//".into(), format!("{about} Running it again replaces this file, {blank}").into());
    }
    let blank_text = String::from_utf8_lossy(&text::file(&file)).into_owned();
    blank_text.replacen(&blank, &format!("{SEAL_PREFIX}{}", seal_of(&blank_text)), 1)
}

fn is_unedited(text: &str) -> bool {
    let Some((before, rest)) = text.split_once(SEAL_PREFIX) else { return false };
    let Some((seal, after)) = rest.split_at_checked(BLANK_SEAL.len()) else { return false };
    seal == seal_of(&[before, SEAL_PREFIX, BLANK_SEAL, after].concat())
}

/// Whether nothing is at `path`, or an empty file, or a sealed file that nobody has edited.
fn may_replace(path: &Path) -> Result<bool, StoreError> {
    if !path.is_file() {
        return Ok(!path.exists());
    }
    let bytes = store::read(path)?;
    Ok(bytes.is_empty() || is_unedited(&String::from_utf8_lossy(&bytes)))
}

impl Town {
    /// Saves the plan file. Without `force`, it replaces only a file that an earlier town wrote and nobody has edited.
    pub fn save(&self, path: &Path, force: bool) -> Result<(), StoreError> {
        self.save_with_streets(path, None, force)
    }

    /// Saves the plan file as [`Town::save`] does, and also the middle lines of a grown town's streets, as GeoJSON in
    /// metres.
    pub fn save_with_streets(&self, plans: &Path, streets: Option<&Path>, force: bool) -> Result<(), StoreError> {
        let mut files = vec![(plans, &self.plans)];
        files.extend(streets.zip(self.streets.as_ref()));
        // Both paths are checked before either is written. Even `force` does not replace a folder.
        for &(path, _) in &files {
            if (!force || path.is_dir()) && !may_replace(path)? {
                return Err(StoreError::Edited { path: path.into() });
            }
        }
        for (path, text) in files {
            store::rewrite(path, text.as_bytes())?;
        }
        Ok(())
    }
}
