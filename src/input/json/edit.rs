//! Adds fields to a file that people write, and leaves every other byte of the file as it is.

use std::ops::Range;

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

use super::syntax::DIALECT;
use super::text;
use crate::format::words::spells;
use crate::support::sorted::StableSort;

/// If an object starts with any of these keys, new fields go after them.
const LEADING_KEYS: [&str; 4] = ["$schema", "format", "name", "seed"];

/// The fields to add to one object of a file.
pub struct Addition {
    /// The object's span in the file's decoded text.
    pub object: Range<usize>,
    /// Each field's key, and its value as JSON. The object must lack the key, or have it as `null`.
    pub fields: Vec<(&'static str, String)>,
}

/// Returns a file's bytes with the additions made, in the file's encoding and with its line ends.
/// `decoded` is the text that the additions' spans refer to. Returns `None` if `bytes` no longer decode to that text.
pub fn with_fields(bytes: &[u8], decoded: &str, mut additions: Vec<Addition>) -> Option<Vec<u8>> {
    let verbatim = text::decode_verbatim(bytes).ok()?;
    if text::normalize(&verbatim) != decoded {
        return None;
    }
    let verbatim_offset = text::verbatim_offsets(&verbatim);
    additions.stable_sort_by_key(|addition| addition.object.start);
    let mut edited = String::new();
    let mut copied_up_to = 0;
    // Each object is parsed alone, because a file may have several at its top and a syntax tree has one root.
    for Addition { object, fields } in additions {
        let span = verbatim_offset(object.start)..verbatim_offset(object.end);
        edited += &verbatim[copied_up_to..span.start];
        copied_up_to = span.end;
        let tree = CstRootNode::parse(&verbatim[span], &DIALECT).ok()?;
        edited += &object_with_fields(&tree.object_value()?, fields)?;
    }
    edited += &verbatim[copied_up_to..];
    Some(text::encode_like(bytes, &edited))
}

/// Returns the text of an object with `fields` set. The object must have a key that is not one of [`LEADING_KEYS`].
///
/// `CstObject::insert` is not used: it splits an object that is on one line, deletes blank lines, and moves a comment
/// that follows the opening brace onto the new field.
fn object_with_fields(object: &CstObject, fields: Vec<(&str, String)>) -> Option<String> {
    let properties = object.properties();
    let next = properties.iter().find(|property| !LEADING_KEYS.iter().any(|key| has_key(property, key)))?;
    // New lines go under any comment that ends the line before, and above any comment about the next field.
    let line_end = next.previous_siblings().take_while(CstNode::is_trivia).filter(CstNode::is_newline).last();
    let indent = next.indent_text().unwrap_or_default();
    let mut inserted = String::new();
    for (key, json) in fields {
        if let Some(null) = properties.iter().find(|property| has_key(property, key)) {
            // The tree prints a `Number` just as it is given, so one can carry any JSON.
            null.set_value(CstInputValue::Number(json));
        } else if let Some(line_end) = &line_end {
            inserted += &format!("{line_end}{indent}\"{key}\": {json},");
        } else {
            inserted += &format!("\"{key}\": {json}, ");
        }
    }
    let mut pieces: Vec<String> = object.children().iter().map(CstNode::to_string).collect();
    pieces.insert(line_end.map_or(next.child_index(), |line_end| line_end.child_index()), inserted);
    Some(pieces.concat())
}

fn has_key(property: &CstObjectProp, key: &str) -> bool {
    property.decoded_name().is_some_and(|name| spells(&name, key))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds a name and a seed to the one object of a file.
    fn pinned(bytes: &[u8]) -> Vec<u8> {
        let text = text::decode(bytes).unwrap();
        let object = text.find('{').unwrap()..text.rfind('}').unwrap() + 1;
        let fields = vec![("name", "\"é🏠\"".into()), ("seed", "7".into())];
        with_fields(bytes, &text, vec![Addition { object, fields }]).unwrap()
    }

    #[test]
    fn new_fields_are_laid_out_like_their_neighbours() {
        for (before, after) in [
            (r#"{"wings": 1}"#, r#"{"name": "é🏠", "seed": 7, "wings": 1}"#),
            (r#"{ Name: null, 'wings': +1, "seed": null, }"#, r#"{ Name: "é🏠", 'wings': +1, "seed": 7, }"#),
            (
                "{ // mill\n\n\t// two\n\t\"wings\": 1,\n\n}",
                "{ // mill\n\t\"name\": \"é🏠\",\n\t\"seed\": 7,\n\n\t// two\n\t\"wings\": 1,\n\n}",
            ),
            ("{\"format\": 1\n, \"wings\": 1}", "{\"format\": 1\n, \"name\": \"é🏠\", \"seed\": 7, \"wings\": 1}"),
        ] {
            assert_eq!(String::from_utf8(pinned(before.as_bytes())).unwrap(), after);
        }
    }

    #[test]
    fn a_file_keeps_its_encoding_its_mark_and_its_line_ends() {
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for end in ["\n", "\r\n", "\r"] {
            // The first two lines end in other ways, as in a file that several editors have saved.
            let before = format!("\u{feff}// 木⁻\r\n\n{{ // mill{end}  \"wings\": 1{end}}}{end}\u{1a}");
            let after = before.replace("  \"wings", &format!("  \"name\": \"é🏠\",{end}  \"seed\": 7,{end}  \"wings"));
            for encode in encodings {
                assert_eq!(pinned(&encode(&before)), encode(&after));
            }
        }
    }

    #[test]
    fn a_file_that_has_changed_since_it_was_read_is_not_edited() {
        let addition = Addition { object: 0..12, fields: vec![("seed", "7".into())] };
        assert_eq!(with_fields(br#"{"wings": 2}"#, r#"{"wings": 1}"#, vec![addition]), None);
    }
}
