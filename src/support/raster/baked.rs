//! The light that was baked for a surface.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::RgbImage;

use super::color::LINEAR;
use crate::format::light::{LAMP_SCALE, Light};

/// The colour that lamps are taken to have, where only their brightness is known.
const LAMP_COLOR: Vec3 = Vec3::new(1.0, 0.62, 0.3);

/// What the `light_uv` of a surface's vertices stands for.
#[derive(Clone)]
pub enum BakedLight {
    /// A place in a lightmap: the sky's image, and the lamps'.
    Mapped(Arc<[RgbImage; 2]>),
    /// The light itself, as [`Self::to_uv`] gives it. Leaves and instances have no place of their own in a lightmap.
    InVertices,
}

impl BakedLight {
    /// Decodes the two files of a lightmap.
    pub fn decode(sky: &[u8], lamps: &[u8]) -> Result<Self, String> {
        let decode = |bytes| {
            Ok::<_, String>(
                image::load_from_memory(bytes).map_err(|why| format!("a lightmap is damaged: {why}"))?.into_rgb8(),
            )
        };
        Ok(Self::Mapped(Arc::new([decode(sky)?, decode(lamps)?])))
    }

    pub fn to_uv(light: Light) -> Vec2 {
        Vec2::new(light.sky, Vec3::from(light.lamps).max_element())
    }

    pub fn at(&self, uv: Vec2) -> Light {
        match self {
            Self::InVertices => Light { sky: uv.x, lamps: (LAMP_COLOR * uv.y).to_array() },
            Self::Mapped(images) => {
                let sky = filtered(&images[0], uv, |byte| f32::from(byte) / 255.0).x;
                let lamps = filtered(&images[1], uv, |byte| LINEAR[usize::from(byte)]) * LAMP_SCALE;
                Light::from_array(Vec4::from((sky, lamps)).to_array())
            }
        }
    }
}

/// The bilinear mean of the four texels round a point, each decoded first.
fn filtered(image: &RgbImage, uv: Vec2, decode: impl Fn(u8) -> f32) -> Vec3 {
    let last = Vec2::new(image.width() as f32, image.height() as f32) - 1.0;
    let at = (uv * (last + 1.0) - 0.5).max(Vec2::ZERO).min(last);
    let texel = |step: Vec2| {
        let [column, row] = (at.floor() + step).min(last).as_uvec2().to_array();
        Vec3::from(image.get_pixel(column, row).0.map(&decode))
    };
    let Vec2 { x, y } = at - at.floor();
    texel(Vec2::ZERO).lerp(texel(Vec2::X), x).lerp(texel(Vec2::Y).lerp(texel(Vec2::ONE), x), y)
}
