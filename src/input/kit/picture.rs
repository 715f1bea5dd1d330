//! A texture's image: one of the artist's that has been checked, or one that the baker painted.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::UVec2;
use image::{ImageFormat, ImageReader, RgbaImage};
use png::DeflateCompression;

use crate::support::digest::{Digest, content_name};
use crate::support::limits::kit::MAX_KIT_TEXTURE_SIDE;
use crate::support::memo::Memo;
use crate::support::raster;

/// The text that every painted PNG holds, so that a later bake can tell the file from an artist's.
pub const PAINTED_MARK: &str = "housegen bake";

/// The bytes of pixels under which a painted image is compressed well. A small image is embedded in every cell, and a
/// large one would take too long.
const SMALL_IMAGE: usize = 1 << 20;
const UNKNOWN_FORMAT: &str = "is neither PNG nor JPEG";

pub struct Image {
    /// The PNG or JPEG file.
    pub bytes: Arc<[u8]>,
    pub mime: &'static str,
    pub size: UVec2,
    /// The image's name in the kit, for messages.
    pub name: String,
    /// Whether the baker painted the image from the kit's members.
    pub is_painted: bool,
    pixels: OnceLock<Arc<RgbaImage>>,
    digest: OnceLock<String>,
    pixel_digest: OnceLock<String>,
    mips: OnceLock<Arc<raster::Texture>>,
}

fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let format = Image::format(bytes).ok_or(UNKNOWN_FORMAT)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The caller has limited the sides. The `image` crate's limits would refuse some images that are within ours.
    reader.no_limits();
    Ok(reader.decode().map_err(|error| format!("is damaged: {error}"))?.into_rgba8())
}

fn digest_pixels(pixels: &RgbaImage) -> String {
    Digest::default().shown(pixels.dimensions()).bytes(pixels.as_raw()).finish()
}

impl Image {
    fn new(name: String, bytes: Vec<u8>, mime: &'static str, size: UVec2) -> Self {
        Self {
            bytes: bytes.into(),
            mime,
            size,
            name,
            is_painted: false,
            pixels: OnceLock::new(),
            digest: OnceLock::new(),
            pixel_digest: OnceLock::new(),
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

    /// Checks a file that is not [`oversize`](Self::oversize). An error's text is written to follow the image's name.
    ///
    /// The file is decoded again when its pixels are needed, if an earlier bake made the check, or unless this one
    /// `keeps_pixels`.
    pub fn checked(name: &str, bytes: Vec<u8>, keeps_pixels: bool, memo: &Memo) -> Result<Arc<Self>, String> {
        let mime = Self::format(&bytes).ok_or(UNKNOWN_FORMAT)?.to_mime_type();
        let mut key = Digest::default();
        key.bytes(&bytes);
        let mut pixels = OnceLock::new();
        let (size, pixel_digest) = memo.stored(&key, || {
            let decoded = decode(&bytes)?;
            let found = (decoded.dimensions(), digest_pixels(&decoded));
            if keeps_pixels {
                pixels = Arc::new(decoded).into();
            }
            Ok::<_, String>(found)
        })?;
        let image =
            || Self { pixels, pixel_digest: pixel_digest.into(), ..Self::new(name.into(), bytes, mime, size.into()) };
        Ok(memo.held(key.bytes(name), image))
    }

    /// A file that is only to be copied, and so has no pixels. `None` if it is neither PNG nor JPEG.
    pub fn undecoded(bytes: Vec<u8>) -> Option<Self> {
        let mime = Self::format(&bytes)?.to_mime_type();
        Some(Self { pixels: Arc::<RgbaImage>::default().into(), ..Self::new(String::new(), bytes, mime, UVec2::ZERO) })
    }

    /// Painted pixels that are only to be painted from again, and so have no file.
    pub fn unencoded(name: String, pixels: RgbaImage) -> Self {
        let blank = Self::new(name, Vec::new(), "image/png", pixels.dimensions().into());
        Self { is_painted: true, pixels: Arc::new(pixels).into(), ..blank }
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
        Self { bytes: bytes.into(), ..Self::unencoded(name, pixels) }
    }

    /// The image's name in the baked folder's `textures`. An artist's image is named by its content, so every cell finds
    /// the same file. A painted one keeps its name, so that a change to one member leaves the cells without it unchanged.
    pub fn file_name(&self) -> String {
        let stem = if self.is_painted { &self.name } else { self.digest() };
        format!("{stem}.{}", if self.mime == "image/png" { "png" } else { "jpg" })
    }

    fn digest(&self) -> &str {
        self.digest.get_or_init(|| content_name(&self.bytes))
    }

    /// The bytes that the image's pixels take.
    pub fn decoded_len(&self) -> usize {
        4 * self.size.element_product() as usize
    }

    pub fn pixels(&self) -> &Arc<RgbaImage> {
        self.pixels.get_or_init(|| decode(&self.bytes).expect("the file has been decoded before").into())
    }

    /// A digest that is the same for all files of the same pixels.
    pub fn pixel_digest(&self) -> &str {
        self.pixel_digest.get_or_init(|| digest_pixels(self.pixels()))
    }

    /// The image with its mip-maps, which are made on first use.
    pub fn mips(&self) -> Arc<raster::Texture> {
        self.mips.get_or_init(|| raster::Texture::new(self.pixels().clone()).into()).clone()
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn an_image_has_the_same_pixels_however_late_it_is_decoded() {
        let pixels = RgbaImage::from_fn(5, 3, |x, y| Rgba([x as u8, y as u8, 7, 200]));
        let bytes = Image::painted("a".into(), pixels.clone()).bytes;
        let memo = Memo::default();
        // The last of these finds the first one's check in the memo.
        for (memo, keeps_pixels, is_decoded) in
            [(&memo, true, true), (&Memo::default(), false, false), (&memo, true, false)]
        {
            let image = Image::checked("a", bytes.to_vec(), keeps_pixels, memo).unwrap();
            assert_eq!((image.pixels.get().is_some(), image.size), (is_decoded, UVec2::new(5, 3)));
            assert!(**image.pixels() == pixels && image.pixel_digest() == digest_pixels(&pixels));
        }
    }
}
