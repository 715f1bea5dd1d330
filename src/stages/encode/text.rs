//! Lays out JSON so that it reads well in a diff, with one box, room or door to a line.

use glam::Vec3;
use serde::Serialize;
use serde_json::Value;

use crate::format::json::Rounded;

/// The JSON tree of a struct or number from `format::json`.
pub fn value(source: &impl Serialize) -> Value {
    serde_json::to_value(source).expect("every key is text")
}

/// A JSON number, rounded as the baked files round a length.
pub fn number(number: impl Into<f64>) -> Value {
    value(&Rounded::new(number))
}

/// A number with all of its digits, so that it reads back as the same number.
pub fn exact(number: impl ToString) -> Value {
    serde_json::from_str(&number.to_string()).unwrap_or_default()
}

pub fn numbers<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Value {
    values.into_iter().map(number).collect()
}

pub fn point(point: Vec3) -> Value {
    numbers(point.to_array())
}

/// Adds a field to a JSON object, if there is a value for it.
pub fn with(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some(value) = value {
        object[key] = value.into();
    }
    object
}

/// The bytes of the file that a struct from `format::json` describes.
pub fn file_of(contents: &impl Serialize) -> Vec<u8> {
    file(&value(contents))
}

/// The bytes of a file that holds a JSON tree.
pub fn file(root: &Value) -> Vec<u8> {
    let mut text = Vec::new();
    write_value(root, Some(0), &mut text);
    text.push(b'\n');
    text
}

/// Whether a value is spread over several lines. A list of objects is, and so is an object that holds such a list or
/// another object.
fn is_multiline(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(Value::is_object),
        Value::Object(fields) => fields.values().any(|field| field.is_object() || is_multiline(field)),
        _ => false,
    }
}

/// Writes a value that starts at the indent `depth`. A depth of `None` keeps all of the value on the current line.
fn write_value(value: &Value, depth: Option<usize>, text: &mut Vec<u8>) {
    let depth = depth.filter(|&depth| depth == 0 || is_multiline(value));
    let inner_depth = depth.map(|depth| depth + 1);
    match value {
        Value::Array(items) => {
            write_list(*b"[]", items, depth, text, |item, text| write_value(item, inner_depth, text));
        }
        Value::Object(fields) => {
            write_list(*b"{}", fields, depth, text, |(key, value), text| write_field(key, value, inner_depth, text));
        }
        _ => write_scalar(value, text),
    }
}

fn write_field(key: &str, value: &Value, depth: Option<usize>, text: &mut Vec<u8>) {
    write_scalar(key, text);
    text.extend_from_slice(b": ");
    match (key, value) {
        // A user's `extras` arrive as a string of JSON text (see `Verbatim`), and are written as they stand.
        ("extras", Value::String(json)) => text.extend_from_slice(json.as_bytes()),
        // The rows of a plan's drawn storey go one over another, so that they read as a map.
        ("rooms", Value::Array(rows)) if rows.first().is_some_and(Value::is_string) => {
            write_list(*b"[]", rows, depth.or(Some(1)), text, write_scalar);
        }
        _ => write_value(value, depth, text),
    }
}

/// Writes entries between two brackets, with commas. With a `depth` each entry has a line of its own.
fn write_list<T>(
    [open, close]: [u8; 2],
    entries: impl IntoIterator<Item = T>,
    depth: Option<usize>,
    text: &mut Vec<u8>,
    write_entry: impl Fn(T, &mut Vec<u8>),
) {
    text.push(open);
    for (index, entry) in entries.into_iter().enumerate() {
        if index > 0 {
            text.extend_from_slice(if depth.is_some() { b"," } else { b", " });
        }
        if let Some(depth) = depth {
            start_line(depth + 1, text);
        }
        write_entry(entry, text);
    }
    if let Some(depth) = depth {
        start_line(depth, text);
    }
    text.push(close);
}

fn write_scalar(value: &(impl Serialize + ?Sized), text: &mut Vec<u8>) {
    serde_json::to_writer(text, value).expect("memory takes any write");
}

fn start_line(depth: usize, text: &mut Vec<u8>) {
    text.push(b'\n');
    text.resize(text.len() + 2 * depth, b' ');
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::format::json::Verbatim;

    #[test]
    fn each_record_has_its_own_line() {
        let extras = Verbatim("[{\"a\": 1e400}]".into());
        let value = json!({ "boxes": [{ "at": numbers([-0.00001, 0.1f32, 2.0]) }, { "extras": extras }], "none": [] });
        let expected = r#"{
  "boxes": [
    {"at": [0, 0.1, 2]},
    {"extras": [{"a": 1e400}]}
  ],
  "none": []
}
"#;
        assert_eq!(String::from_utf8(file(&value)).unwrap(), expected);
    }
}
