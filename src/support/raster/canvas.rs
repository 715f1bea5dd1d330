//! A finished picture, and the lines and words that are drawn over it.

use glam::{IVec2, UVec2, Vec2};
use image::{Rgb, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgb8(pub [u8; 3]);

#[derive(Clone, Copy)]
pub enum TextSize {
    Small,
    Large,
}

impl TextSize {
    fn raster(self) -> RasterHeight {
        match self {
            Self::Small => RasterHeight::Size16,
            Self::Large => RasterHeight::Size20,
        }
    }

    /// The width and height of every character, in pixels.
    pub fn glyph(self) -> UVec2 {
        UVec2::new(get_raster_width(FontWeight::Regular, self.raster()) as u32, self.raster().val() as u32)
    }
}

/// An sRGB image to draw on. Anything that is drawn beyond its edges is clipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas(pub RgbImage);

impl Canvas {
    pub fn new(size: UVec2, color: Srgb8) -> Self {
        Self(RgbImage::from_pixel(size.x, size.y, Rgb(color.0)))
    }

    pub fn paste(&mut self, other: &Self, corner: UVec2) {
        image::imageops::replace(&mut self.0, &other.0, corner.x.into(), corner.y.into());
    }

    /// Draws an anti-aliased line. Its ends are round, so a line of no length is a dot.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Srgb8) {
        let reach = width / 2.0 + 1.0;
        let along = to - from;
        let size = Vec2::new(self.0.width() as f32, self.0.height() as f32);
        let [low, high] =
            [from.min(to) - reach, from.max(to) + reach].map(|corner| corner.max(Vec2::ZERO).min(size).as_ivec2());
        for pixel in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y))) {
            let offset = pixel.as_vec2() + 0.5 - from;
            let share = (offset.dot(along) / along.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0);
            self.blend(pixel, color, width / 2.0 + 0.5 - offset.distance(along * share));
        }
    }

    /// Fills the area inside the rings, by the even-odd rule.
    pub fn fill(&mut self, rings: &[Vec<Vec2>], color: Srgb8) {
        /// The number of scan lines in each row of pixels, for anti-aliasing.
        const SCANS: i32 = 4;
        let size = UVec2::from(self.0.dimensions()).as_vec2();
        let corners = || rings.iter().flatten().copied();
        let on_canvas = |corner: Option<Vec2>| corner.unwrap_or_default().max(Vec2::ZERO).min(size);
        let first = on_canvas(corners().reduce(Vec2::min)).floor().as_ivec2();
        let last = on_canvas(corners().reduce(Vec2::max)).ceil().as_ivec2();
        let edges = || rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        for row in first.y..last.y {
            let mut spans = Vec::new();
            for y in (0..SCANS).map(|scan| row as f32 + (scan as f32 + 0.5) / SCANS as f32) {
                let crossed = edges().filter(|(a, b)| (a.y > y) != (b.y > y));
                let mut xs: Vec<f32> = crossed.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)).collect();
                xs.sort_by(f32::total_cmp);
                spans.extend_from_slice(xs.as_chunks().0);
            }
            for column in first.x..last.x {
                let covered = |&[from, to]: &[f32; 2]| (to.min(column as f32 + 1.0) - from.max(column as f32)).max(0.0);
                self.blend(IVec2::new(column, row), color, spans.iter().map(covered).sum::<f32>() / SCANS as f32);
            }
        }
    }

    /// Draws one line of text, whose top left is at `corner`. A character that the font lacks is drawn as the
    /// replacement character.
    pub fn text(&mut self, text: &str, corner: UVec2, size: TextSize, color: Srgb8) {
        let glyph = |character| get_raster(character, FontWeight::Regular, size.raster());
        let printable = |character: char| if character.is_control() { None } else { glyph(character) };
        let glyphs = text.chars().filter_map(|character| printable(character).or(glyph(char::REPLACEMENT_CHARACTER)));
        for (index, glyph) in (0..).zip(glyphs) {
            let corner = (corner + UVec2::X * index * size.glyph().x).as_ivec2();
            for (y, row) in (0..).zip(glyph.rows()) {
                for (x, &coverage) in (0..).zip(row) {
                    self.blend(corner + IVec2::new(x, y), color, f32::from(coverage) / 255.0);
                }
            }
        }
    }

    fn blend(&mut self, pixel: IVec2, color: Srgb8, coverage: f32) {
        if coverage > 0.0
            && let Some(Rgb(channels)) = self.0.get_pixel_mut_checked(pixel.x as u32, pixel.y as u32)
        {
            for (channel, target) in channels.iter_mut().zip(color.0) {
                let current = f32::from(*channel);
                *channel = (current + (f32::from(target) - current) * coverage.min(1.0) + 0.5) as u8;
            }
        }
    }
}
