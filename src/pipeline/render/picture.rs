//! A picture's file.

use std::path::Path;

use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;

use super::PreviewError;
use crate::pipeline::store;
use crate::support::raster::{Canvas, Ink, TextSize};

/// In every PNG, so that a later run can tell that the file is not an artist's.
const SIGNATURE: (&str, &str) = ("Software", "housegen preview");
const JPEG_QUALITY: u8 = 85;

/// A finished picture, in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) Canvas);

impl Picture {
    /// Pixels across and down.
    pub fn size(&self) -> [u32; 2] {
        self.0.0.dimensions().into()
    }

    /// Summed over every channel of every pixel. A picture from files and one from memory differ by their rounding,
    /// which does not count.
    pub(crate) fn difference(&self, other: &Self) -> u64 {
        const ROUNDING: u8 = 8;
        self.0
            .0
            .iter()
            .zip(other.0.0.iter())
            .map(|(own, other)| u64::from(own.abs_diff(*other).saturating_sub(ROUNDING)))
            .sum()
    }

    /// With each credit in the lower right corner, on as many lines as it takes.
    pub(crate) fn credited(mut self, credits: &[String]) -> Self {
        let (size, glyph) = (UVec2::from(self.size()), TextSize::Small.glyph());
        let letters: Vec<Vec<char>> = credits.iter().map(|credit| credit.chars().collect()).collect();
        let lines =
            letters.iter().flat_map(|credit| credit.chunks((size.x / glyph.x).saturating_sub(2).max(1) as usize));
        for (line, above) in lines.rev().zip(1..=size.y / glyph.y / 4) {
            let mut label = Canvas::new(glyph * UVec2::new(line.len() as u32 + 2, 1), Ink([245, 243, 238]));
            label.text(&String::from_iter(line), UVec2::X * glyph.x, TextSize::Small, Ink([60, 58, 54]));
            self.0.paste(&label, size.saturating_sub(UVec2::new(label.0.width(), above * glyph.y)));
        }
        self
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let (mut bytes, [width, height]) = (Vec::new(), self.size());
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

    /// As PNG or JPEG, by the name's ending.
    pub fn save(&self, path: &Path) -> Result<(), PreviewError> {
        let bytes = match image::ImageFormat::from_path(path) {
            Ok(image::ImageFormat::Png) => self.png(),
            Ok(image::ImageFormat::Jpeg) => self.jpeg(),
            _ => return Err(PreviewError::NotAPicture { path: path.into() }),
        };
        Ok(store::write(path, &bytes)?)
    }

    /// As PNG, unless that would replace a file that is no earlier preview.
    #[doc(hidden)]
    pub fn save_sparing(&self, path: &Path) -> Result<(), PreviewError> {
        let signature = format!("tEXt{}\0{}", SIGNATURE.0, SIGNATURE.1);
        store::refuse_foreign(path, |head| head.windows(signature.len()).any(|own| own == signature.as_bytes()))?;
        Ok(store::write(path, &self.png())?)
    }
}
