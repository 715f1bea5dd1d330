//! A finished picture, and how it is saved as PNG or JPEG.

use std::path::Path;

use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;

use super::PreviewError;
use crate::pipeline::store;
use crate::support::raster::{Canvas, Srgb8, TextSize};

/// A text chunk that goes into every PNG, so that a later run can tell an earlier preview from an artist's file.
const SIGNATURE: (&str, &str) = ("Software", "housegen preview");
const JPEG_QUALITY: u8 = 85;

/// A finished picture, in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) Canvas);

impl Picture {
    /// The picture's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.0.dimensions().into()
    }

    /// How much two pictures differ, summed over every channel of every pixel. Small differences are ignored, since a
    /// picture drawn from files and one drawn from memory differ by rounding.
    pub(crate) fn difference(&self, other: &Self) -> u64 {
        const ROUNDING: u8 = 8;
        let Canvas(image) = &self.0;
        let Canvas(other_image) = &other.0;
        image.iter().zip(other_image.iter()).map(|(&a, &b)| u64::from(a.abs_diff(b).saturating_sub(ROUNDING))).sum()
    }

    /// Writes each credit in the lower right corner, wrapped onto as many lines as it needs. The credits cover at most
    /// a quarter of the picture's height.
    pub(crate) fn credited(mut self, credits: &[String]) -> Self {
        const BACKGROUND: Srgb8 = Srgb8([245, 243, 238]);
        const TEXT_COLOR: Srgb8 = Srgb8([60, 58, 54]);
        let size = UVec2::from(self.size());
        let glyph = TextSize::Small.glyph();
        // Each line has a margin of one character at each end.
        let line_length = (size.x / glyph.x).saturating_sub(2).max(1) as usize;
        let letters: Vec<Vec<char>> = credits.iter().map(|credit| credit.chars().collect()).collect();
        let lines = letters.iter().flat_map(|credit| credit.chunks(line_length));
        for (line, above) in lines.rev().zip(1..=size.y / glyph.y / 4) {
            let mut label = Canvas::new(glyph * UVec2::new(line.len() as u32 + 2, 1), BACKGROUND);
            label.text(&String::from_iter(line), UVec2::X * glyph.x, TextSize::Small, TEXT_COLOR);
            self.0.paste(&label, size.saturating_sub(UVec2::new(label.0.width(), above * glyph.y)));
        }
        self
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let [width, height] = self.size();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let signed = encoder.add_text_chunk(SIGNATURE.0.into(), SIGNATURE.1.into());
        let written = signed.and_then(|()| encoder.write_header()?.write_image_data(&self.0.0));
        written.expect("a picture has pixels, and memory takes any write");
        bytes
    }

    /// The bytes of a JPEG file.
    pub fn jpeg(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let written = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&self.0.0);
        written.expect("no side is too long for JPEG, and memory takes any write");
        bytes
    }

    /// Saves the picture as a PNG or a JPEG, according to the path's extension.
    pub fn save(&self, path: &Path) -> Result<(), PreviewError> {
        let bytes = match image::ImageFormat::from_path(path) {
            Ok(image::ImageFormat::Png) => self.png(),
            Ok(image::ImageFormat::Jpeg) => self.jpeg(),
            _ => return Err(PreviewError::NotAPicture { path: path.into() }),
        };
        Ok(store::write(path, &bytes)?)
    }

    /// Saves the picture as a PNG, but refuses to replace any file other than an earlier preview.
    #[doc(hidden)]
    pub fn save_sparing(&self, path: &Path) -> Result<(), PreviewError> {
        let signature = format!("tEXt{}\0{}", SIGNATURE.0, SIGNATURE.1);
        store::refuse_foreign(path, |head| head.windows(signature.len()).any(|bytes| bytes == signature.as_bytes()))?;
        Ok(store::write(path, &self.png())?)
    }
}
