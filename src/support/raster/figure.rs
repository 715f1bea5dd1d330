//! A scene as a shape and a colour, to compare with another.

use glam::Vec3;

use super::frame::{self, Pixel};
use super::light::Lighting;
use super::shade::Shader;
use super::{Lens, Scene, film};

/// What a lens sees of a scene's faces, with nothing behind them. It has three samples each way in a pixel.
pub struct Figure(Vec<Pixel>);

/// Under one light.
pub fn figures(scene: &Scene, lenses: &[Lens]) -> Vec<Figure> {
    let lighting = Lighting::new(scene, 0);
    lenses
        .iter()
        .map(|lens| Figure(frame::draw(&Shader { scene, lens, lighting: &lighting, has_backdrop: false })))
        .collect()
}

impl Figure {
    /// Intersection over union, of two figures through one lens.
    pub fn overlap(&self, other: &Self) -> f32 {
        let count = |join: fn(u16, u16) -> u16| -> u32 {
            self.0.iter().zip(&other.0).map(|(a, b)| join(a.covered, b.covered).count_ones()).sum()
        };
        match count(|a, b| a | b) {
            0 => 1.0,
            union => count(|a, b| a & b) as f32 / union as f32,
        }
    }

    /// Linear, and no brighter than a screen shows it.
    pub fn mean_color(&self) -> Vec3 {
        let weighted = self.0.iter().filter(|pixel| pixel.covered != 0).map(|pixel| {
            let share = pixel.covered.count_ones() as f32 / (frame::GRID * frame::GRID) as f32;
            (pixel.light / share).map(film::eased).extend(1.0) * share
        });
        let sum: glam::Vec4 = weighted.sum();
        sum.truncate() / sum.w.max(f32::MIN_POSITIVE)
    }
}
