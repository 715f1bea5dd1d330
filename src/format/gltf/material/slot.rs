//! A material's references to textures, and how each texture is laid on a mesh.

use glam::Affine2;
use serde_json::Value;

use super::json::{number, numbers};

pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// A material's reference to a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// An index into the file's or the kit's textures.
    pub texture: usize,
    pub mapping: Mapping,
    /// Whether the slot has `KHR_texture_transform`, even one that changes nothing.
    pub has_transform: bool,
}

impl Slot {
    pub(super) fn read(slot: &Value) -> Option<Self> {
        let has_transform = !slot["extensions"][TEXTURE_TRANSFORM].is_null();
        Some(Self { texture: texture_index(slot)?, mapping: Mapping::of(slot), has_transform })
    }
}

pub(super) fn texture_index(slot: &Value) -> Option<usize> {
    slot["index"].as_u64()?.try_into().ok()
}

/// How a vertex's UVs become a place in a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// Which of a vertex's two UV sets is read: 0 or 1.
    pub uv_set: usize,
    pub transform: Affine2,
}

impl Mapping {
    pub(super) fn of(slot: &Value) -> Self {
        let extension = &slot["extensions"][TEXTURE_TRANSFORM];
        let scale = numbers(&extension["scale"], 1.0).into();
        let offset = numbers(&extension["offset"], 0.0).into();
        // V runs down the image, so the extension's counter-clockwise turn is a negative one.
        let angle = -number(&extension["rotation"], 0.0);
        Self {
            uv_set: usize::from(*extension.get("texCoord").unwrap_or(&slot["texCoord"]) == 1),
            transform: Affine2::from_scale_angle_translation(scale, angle, offset),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_extensions_uv_set_overrides_the_slots() {
        let set = |of_slot: u8, extension| {
            Mapping::of(&json!({ "texCoord": of_slot, "extensions": { TEXTURE_TRANSFORM: extension } })).uv_set
        };
        let sets = [set(0, json!({ "texCoord": 1 })), set(1, json!({ "texCoord": 0 })), set(1, json!({}))];
        assert_eq!(sets, [1, 0, 1]);
    }
}
