//! Adds fields to a file that people write, and leaves every other byte of it as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use super::text;

/// New fields follow these, where they come first.
const LEADING: [&str; 4] = ["$schema", "format", "name", "seed"];
/// Bytes in a code unit, and whether the highest comes first: UTF-8, UTF-16 and UTF-32.
const ENCODINGS: [(usize, bool); 5] = [(1, false), (2, false), (2, true), (4, false), (4, true)];

pub struct Addition {
    /// Bytes of the file's text.
    pub object: Range<usize>,
    /// Keys that it lacks or has as `null`, each with its JSON.
    pub fields: Vec<(&'static str, String)>,
}

/// It starts at an ASCII character, and removes only such.
struct Splice {
    at: usize,
    removed: usize,
    text: String,
}

/// `text` is what `bytes` were read as. `None` if the result would not read as that text with the additions.
pub fn with_fields(bytes: &[u8], text: &str, additions: Vec<Addition>) -> Option<Vec<u8>> {
    let mut splices = Vec::new();
    for Addition { object, fields } in additions {
        let own = &text[object.clone()];
        let Value::Object(parsed) =
            jsonc_parser::parse_to_ast(own, &Default::default(), &Default::default()).ok()?.value?
        else {
            return None;
        };
        splices.extend(
            splices_in(own, &parsed, fields)?.into_iter().map(|own| Splice { at: object.start + own.at, ..own }),
        );
    }
    splices.sort_by_key(|splice| splice.at);
    let pieces = splices.iter().map(|own| (own.at..own.at + own.removed, own.text.clone().into_bytes()));
    let wanted = String::from_utf8(spliced(text.as_bytes(), pieces)).ok()?;
    let mut tries = ENCODINGS.into_iter().filter_map(|encoding| in_encoding(bytes, text, &splices, encoding));
    tries.find(|edited| text::decode(edited).is_ok_and(|read| read == wanted))
}

fn splices_in(text: &str, object: &Object, fields: Vec<(&str, String)>) -> Option<Vec<Splice>> {
    let is = |index: usize, key: &str| object.properties[index].name.as_str().eq_ignore_ascii_case(key);
    let (mut splices, mut added) = (Vec::new(), Vec::new());
    for (key, json) in fields {
        match (0..object.properties.len()).find(|&index| is(index, key)).map(|index| &object.properties[index].value) {
            Some(null) => splices.push(Splice { at: null.start(), removed: null.width(), text: json }),
            None => added.push(format!("\"{key}\": {json},")),
        }
    }
    let index = (0..object.properties.len()).find(|&index| !LEADING.iter().any(|key| is(index, key)))?;
    let (start, next) =
        (index.checked_sub(1).map_or(0, |last| object.properties[last].end()), object.properties[index].start());
    let gap = &text[start..next];
    // On lines of their own, under any comment that ends the line before and over any that is about the next field.
    let lines = gap.split_once('\n').filter(|(end, _)| end.trim_start().starts_with([',', '{']) && !end.contains("/*"));
    let (at, before, after) = match lines {
        Some((_, below)) => {
            let line = below.rsplit('\n').next()?;
            (next - below.trim_start_matches('\n').len(), &line[..line.len() - line.trim_start().len()], "\n")
        }
        None => (next, "", " "),
    };
    splices.push(Splice { at, removed: 0, text: added.iter().flat_map(|field| [before, field, after]).collect() });
    Some(splices)
}

/// Places are found by counting ASCII characters, which line ends and byte-order marks leave alike in both.
fn in_encoding(bytes: &[u8], text: &str, splices: &[Splice], (width, is_big): (usize, bool)) -> Option<Vec<u8>> {
    let unit = |value: u32| {
        let mut unit = value.to_le_bytes()[..width].to_vec();
        if is_big {
            unit.reverse();
        }
        unit
    };
    let is_counted = |byte: u8| byte == b'\t' || (b' '..=b'~').contains(&byte);
    let low = if is_big { width - 1 } else { 0 };
    let is_plain = |own: &[u8]| is_counted(own[low]) && own.iter().filter(|&&byte| byte != 0).count() == 1;
    let in_bytes =
        bytes.chunks_exact(width).enumerate().filter(|(_, own)| is_plain(own)).map(|(index, _)| index * width);
    let in_text = text.bytes().enumerate().filter(|&(_, byte)| is_counted(byte)).map(|(index, _)| index);
    let is_start = |at: &usize| splices.binary_search_by_key(at, |splice| splice.at).is_ok();
    let starts: BTreeMap<usize, usize> = in_text.zip(in_bytes).filter(|(at, _)| is_start(at)).collect();

    let has =
        |character: u8| bytes.chunks_exact(width).any(|own| own[low] == character && *own == unit(character.into()));
    let line_end: String = [b'\r', b'\n'].into_iter().filter(|&own| has(own)).map(char::from).collect();
    let piece = |splice: &Splice| {
        let text = splice.text.replace('\n', &line_end);
        let values: Vec<u32> = match width {
            1 => text.bytes().map(u32::from).collect(),
            2 => text.encode_utf16().map(u32::from).collect(),
            _ => text.chars().map(u32::from).collect(),
        };
        let start = *starts.get(&splice.at)?;
        let end = Some(start + splice.removed * width).filter(|&end| end <= bytes.len())?;
        Some((start..end, values.into_iter().flat_map(unit).collect()))
    };
    let pieces: Vec<(Range<usize>, Vec<u8>)> = splices.iter().map(piece).collect::<Option<_>>()?;
    pieces.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start).then(|| spliced(bytes, pieces))
}

/// The ranges are in order.
fn spliced(bytes: &[u8], pieces: impl IntoIterator<Item = (Range<usize>, Vec<u8>)>) -> Vec<u8> {
    let (mut edited, mut done) = (Vec::new(), 0);
    for (range, piece) in pieces {
        edited.extend(bytes[done..range.start].iter().chain(&piece));
        done = range.end;
    }
    [&edited, &bytes[done..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pinned(bytes: &[u8]) -> Vec<u8> {
        let text = text::decode(bytes).unwrap();
        let fields = vec![("name", "\"é🏠\"".into()), ("seed", "7".into())];
        with_fields(bytes, &text, vec![Addition { object: text.find('{').unwrap()..text.len(), fields }]).unwrap()
    }

    #[test]
    fn fields_take_the_shape_of_those_round_them() {
        for (before, after) in [
            (r#"{"wings": 1}"#, r#"{"name": "é🏠", "seed": 7, "wings": 1}"#),
            (r#"{ "name": null, "wings": 1, "seed": null }"#, r#"{ "name": "é🏠", "wings": 1, "seed": 7 }"#),
            (
                "{ // mill\n\n\t// two\n\t\"wings\": 1\n}",
                "{ // mill\n\n\t\"name\": \"é🏠\",\n\t\"seed\": 7,\n\t// two\n\t\"wings\": 1\n}",
            ),
            ("{\"format\": 1\n, \"wings\": 1}", "{\"format\": 1\n, \"name\": \"é🏠\", \"seed\": 7, \"wings\": 1}"),
        ] {
            assert_eq!(String::from_utf8(pinned(before.as_bytes())).unwrap(), after);
        }
    }

    #[test]
    fn a_file_keeps_its_encoding_its_mark_and_its_line_ends() {
        let before = "\u{feff}// 木⁻\r\n{\r\n  \"wings\": 1\r\n}";
        let after = before.replace("  \"wings", "  \"name\": \"é🏠\",\r\n  \"seed\": 7,\r\n  \"wings");
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        encodings.iter().for_each(|encode| assert_eq!(pinned(&encode(before)), encode(&after)));
    }
}
