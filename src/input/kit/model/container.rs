//! Splits and checks a model's bytes, before they are parsed.

use super::ModelError;
use crate::format::gltf;
use crate::input::json;
use crate::support::limits::json::{MAX_NESTING, MAX_VALUES};
use crate::support::limits::model::MAX_MODEL_OBJECTS;

type Chunks<'a> = (Vec<u8>, Option<&'a [u8]>);

/// Splits a model into its JSON, as UTF-8, and its binary chunk if it is a GLB.
pub fn split(bytes: &[u8]) -> Result<Chunks<'_>, ModelError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((text(bytes)?, None));
    }
    let version = bytes.get(4..).and_then(<[u8]>::first_chunk).map(|version| u32::from_le_bytes(*version));
    if let Some(version) = version.filter(|&version| version != 2) {
        return Err(format!("it is a GLB of version {version}, and only version 2 can be read").into());
    }
    let cut_short = || "the file is cut short, or a checkout has changed its line ends".to_owned();
    let (json, binary) = gltf::chunks(bytes).ok_or_else(cut_short)?;
    Ok((text(json)?, binary))
}

/// Decodes a model's JSON as any other text file is decoded. That also drops the NULs that some exporters pad a GLB with.
fn text(bytes: &[u8]) -> Result<Vec<u8>, ModelError> {
    // UTF-32, and UTF-16 with no byte-order mark, decode to text that is full of NULs.
    let text = json::decode(bytes).ok().filter(|text| !text.contains('\0'));
    text.map(String::into_bytes).ok_or_else(|| ModelError {
        message: "it is not a GLB, nor JSON in UTF-8".into(),
        hint: "save it as UTF-8, or export it again".into(),
    })
}

/// Refuses JSON that would take too much memory once parsed, and JSON that spells out NaN or infinity.
pub fn check_json(json: &[u8]) -> Result<(), ModelError> {
    let mut depth = 0usize;
    let mut objects = 0;
    let mut values = 0;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (at, &byte) in json.iter().enumerate() {
        if is_in_string {
            is_in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            continue;
        }
        match byte {
            b'"' => is_in_string = true,
            b'{' => {
                depth += 1;
                objects += 1;
            }
            b'[' => {
                depth += 1;
                values += 1;
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            b'N' | b'I' if depth > 0 && (json[at..].starts_with(b"NaN") || json[at..].starts_with(b"Infinity")) => {
                let hint = "look for an object with a scale of 0 or a broken transform, and export it again".into();
                return Err(ModelError {
                    message: format!("it holds NaN or infinity, at byte {at} of its JSON"),
                    hint,
                });
            }
            _ => {}
        }
        if depth > MAX_NESTING {
            let hint = "export it without custom properties".into();
            return Err(ModelError { message: format!("its JSON nests over {MAX_NESTING} levels deep"), hint });
        }
        if objects > MAX_MODEL_OBJECTS || values > MAX_VALUES {
            let message = format!("its JSON holds over {MAX_MODEL_OBJECTS} objects or {MAX_VALUES} values");
            return Err(ModelError { message, hint: "export the kit's pieces alone, not a whole scene".into() });
        }
    }
    Ok(())
}
