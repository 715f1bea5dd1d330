//! The files that are written. People go on to edit them, so each has a seal that shows whether anyone has.

use std::path::Path;

use serde_json::Value;

use super::Town;
use crate::pipeline::store::{self, StoreError};
use crate::stages::encode::{self, text};

/// It stands before the seal, in the file's first comment.
const MARK: &str = "unless it is edited. Seal ";
const BLANK: &str = "000000000000";

/// A checkout may change the line ends.
fn seal_of(blank: &str) -> String {
    encode::hash(blank.replace("\r\n", "\n").as_bytes())[..BLANK.len()].into()
}

/// The text of an object, with a first comment that starts with `about`.
pub fn sealed(about: &str, mut file: Value) -> String {
    if let Some(fields) = file.as_object_mut() {
        fields.shift_insert(
            1,
            "//".into(),
            format!("{about} Running it again replaces this file, {MARK}{BLANK}").into(),
        );
    }
    let blank = String::from_utf8_lossy(&text::file(&file)).into_owned();
    blank.replacen(&format!("{MARK}{BLANK}"), &format!("{MARK}{}", seal_of(&blank)), 1)
}

fn is_unedited(text: &str) -> bool {
    let parts = text.split_once(MARK).and_then(|(start, rest)| Some((start, rest.split_at_checked(BLANK.len())?)));
    parts.is_some_and(|(start, (seal, rest))| seal == seal_of(&[start, MARK, BLANK, rest].concat()))
}

fn may_replace(path: &Path) -> Result<(), StoreError> {
    let is_spare = |bytes: Vec<u8>| bytes.is_empty() || is_unedited(&String::from_utf8_lossy(&bytes));
    let is_free = !path.exists() || (path.is_file() && is_spare(store::read(path)?));
    is_free.then_some(()).ok_or_else(|| StoreError::Edited { path: path.into() })
}

impl Town {
    /// Without `force`, it replaces only a file that an earlier town wrote and nobody has edited.
    pub fn save(&self, path: &Path, force: bool) -> Result<(), StoreError> {
        self.save_with_streets(path, None, force)
    }

    /// The same, and the middle lines of a grown town's streets as GeoJSON in metres.
    pub fn save_with_streets(&self, plans: &Path, streets: Option<&Path>, force: bool) -> Result<(), StoreError> {
        let files = [Some((plans, &self.plans)), streets.zip(self.streets.as_ref())].into_iter().flatten();
        files.clone().filter(|(path, _)| !force || path.is_dir()).try_for_each(|(path, _)| may_replace(path))?;
        files.into_iter().try_for_each(|(path, text)| store::rewrite(path, text.as_bytes()))
    }
}
