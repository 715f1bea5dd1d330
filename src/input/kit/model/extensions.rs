//! Which glTF extensions a model may require, and which of its materials' can be carried into a baked file.

use gltf_json::{Node, Root};
use serde_json::{Map, Value};

use super::ModelError;
use crate::format::gltf::{COMPRESSIONS, TEXTURE_TRANSFORM};
use crate::input::json::excerpt;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const VISIBILITY: &str = "KHR_node_visibility";
pub const LOD: &str = "MSFT_lod";
/// A model may require any of Khronos's material extensions, since a bake passes them on.
const MATERIALS: &str = "KHR_materials_";

const READ: [&str; 5] = ["KHR_mesh_quantization", TEXTURE_TRANSFORM, INSTANCING, VISIBILITY, LOD];
/// These have no bearing on a model that stands still.
const IGNORED: [&str; 8] = [
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];
/// How the names of fields that hold an index end, in the singular.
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

/// A node's data for an extension, or null.
pub fn of_node<'n>(node: &'n Node, name: &str) -> &'n Value {
    node.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

/// Refuses an extension that a file requires and this reader lacks.
pub fn check_required(name: &str) -> Result<(), ModelError> {
    let hint = match name {
        _ if READ.iter().chain(&IGNORED).chain(&COMPRESSIONS).any(|known| *known == name) => return Ok(()),
        _ if name.starts_with(MATERIALS) => return Ok(()),
        "KHR_draco_mesh_compression" => {
            "export it without Draco compression, or convert it: `npx @gltf-transform/cli copy IN.gltf OUT.glb`"
        }
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => "export it with PNG or JPEG textures",
        _ => "export it without that extension",
    };
    Err(ModelError { message: format!("it needs the extension {}", excerpt(name)), hint: hint.into() })
}

/// Whether a material's extension still means the same in another file. Of all indices, a bake renumbers only those
/// in texture slots.
pub fn is_portable(name: &str, data: &Value, root: &Root) -> bool {
    let has_root_data = root.extensions.as_ref().is_some_and(|all| all.others.contains_key(name));
    let is_metadata = name.starts_with("KHR_xmp");
    !has_root_data && !is_metadata && !holds_index(data)
}

/// Takes out of a material the extensions that are not [portable](is_portable), at any depth.
pub fn keep_portable(material: &mut Value, root: &Root) {
    match material {
        Value::Array(items) => items.iter_mut().for_each(|item| keep_portable(item, root)),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| *key != "extras").for_each(|(_, field)| keep_portable(field, root));
            if let Some(extensions) = fields.get_mut("extensions").and_then(Value::as_object_mut) {
                extensions.retain(|name, data| is_portable(name, data, root));
            }
            drop_empty_extensions(fields);
        }
        _ => {}
    }
}

pub fn drop_empty_extensions(fields: &mut Map<String, Value>) {
    if fields.get("extensions").and_then(Value::as_object).is_some_and(Map::is_empty) {
        fields.shift_remove("extensions");
    }
}

/// An unknown extension's indices can only be told by the names of their fields.
fn holds_index(data: &Value) -> bool {
    let is_reference = |key: &str| {
        let singular = key.strip_suffix('s').unwrap_or(key);
        singular == "id"
            || singular.ends_with("Id")
            || REFERENCES.iter().any(|end| singular.to_lowercase().ends_with(end))
    };
    let in_field = |(key, value): (&String, &Value)| {
        let is_slot = key.ends_with("Texture") && value["index"].is_u64();
        let is_index = (value.is_u64() || value[0].is_u64()) && is_reference(key);
        key != "extras" && !is_slot && (is_index || holds_index(value))
    };
    match data {
        Value::Array(items) => items.iter().any(holds_index),
        Value::Object(fields) => fields.iter().any(in_field),
        _ => false,
    }
}
