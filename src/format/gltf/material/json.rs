//! Reads and walks a material's JSON.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

pub fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

pub fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], default))
}

/// Whether a field's name is that of a texture slot. Extensions follow the core's convention, so the slots of unknown
/// ones are found too.
pub fn is_slot_name(key: &str) -> bool {
    key.ends_with("Texture")
}

/// Calls `visit` on each texture slot, at any depth outside `extras`.
pub fn for_each_slot(json: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    for item in json.as_array_mut().into_iter().flatten() {
        for_each_slot(item, visit);
    }
    for (key, field) in json.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        if is_slot_name(key) && field.get("index").is_some() {
            visit(field);
        } else {
            for_each_slot(field, visit);
        }
    }
}

/// Removes the texture slots that have been set to null.
pub fn drop_null_slots(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_null_slots),
        Value::Object(fields) => {
            fields.retain(|key, field| !(is_slot_name(key) && field.is_null()));
            fields.values_mut().for_each(drop_null_slots);
        }
        _ => {}
    }
}

/// Removes an object's `extensions` field if it is empty.
pub fn drop_empty_extensions(fields: &mut Map<String, Value>) {
    if fields.get("extensions").and_then(Value::as_object).is_some_and(Map::is_empty) {
        fields.shift_remove("extensions");
    }
}

/// The names of the extensions at any depth outside `extras`.
pub fn extension_names(json: &Value) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = json.as_array().into_iter().flatten().flat_map(extension_names).collect();
    for (key, field) in json.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        if let Some(extensions) = field.as_object().filter(|_| key == "extensions") {
            names.extend(extensions.keys().cloned());
        }
        names.extend(extension_names(field));
    }
    names
}
