//! Folds a transmission map into a colour map, for a renderer that has no slot for one.

use image::{Rgba, RgbaImage};

use super::material::opacity;

/// The colour map, or white, with each texel's alpha multiplied by its [`opacity`]. The result has the size of the
/// larger map.
pub fn with_transmission(color: Option<&RgbaImage>, transmission: &RgbaImage, factor: f32) -> RgbaImage {
    let width = transmission.width().max(color.map_or(0, RgbaImage::width));
    let height = transmission.height().max(color.map_or(0, RgbaImage::height));
    RgbaImage::from_fn(width, height, |x, y| {
        let nearest =
            |place: u32, map_side: u32, side: u32| (u64::from(place) * u64::from(map_side) / u64::from(side)) as u32;
        let texel = |map: &RgbaImage| map[(nearest(x, map.width(), width), nearest(y, map.height(), height))];
        let Rgba([red, green, blue, alpha]) = color.map_or(Rgba([u8::MAX; 4]), texel);
        let transmitted = factor * f32::from(texel(transmission)[0]) / 255.0;
        Rgba([red, green, blue, (f32::from(alpha) * opacity(transmitted)).round() as u8])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_stays_opaque_and_its_pane_clears() {
        let frame_and_pane = RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8, 0, 0, 255]));
        let brown = RgbaImage::from_pixel(1, 1, Rgba([90, 60, 30, 255]));
        assert_eq!(*with_transmission(Some(&brown), &frame_and_pane, 1.0), [90, 60, 30, 255, 90, 60, 30, 51]);
        assert_eq!(*with_transmission(None, &frame_and_pane, 0.5), [255, 255, 255, 255, 255, 255, 255, 153]);
    }
}
