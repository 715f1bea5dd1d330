//! Between sRGB bytes and linear light.

use std::sync::LazyLock;

fn curve(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// The light that each byte stands for.
pub static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| curve(byte as f32 / 255.0)));

pub fn to_srgb(linear: f32) -> u8 {
    /// The light at which each byte gives way to the next.
    static STEPS: LazyLock<[f32; 255]> =
        LazyLock::new(|| std::array::from_fn(|byte| curve((byte as f32 + 0.5) / 255.0)));
    STEPS.partition_point(|&step| step < linear) as u8
}
