//! Mip-maps, for the rasteriser and for the Bevy plugin.

use std::sync::LazyLock;

use image::RgbaImage;

/// The number of steps from black to white in fixed-point linear light. The sum of four values fits in a `u16`.
const STEPS: usize = 16383;

/// How an image's colour channels are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "bevy"), allow(dead_code, reason = "the rasteriser reads every image as sRGB"))]
pub enum ColorSpace {
    Srgb,
    Linear,
}

/// Converts an sRGB value to linear light. Both run from 0 to 1.
pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// The image and then its mip-maps, each half as large as the last, down to one texel.
pub fn chain(image: RgbaImage, space: ColorSpace) -> impl Iterator<Item = RgbaImage> {
    std::iter::successors(Some(image), move |last| halved(last, space))
}

/// The next mip-map of an image, or `None` if the image is one texel. Colours are averaged as linear light, or fine
/// patterns would darken with distance. The code keeps to integers and plain loops, since a game's debug build runs it.
pub fn halved(image: &RgbaImage, space: ColorSpace) -> Option<RgbaImage> {
    fn steps(byte: f32) -> u16 {
        (srgb_to_linear(byte / 255.0) * STEPS as f32).round() as u16
    }
    static TO_LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| std::array::from_fn(|byte| steps(byte as f32)));
    static TO_BYTE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let thresholds: Vec<u16> = (0..255).map(|byte| steps(byte as f32 + 0.5)).collect();
        (0..=STEPS as u16).map(|light| thresholds.partition_point(|&threshold| threshold < light) as u8).collect()
    });
    if image.len() <= 4 {
        return None;
    }
    let to_light = &*TO_LIGHT;
    let to_byte = TO_BYTE.as_slice();
    let texels = image.as_raw().as_slice();
    let (width, height) = image.dimensions();
    // The bytes from a texel to the next one across and down. Along a side of one texel, it is its own neighbour.
    let across = if width > 1 { 4 } else { 0 };
    let down = if height > 1 { 4 * width as usize } else { 0 };
    let mut half = RgbaImage::new((width / 2).max(1), (height / 2).max(1));
    for (y, row) in half.chunks_mut(4 * (width as usize / 2).max(1)).enumerate() {
        let upper = &texels[2 * y * down..];
        let lower = &upper[down..];
        for (x, mean) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let left = 8 * x;
            let right = left + across;
            for channel in 0..4 {
                let a = upper[left + channel] as usize;
                let b = upper[right + channel] as usize;
                let c = lower[left + channel] as usize;
                let d = lower[right + channel] as usize;
                mean[channel] = match space {
                    ColorSpace::Srgb if channel < 3 => {
                        to_byte[(to_light[a] + to_light[b] + to_light[c] + to_light[d] + 2) as usize / 4]
                    }
                    _ => ((a + b + c + d + 2) / 4) as u8,
                };
            }
        }
    }
    Some(half)
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn a_plain_colour_stays_and_a_pattern_keeps_its_light() {
        let last = |image| chain(image, ColorSpace::Srgb).last().unwrap().into_raw();
        for byte in 0..=u8::MAX {
            assert_eq!(last(RgbaImage::from_pixel(5, 2, Rgba([byte; 4]))), [byte; 4]);
        }
        assert_eq!(last(RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8; 4]))), [188, 188, 188, 128]);
    }
}
