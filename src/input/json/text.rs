//! Bytes to text, however the editor saved them.

/// UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Line ends become `\n`.
/// An error holds the text before the first byte that is none of them.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.to_owned()),
            Err(error) => Err(String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()),
        },
    }?;
    // DOS ends a file with Ctrl-Z, and a buffer that is written whole leaves NULs.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String, String> {
    let (units, odd) = bytes.as_chunks::<4>();
    let text: String = units.iter().map_while(|&bytes| char::from_u32(unit(bytes))).collect();
    if odd.is_empty() && text.chars().count() == units.len() { Ok(text) } else { Err(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let marked = "\u{feff}{\"é木\":\r\n1}";
        for text in [marked, &marked[3..]] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let wide = [u32::to_le_bytes, u32::to_be_bytes]
                .map(|order| text.chars().flat_map(|own| order(own.into())).collect::<Vec<u8>>());
            for bytes in [text.as_bytes(), &little, &big, &wide[0], &wide[1]] {
                assert_eq!(decode(bytes).as_deref(), Ok("{\"é木\":\n1}"));
            }
        }
    }

    #[test]
    fn a_legacy_code_page_is_refused_at_its_first_letter() {
        assert_eq!(decode(b"{\"M\xfcller\""), Err("{\"M".to_owned()));
    }
}
