//! A texture's image: one of the artist's that has been checked, or one that the baker painted.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::{ImageFormat, ImageReader, RgbaImage};
use png::DeflateCompression;

use crate::support::limits::kit::LONGEST_SIDE;
use crate::support::raster;

/// In every painted image, so that a later bake can tell that it is not an artist's.
pub const PAINTED_MARK: &str = "housegen bake";

pub struct Image {
    pub bytes: Arc<[u8]>,
    pub mime: &'static str,
    pub pixels: Arc<RgbaImage>,
    /// As the kit names it, for messages.
    pub name: String,
    /// The baker made it, of the members.
    pub is_painted: bool,
    digest: OnceLock<String>,
    mips: OnceLock<Arc<raster::Texture>>,
}

impl Image {
    fn new(name: String, bytes: Vec<u8>, mime: &'static str, pixels: RgbaImage, is_painted: bool) -> Self {
        Self {
            bytes: bytes.into(),
            mime,
            pixels: pixels.into(),
            name,
            is_painted,
            digest: OnceLock::new(),
            mips: OnceLock::new(),
        }
    }

    /// If it is one that glTF has.
    pub fn format(bytes: &[u8]) -> Option<ImageFormat> {
        image::guess_format(bytes).ok().filter(|own| matches!(own, ImageFormat::Png | ImageFormat::Jpeg))
    }

    /// Pixels across and down, if its header says that it is past the limit.
    pub fn oversize(bytes: &[u8]) -> Option<(u32, u32)> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
        reader.no_limits();
        reader.into_dimensions().ok().filter(|&(width, height)| width.max(height) > LONGEST_SIDE)
    }

    /// It must not be [`oversize`](Self::oversize). An error ends a sentence that starts with its name.
    pub fn decode(name: String, bytes: Vec<u8>) -> Result<Self, String> {
        let format = Self::format(&bytes).ok_or("is neither PNG nor JPEG")?;
        let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
        // The sides are the limit; the crate's own would refuse some images within it.
        reader.no_limits();
        let pixels = reader.decode().map_err(|error| format!("is damaged: {error}"))?.into_rgba8();
        Ok(Self::new(name, bytes, format.to_mime_type(), pixels, false))
    }

    pub fn painted(name: String, pixels: RgbaImage) -> Self {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
        encoder.set_color(png::ColorType::Rgba);
        // A small one is in every cell, and a large one takes too long to pack well.
        let is_small = pixels.len() < 1 << 20;
        encoder.set_deflate_compression(if is_small {
            DeflateCompression::Level(3)
        } else {
            DeflateCompression::FdeflateUltraFast
        });
        encoder.set_filter(png::Filter::Paeth);
        let marked = encoder.add_text_chunk("Software".into(), PAINTED_MARK.into());
        let written = marked.and_then(|()| encoder.write_header()?.write_image_data(&pixels));
        written.expect("a picture has pixels, and memory takes any write");
        Self::new(name, bytes, "image/png", pixels, true)
    }

    /// In the baked folder's `textures`. A kit's is named by its content, so every cell finds the same file. A painted
    /// one keeps its name, so that a change to one member leaves the cells without it as they are.
    pub fn file_name(&self) -> String {
        let stem = if self.is_painted { &self.name } else { self.digest() };
        format!("{stem}.{}", if self.mime == "image/png" { "png" } else { "jpg" })
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| blake3::hash(&self.bytes).to_hex()[..16].into())
    }

    pub fn mips(&self) -> Arc<raster::Texture> {
        self.mips.get_or_init(|| raster::Texture::new(self.pixels.clone()).into()).clone()
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
