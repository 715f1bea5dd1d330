//! Strips an image file of all that does not affect its pixels, since a bake copies the file into a game.
//!
//! Cameras and paint programs leave authors, GPS positions, paths and thumbnails in EXIF, XMP, ICC profiles and
//! comments. Only listed parts are kept, so that an unknown kind of metadata goes too. Nothing is encoded again.

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG: &[u8] = b"\xff\xd8";

/// Strips a PNG or JPEG file. A file of any other format is returned as it is, for the decoder to refuse.
pub fn without_metadata(bytes: Vec<u8>) -> Vec<u8> {
    if let Some(chunks) = bytes.strip_prefix(PNG) {
        png(chunks)
    } else if let Some(segments) = bytes.strip_prefix(JPEG) {
        jpeg(segments)
    } else {
        bytes
    }
}

fn png(mut rest: &[u8]) -> Vec<u8> {
    // The bytes of a chunk that are not its data: its length, name and checksum.
    const FRAME: usize = 12;
    let length = |chunk: &[u8]| (u32::from_be_bytes(*chunk.first_chunk()?) as usize).checked_add(FRAME);
    let mut kept = PNG.to_vec();
    while let Some((chunk, after)) = length(rest).and_then(|length| rest.split_at_checked(length)) {
        match (&chunk[4..8], chunk.len() - FRAME) {
            (b"IEND", _) => {
                kept.extend_from_slice(b"\0\0\0\0IEND\xae\x42\x60\x82");
                break;
            }
            // glTF tells readers to ignore sRGB, gAMA and cHRM. Some readers use them, and they hold only numbers.
            (b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT", _) | (b"sRGB", 1) | (b"gAMA", 4) | (b"cHRM", 32) => {
                kept.extend_from_slice(chunk);
            }
            _ => {}
        }
        rest = after;
    }
    kept
}

// The second bytes of JPEG's markers.
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const APP0: u8 = 0xe0;
const APP14: u8 = 0xee;
/// The length of JFIF's and Adobe's headers, which say how the colours are coded. A thumbnail may follow JFIF's.
const COLOR_HEADER: usize = 12;

fn jpeg(mut rest: &[u8]) -> Vec<u8> {
    let mut kept = JPEG.to_vec();
    loop {
        rest = match *rest {
            [] => return kept,
            [0xff, END_OF_IMAGE, ..] => {
                kept.extend([0xff, END_OF_IMAGE]);
                return kept;
            }
            // Only these markers are followed by a length and data.
            [0xff, marker @ (0x02..=0xcf | 0xda..=0xfe), high, low, ref after @ ..] => {
                let length = usize::from(u16::from_be_bytes([high, low])).checked_sub(2);
                let Some((data, after)) = length.and_then(|length| after.split_at_checked(length)) else { return kept };
                if let Some(data) = needed(marker, data) {
                    kept.extend([0xff, marker]);
                    kept.extend((data.len() as u16 + 2).to_be_bytes());
                    kept.extend(data);
                }
                let (scan, after) = after.split_at(if marker == START_OF_SCAN { scan_length(after) } else { 0 });
                kept.extend_from_slice(scan);
                after
            }
            // Any other byte is padding, or a stray between segments.
            [_, ref after @ ..] => after,
        };
    }
}

/// What a decoder needs of a JPEG segment.
fn needed(marker: u8, data: &[u8]) -> Option<Vec<u8>> {
    match marker {
        // Frame headers, code tables, scan headers and the restart interval.
        0xc0..=0xcf | 0xda..=0xdf => Some(data.to_vec()),
        // JFIF's header is kept, and its thumbnail is replaced by one of 0 x 0 pixels.
        APP0 if data.starts_with(b"JFIF\0") => Some([data.get(..COLOR_HEADER)?, &[0, 0]].concat()),
        // This header marks a frame of Motion JPEG, so the decoder knows that the standard code tables are left out.
        APP0 if data.starts_with(b"AVI1") => Some(data.iter().copied().take(COLOR_HEADER).collect()),
        APP14 if data.starts_with(b"Adobe") => Some(data.get(..COLOR_HEADER)?.to_vec()),
        _ => None,
    }
}

/// The length of the coded pixels that `bytes` start with. Within those, 0xff is followed by a zero, by padding or by a restart marker.
fn scan_length(bytes: &[u8]) -> usize {
    let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0x00 | 0xd0..=0xd7 | 0xff);
    bytes.windows(2).position(is_marker).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, Rgb, RgbImage};

    use super::*;

    fn encoded(format: ImageFormat) -> Vec<u8> {
        let image = RgbImage::from_fn(64, 64, |x, y| Rgb([x * 37, y * 91, x * y].map(|channel| channel as u8)));
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn chunk(name: &str, data: &[u8]) -> Vec<u8> {
        let body = [name.as_bytes(), data].concat();
        [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
    }

    fn segment(marker: u8, data: &[u8]) -> Vec<u8> {
        [&[0xff, marker], &(data.len() as u16 + 2).to_be_bytes(), data].concat()
    }

    #[test]
    fn a_png_keeps_its_pixels_transparency_and_gamma_alone() {
        let plain = encoded(ImageFormat::Png);
        let (header, rest) = plain.split_at(PNG.len() + chunk("IHDR", &[0; 13]).len());
        let (pixels, end) = rest.split_at(rest.len() - chunk("IEND", &[]).len());
        let needed = [chunk("gAMA", &45_455u32.to_be_bytes()), chunk("tRNS", &[0; 6])].concat();
        let names = ["tEXt", "zTXt", "iTXt", "eXIf", "iCCP", "tIME", "sPLT", "pHYs", "fdAT", "caBX", "prVt", "sRGB"];
        let private = names.map(|name| chunk(name, b"PRIVATE")).concat();
        let tagged = [header, &private, &needed, pixels, &private, &chunk("IEND", b"PRIVATE"), b"PRIVATE"].concat();
        assert_eq!(without_metadata(tagged), [header, &needed, pixels, end].concat());
    }

    #[test]
    fn a_jpeg_keeps_its_pixels_and_their_coding_alone() {
        let plain = encoded(ImageFormat::Jpeg);
        let jfif = &plain[JPEG.len() + 4..][..COLOR_HEADER];
        let (header, rest) = plain.split_at(JPEG.len() + segment(APP0, &[0; COLOR_HEADER + 2]).len());
        let (pixels, end) = rest.split_at(rest.len() - 2);
        let adobe = b"Adobe\0\x64\0\0\0\0\x01";
        // A thumbnail in a segment has an end marker of its own.
        let private: Vec<u8> = (APP0..=0xfe).flat_map(|marker| segment(marker, b"PRIVATE\xff\xd9")).collect();
        let with_thumbnail = segment(APP0, &[jfif, &[1, 1], b"RGB"].concat());
        let with_tail = segment(APP14, &[&adobe[..], b"PRIVATE"].concat());
        let tagged = [JPEG, &with_thumbnail, &private, b"PRIVATE", &with_tail, pixels, &private, end, &plain].concat();
        assert_eq!(without_metadata(tagged), [header, &segment(APP14, adobe), pixels, end].concat());
    }

    #[test]
    fn a_file_that_is_cut_short_keeps_only_what_it_began_with() {
        for whole in [ImageFormat::Png, ImageFormat::Jpeg].map(encoded) {
            assert!((0..=whole.len()).all(|length| whole.starts_with(&without_metadata(whole[..length].to_vec()))));
        }
    }
}
