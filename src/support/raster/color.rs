//! Converts between sRGB bytes, linear light and CIE L*a*b*.

use std::sync::LazyLock;

use glam::Vec3;

use crate::format::gltf::mips::srgb_to_linear;

/// The linear light that each sRGB byte stands for.
pub static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));

/// The sRGB byte that is nearest to a linear value. It is found by table lookups, with no power function.
#[inline]
pub fn to_srgb(linear: f32) -> u8 {
    /// The linear value at which each byte gives way to the next.
    static STEPS: LazyLock<[f32; 255]> =
        LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear((byte as f32 + 0.5) / 255.0)));
    /// The number of equal spans that linear light is divided into. Each span is narrower than the darkest byte's
    /// range, so it holds at most one of the `STEPS`.
    const SPANS: usize = 4096;
    /// The byte at the start of each span.
    static AT_START: LazyLock<[u8; SPANS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|span| STEPS.partition_point(|&step| step < span as f32 / SPANS as f32) as u8)
    });
    let byte = AT_START[((linear * SPANS as f32) as usize).min(SPANS)];
    byte + u8::from(STEPS.get(usize::from(byte)).is_some_and(|&step| step < linear))
}

/// Converts a linear colour with sRGB's primaries to CIE L*a*b* under D65.
pub fn lab(color: Vec3) -> Vec3 {
    // Each row is scaled so that white gives 1.
    const TO_XYZ: [[f32; 3]; 3] =
        [[0.43395, 0.37621, 0.18984], [0.21267, 0.71515, 0.07218], [0.01776, 0.10948, 0.87276]];
    let eased =
        |share: f32| if share > 216.0 / 24389.0 { libm::cbrtf(share) } else { (share * 24389.0 / 27.0 + 16.0) / 116.0 };
    let [x, y, z] = TO_XYZ.map(|row| eased(color.dot(row.into())));
    Vec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_and_the_primaries_have_their_known_places_in_lab() {
        let known =
            [(Vec3::ONE, [100.0, 0.0, 0.0]), (Vec3::X, [53.24, 80.09, 67.2]), (Vec3::Z, [32.3, 79.19, -107.86])];
        assert!(known.iter().all(|&(color, place)| lab(color).abs_diff_eq(place.into(), 0.05)));
    }
}
