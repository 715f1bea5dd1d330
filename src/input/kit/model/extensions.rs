//! Which glTF extensions a model may require.

use super::ModelError;
use crate::format::gltf::node::INSTANCING;
use crate::format::gltf::{COMPRESSIONS, TEXTURE_TRANSFORM};
use crate::input::json::excerpt;

pub const VISIBILITY: &str = "KHR_node_visibility";
pub const LOD: &str = "MSFT_lod";
/// The prefix of Khronos's material extensions. A model may require any of them, since a bake passes them on.
const MATERIALS: &str = "KHR_materials_";

/// The extensions that this reader implements, besides compression.
const READ: [&str; 5] = ["KHR_mesh_quantization", TEXTURE_TRANSFORM, INSTANCING, VISIBILITY, LOD];
/// The extensions that have no bearing on a model that stands still.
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
