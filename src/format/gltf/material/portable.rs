//! Which of a material's extensions can be carried into a baked file.
//!
//! An extension is **portable** if it still means the same in another file. A bake renumbers the indices in texture
//! slots and no others, so an extension that holds any other index is not portable.

use gltf_json::Root;
use serde_json::Value;

use super::json::{drop_empty_extensions, is_slot_name};

/// The endings, in the singular, of the names of fields that hold an index.
const REFERENCES: [&str; 13] = [
    "index",
    "indice",
    "source",
    "texture",
    "image",
    "sampler",
    "material",
    "node",
    "mesh",
    "accessor",
    "view",
    "packet",
    "technique",
];

/// Whether any of a file's materials has an extension that a bake must leave out.
pub fn has_unportable_extension(root: &Root) -> bool {
    let extensions = root.materials.iter().filter_map(|material| material.extensions.as_ref());
    extensions.flat_map(|all| &all.others).any(|(name, data)| !is_portable(name, data, root))
}

/// Removes the extensions that are not portable, at any depth outside `extras`.
pub fn keep_portable(json: &mut Value, root: &Root) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| keep_portable(item, root)),
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(key, _)| *key != "extras") {
                keep_portable(field, root);
            }
            if let Some(extensions) = fields.get_mut("extensions").and_then(Value::as_object_mut) {
                extensions.retain(|name, data| is_portable(name, data, root));
            }
            drop_empty_extensions(fields);
        }
        _ => {}
    }
}

fn is_portable(name: &str, data: &Value, root: &Root) -> bool {
    let has_root_data = root.extensions.as_ref().is_some_and(|all| all.others.contains_key(name));
    let is_metadata = name.starts_with("KHR_xmp");
    !has_root_data && !is_metadata && !holds_index(data)
}

/// Whether an extension holds an index outside a texture slot. In an unknown extension, only a field's name can show
/// that its number is an index.
fn holds_index(data: &Value) -> bool {
    let is_reference = |key: &str| {
        let singular = key.strip_suffix('s').unwrap_or(key);
        singular == "id"
            || singular.ends_with("Id")
            || REFERENCES.iter().any(|end| singular.to_lowercase().ends_with(end))
    };
    let field_holds_index = |(key, value): (&String, &Value)| {
        let is_slot = is_slot_name(key) && value["index"].is_u64();
        let is_index = (value.is_u64() || value[0].is_u64()) && is_reference(key);
        key != "extras" && !is_slot && (is_index || holds_index(value))
    };
    match data {
        Value::Array(items) => items.iter().any(holds_index),
        Value::Object(fields) => fields.iter().any(field_holds_index),
        _ => false,
    }
}
