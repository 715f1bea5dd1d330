//! Turns a file's bytes into text, and edited text back into bytes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Characters that may follow a file's text. DOS ends a file with Ctrl-Z, and a buffer that is written whole leaves
/// NULs.
const PADDING: [char; 2] = ['\u{1a}', '\0'];

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. Every line end becomes `\n`.
/// If some bytes are invalid, the error holds the text before them.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    decode_verbatim(bytes).map(|text| normalize(&text)).map_err(|start| normalize(&start))
}

/// Decodes as [`decode`] does, but keeps the file's line ends and padding.
pub fn decode_verbatim(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        return Err(text.chars().take_while(|&character| character != char::REPLACEMENT_CHARACTER).collect());
    }
    Ok(text)
}

/// Turns verbatim text into the text that readers see.
pub fn normalize(verbatim: &str) -> String {
    // Some tools add a byte-order mark to a file that has one already.
    let text = verbatim.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(PADDING);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Returns a function that maps a byte offset in the normalized text to the same place in `verbatim`.
pub fn verbatim_offsets(verbatim: &str) -> impl Fn(usize) -> usize {
    let text = verbatim.trim_start_matches(BYTE_ORDER_MARK);
    let start = verbatim.len() - text.len();
    let shortened_line_ends: Vec<usize> =
        text.match_indices("\r\n").enumerate().map(|(earlier, (offset, _))| offset - earlier).collect();
    move |offset| start + offset + shortened_line_ends.partition_point(|&line_end| line_end < offset)
}

/// Encodes `text` as the file `original` is encoded, with the same byte-order mark.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..mark_length].to_vec();
    // `encoding_rs` has no encoder for UTF-16.
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.as_bytes());
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let marked = "\u{feff}{\"é木\":\r\n1}";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let unmarked = marked.trim_start_matches(BYTE_ORDER_MARK);
        for bytes in [marked.as_bytes(), unmarked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).as_deref(), Ok("{\"é木\":\n1}"));
        }
    }

    #[test]
    fn a_legacy_code_page_is_refused_at_its_first_letter() {
        assert_eq!(decode(b"{\"M\xfcller\""), Err("{\"M".to_owned()));
    }
}
