//! Reads heights from the greys or colours of a PNG or JPEG.

use std::io::Cursor;
use std::path::Path;

use image::{ColorType, DynamicImage, GenericImageView, ImageFormat, ImageReader, Limits};

use super::declared::{ByteOrder, Declared, Encoding, SampleError};
use super::{HeightGrid, byte_order};
use crate::support::limits::terrain::{HEIGHT, MAX_MAP_SIDE};

/// The encodings that name a channel, in the order of a pixel's channels.
const CHANNELS: [Encoding; 4] = [Encoding::Red, Encoding::Green, Encoding::Blue, Encoding::Alpha];
const ALPHA: usize = 3;
/// The most that the channels of a grey pixel differ by: 4 steps of 8 bits, as dithering and compression leave them.
const GREY_TOLERANCE: u16 = 4 * 257;

pub fn read(path: &Path, declared: &Declared) -> Result<HeightGrid, SampleError> {
    let (image, format) = open(path).map_err(SampleError::unreadable)?;
    let (columns, rows) = image.dimensions();
    if declared.size.is_some_and(|size| size != [columns, rows]) {
        let hint = "remove `size`: a picture gives its own";
        return Err(SampleError::of_field("size", format!("has {columns} x {rows} pixels"), hint));
    }
    let has_16_bits = image.color().bytes_per_pixel() == 2 * image.color().channel_count();
    if declared.byte_order.is_some() && !has_16_bits {
        return Err(SampleError::of_field("byte_order", "has samples of one byte", "remove `byte_order`"));
    }
    let colours = Colours::of(&image);
    let encoding = declared.encoding.unwrap_or_else(|| colours.only_colour().unwrap_or(Encoding::Grey));
    let refuse = |why: String| SampleError::of_field("encoding", why, advice(&image, &colours));

    if let Some(code) = ColourCode::of(encoding) {
        if format == Some(ImageFormat::Jpeg) {
            let why = format!("is a JPEG, whose compression has ruined any `{encoding}` colours");
            return Err(SampleError::of_field(
                "encoding",
                why,
                "use the tiles as PNG, and never convert or resize them",
            ));
        }
        let heights = code.heights(&image, &colours).map_err(|why| refuse(format!("is not `{encoding}`: {why}")))?;
        declared.refuse_heights(encoding)?;
        return Ok(HeightGrid { columns, heights });
    }
    if let Some(why) = colours.contradiction(encoding, declared.encoding.is_some()) {
        return Err(refuse(why));
    }
    let mut samples = match CHANNELS.iter().position(|&channel| channel == encoding) {
        Some(channel) => image.into_rgba16().pixels().map(|pixel| pixel[channel]).collect(),
        None => image.into_luma16().into_raw(),
    };
    if has_16_bits {
        // The PNG format is big-endian, but some programs write a PNG's samples as they lie in memory.
        let order = declared.byte_order.unwrap_or(ByteOrder::Big);
        if order == ByteOrder::Little {
            for sample in &mut samples {
                *sample = sample.swap_bytes();
            }
        }
        byte_order::check(&samples, columns as usize, order)?;
    }
    Ok(HeightGrid { columns, heights: declared.metres(&samples)? })
}

fn open(path: &Path) -> image::ImageResult<(DynamicImage, Option<ImageFormat>)> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_MAP_SIDE);
    limits.max_image_height = Some(MAX_MAP_SIDE);
    let bytes = std::fs::read(path)?;
    let mut reader = ImageReader::new(Cursor::new(bytes.as_slice())).with_guessed_format()?;
    reader.limits(limits);
    let format = reader.format();
    Ok((reader.decode()?, format))
}

