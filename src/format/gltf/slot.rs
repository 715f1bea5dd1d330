//! The numbers in a material's JSON, and how one of its texture slots is laid on a mesh.

use glam::Affine2;
use serde_json::Value;

pub const TRANSFORM: &str = "KHR_texture_transform";

pub(super) fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

pub(super) fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], default))
}

/// A material's reference to a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// An index into the file's or the kit's textures.
    pub texture: usize,
    pub mapping: Mapping,
}

impl Slot {
    pub(super) fn read(slot: &Value) -> Option<Self> {
        Some(Self { texture: slot["index"].as_u64()?.try_into().ok()?, mapping: Mapping::of(slot) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// 0 or 1.
    pub uv_set: usize,
    pub transform: Affine2,
}

impl Mapping {
    pub fn of(slot: &Value) -> Self {
        let moved = &slot["extensions"][TRANSFORM];
        let (scale, offset) = (numbers(&moved["scale"], 1.0).into(), numbers(&moved["offset"], 0.0).into());
        Self {
            uv_set: usize::from(*moved.get("texCoord").unwrap_or(&slot["texCoord"]) == 1),
            // V runs down the image, so the extension's counter-clockwise turn is a negative one.
            transform: Affine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_extension_has_the_last_word_on_the_set_of_coordinates() {
        let set = |own: u8, moved| Mapping::of(&json!({ "texCoord": own, "extensions": { TRANSFORM: moved } })).uv_set;
        let sets = [set(0, json!({ "texCoord": 1 })), set(1, json!({ "texCoord": 0 })), set(1, json!({}))];
        assert_eq!(sets, [1, 0, 1]);
    }
}
