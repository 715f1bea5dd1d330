//! Takes from an image file what is no part of the image, since a bake copies the file.

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG: &[u8] = b"\xff\xd8";
/// Those of the standard, third edition.
const PNG_CHUNKS: &str = "IHDR PLTE IDAT IEND tRNS cHRM gAMA iCCP sBIT sRGB cICP mDCV cLLI tEXt zTXt iTXt bKGD hIST \
                          pHYs sPLT eXIf tIME acTL fcTL fdAT";

/// Without what follows its end, and a PNG without its private chunks. Any other file is left for the decoder to refuse.
pub fn alone(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(chunks) = bytes.strip_prefix(PNG) {
        return png(chunks);
    }
    if bytes.starts_with(JPEG) {
        bytes.truncate(jpeg_length(&bytes).unwrap_or(bytes.len()));
    }
    bytes
}

fn png(mut rest: &[u8]) -> Vec<u8> {
    // Its length, its name and its checksum.
    const FRAME: usize = 12;
    let length = |chunk: &[u8]| (u32::from_be_bytes(*chunk.first_chunk()?) as usize).checked_add(FRAME);
    let mut kept = PNG.to_vec();
    while let Some((chunk, after)) = length(rest).and_then(|length| rest.split_at_checked(length)) {
        let name = &chunk[4..8];
        if PNG_CHUNKS.split(' ').any(|known| known.as_bytes() == name) {
            kept.extend_from_slice(chunk);
        }
        rest = if name == b"IEND" { &[] } else { after };
    }
    kept
}

/// Up to its end marker. Segments are stepped over, since a thumbnail in one has an end of its own.
fn jpeg_length(bytes: &[u8]) -> Option<usize> {
    let mut at = JPEG.len();
    loop {
        at += match *bytes.get(at..)? {
            [0xff, 0xd9, ..] => return Some(at + 2),
            // Padding, a coded 0xff, and the markers that have no length.
            [0xff, 0xff | 0x00 | 0x01 | 0xd0..=0xd8, ..] => 1,
            [0xff, _, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
    }
}
