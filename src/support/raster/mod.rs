//! Draws triangles on the CPU. The same scene gives the same bytes on any machine, with any number of threads.
//!
//! ```text
//! scan ─► frame ─► shade ─► tonemap ─► canvas
//! ```
//!
//! `scan` finds the triangles that cover each sample, and `frame` keeps the nearest. `shade` then lights a triangle
//! once for each pixel that shows it, so hidden rooms cost no shading and smooth edges cost little. Shadow maps come
//! from the same scan, made from the sun, and from many parts of the sky for whatever has no baked light.

mod baked;
mod camera;
mod canvas;
mod color;
mod frame;
mod hit;
mod light;
mod material;
mod scan;
mod scene;
mod shade;
mod shadow;
mod silhouette;
mod sky;
#[cfg(test)]
mod tests;
mod texture;
mod tonemap;
mod unlit;

pub use baked::BakedLight;
pub use camera::{Bearing, Camera};
pub use canvas::{Canvas, Srgb8, TextSize};
pub use color::{LINEAR, lab, to_srgb};
pub use material::RasterMaterial;
pub use scene::{GroundPlane, Scene, Surface};
pub use silhouette::{Silhouette, silhouettes};
pub use sky::Sky;
pub use texture::Texture;
pub use unlit::{PixelFragment, depths, visit_fragments};

/// Draws a lit picture of a scene, on rayon's current pool.
pub fn render(scene: &Scene, camera: &Camera) -> Canvas {
    let lighting = light::Lighting::new(scene, camera.size().max_element());
    let pixels = frame::draw(&shade::Shader { scene, camera, lighting: &lighting, has_backdrop: true });
    tonemap::to_canvas(pixels.into_iter().map(|pixel| pixel.light).collect(), camera.size(), scene.sky.bloom)
}
