//! Keeps an artist's private text out of the baked materials.
//!
//! Engines import a material's top-level `extras` as custom properties, so those are kept. Exporters also note where on
//! the artist's disk a source file was, which a game must not ship.

use serde_json::Value;

use super::pbr::{PAINTED, PANE, TINT};

/// The starts, in lower case, of paths that lead into a person's folders. Blender's relative paths start with `//`.
/// An engine's paths, such as `/Game/Bricks` and `res://bricks`, have none of these starts.
const DISK_ROOTS: [&str; 11] =
    ["file:", "~/", "\\\\", "//", "/users/", "/home/", "/root/", "/volumes/", "/mnt/", "/media/", "/tmp/"];

/// Removes from a material every path on a disk, all `extras` below its top level, and the marks that a bake writes.
pub fn keep_public(material: &mut Value) {
    // Some importers name a material after its texture's whole path.
    if let Some(path) = material["name"].as_str().filter(|name| has_disk_path(name)) {
        material["name"] = path.rsplit(['/', '\\']).next().unwrap_or_default().into();
    }
    drop_disk_paths(material);
    let Some(fields) = material.as_object_mut() else { return };
    for (_, field) in fields.iter_mut().filter(|(key, _)| *key != "extras") {
        drop_extras(field);
    }
    if let Some(extras) = fields.get_mut("extras").and_then(Value::as_object_mut) {
        // If an artist's marks stayed, shaders would undo a tint that the bake never applied.
        extras.retain(|key, _| ![TINT, PANE, PAINTED].contains(&key.as_str()));
    }
}

fn drop_extras(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_extras),
        Value::Object(fields) => {
            fields.shift_remove("extras");
            fields.values_mut().for_each(drop_extras);
        }
        _ => {}
    }
}

fn drop_disk_paths(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.retain(|item| !holds_disk_path(item));
            items.iter_mut().for_each(drop_disk_paths);
        }
        Value::Object(fields) => {
            fields.retain(|key, field| !has_disk_path(key) && !holds_disk_path(field));
            fields.values_mut().for_each(drop_disk_paths);
        }
        _ => {}
    }
}

fn holds_disk_path(value: &Value) -> bool {
    value.as_str().is_some_and(has_disk_path)
}

/// Whether any word of the text is a path on a disk, alone or after a label such as `source:`.
fn has_disk_path(text: &str) -> bool {
    let is_path = |word: &str| {
        let has_drive = matches!(word.as_bytes(), [b'a'..=b'z', b':', b'/' | b'\\', ..]);
        let climbs = word.starts_with("../") || word.starts_with("..\\");
        has_drive || climbs || DISK_ROOTS.iter().any(|root| word.starts_with(root))
    };
    text.to_lowercase().split([' ', '\n', '"', '\'', '=', '(', ',', ';']).any(|word| {
        // After a scheme, as in `res://home/wall`, the path is the game's.
        let labelled = word.split_once(':').map(|(_, rest)| rest).filter(|rest| !rest.starts_with("//"));
        is_path(word) || labelled.is_some_and(is_path)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn custom_properties_stay_and_paths_on_a_disk_go() {
        let mut material = json!({
            "pbrMetallicRoughness": { "extras": { "by": "Ann" }, "baseColorTexture": { "index": 0, "extras": 1 } },
            "extras": {
                "footstep": "stone", "tint": 0.5, "painted": true, "note": "made from /home/ann/wall.kra",
                "files": ["C:\\Users\\Ann\\wall.psd", "/Game/Bricks", { "source": "file:///wall", "shader": "res://a" }],
            },
        });
        keep_public(&mut material);
        let extras = json!({ "footstep": "stone", "files": ["/Game/Bricks", { "shader": "res://a" }] });
        let core = json!({ "baseColorTexture": { "index": 0 } });
        assert_eq!(material, json!({ "pbrMetallicRoughness": core, "extras": extras }));
    }

    #[test]
    fn a_path_goes_from_a_name_and_an_extension_too() {
        let mut material = json!({
            "name": "C:\\Users\\Ann Lee\\wall.png",
            "extensions": { "ACME_source": { "path": "D:/ann/wall.sbs", "gloss": 1 } },
            "extras": { "a": "//../ann/wall.psd", "b": "path:/home/ann", "c": "..\\ann", "d": "res://home/wall" },
        });
        keep_public(&mut material);
        let extensions = json!({ "ACME_source": { "gloss": 1 } });
        assert_eq!(
            material,
            json!({ "name": "wall.png", "extensions": extensions, "extras": { "d": "res://home/wall" } })
        );
    }
}
