//! The data that a model refers to. Nothing is fetched from a network.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::ModelError;
use crate::input::json::{excerpt, suggest, wrong_file_type};
use crate::input::kit::folder::{Folder, portable, slashed};
use crate::support::limits::json::MAX_TEXT_BYTES;

/// The most folders that a path may go through. Each one is listed, to find its letter case.
const MAX_PATH_DEPTH: usize = 64;

/// Reads one of a kit's files. It refuses a file that only stands in for the real one, such as a Git LFS pointer.
pub fn fetch(folder: &Folder, path: &Path) -> Result<Vec<u8>, ModelError> {
    let bytes = folder.read(path).map_err(|message| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let near = suggest(&name, folder.siblings(path).iter().map(String::as_str));
        let hint = if near.ends_with('?') { near } else { "a path starts from the file that names it".into() };
        ModelError { message, hint }
    })?;
    match wrong_file_type(&bytes) {
        Some((what, hint)) => {
            Err(ModelError { message: format!("cannot read {}: it is {what}", slashed(path)), hint: hint.into() })
        }
        None => Ok(bytes),
    }
}

/// The data that a URI stands for: either in the URI itself, or in a file beside the model.
pub fn resolve(folder: &Folder, model: &Path, uri: &str) -> Result<Vec<u8>, ModelError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let decoded = STANDARD_NO_PAD.decode(data.trim_end_matches('='));
        return Ok(decoded.map_err(|error| format!("its embedded data is damaged: {error}"))?);
    }
    fetch(folder, &beside(model, uri)?)
}

/// The path of the file that a model's URI names. The URI must be relative.
pub fn beside(model: &Path, uri: &str) -> Result<PathBuf, ModelError> {
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if relative.len() > MAX_TEXT_BYTES || portable(&relative).components().count() > MAX_PATH_DEPTH {
        return Err(format!("it refers to {}, which is too long for a path", excerpt(uri)).into());
    }
    if !is_relative(&relative) {
        let shown = excerpt(last_name(&relative));
        let hint = "keep buffers and textures with the model, and export it with relative paths".into();
        return Err(ModelError { message: format!("its link to {shown} is not a relative path"), hint });
    }
    Ok(model.parent().unwrap_or(Path::new("")).join(portable(&relative)))
}

/// Whether a path has no root, no drive letter and no scheme, on any system.
pub fn is_relative(path: &str) -> bool {
    !path.contains(':') && !portable(path).has_root()
}

/// A path without its folders. Warnings are written into the baked folder, so they must not show an artist's folders.
pub fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(path)
}
