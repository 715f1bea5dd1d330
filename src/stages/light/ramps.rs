//! Lets a surface that is not flat carry its light in its vertices, and still be read as a lightmap.
//!
//! A **ramp** is a small chart whose sky light grows from left to right, and whose lamp light grows from top to bottom. A
//! vertex's coordinates on it are then its two amounts of light, and a graphics card interpolates those across each triangle.

use glam::{UVec2, Vec2, Vec3};

use super::atlas::{Patch, texel};
use crate::format::light::{LAMP_SCALE, Light};
use crate::stages::assemble::LAMPLIGHT;
use crate::support::raster::{LINEAR, to_srgb};

/// The number of texels along each side of a ramp. Each is then 17 more than the last, in bytes.
const SIDE: u32 = 16;
/// The number of steps that each channel of a ramp's colour is rounded to.
const COLOR_STEPS: f32 = 16.0;
/// A mesh whose mean lamp light is under this has no colour that shows, even if one vertex of a thousand has it all.
const MIN_LIGHT: f32 = 1e-6;

/// The colour of a ramp's lamp light, whose brightest channel is [`COLOR_STEPS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RampColor([u8; 3]);

impl RampColor {
    pub fn nearest_to(lamps: Vec3) -> Self {
        let lamps = if lamps.max_element() < MIN_LIGHT { LAMPLIGHT } else { lamps };
        Self((lamps / lamps.max_element() * COLOR_STEPS + 0.5).to_array().map(|steps| steps as u8))
    }

    pub fn ramp(self) -> Patch {
        let color = Vec3::from(self.0.map(f32::from)) / COLOR_STEPS * LAMP_SCALE;
        let at = |index: u32| {
            let [column, row] = [index % SIDE, index / SIDE].map(|step| step * 255 / (SIDE - 1));
            texel(Light { sky: column as f32 / 255.0, lamps: (color * LINEAR[row as usize]).to_array() })
        };
        Patch { size: UVec2::splat(SIDE), texels: (0..SIDE * SIDE).map(at).collect(), is_outdoors: true }
    }
}

/// The place of some light on a ramp, in texels from the middle of the first.
#[inline]
pub fn coordinates(light: Light) -> Vec2 {
    let lamps = to_srgb(Vec3::from(light.lamps).max_element() / LAMP_SCALE);
    Vec2::new(light.sky, f32::from(lamps) / 255.0) * (SIDE - 1) as f32
}
