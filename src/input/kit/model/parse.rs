//! Parses a model's JSON. `gltf-json` refuses some files that glTF allows, so those are first rewritten to suit it.

use gltf_json::Root;
use serde_json::{Value, json};

use super::ModelError;
use super::extensions::check_required;
use crate::input::json::excerpt;

pub fn root(text: &[u8]) -> Result<Root, ModelError> {
    let mut gltf: Value = serde_json::from_slice(text).map_err(not_gltf)?;
    // The version and the extensions are checked first, since they explain why the rest might not parse.
    check_version(&gltf["asset"])?;
    let required = gltf["extensionsRequired"].as_array().into_iter().flatten();
    required.filter_map(Value::as_str).try_for_each(check_required)?;

    // A house has no use for animations or cameras, so an error in them must not refuse the model.
    if let Some(fields) = gltf.as_object_mut() {
        fields.retain(|key, _| key != "animations" && key != "cameras");
    }
    let scenes = gltf.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    make_integers(&mut gltf);
    let text = format!("{gltf:#}");
    serde_json::from_slice(text.as_bytes()).map_err(|error| not_gltf(with_path(&text, &error)))
}

/// An error's message, with the path of its field in place of its position in `text`, which the user has never seen.
///
/// Reading the text up to that position fails in the same field. Tracking the path through the glTF types instead would
/// compile all their readers a second time.
fn with_path(text: &str, error: &serde_json::Error) -> String {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let before = &text.as_bytes()[..(line_start + error.column()).saturating_sub(1).min(text.len())];
    let cut_short = serde_path_to_error::deserialize::<_, Value>(&mut serde_json::Deserializer::from_slice(before));
    let path = cut_short.err().map(|error| error.path().to_string()).unwrap_or_default();
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    format!("{}: {message}", path.trim_end_matches(".?"))
}

fn not_gltf(why: impl std::fmt::Display) -> ModelError {
    let message = format!("it is not glTF 2.0: {}", excerpt(&why.to_string()));
    ModelError { message, hint: "export it as .gltf or .glb".into() }
}

/// Refuses any version but 2. A later 2.x can be read as 2.0, unless its `minVersion` says otherwise.
fn check_version(asset: &Value) -> Result<(), ModelError> {
    let refuse = |message| Err(ModelError { message, hint: "export it as glTF 2.0".into() });
    let Some(version) = asset["version"].as_str() else { return Err(not_gltf("it has no `asset.version`")) };
    if version.split('.').next() != Some("2") {
        return refuse(format!("it is glTF {}, and only version 2 can be read", excerpt(version)));
    }
    match asset["minVersion"].as_str() {
        None | Some("2" | "2.0") => Ok(()),
        Some(needed) => refuse(format!("it needs a reader of glTF {}, and this one reads 2.0", excerpt(needed))),
    }
}

/// Turns whole numbers into integers, since glTF lets an integer be written as `24.0` or `2.4e1`. The user's `extras`
/// stay as they are.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(key, _)| *key != "extras") {
                make_integers(field);
            }
        }
        Value::Number(number) => {
            let is_whole = |float: &f64| float.is_sign_positive() && f64::from(*float as u32) == *float;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_its_field() {
        for (nodes, expected) in [
            (json!([{}, { "mesh": "wall" }]), "nodes[1].mesh: invalid type"),
            (json!([{ "mesh": -1, "name": "a" }]), "nodes[0].mesh: invalid type"),
            (json!([{ "name": 7 }]), "nodes[0].name: invalid type"),
            (json!([{ "name": { "en": "a" } }]), "nodes[0].name: invalid type"),
            (json!([{ "scale": [1, "é", 1] }]), "nodes[0].scale[1]: invalid type"),
        ] {
            let text = json!({ "asset": { "version": "2.0" }, "nodes": nodes }).to_string();
            let message = root(text.as_bytes()).unwrap_err().message;
            assert!(message.contains(expected), "{message}");
        }
        let message = root(br#"{"asset": {"version": "2.0"}, "meshes": [{"name": "a"}]}"#).unwrap_err().message;
        assert!(message.ends_with("meshes[0]: missing field `primitives`"), "{message}");
    }
}