/// The hint for a picture that was refused: the encoding that it seems to have.
fn advice(image: &DynamicImage, colours: &Colours) -> String {
    let codes = [Encoding::Terrarium, Encoding::TerrainRgb];
    let fits = |&encoding: &Encoding| ColourCode::of(encoding).is_some_and(|code| code.heights(image, colours).is_ok());
    let varying: Vec<usize> = (0..CHANNELS.len()).filter(|&channel| colours.varies(channel)).collect();
    if let Some(code) = codes.into_iter().find(fits).filter(|_| colours.only_colour().is_none()) {
        format!(r#"its colours fit "encoding": "{code}"; set that, with no `heights`, or name one channel"#)
    } else if let [channel] = varying[..] {
        format!(r#"set "encoding": "{}", the only channel that varies, with `heights`"#, CHANNELS[channel])
    } else if colours.is_grey {
        r#"set "encoding": "grey", with `heights`"#.into()
    } else {
        "set `encoding` to the channel that holds the heights (red, green, blue or alpha), fill any holes in coded \
         colours, or export it in grey"
            .into()
    }
}

/// The range of each channel of a picture, on a scale of 16 bits, and whether every pixel is grey.
struct Colours {
    lowest: [u16; 4],
    highest: [u16; 4],
    is_grey: bool,
}

impl Colours {
    fn of(image: &DynamicImage) -> Self {
        let mut colours = Self { lowest: [u16::MAX; 4], highest: [0; 4], is_grey: true };
        let mut add = |pixel: [u16; 4]| {
            for (channel, value) in pixel.into_iter().enumerate() {
                colours.lowest[channel] = colours.lowest[channel].min(value);
                colours.highest[channel] = colours.highest[channel].max(value);
            }
            let [red, green, blue, _] = pixel;
            colours.is_grey &= red.max(green).max(blue) - red.min(green).min(blue) <= GREY_TOLERANCE;
        };
        match image.color() {
            // A large grey map would take four times the memory as colours.
            ColorType::L8 | ColorType::L16 => {
                for &grey in image.to_luma16().iter() {
                    add([grey, grey, grey, u16::MAX]);
                }
            }
            _ => {
                for pixel in image.to_rgba16().pixels() {
                    add(pixel.0);
                }
            }
        }
        colours
    }

    fn varies(&self, channel: usize) -> bool {
        self.lowest[channel] != self.highest[channel]
    }

    /// The one colour channel that is used, if it varies and the other two are black throughout. It must vary, because
    /// a picture of one even red is sea level in the Terrarium encoding.
    fn only_colour(&self) -> Option<Encoding> {
        let mut used = (0..ALPHA).filter(|&channel| self.highest[channel] > 0);
        used.next().filter(|&channel| self.varies(channel) && used.next().is_none()).map(|channel| CHANNELS[channel])
    }

    /// Why the picture cannot be in `encoding`, which is not a [`ColourCode`], or `None` if it can be.
    fn contradiction(&self, encoding: Encoding, is_declared: bool) -> Option<String> {
        let colour_varies = (0..ALPHA).any(|channel| self.varies(channel));
        match CHANNELS.iter().position(|&channel| channel == encoding) {
            Some(channel) if !self.varies(channel) && colour_varies => {
                Some(format!("has one value throughout its {encoding} channel, though others vary"))
            }
            Some(_) => None,
            None if encoding == Encoding::SignedMetres => Some("is a picture, which has no signed numbers".into()),
            None if !self.is_grey => Some("is in colour, and its brightness is not its height".into()),
            None if !colour_varies && self.varies(ALPHA) && !is_declared => {
                Some("has one grey throughout, though its alpha varies".into())
            }
            None => None,
        }
    }
}

/// An encoding that packs a height into the 24 bits of a colour, with red as the highest byte.
struct ColourCode {
    steps_per_metre: f64,
    /// The metres that black stands for. Tiles use black for a hole in their data.
    black: f64,
}

impl ColourCode {
    fn of(encoding: Encoding) -> Option<Self> {
        match encoding {
            Encoding::Terrarium => Some(Self { steps_per_metre: 256.0, black: -32_768.0 }),
            Encoding::TerrainRgb => Some(Self { steps_per_metre: 10.0, black: -10_000.0 }),
            _ => None,
        }
    }

    /// Decodes each pixel into metres. The error says why the picture is not in this code.
    fn heights(&self, image: &DynamicImage, colours: &Colours) -> Result<Vec<f32>, String> {
        if colours.is_grey && colours.varies(0) {
            return Err("it is grey".into());
        }
        let metres = |(column, row, pixel): (u32, u32, &image::Rgb<u8>)| {
            let steps = u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
            let height = self.black + f64::from(steps) / self.steps_per_metre;
            if steps > 0 && HEIGHT.contains(&height) {
                return Ok(height as f32);
            }
            Err(format!("that gives a height of {height:.0} m at column {column}, row {row}"))
        };
        image.to_rgb8().enumerate_pixels().map(metres).collect()
    }
}
