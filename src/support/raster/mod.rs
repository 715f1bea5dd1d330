//! Draws triangles on the CPU. The same scene gives the same bytes on any machine, with any number of threads.
//!
//! ```text
//! scan ─► frame ─► shade ─► film ─► canvas
//! ```
//!
//! `scan` finds the triangles that cover each sample, and `frame` keeps the nearest. `shade` then lights a triangle
//! once for each pixel that shows it, so hidden rooms cost no shading and smooth edges cost little. Shadows are the
//! same scan, from the sun, from each lamp, and from many parts of the sky.

mod canvas;
mod color;
mod figure;
mod film;
mod frame;
mod lens;
mod light;
mod material;
mod scan;
mod scene;
mod shade;
mod shadow;
mod survey;
#[cfg(test)]
mod tests;
mod texture;

pub use canvas::{Canvas, Ink, TextSize};
pub use color::{LINEAR, lab, to_srgb};
pub use figure::{Figure, figures};
pub use lens::{Bearing, Lens};
pub use light::{Lamp, Sky};
pub use material::Material;
pub use scene::{Ground, Scene, Surface};
pub use survey::{Glimpse, depths, survey};
pub use texture::Texture;

/// Runs on rayon's current pool.
pub fn render(scene: &Scene, lens: &Lens) -> Canvas {
    let lighting = light::Lighting::new(scene, lens.size().max_element());
    let pixels = frame::draw(&shade::Shader { scene, lens, lighting: &lighting, has_backdrop: true });
    film::develop(pixels.into_iter().map(|pixel| pixel.light).collect(), lens.size(), scene.sky.bloom)
}
