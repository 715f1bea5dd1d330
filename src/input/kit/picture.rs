//! A texture's image: one of the artist's that has been checked, or one that the baker painted.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::{ImageFormat, ImageReader, RgbaImage};
use png::DeflateCompression;

use crate::support::limits::kit::MAX_KIT_TEXTURE_SIDE;
use crate::support::raster;

/// The text that every painted PNG holds, so that a later bake can tell the file from an artist's.
pub const PAINTED_MARK: &str = "housegen bake";

/// The bytes of pixels under which a painted image is compressed well. A small image is embedded in every cell, and a
/// large one would take too long.
const SMALL_IMAGE: usize = 1 << 20;
/// The hexadecimal digits of an image's hash that its digest keeps.
const DIGEST_DIGITS: usize = 16;

pub struct Image {
    /// The PNG or JPEG file.
    pub bytes: Arc<[u8]>,
    pub mime: &'static str,
    pub pixels: Arc<RgbaImage>,
    /// The image's name in the kit, for messages.
    pub name: String,
    /// Whether the baker painted the image from the kit's members.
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

    /// The file's format, if it is one of the two that glTF allows.
    pub fn format(bytes: &[u8]) -> Option<ImageFormat> {
        image::guess_format(bytes).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg))
    }

    /// The image's width and height, if its header says that either is over the limit.
    pub fn oversize(bytes: &[u8]) -> Option<(u32, u32)> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
        reader.no_limits();
        reader.into_dimensions().ok().filter(|&(width, height)| width.max(height) > MAX_KIT_TEXTURE_SIDE)
    }

    /// Decodes a file that is not [`oversize`](Self::oversize). An error's text is written to follow the image's name.
    pub fn decode(name: String, bytes: Vec<u8>) -> Result<Self, String> {
        let format = Self::format(&bytes).ok_or("is neither PNG nor JPEG")?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes.as_slice()), format);
        // The caller has limited the sides. The `image` crate's limits would refuse some images that are within ours.
        reader.no_limits();
        let pixels = reader.decode().map_err(|error| format!("is damaged: {error}"))?.into_rgba8();
        Ok(Self::new(name, bytes, format.to_mime_type(), pixels, false))
    }

    /// A file that is only to be copied, and so has no pixels. `None` if it is neither PNG nor JPEG.
    pub fn undecoded(bytes: Vec<u8>) -> Option<Self> {
        let mime = Self::format(&bytes)?.to_mime_type();
        Some(Self::new(String::new(), bytes, mime, RgbaImage::default(), false))
    }

    /// Encodes pixels that the baker painted as a PNG.
    pub fn painted(name: String, pixels: RgbaImage) -> Self {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
        encoder.set_color(png::ColorType::Rgba);
        let is_small = pixels.len() < SMALL_IMAGE;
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

    /// The image's name in the baked folder's `textures`. An artist's image is named by its content, so every cell finds
    /// the same file. A painted one keeps its name, so that a change to one member leaves the cells without it unchanged.
    pub fn file_name(&self) -> String {
        let stem = if self.is_painted { &self.name } else { self.digest() };
        format!("{stem}.{}", if self.mime == "image/png" { "png" } else { "jpg" })
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| blake3::hash(&self.bytes).to_hex()[..DIGEST_DIGITS].into())
    }

    /// The image with its mip-maps, which are made on first use.
    pub fn mips(&self) -> Arc<raster::Texture> {
        self.mips.get_or_init(|| raster::Texture::new(self.pixels.clone()).into()).clone()
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
