//! From light to bytes.

use glam::{UVec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;

use super::canvas::Canvas;
use super::color::to_srgb;

/// Light under this keeps its colour exactly. Above it, it is eased toward white.
const SHOULDER: f32 = 0.6;
/// Light over this blooms.
const BRIGHT: f32 = 0.5;
/// Brighter light counts as this, so that one wild material cannot flood the picture.
const BRIGHTEST: f32 = 16.0;
/// The bloom's radius, as a share of the picture's longer side.
const BLOOM_RADIUS: f32 = 0.006;

pub fn develop(mut light: Vec<Vec3>, size: UVec2, bloom: f32) -> Canvas {
    // `max` also turns NaN into black.
    light.iter_mut().for_each(|light| *light = light.map(|part| f32::min(part.max(0.0), BRIGHTEST)));
    if bloom > 0.0 {
        let radius = (size.max_element() as f32 * BLOOM_RADIUS).ceil() as usize;
        let mut glow: Vec<Vec3> = light.iter().map(|light| (light - BRIGHT).max(Vec3::ZERO)).collect();
        // Three boxes each way are close to a bell.
        for width in [size.x, size.y].repeat(3) {
            glow = blurred_and_turned(&glow, width as usize, radius);
        }
        light.iter_mut().zip(glow).for_each(|(light, glow)| *light += glow * bloom);
    }
    let mut image = RgbImage::new(size.x, size.y);
    image.par_chunks_mut(3).zip(light).for_each(|(bytes, light)| {
        bytes.copy_from_slice(&[to_srgb(eased(light.x)), to_srgb(eased(light.y)), to_srgb(eased(light.z))]);
    });
    Canvas(image)
}

pub fn eased(light: f32) -> f32 {
    let over = (light - SHOULDER) / (1.0 - SHOULDER);
    if over <= 0.0 { light } else { SHOULDER + (1.0 - SHOULDER) * over / (1.0 + over * over).sqrt() }
}

/// Blurs each row, and makes it a column.
fn blurred_and_turned(pixels: &[Vec3], width: usize, radius: usize) -> Vec<Vec3> {
    let height = pixels.len() / width;
    let mut turned = vec![Vec3::ZERO; pixels.len()];
    for (y, row) in pixels.chunks(width).enumerate() {
        let mut sum: Vec3 = row.iter().take(radius).sum();
        for x in 0..width {
            sum += row.get(x + radius).unwrap_or(&Vec3::ZERO);
            turned[x * height + y] = sum / (2 * radius + 1) as f32;
            sum -= x.checked_sub(radius).map_or(Vec3::ZERO, |gone| row[gone]);
        }
    }
    turned
}
