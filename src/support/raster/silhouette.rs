//! Reduces a view of a scene to its silhouette and its mean colour, to compare it with another scene.

use glam::Vec3;

use super::frame::{self, Pixel};
use super::light::Lighting;
use super::shade::Shader;
use super::{Camera, Scene, tonemap};

/// What a camera sees of a scene's faces, with no ground or sky behind them.
pub struct Silhouette(Vec<Pixel>);

/// Draws a scene through each camera. All the views share one set of shadow maps.
pub fn silhouettes(scene: &Scene, cameras: &[Camera]) -> Vec<Silhouette> {
    let lighting = Lighting::new(scene, 0);
    cameras
        .iter()
        .map(|camera| Silhouette(frame::draw(&Shader { scene, camera, lighting: &lighting, has_backdrop: false })))
        .collect()
}

impl Silhouette {
    /// The intersection over union of two silhouettes, which must come from the same camera.
    pub fn overlap(&self, other: &Self) -> f32 {
        let count = |join: fn(u16, u16) -> u16| -> u32 {
            self.0.iter().zip(&other.0).map(|(a, b)| join(a.covered, b.covered).count_ones()).sum()
        };
        match count(|a, b| a | b) {
            0 => 1.0,
            union => count(|a, b| a & b) as f32 / union as f32,
        }
    }

    /// The mean linear colour inside the silhouette. It is taken after the tone curve, so it is no brighter than a
    /// screen can show.
    pub fn mean_color(&self) -> Vec3 {
        let weighted = self.0.iter().filter(|pixel| pixel.covered != 0).map(|pixel| {
            let share = pixel.covered.count_ones() as f32 / (frame::GRID * frame::GRID) as f32;
            (pixel.light / share).map(tonemap::tone_curve).extend(1.0) * share
        });
        let sum: glam::Vec4 = weighted.sum();
        sum.truncate() / sum.w.max(f32::MIN_POSITIVE)
    }
}
