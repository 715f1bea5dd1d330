//! Turns linear light into sRGB bytes, with bloom and a tone curve.

use glam::{UVec2, Vec3};
use image::RgbImage;

use super::canvas::Canvas;
use super::color::to_srgb;
use crate::support::parallel;

/// Where the tone curve starts to bend. Dimmer light keeps its exact value, and brighter light is eased toward white.
const SHOULDER: f32 = 0.6;
/// The brightness above which light blooms.
const BLOOM_THRESHOLD: f32 = 0.5;
/// The brightness that light is clamped to, so that one extreme material cannot flood the picture with bloom.
const MAX_BRIGHTNESS: f32 = 16.0;
/// The bloom's radius, as a share of the picture's longer side.
const BLOOM_RADIUS: f32 = 0.006;

/// Makes a picture from each pixel's linear light, in row-major order. `bloom` is the strength of the bloom.
pub fn to_canvas(mut light: Vec<Vec3>, size: UVec2, bloom: f32) -> Canvas {
    // `max` also turns NaN into black.
    for pixel in &mut light {
        *pixel = pixel.map(|channel| f32::min(channel.max(0.0), MAX_BRIGHTNESS));
    }
    if bloom > 0.0 {
        let radius = (size.max_element() as f32 * BLOOM_RADIUS).ceil() as usize;
        let mut glow: Vec<Vec3> = light.iter().map(|light| (light - BLOOM_THRESHOLD).max(Vec3::ZERO)).collect();
        // Three box blurs along each axis come close to a Gaussian blur.
        for width in [size.x, size.y].repeat(3) {
            glow = blur_and_transpose(&glow, width as usize, radius);
        }
        for (pixel, glow) in light.iter_mut().zip(glow) {
            *pixel += glow * bloom;
        }
    }
    let mut image = RgbImage::new(size.x, size.y);
    let width = size.x.max(1) as usize;
    parallel::map(image.chunks_mut(3 * width).zip(light.chunks(width)), |(bytes, light)| {
        for (bytes, light) in bytes.chunks_mut(3).zip(light) {
            let encode = |channel: f32| to_srgb(tone_curve(channel));
            bytes.copy_from_slice(&[encode(light.x), encode(light.y), encode(light.z)]);
        }
    });
    Canvas(image)
}

/// Maps one channel of linear light into the range from 0 to 1.
pub fn tone_curve(light: f32) -> f32 {
    let over = (light - SHOULDER) / (1.0 - SHOULDER);
    if over <= 0.0 { light } else { SHOULDER + (1.0 - SHOULDER) * over / (1.0 + over * over).sqrt() }
}

/// Applies a box blur along each row, and transposes the picture. A second call therefore blurs the columns.
fn blur_and_transpose(pixels: &[Vec3], width: usize, radius: usize) -> Vec<Vec3> {
    let height = pixels.len() / width;
    let mut transposed = vec![Vec3::ZERO; pixels.len()];
    for (y, row) in pixels.chunks(width).enumerate() {
        let mut sum: Vec3 = row.iter().take(radius).sum();
        for x in 0..width {
            sum += row.get(x + radius).unwrap_or(&Vec3::ZERO);
            transposed[x * height + y] = sum / (2 * radius + 1) as f32;
            if x >= radius {
                sum -= row[x - radius];
            }
        }
    }
    transposed
}
